import markdown
import pytest
from bs4 import BeautifulSoup

from ninesmith_site.errors import SiteError
from tests.support.sites import fence, mkdocs_build, write_project


def convert(text, *extensions):
    return BeautifulSoup(markdown.markdown(text, extensions=["ninesmith", "fenced_code", *extensions]), "html.parser")


def test_a_fence_is_pre_rendered_with_its_own_values():
    page = convert(fence("instrument: chain\nrate: 0.90\nretry_fails: 50%"))
    assert page.select_one('[data-role="headline"]').text == "12.2%"
    assert page.select_one('[name="rate"]')["value"] == "0.90"
    assert page.select_one("details").has_attr("open")
    assert page.select("table")
    assert page.select("svg")


def test_an_authors_values_are_not_mixed_with_optional_examples():
    assert convert(fence("instrument: budget\ntarget: 99%")).select_one('[name="rate"]')["value"] == ""


def test_tabs_and_backticks_inside_a_fence_survive():
    page = convert(fence("instrument: steps\nlist: |\n  a `b`\t0.5\n  *c*\t0.5"))
    assert page.select_one("textarea").text.strip() == "a `b`\t0.5\n*c*\t0.5"


def test_a_fence_in_an_admonition_and_one_quoted_in_another_fence():
    inside = (
        "!!! note\n\n    ```ninesmith\n    instrument: chain\n    ```\n\n````markdown"
        + fence("instrument: nope")
        + "````"
    )
    page = convert(inside, "admonition")
    assert len(page.select("ninesmith-calc")) == len(page.select(".admonition ninesmith-calc")) == 1
    assert "instrument: nope" in page.select_one("pre > code").text


def test_tabs_take_the_authors_names():
    page = convert(
        fence("instrument: chain\ntab: <Old>\n---\ninstrument: chain").replace("ninesmith", 'ninesmith title="x"')
    )
    assert [tab.text for tab in page.select("[role=tab]")] == ["<Old>", "Uniform"]


def test_several_calculators_have_distinct_ids():
    ids = [tag["id"] for tag in convert(fence("instrument: chain") * 2).select("[id]")]
    assert len(ids) == len(set(ids)) > 0


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("chain(rate=0.95, steps=20).end_to_end | percent", "35.8%"),
        ("budget(target=0.9, steps=20).per_step | decimal(4, round='up')", "0.9948"),
        ("chain(rate='95/100', steps=20).interval | interval", "9.3% to 64.7%"),
        ("steps(list='<b> & *a* &lt; c: 0.5').weakest", "<b> & *a* &lt; c"),
    ],
)
def test_expressions(expression, text):
    span = convert(f"It is `ninesmith: {expression}`.").span
    assert (span.text, span["data-ninesmith"]) == (text, expression)


@pytest.mark.parametrize("extensions", [[], ["pymdownx.inlinehilite"]])
def test_an_expression_among_other_code(extensions):
    page = convert("`a` `ninesmith: 1 + 1` `` `ninesmith: x` `` \\`ninesmith: y\\`", *extensions)
    assert page.text == "a 2 `ninesmith: x` `ninesmith: y`"


@pytest.mark.parametrize(
    ("expression", "says"),
    [
        ("chain(rate=1.5e2, steps=2).end_to_end", "above 100%"),
        ("chain(rate=0.9, steps=2).end_to_ned", "no value 'end_to_ned'"),
        ("chain(rate=0.9, steps=2).interval | interval", "no interval"),
        ("chain(rate=0.9, steps=2)", "no number or text"),
        ("chian(rate=0.9)", "undefined"),
        ("chain(rate=0.9", "Syntax"),
        ("chain.__class__.__mro__", "unsafe"),
    ],
)
def test_bad_expressions(expression, says):
    with pytest.raises(SiteError, match=says):
        convert(f"`ninesmith: {expression}`")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("`ninesmith: chain(rate=0.9).end_to_end`", "steps: This is needed"),
        (fence("instrument: chain\nrate: 150%"), "rate: “150%” is above 100%"),
        (fence("instrument: chain\nrat: 0.9"), "no field “rat”"),
        (fence("rate: 0.9"), "No instrument is named"),
        (fence("instrument: [chain"), "The YAML breaks"),
        ("```ninesmith\ninstrument: chain\n", "never closed"),
        (r"$\nosuchcommand$", "In the formula"),
    ],
)
def test_a_fault_fails_the_build_and_names_the_page(tmp_path, text, says):
    config = "plugins: [ninesmith]\nmarkdown_extensions: [ninesmith.mathml]"
    done = mkdocs_build(write_project(tmp_path, {"index.md": "# Fine", "guide/bad.md": text}, config))
    assert done.returncode
    assert "guide/bad.md" in done.stderr
    assert says in done.stderr
    assert "Traceback" not in done.stderr
