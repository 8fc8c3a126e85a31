"""The words of templates: from their pages in the dump, or from rules."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_dumps import dump, page, rows, run_extract, template
from test_markup import annotated

from wikined.wiki import languages, limits
from wikined.wiki.markup.expansion.expander import Expander
from wikined.wiki.markup.expansion.library import included_part
from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site

PAGES = {
    "Pair": "({{{1}}}-{{{2|two}}}-{{{k|{{{1}}}}}})<noinclude>Documentation",
    "Only": "no<onlyinclude>yes</onlyinclude>no",
    "Quiet": "{{{{{|safesubst:}}}lc:{{{1}}}}}{{safesubst:<noinclude/>#if:1|!}}",
    "Banner": "{{Realm {{{1}}}|Banner/core}}",
    "Realm Ash": "{{ {{{1<noinclude>|x</noinclude>}}} |title=Ash (realm)|name=Ash}}",
    "Banner/core": "[[File:{{{name}}}.svg|20px]]&nbsp;[[{{{title}}}|{{{name}}}]][[Category:X]]",
    "Sorted": '<span style="display:none"><span>0</span>{{{1}}}</span>{{{2}}}',
    "Doubt": '{{{1|}}}<sup class="noprint">[why?]</sup>',
    "Shop": "'''[{{{url}}}<span>{{{name}}}</span>]''' {{#invoke:Phone|show}}",
    "Script": "{{#ifeq:{{#invoke:Latin|is|{{{1}}}}}|yes|''{{{1}}}''|{{{1}}}}}",
    "Lua": "Result: {{#invoke:Any|main}}",
    "Lang": "{{#invoke:Lang|lang}}",
    "Motto": "Latin: {{lang|la|{{{1}}}}}",
    "Small": "tiny {{{1}}}",
    "Box": '{| class="infobox"\n|{{{a}}} and [[Boilerplate]]\n|}',
    "See": ":''See also {{{1}}}''",
    "Stub": "''This page is short.''",
    "Meanings": "<div>Several things</div><includeonly>__DISAMBIG__</includeonly>",
    "People": "{{meanings|people}}",
    "Maybe": "{{#if:{{{1|}}}|__DISAMBIG__}}",
    "Loop": "again {{loop}}",
    "Ping": "{{pong|{{{1}}}{{{1}}}}}",
    "Pong": "{{ping|{{{1}}}{{{1}}}}}",
    "Twice": "{{{1}}}{{{1}}}",
    "Deep": "{{#if:1|" * 3000 + "a" + "}}" * 3000,
    **{f"Laugh{n}": f"{{{{laugh{n + 1}}}}}" * 10 for n in range(30)},
    **{f"Hush{n}": f"{{{{hush{n + 1}}}}}" * 10 for n in range(30)},
    "Laugh30": "ha",
    "Hush30": "",
}


def wiki(pages=PAGES, language="en"):
    return Markup(Site(language), {}, {name: included_part(t) for name, t in pages.items()}.get)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("{{pair|x}}", "(x-two-x)"),
        ("{{Template:Pair|1=y|2=| k = v }}", "(y--v)"),
        ("{{only}}", "yes"),
        ("{{quiet|HEY}}", "hey!"),
        ("{{banner|Ash}}", "‹Ash→Ash (realm)›"),
        ("[[Oak|{{banner|Ash}}]]", "‹Ash→Ash (realm)›"),
        ("{{sorted|key|shown}}", "shown"),
        ("{{doubt|so}}", "so"),
        ("{{shop|url=https://a.example|name=Elm Inn}}", "Elm Inn"),
        ("{{script|Roma}}", "Roma"),
        ("{{motto|semper}}", "Latin: semper"),
        ("{{lang|la|aqua}}", "aqua"),
        ("{{small|dot}}", "tiny dot"),
    ],
)
def test_expansion_from_pages(call, expected):
    assert annotated(f"a {call} z", wiki()) == f"a {expected} z"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("#switch:b|a=1|b|c=2|3", "2"),
        ("#switch:x|#default|a=1|b=2", "1"),
        ("#switch:x|#default=d|last", "last"),
        ("#switch:01|1=one|no", "one"),
        ("#if:0|y=1|n", "y=1"),
        ("#ifeq:a|A|y|n", "n"),
        ("#expr:-2^2 + 2*(3+4) - 10 - 1", "7"),
        ("#expr:2.5 round 0", "3"),
        ("#expr:-7 mod 3", "-1"),
        ("#ifexpr:not 0 and 2>1|y|n", "y"),
        ("#iferror:{{#expr:1/0}}|bad|ok", "bad"),
        ("#ifexist:Template:None|y|n", "n"),
        ("#titleparts:A/b/c|1|-1", "c"),
        ("padright:ab|5|xy", "abxyx"),
        ("plural:3|a|b", "b"),
        ("formatnum:1234567.5", "1,234,567.5"),
    ],
)
def test_parser_functions_agree_with_mediawiki(call, expected):
    assert annotated("a {{f}} z", wiki({"F": "{{" + call + "}}"})) == f"a {expected} z"


def test_functions_have_local_names():
    french = wiki({"F": "{{#selon:{{{1}}}|a=un|#défaut={{NOMPAGE}}}}"}, "fr")
    assert french.parse("{{Modèle:F|a}}, {{f|b}} et {{#si:|x|y}}", "Ys").text == "un, Ys et y"


@pytest.mark.parametrize(
    ("language", "wikitext", "expected"),
    [
        ("en", "{{HMAS|Oak|D1|2}}, {{ship|RV|Elm}}", "‹Oak→HMAS Oak (D1)›, ‹RV Elm→RV Elm›"),
        ("en", "{{flag|Chad}} {{flag|GER}} {{flagicon|Peru}}", "‹Chad→Chad› GER"),
        (
            "en",
            "{{sortname|Ann|Lee|dab=poet}} {{sortname|A|B|nolink=1}}",
            "‹Ann Lee→Ann Lee (poet)› A B",
        ),
        (
            "en",
            "{{birth date|1950|03|04}}; {{death date and age|df=y|2001|5|6|1950|3|4}}",
            "March 4, 1950; 6 May 2001",
        ),
        (
            "en",
            "{{as of|2010|5|lc=y}} {{dts|1999-12-31}} {{ill||de}}",
            "as of May 2010 December 31, 1999",
        ),
        ("fr", "[[François Ier (roi)|François {{Ier}}]]", "‹François Ier→François Ier (roi)›"),
        ("fr", "{{date|1|5|1921|en sport}}, {{date|mai 1921|au cinéma}}", "1er mai 1921, mai 1921"),
        (
            "fr",
            "{{s|xiv}}, {{-s-|I|er}}, {{XIXe siècle}}",
            "XIVe siècle, Ier siècle av. J.-C., XIXe siècle",
        ),
        ("fr", "{{s2|X|e|XI|e}}, {{7e|division}}, 2{{e}}", "Xe et XIe siècles, 7e division, 2e"),
        ("fr", "{{unité|80|m|2}} et {{nombre|5|ans}}{{PS}}", "80 m2 et 5 ans"),
        (
            "fr",
            "a {{Ville de Ys}}{{Lille}}{{lire en ligne|http://a.example}}{{Vie locale}} b",
            "a b",
        ),
        ("fr", "{{Louis XI}}, {{unité|3|e=6|m}}, {{VIe siècle}}", "Louis XI, 3×10^6 m, VIe siècle"),
        ("en", "{{frac|2}}, {{frac|3|4}}, {{frac|1|1|2}}", "1/2, 3/4, 1 1/2"),
        ("en", "{{HSwMS|Oak}}, {{w|Ys|the city}}", "‹HSwMS Oak→HSwMS Oak›, ‹the city→Ys›"),
        ("en", "a {{nowrap|[[File:a.jpg|9px|of [[X]]]] w}} {{nowrap|{{#if:x|b=c}}}}", "a w b=c"),
        ("de", "a {{as of|2010}} {{1er}} b", "a b"),
    ],
)
def test_rules(language, wikitext, expected):
    assert annotated(wikitext, Markup(Site(language), {})) == expected


def test_boxes_and_notices_stay_out_of_the_prose_but_lend_the_pages_links():
    parsed = wiki().parse(
        "{{see|[[Elm]]}}\n{{box|a=[[Fir]]}}\n{{shop|url=//a|name=Inn}} is old.\n{{stub}}"
    )
    assert (parsed.text, parsed.aliases) == ("Inn is old.", [])
    assert parsed.outside_links == [("Elm", "Elm"), ("Fir", "Fir")]


def test_a_notice_that_shows_none_of_its_arguments_is_no_prose():
    pages = {"Map": "[//a.example/{{{1}}} Show the map]", "ASH": "[[Ash]]"}
    assert wiki(pages).parse("{{map|37.5}}\n{{ASH}}: won").text == "Ash: won"


def test_an_empty_rule_in_any_case_silences_a_template_that_has_a_page(monkeypatch):
    monkeypatch.setattr(languages, "template_rules", lambda _: [{"words": {"PAIR": ""}}, {}])
    assert wiki().parse("a {{pair|x}} z").text == "a z"


def test_a_label_that_lost_a_template_gives_no_false_name():
    parsed = wiki().parse("'''Odo {{unknown}}''' met [[Odo II|Odo {{unknown}}]] there.")
    assert (parsed.text, parsed.links, parsed.aliases) == ("Odo met Odo there.", [], [])
    assert parsed.outside_links == [("Odo II", "Odo II")]


def test_only_templates_in_prose_count_as_dropped():
    markup = wiki()
    text = "{{navbox}}\nA {{lua}} b{{cn}} {{odd|{{inner}}}} {{Odd}}.\n{|\n| x {{cell}}\n|}"
    assert markup.parse(text).text == "A b."
    assert markup.dropped == {"Lua": 1, "Odd": 2}


def test_a_template_page_can_mark_disambiguation():
    marked = [
        n for n in ("meanings", "people", "maybe") if wiki().parse("{{" + n + "}}").disambiguation
    ]
    assert marked == ["meanings", "people"]


@pytest.mark.parametrize(
    "call",
    [
        "{{loop}}",
        "{{ping|x}}",
        "{{laugh0}}",
        "{{hush0}}",
        "{{deep}}",
        "{{twice|" * 90 + "x" + "}}" * 90,
    ],
    ids=lambda call: call[2:7],
)
def test_a_template_that_loops_or_explodes_is_stopped(call, monkeypatch):
    expansions = []
    text_of = Expander._text
    monkeypatch.setattr(Expander, "_text", lambda *given: expansions.append(1) or text_of(*given))
    wikitext = f"[[Oak]] {call * 20} and {{{{nowrap|elm}}}}"
    text = annotated(wikitext, wiki())
    assert text.startswith("‹Oak→Oak›") and text.endswith(" and elm")
    assert len(text) < limits.GROWTH_OF_A_PAGE + 2 * len(wikitext)
    assert len(expansions) < 2 * limits.STEPS_FOR_A_PAGE + limits.STEPS_FOR_A_CHARACTER * len(
        wikitext
    )


PIECES = [
    *(
        "{{",
        "}}",
        "{{{",
        "}}}",
        "|",
        "=",
        "{{a|",
        "{{b|",
        "{{{1}}}",
        "{{#if:",
        "{{#switch:",
        "x",
        " ",
    ),
    *("{{#expr:", "{{#invoke:", "{{padleft:", "{{#titleparts:", "{{odd}}", "[[", "]]", "\n", "'''"),
    *(
        "<span class=error>",
        "</span>",
        "[//a ",
        "{{date|",
        "{{urlencode:",
        "{{#tag:nowiki|",
        "e",
        "-",
    ),
]
wikitext = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(wikitext, wikitext, wikitext)
def test_no_marker_leaks_from_any_definition(first, second, argument):
    parsed = wiki({"A": first, "B": second}).parse(f"[[Yew]]\n{{{{a|{argument}}}}} {argument}")
    assert parsed.links[0] == (0, 3, "Yew")
    written = parsed.text + "".join(parsed.aliases) + "".join(map("".join, parsed.outside_links))
    assert not [character for character in written if "\x80" <= character <= "\x9f"]


def test_template_pages_may_follow_their_uses_in_another_file(tmp_path):
    folder = tmp_path / "dump"
    folder.mkdir()
    (folder / "1.xml").write_bytes(dump(page("Ys", "A {{town|Ker}} by {{sea}} or {{odd}}.")))
    redirects = [
        template("Town", "#REDIRECT [[Template:Place]]"),
        template("Sea", "#REDIRECT [[Template:Sea]]"),
    ]
    (folder / "2.xml").write_bytes(dump(*redirects, template("Place", "[[{{{1}}}]] town")))
    counts = run_extract(folder, tmp_path)
    (article,) = rows(tmp_path)
    assert (article["text"], article["links"][0]["target"]) == ("A Ker town by or.", "Ker")
    assert (counts["templates"], counts["dropped_templates"], counts["redirects"]) == (3, 2, 0)
    assert json.loads((tmp_path / "dropped.json").read_text()) == {"Sea": 1, "Odd": 1}


def test_a_real_wikis_own_templates(outside_data, tmp_path):
    run_extract(outside_data / "dumps/ltgwiki-complete.xml.bz2", tmp_path)
    assert any("African golden cat" in row["text"] for row in rows(tmp_path))
