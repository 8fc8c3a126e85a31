"""What the page says of a decision is true."""

import re

import pytest
from browsing import link, select

from toy_wiki import context, sentence_about

expect = pytest.importorskip("playwright.sync_api").expect

CHEMISTRY = sentence_about("Mercury", "chemistry")


def test_the_decision_obeys_the_threshold(page):
    link(page, CHEMISTRY)
    page.locator("mark").click()
    expect(page.locator(".outcome")).to_have_text(re.compile(r"^Linked .*; 35% was needed"))
    page.get_by_label("Least confidence").evaluate("one => one.add(new Option('100%', '1'))")
    page.get_by_label("Least confidence").select_option("1")
    expect(page.locator(".outcome")).to_have_text(re.compile(r"^Not linked: .* 100% was needed"))
    expect(page.locator(".verdict strong")).to_have_text("no likely entity")
    expect(page.locator("mark.unlinked.chosen")).to_have_text("Mercury")


def test_words_that_were_not_found_are_not_called_linked(page):
    link(page, f"Marie Curie is well known. {context('chemistry')}")
    select(page, "Curie")
    expect(page.locator(".verdict")).to_have_text("Curie was not found as a name")
    expect(page.locator(".outcome")).to_contain_text(
        "It is part of “Marie Curie”, and has no link of its own. "
        "As a name it would link to Marie Curie, with a confidence of "
    )
    select(page, "Marie Curie")
    expect(page.locator(".outcome")).to_have_text(re.compile("^Linked with"))


def test_a_word_outside_every_mark_is_told_what_it_would_link_to(page):
    link(page, f"{context('chemistry')} We met Marie there.")
    select(page, "Marie")
    expect(page.locator(".outcome")).to_contain_text(
        "So it is not linked. As a name it would link to Marie Curie, with"
    )
    expect(page.locator("mark")).to_have_count(0)
    page.get_by_label("Least confidence").evaluate("list => list.add(new Option('100%', '1'))")
    page.get_by_label("Least confidence").select_option("1")
    expect(page.locator(".outcome")).to_contain_text("As a name it would have no link either")


def test_a_short_form_of_an_unknown_name_says_how_it_was_read(page):
    link(page, f"{context('chemistry')} The Global Zorbatek Union (GZU) is here.")
    select(page, "GZU")
    expect(page.locator(".outcome")).to_contain_text(
        "read as short for “Global Zorbatek Union”, and the model has no candidates for that name."
    )


def test_a_known_first_name_follows_its_unknown_full_name(page):
    def with_full_name(route):  # the toy wiki's finder finds no unknown names
        route.continue_(post_data=route.request.post_data_json | {"spans": [[0, 14]]})

    page.route("**/explain", with_full_name)
    link(page, f"Marie Zorbatek is well known. {context('chemistry')}")
    select(page, "Marie")
    expect(page.locator(".outcome")).to_contain_text("read as short for “Marie Zorbatek”")


def test_words_without_candidates_say_so(page):
    link(page, "nothing known")
    expect(page.locator("#links")).to_contain_text("No links found")
    page.locator(".linked").select_text()
    expect(page.locator(".outcome")).to_contain_text("has no candidates for “nothing known”.")


def test_the_context_is_explained_and_lists_nothing_negligible(page):
    words = [{"name": "acid", "pull": 0.25}, {"name": "he", "pull": 0.004}]
    page.route(
        "**/explain", lambda route: route.fulfill(json=route.fetch().json() | {"words": words})
    )
    link(page, CHEMISTRY)
    page.locator("mark").click()
    expect(page.locator(".pulls li")).to_have_text(["acid +0.25"])
    expect(page.locator(".pulls + .note")).to_contain_text(
        "how much nearer it is to Mercury (element) than to the other candidates"
    )
