"""The page answers every try, and one that fails loses nothing."""

import pytest
from browsing import explore, link

from toy_wiki import sentence_about

expect = pytest.importorskip("playwright.sync_api").expect

CHEMISTRY = sentence_about("Mercury", "chemistry")


def test_old_marks_and_errors_do_not_linger(page):
    page.get_by_label("Title or word").fill("Venos")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Venus")
    link(page, CHEMISTRY)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.locator("mark").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_label("Text").press("x")
    expect(page.locator("mark, .verdict")).to_have_count(0)
    expect(page.locator("#links")).to_contain_text("The text has changed")


def test_slow_work_says_so_and_a_failure_can_be_tried_again(page):
    held = []
    page.route("**/link", lambda route: held.append(route), times=1)
    link(page, CHEMISTRY)
    expect(page.locator("#links")).to_contain_text("Linking…")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    link(page, CHEMISTRY)
    expect(page.locator("mark")).to_have_text("Mercury")


def test_no_failed_try_erases_a_step_of_the_trail(page):
    trail, steps = page.get_by_label("Trail"), ["Venus", "Marie Curie", "Jaguar Cars"]
    for name in steps:
        explore(page, name)
        expect(page.locator("#neighbors[aria-busy=false] .word")).to_be_visible()
    page.route("**/{neighbors?*,link}", lambda route: route.abort())
    for attempt in (
        lambda: explore(page, "AC/DC"),
        lambda: link(page, CHEMISTRY),
        lambda: link(page, CHEMISTRY),
        lambda: explore(page, "Mercury (planet)"),
        lambda: trail.get_by_role("button", name="Venus").click(),
    ):
        attempt()
        expect(page.locator("#neighbors")).to_contain_text("does not answer")
        expect(trail).to_have_text(" › ".join(steps))
    page.unroute_all()
    explore(page, "AC/DC")
    expect(trail).to_have_text(" › ".join([*steps, "AC/DC"]))


def test_a_hung_request_ends_and_can_be_tried_again(page):
    page.clock.install()
    held = []
    page.route("**/link", lambda route: held.append(route), times=1)
    link(page, CHEMISTRY)
    expect(page.locator("#links")).to_contain_text("Linking…")
    page.clock.fast_forward(31_000)
    expect(page.get_by_role("alert")).to_contain_text("did not answer within 30 seconds")
    link(page, CHEMISTRY)
    expect(page.locator("mark")).to_have_text("Mercury")


@pytest.mark.parametrize("blank", ["", "  "])
def test_an_empty_box_gets_a_response(page, blank):
    link(page, blank)
    expect(page.locator("#links").get_by_role("alert")).to_contain_text("no text to link")
    expect(page.get_by_label("Text")).to_be_focused()
    explore(page, blank)
    expect(page.locator("#neighbors").get_by_role("alert")).to_contain_text("Type a title")


def test_a_suggested_title_can_be_chosen(page):
    explore(page, "Marie Curie")
    expect(page.locator("#neighbors .word")).to_be_visible()
    explore(page, "Venos")
    page.get_by_role("alert").get_by_role("button", name="Venus", exact=True).click()
    expect(page.locator("#neighbors .word")).to_be_visible()
    expect(page.get_by_label("Trail")).to_have_text("Marie Curie › Venus")
