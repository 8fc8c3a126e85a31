"""Templates shaped like a large wiki's: with redirects, Lua, flags and boilerplate."""

from collections import Counter

import pytest
from made_dumps import dump, page, rows, run_extract, template
from test_markup import annotated

from wikined.wiki import extraction, limits
from wikined.wiki.articles import Redirect
from wikined.wiki.markup.expansion import library
from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site

REDIRECTS = {
    "Measure": "Measures",
    "Measures": "Cvt",
    "Warship": "HMS",
    "Book": "Cite book",
    "Homonyms": "Geodis",
    "Round": "About",
    "About": "Round",
}
PAGES = {
    **{name: Redirect(name, target) for name, target in REDIRECTS.items()},
    "Cvt": "{{#invoke:Sizes|short}}",
    "Cite book": "{{{title}}}",
    "Vague": "{{safesubst:#invoke:Unsubst||$B={{{1}}}<sup class=noprint>[vague]</sup>}}",
    "Kana": "{{#invoke:Nihongo|nihongo}}",
    "Motto": "{{#invoke:Lang|lang|la|{{{words}}}}}",
    "Either": "{{#invoke:If empty|main|{{{a|}}}|{{{b|}}}}}",
    "Glyphs": "{{#invoke:Glyphs|show}}",
    "Stop": "[[{{{1}}} {{#invoke:Lines|kind}}|{{{1}}}]]",
    "Bare stop": "[[{{{1}}}{{#invoke:Lines|kind}}]]",
    "Stop title": "{{{1}}}{{#invoke:Lines|kind}}",
    "Stop label": "[[{{{1}}}|{{{1}}} {{#invoke:Lines|kind}}]]",
    "Clip": "[//clips.example/{{{1}}} {{{2}}}] on [[ClipSite]]",
    "Old text": "Taken from the [[Old Lexicon|lexicon]].",
    "In elvish": "[[Elvish language|Elvish]]: {{{1}}}",
    "Harbour": "the port of [[{{{1}}} Harbour|{{{1}}}]]",
    "Club": "{{#switch:{{{1}}}|ASH=[[Ash Rovers]]}}",
    "Side": "[[File:{{{1}}}.svg|20px]]&nbsp;[[{{{1}}} national team|{{{1}}}]]",
    "Flagu": "[[File:{{{1}}}.svg|20px]]&nbsp;{{{name|}}}",
    "Flag": "[[File:{{{1}}}.svg|20px]]",
    "Costly": "{{#if:x|}}" * 100 + "{{{1}}}",
}


def wiki():
    return Markup(Site("en"), {}, PAGES.get)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("{{measure|12|km}}", "12 km"),
        ("{{warship|Oak}}", "‹HMS Oak→HMS Oak›"),
        ("b{{book|title=Trees}}{{round}}", "b"),
        ("{{vague|near [[Ys]]}}", "near ‹Ys→Ys›"),
        ("{{kana|Oak|樫|kashi}}", "Oak (樫, kashi)"),
        ("{{nihongo foot|Oak|樫|kashi|post=,}}", "Oak,"),
        ("{{motto|words=semper}}", "semper"),
        ("{{either|b=elm}}", "elm"),
        ("{{#invoke:Convert|convert|3|m}}", "3 m"),
        ("{{glyphs|'''Oak'''|樫}}", "Oak"),
        ("{{flagu|Chad}}", "Chad"),
        ("{{flag|Chad}} Chad", "Chad"),
        ("{{stop|Ashby}}", "Ashby"),
        ("{{bare stop|Ashby}}", "Ashby"),
        ("[[{{stop title|Ashby}}|there]]", "there"),
        ("{{stop label|Ashby}}", "Ashby"),
        ("{{clip|x1|Song of [[Ys]]}}", "Song of ‹Ys→Ys› on ClipSite"),
        ("{{old text}}", "Taken from the lexicon."),
        ("{{in elvish|mellon}}", "Elvish: mellon"),
        ("{{harbour|Ashby}}", "the port of ‹Ashby→Ashby Harbour›"),
        ("{{club|ASH}}", "‹Ash Rovers→Ash Rovers›"),
        ("{{side|Elmland}}", "‹Elmland→Elmland national team›"),
    ],
)
def test_words_and_links(call, expected):
    assert annotated(f"a {call} z", wiki()) == f"a {expected} z"


def test_a_redirect_marks_disambiguation_like_its_target():
    assert wiki().parse("{{homonyms}}").disambiguation


def test_flags_outside_the_prose_are_links_without_a_name():
    table = "{|\n|{{side|Elmland}}||{{side|Elmland}}||{{flagcountry|Chad}}"
    table += "||{{flagathlete|[[Ann]]|X}}\n|}"
    parsed = wiki().parse("{{box\n|home={{nowrap|{{side|Firland}}}}\n}}\n" + table)
    unnamed = ["Firland national team", "Elmland national team", "Chad"]
    assert parsed.outside_links == [("Ann", "Ann"), *(("", title) for title in unnamed)]


@pytest.mark.parametrize(
    "line", ["| {{costly|%d}}", "* {{costly|%d}}", "{{box\n|a={{costly|%d}}}}"]
)
def test_tables_and_lists_leave_the_prose_its_budget(line, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_FOR_A_PAGE", 0)
    lines = "\n".join(line % number for number in range(50))
    assert wiki().parse(lines + "\nIt ends in {{costly|spring}}.").text.endswith("ends in spring.")


def test_a_repeated_call_is_paid_for_once(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_FOR_A_PAGE", 0)
    assert wiki().parse("a {{costly|elm}} " * 50).text.count("elm") == 50


def test_a_worker_parses_a_template_once_for_all_shards(tmp_path, monkeypatch):
    parsed, parse = Counter(), library.parse
    monkeypatch.setattr(library, "parse", lambda text: parsed.update([text]) or parse(text))
    monkeypatch.setattr(extraction, "map_shards", lambda function, shards, _: map(function, shards))
    folder = tmp_path / "dump"
    folder.mkdir()
    for name in ("Ash", "Elm"):
        text = "A {{town|Ker}} or {{place|Ker}} {{odd}}."
        (folder / f"{name}.xml").write_bytes(dump(page(name, text)))
    pages = template("Town", "#REDIRECT [[Template:Place]]"), template("Place", "{{{1}}} town")
    (folder / "templates.xml").write_bytes(dump(*pages))
    assert run_extract(folder, tmp_path)["dropped_templates"] == 2
    assert [row["text"] for row in rows(tmp_path)] == ["A Ker town or Ker town."] * 2
    assert parsed == {"{{{1}}} town": 1}


def test_a_page_reads_the_same_whatever_pages_came_before(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_FOR_A_PAGE", 500)
    monkeypatch.setattr(limits, "STEPS_FOR_A_CHARACTER", 0)
    pages = PAGES | {"Here": "{{Title}} {{{1}}}", "Title": "{{PAGENAME}}"}
    wikitext = "In {{here|lies}} {{costly|one}} {{costly|two}} {{costly|three}}."
    used = Markup(Site("en"), {}, pages.get)
    for call in ("{{here|lies}}", "{{costly|one}}", "{{costly|two}}", "{{costly|three}}"):
        assert used.parse(f"In {call}.", "Oak").text != "In."

    text = used.parse(wikitext, "Elm").text

    assert text == Markup(Site("en"), {}, pages.get).parse(wikitext, "Elm").text
    assert text.startswith("In Elm lies one")
    assert "three" not in text
