import json

import pytest

from ninesmith import browser
from ninesmith.instruments.asking import ask


def test_an_export_reuses_only_the_answer_to_the_same_fields(monkeypatch):
    asked = []
    monkeypatch.setattr(browser, "ask", lambda *question: asked.append(question) or ask(*question))

    def reply(steps, **extra):
        request = {"owner": 1, "instrument": "chain", "fields": {"rate": "50%", "steps": steps}, "files": {}, **extra}
        return json.loads(browser.handle(json.dumps(request), None))

    reply("2")
    exports = [json.loads(reply(steps, export="json")["text"]) for steps in ("2", "3")]
    assert [each["values"]["end_to_end"] for each in exports] == pytest.approx([0.25, 0.125])
    assert len(asked) == 2
