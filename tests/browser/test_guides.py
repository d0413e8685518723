"""Each walk-through, followed as a reader would: every step opens its instrument, filled in."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import ninesmith
from tests.support.browser import Calc

WALKS = {
    "agent-baseline": "repeats chain fmea fault-tree budget",
    "availability-target": "mtbf availability system allocation error-budget",
    "before-launch": "fmea fault-tree redundancy fmea",
    "after-an-incident": "mtbf hazard weibull fmea allocation",
}


@pytest.mark.parametrize("guide", WALKS)
def test_a_walk_through(page, site_url, guide):
    page.goto(f"{site_url}guides/{guide}/")
    steps = page.locator(".ninesmith-link a")
    expect(steps).to_have_count(len(WALKS[guide].split()))
    for index, name in enumerate(WALKS[guide].split()):
        _, (_, opened), *fields = parse_qsl(urlsplit(steps.nth(index).get_attribute("href")).fragment)
        assert opened == name
        steps.nth(index).click()
        expect(Calc(page, name).wait().headline).to_have_text(ninesmith.run(name, **dict(fields)).answer.headline.value)
        page.go_back()


def test_an_example_of_misleading_arithmetic_is_live(page, site_url):
    page.goto(f"{site_url}guides/misleading/")
    expect(page.locator("details.example ninesmith-calc")).to_have_count(10)
    page.get_by_text("Try it").first.click()
    expect(Calc(page).fill(steps="1").headline).to_have_text("95%")
    assert page.url == f"{site_url}guides/misleading/"


def test_an_authors_folded_sections_stay_folded(visit):
    page = visit("guides/misleading/")
    expect(page.locator("ninesmith-calc:defined").first).to_be_attached()
    expect(page.locator("details.example[open]")).to_have_count(0)
