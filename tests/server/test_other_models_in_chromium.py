"""The page with a catalogue's model, and with Wikidata ids."""

import pytest
from browsing import heading, link, opened, select
from serving import serving

from toy_wiki import sentence_about
from wikined import Linker

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def catalogue_server(things_model, tmp_path_factory):
    corrections = tmp_path_factory.mktemp("corrections") / "corrections.csv"
    corrections.write_text("action,name,entity\nblock,DB_PROD_02,\nforce,Old Faithful,007\n")
    with serving(things_model, all_workers=False, corrections=corrections) as server:
        yield server


@pytest.fixture
def catalogue_page(browser, catalogue_server):
    yield from opened(browser, catalogue_server.url)


@pytest.fixture
def wikidata_page(browser, paper_model):
    with serving(paper_model, all_workers=False) as server:
        yield from opened(browser, server.url)


def test_rows_are_told_apart_by_their_ids_and_offer_no_neighbors(catalogue_page):
    page = catalogue_page
    link(page, "Orla Fenwick restarted the database on DB_PROD_01.")
    page.locator("mark").first.click()
    expect(page.locator(".verdict .id")).to_have_text("e-2")
    expect(page.locator(".candidates .id")).to_have_text(["e-2", "e-1"])
    expect(page.locator(".reasons")).to_be_visible()
    expect(page.locator(".candidates button")).to_have_count(0)
    expect(heading(page, "Neighbors")).to_be_hidden()
    expect(page.locator("#decision")).not_to_contain_text("Context that")


def test_namesakes_are_listed_apart(catalogue_page):
    def with_namesake(route):
        [first] = route.fetch().json()["mentions"]
        second = first | {"start": 17, "end": 29, "entity_id": "e-1"}
        route.fulfill(json={"mentions": [first, second]})

    catalogue_page.route("**/link", with_namesake)
    link(catalogue_page, "Orla Fenwick and her engineer maintain the database servers.")
    expect(catalogue_page.locator(".entities .id")).to_have_text(["e-2", "e-1"])


def test_what_a_correction_decided_is_not_put_down_to_the_model(catalogue_page):
    page = catalogue_page
    link(page, "Old Faithful is older than DB_PROD_02.")
    select(page, "Old Faithful")
    expect(page.locator(".verdict strong")).to_have_text("DB_PROD_01")
    expect(page.locator("#decision")).to_contain_text("the ranker has no reasons to give")
    select(page, "DB_PROD_02")
    expect(page.locator(".outcome")).to_contain_text("the server's corrections rule them out")


def test_a_wikidata_id_leads_to_its_item(wikidata_page, paper_model):
    text = sentence_about("Mercury", "chemistry")
    item = Linker(paper_model).link(text)[0].wikidata_id
    assert item
    link(wikidata_page, text)
    wikidata_page.locator("mark").first.click()
    expect(wikidata_page.get_by_role("link", name=item)).to_have_attribute(
        "href", f"https://www.wikidata.org/wiki/{item}"
    )
    wikidata_page.locator(".candidates button").first.click()
    expect(wikidata_page.locator("#neighbors .word")).to_be_visible()
