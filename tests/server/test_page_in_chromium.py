import re
import shutil

import pytest
from serving import serving

from toy_wiki import context, sentence_about

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp;"


@pytest.fixture(scope="module")
def browser():
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def address(browser, toy_model):
    with serving(toy_model) as url:
        yield url


@pytest.fixture
def page(browser, address):
    """The page, which must raise no error and ask for nothing but its own server's."""
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Policy" in message.text and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert not errors
    assert requests and all(url.startswith(address + "/") for url in requests)


def link(page, text):
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Link", exact=True).click()


def test_from_text_to_links_to_explanation_to_neighbors(page):
    link(page, "😀😀 " + sentence_about("Mercury", "chemistry"))
    expect(page.locator("mark")).to_have_text(["Mercury"])
    page.locator("mark").click()
    expect(page.locator(".verdict strong")).to_have_text("Mercury (element)")
    expect(page.get_by_role("link", name="Open its page")).to_have_attribute(
        "href", "https://toy.example.org/wiki/Mercury_(element)"
    )
    expect(page.locator(".features tbody tr")).to_have_count(8)
    expect(page.locator(".pulls li").first).to_be_visible()

    page.locator(".candidates").get_by_role("button", name="Mercury (planet)").click()
    expect(page.get_by_label("Title or word")).to_have_value("Mercury (planet)")
    word = page.locator("#neighbors .word button").first
    name = word.inner_text()
    word.click()
    expect(page.get_by_label("Title or word")).to_have_value(name)
    expect(page.locator("#neighbors .word").get_by_text(name, exact=True)).to_have_count(0)


def test_the_keyboard_is_enough(page):
    page.get_by_label("Text").fill(sentence_about("Jaguar", "cars"))
    page.keyboard.press("Control+Enter")
    page.locator("mark").press("Enter")
    expect(page.locator(".verdict strong")).to_have_text("Jaguar Cars")


def test_selected_words_are_explained(page):
    link(page, f"😀 Venus {context('sky')}")
    page.locator("mark").select_text()
    page.locator(".linked").dispatch_event("mouseup")
    expect(page.locator(".verdict q")).to_have_text("Venus")


def test_markup_in_the_text_stays_text(page):
    text = f"{MARKUP} Smith & Sons </mark><script>alert(1)</script> {context('cars')}"
    link(page, text)
    expect(page.locator(".linked")).to_have_text(text)
    expect(page.locator(".linked *")).to_have_text(["Smith & Sons"])


def test_markup_in_a_title_stays_text(page):
    """MediaWiki allows no angle brackets in a title, so the answers are altered on their way."""

    def with_markup(route):
        body = route.fetch().text().replace("Mercury (element)", MARKUP)
        route.fulfill(body=body.replace("https://toy.example.org", "javascript:alert(1)//"))

    page.route("**/link", with_markup)
    page.route("**/explain", with_markup)
    near = [{"name": MARKUP, "similarity": 1}]
    page.route(
        "**/neighbors?*", lambda route: route.fulfill(json={"entities": near, "words": near})
    )
    link(page, sentence_about("Mercury", "chemistry"))
    page.locator("mark").click()
    expect(page.locator(".verdict strong")).to_have_text(MARKUP)
    page.locator(".candidates button").first.click()
    expect(page.locator("#neighbors button")).to_have_text([MARKUP, MARKUP])
    expect(page.locator("main img, main b, main a")).to_have_count(0)


def test_refusals_are_shown(page):
    page.get_by_label("Title or word").fill("Venos")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Venus")
    link(page, "nothing known")
    expect(page.locator("#links")).to_contain_text("No links found")
    page.locator(".linked").select_text()
    page.locator(".linked").dispatch_event("mouseup")
    expect(page.locator("#decision")).to_contain_text("no entity called “nothing known”")


def test_a_type_and_a_description_are_shown_as_text(page):
    def with_markup(route):
        answer = route.fetch().json()
        answer["mention"] |= {"type": "place", "description": MARKUP}
        route.fulfill(json=answer)

    page.route("**/explain", with_markup)
    page.get_by_label("What to find").select_option("names")
    link(page, sentence_about("Mercury", "chemistry"))
    expect(page.locator("mark")).to_have_attribute("title", re.compile("\nMercury is a "))
    with page.expect_request("**/explain") as request:
        page.locator("mark").click()
    assert request.value.post_data_json["mentions"] == "names"
    expect(page.locator(".verdict .type")).to_have_text("place")
    expect(page.locator(".description")).to_have_text(MARKUP)
