import re

import pytest
from browsing import heading, letter_boxes, link

from toy_wiki import context, sentence_about

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp;"
CHEMISTRY = sentence_about("Mercury", "chemistry")


def test_from_text_to_links_to_explanation_to_neighbors(page):
    link(page, "😀😀 " + sentence_about("Mercury", "chemistry"))
    expect(page.locator("mark")).to_have_text(["Mercury"])
    page.locator("mark").click()
    expect(page.locator(".verdict strong")).to_have_text("Mercury (element)")
    expect(page.get_by_role("link", name="Open its page")).to_have_attribute(
        "href", "https://toy.example.org/wiki/Mercury_(element)"
    )
    expect(heading(page, re.compile(r"^Why Mercury \(element\) beat .*Mercury"))).to_be_visible()
    expect(page.locator(".reasons")).to_contain_text("The words of the text")
    meaning = page.get_by_text(
        "the share of the links with this name that lead to the candidate"
    ).first
    expect(meaning).to_be_hidden()
    page.get_by_text("single features").click()
    expect(meaning).to_be_visible()
    expect(page.locator(".pulls li").first).to_be_visible()

    page.locator(".candidates").get_by_role("button", name="Mercury (planet)").click()
    expect(page.get_by_label("Title or word")).to_have_value("Mercury (planet)")
    word = page.locator("#neighbors .word button").first
    name = word.inner_text()
    word.click()
    expect(page.get_by_label("Title or word")).to_have_value(name)
    expect(page.locator("#neighbors .word").get_by_text(name, exact=True)).to_have_count(0)


def test_the_keyboard_is_enough_and_focus_follows_it(page):
    page.get_by_label("Text").fill(sentence_about("Jaguar", "cars"))
    page.keyboard.press("Control+Enter")
    expect(heading(page, "Links")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict strong")).to_have_text("Jaguar Cars")
    expect(heading(page, "Decision")).to_be_focused()
    page.locator(".candidates button").first.press("Enter")
    expect(heading(page, "Neighbors")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("mark")).to_be_focused()
    expect(page.locator(".verdict")).to_have_count(0)


@pytest.mark.parametrize(("first", "last", "words"), [(0, 4, "Marie"), (6, 10, "Curie")])
def test_dragging_selects_part_of_a_mark(page, first, last, words):
    link(page, f"😀 Marie Curie {context('chemistry')}")
    expect(heading(page, "Links")).to_be_focused()
    boxes = letter_boxes(page.locator("mark"))
    middle = boxes[0]["y"] + boxes[0]["height"] / 2
    page.mouse.move(boxes[first]["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(boxes[last]["right"] - 1, middle, steps=4)
    page.mouse.up()
    expect(page.locator(".verdict q")).to_have_text(words)
    page.locator("mark").click()  # within the selection, which is still there
    expect(page.locator(".verdict q")).to_have_text("Marie Curie")


def test_the_keys_select_in_a_mark_or_in_the_text(page):
    link(page, f"😀 {context('chemistry')} Marie Curie")
    expect(heading(page, "Links")).to_be_focused()
    page.locator("mark").press("Control+Shift+ArrowRight")
    expect(page.locator(".verdict q")).to_have_text("Marie")
    page.get_by_label("Text").press("Control+End")
    page.keyboard.press("Control+Shift+ArrowLeft")
    expect(page.get_by_role("button", name="Explain selection")).to_be_enabled()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".verdict q")).to_have_text("Curie")


def test_a_long_press_selects_a_word(phone):
    link(phone, f"😀 {context('chemistry')} Marie Curie")
    expect(heading(phone, "Links")).to_be_focused()
    box = letter_boxes(phone.locator("mark"))[8]
    # Of the ways to fake a touch, only this one passes through Chromium's gesture detection.
    devtools = phone.context.new_cdp_session(phone)
    devtools.send("Emulation.setEmitTouchEventsForMouse", {"enabled": True})
    press = {"type": "mousePressed", "button": "left", "x": int(box["x"]), "y": int(box["y"]) + 8}
    devtools.send("Input.emulateTouchFromMouseEvent", press | {"clickCount": 1})
    expect(phone.locator(".verdict q")).to_have_text("Curie")
    expect(phone.locator(".verdict")).to_be_in_viewport(ratio=1)
    assert (
        letter_boxes(phone.locator("mark"))[8]["bottom"]
        < phone.locator("aside").bounding_box()["y"]
    )


def test_on_a_phone_each_answer_comes_into_view(phone):
    button = phone.get_by_role("button", name="Link", exact=True)
    assert len({box["y"] for box in letter_boxes(button)}) == 1
    phone.get_by_label("Text").fill(f"{context('chemistry')} " * 2 + CHEMISTRY)
    button.tap()
    expect(phone.locator("mark")).to_be_in_viewport(ratio=1)
    phone.locator("mark").tap()
    expect(phone.locator(".outcome")).to_be_in_viewport(ratio=1)
    expect(heading(phone, "Decision")).to_be_focused()
    mark, sheet = (phone.locator(one).bounding_box() for one in ("mark", "aside"))
    assert 0 <= mark["y"] <= sheet["y"] - mark["height"]
    phone.get_by_text("single features").tap()
    assert phone.locator("aside").evaluate("one => one.scrollWidth <= one.clientWidth")
    phone.locator(".candidates button").first.tap()
    expect(phone.locator("#neighbors .word button").first).to_be_in_viewport(ratio=1)
    expect(phone.locator("aside")).to_be_hidden()
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_back_and_reload_keep_the_text_and_the_trail(page):
    link(page, CHEMISTRY)
    page.locator("mark").click()
    page.locator(".candidates button").first.click()
    word = page.locator("#neighbors .word button").first
    trail = f"Mercury (element) › {word.inner_text()}"
    word.click()
    page.reload()
    expect(page.get_by_label("Text")).to_have_value(CHEMISTRY)
    expect(page.get_by_label("Trail")).to_have_text(trail)
    expect(page.locator("mark.chosen")).to_have_text("Mercury")
    expect(page.locator(".verdict strong")).to_have_text("Mercury (element)")
    page.go_back()
    expect(page.get_by_label("Title or word")).to_have_value("Mercury (element)")
    page.go_forward()
    expect(page.get_by_label("Trail")).to_have_text(trail)

    link(page, "Venus")
    expect(page.locator(".linked")).to_have_text("Venus")
    page.go_back()
    expect(page.locator(".linked")).to_have_text(CHEMISTRY)
    page.get_by_label("Text").fill("not sent yet")
    page.go_back()
    page.reload()
    expect(page.get_by_label("Text")).to_have_value("not sent yet")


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


def test_types_and_descriptions_are_shown_as_text(page):
    def with_markup(route):
        answer = route.fetch().json()
        for mention in answer.get("mentions") or [answer["mention"]]:
            for one in (mention, *mention["candidates"][:1]):
                one |= {"type": "<i>shelf", "description": MARKUP, "url": None}
            for runner_up in mention["candidates"][1:]:
                runner_up |= {"type": None, "description": None, "url": None}
        route.fulfill(json=answer)

    page.route(re.compile("/(link|explain)$"), with_markup)
    page.get_by_label("What to find").select_option("names")
    link(page, CHEMISTRY)
    with page.expect_request("**/explain") as request:
        page.locator(".entities button").click()
    assert request.value.post_data_json["mentions"] == "names"
    expect(page.locator(".type")).to_have_text(["<i>shelf"] * 3)
    expect(page.locator(".entities small, .description, .candidates small")).to_have_text(
        [MARKUP] * 3
    )
    expect(page.locator("main a")).to_have_count(0)


@pytest.mark.parametrize("arabic_first", [True, False])
def test_each_paragraph_takes_its_own_direction(page, arabic_first):
    english, arabic = "It is here.", "هذا هو المكان."
    text = f"{arabic}\n{english}" if arabic_first else f"{english}\n{arabic}"
    link(page, text)
    expect(page.locator(".linked")).to_have_text(text)
    lefts = [box["left"] for box in letter_boxes(page.locator(".linked"))]
    view = page.locator(".linked").bounding_box()
    for paragraph, runs_rightwards in ((english, True), (arabic, False)):
        first, *letters, full_stop = lefts[text.index(paragraph) :][: len(paragraph)]
        assert (first < letters[-1], letters[-1] < full_stop) == (runs_rightwards, runs_rightwards)
        assert (first < view["x"] + view["width"] / 2) == runs_rightwards
