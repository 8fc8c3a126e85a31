"""Wikitext to text and links."""

import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from work_meter import Meter

from malformed_markup import PATTERNS, malformed_page
from wikined.wiki.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, SkippedPage
from wikined.wiki.markup import cleaner
from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site

ENGLISH = Markup(Site(), {})


def annotated(wikitext, markup=ENGLISH):
    """The text, with each link written as ‹words→target›."""
    page = markup.parse(wikitext)
    text = page.text
    for start, end, target in reversed(page.links):
        text = f"{text[:start]}‹{text[start:end]}→{target}›{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("🙂 [[tram]]s, [[a_b#c|the ''B'']].", "🙂 ‹trams→Tram›, ‹the B→A b›."),
        ("#[[CSI: Miami]]\n::[[Re:Zero]][[fr:X]]", "‹CSI: Miami→CSI: Miami›\n‹Re:Zero→Re:Zero›"),
        ("[[Help:Me|aid]] [[:File:A.png|it]] [[Q:X|quote]]", "aid it quote"),
        ("a<ref>[[B]]</ref><math>}}</math> <nowiki>{{c}} &amp;</nowiki>", "a {{c}} &"),
        ("&amp;lt; x_y __init__ __TOC__ \x80\x86z", "&lt; x_y __init__ z"),
        ("[https://a.example the [[Moon]] page] [sic]", "the ‹Moon→Moon› page [sic]"),
        ("[mailto:a@b.example Write] to ''Time'''s desk", "Write to Time's desk"),
        ("Io ({{IPA|x}}; born 1610) ({{IPA|y}}) orbits", "Io (born 1610) orbits"),
        ("{{convert|3|to|5|m|ft}} of {{lang|la|[[aqua|aquae]]}}", "3 to 5 m of ‹aquae→Aqua›"),
        ("{{USS|Iowa|BB-61}} {{{1}}}sank", "‹USS Iowa→USS Iowa (BB-61)› sank"),
        ("&notes; &not; &#150;", "&notes; ¬ –"),
        ("a\n==={{x}}===\nb\n== {{x}} ==\nc", "a\nb\nc"),
        ("=One=\na = b\n==Empty==\n", "One.\na = b"),
        ("a\n{|\n|\n{|\n|x\n|}\ny\n{{end}}\nb<table><tr><td>z</table>", "a\nb"),
        ("a\n{{total}}3||4\n[[!!!]]\n++b", "a\n‹!!!→!!!›\n++b"),
        ("In [[C]], a || b stops early.", "In ‹C→C›, a || b stops early."),
        (
            "[[re:publica]] [[:De:Ulm|Ulm]] [[jstor:1|one]][[FR:X]]",
            "‹re:publica→Re:publica› Ulm one",
        ),
        ("a[[File:1.png|[[File:2.png|[[File:3.png|of [[B]]]]]]]] c", "a c"),
        ("<tabber>One=\nA [[b]].\n|-|\nTwo = C.</tabber><youtube>x</youtube>", "A ‹b→B›.\nC."),
        ("<mainpage-endcolumn />a<poll>\nWho?\n</poll><infobox><title/></infobox>", "a"),
        ("[[en:London|the city]] [[:en:Bath|spa]][[de:X]]", "‹the city→London› ‹spa→Bath›"),
    ],
)
def test_text_and_links(wikitext, expected):
    assert annotated(wikitext) == expected


def test_links_outside_the_prose():
    page = ENGLISH.parse(
        "{{Infobox|a=[[Oak|''oak'']]s|b={{list|[[Elm]]}}}}{{cite web|work=[[Footnote]]}}Trees."
        "[[Image:T.jpg|thumb|An [[ash]] [https://a.example here]]]\n{|\n|[[Fir]]\n|}"
    )
    assert (page.text, page.links) == ("Trees.", [])
    expected = [("Elm", "Elm"), ("Fir", "Fir"), ("ash", "Ash"), ("oaks", "Oak")]
    assert sorted(page.outside_links) == expected


@pytest.mark.parametrize(
    ("site", "wikitext", "expected"),
    [
        (Site("ru"), "[[кот]]ы [[Изображение:К.jpg|мини|x]][[К:Звери]]", "‹коты→Кот›"),
        (Site("ja"), "[[東京]]は", "‹東京→東京›は"),
        (Site("ja"), "a[[カテゴリ:都市]]", "a"),
        (Site("es"), "a[[CAT:Ríos]] [[río]]s", "a ‹ríos→Río›"),
        (Site("de"), "[[Ulm]]s [[Gro]]ßé [[Benutzerin:A|b]]", "‹Ulms→Ulm› ‹Groß→Gro›é b"),
        (Site("zh"), "[[苹果]]iphone", "‹苹果→苹果›iphone"),
        (Site("ko"), "[[서울]]은", "‹서울→서울›은"),
        (Site("ar"), "في و[[مصر]] [[علم]]ا[[ب]]", "في ‹ومصر→مصر› ‹علما→علم›‹ب→ب›"),
        (Site("uk"), "«[[Київ]]»", "«‹Київ→Київ›»"),
        (Site("en", "simplewiki"), "[[simple:Oak|a]] [[:en:Elm|b]][[en:Oak]]", "‹a→Oak› b"),
        (Site("en", "enwiki"), "[[w:Oak|a]] [[en:Category:X|b]][[simple:Oak]]", "‹a→Oak› b"),
        (Site("nb", "nowiki"), "[[no:Eik|a]] [[nb:Alm|b]] [[w:Oak|c]]", "‹a→Eik› ‹b→Alm› c"),
        (Site("el", "elwikivoyage"), "a[[wikipedia:X]] [[w:X|b]]", "a b"),
        (Site("hi"), "[[भारत]]ीय", "‹भारतीय→भारत›"),
        (Site("tr"), "[[izmir]]", "‹izmir→İzmir›"),
        (Site("ka"), "[[თბილისი]]", "‹თბილისი→თბილისი›"),
        (Site("fr"), "l'''[[Iliade]]'' d'''Ana d'Or''", "l'‹Iliade→Iliade› d'Ana d'Or"),
        (Site("it"), "L''''''Eneide''''' e '''Bill''' e ''x''", "L'Eneide e Bill e x"),
        (Site("fr"), "{{citation|Non}} dit {{Lien|fr=Ana|texte=elle}}", "Non dit ‹elle→Ana›"),
        (Site("ru"), "{{нп5|Кот|кота|en|Cat}}", "‹кота→Кот›"),
        (Site("ja"), "{{読み仮名|猫|ねこ}}と{{仮リンク|犬|en|Dog|label=狗}}", "猫 (ねこ)と‹狗→犬›"),
        (Site("zh"), "-{H|zh-cn:a;zh-tw:b}--{zh-cn:[[软件]]; zh-tw:軟體;}-是", "‹软件→软件›是"),
        (Site("sr"), "-{DOS: a; b}- и [[Јуникс|-{Unix}-]]", "DOS: a; b и ‹Unix→Јуникс›"),
        (Site("en"), "a-{b}-c{{citation|x}}", "a-{b}-c"),
        (Site("en", case_sensitive=True), "[[iPod]]", "‹iPod→iPod›"),
    ],
)
def test_local_rules(site, wikitext, expected):
    assert annotated(wikitext, Markup(site, {})) == expected


def test_aliases_are_the_bold_names_of_the_lead():
    page = ENGLISH.parse("'''Ada King''', or '''''[[Lady]] Lovelace'''''.\n==Life==\n'''Not'''")
    assert page.aliases == ["Ada King", "Lady Lovelace"]


def test_apostrophes_beside_italics_open_no_alias():
    assert ENGLISH.parse("In ''Time'''s list and l'''Iliade'', '''Troy''' fell.").aliases == [
        "Troy"
    ]


def test_disambiguation_pages():
    marks = ["{{Disambig|geo}}", "{{Place_name disambiguation}}", "__DISAMBIG__"]
    others = ["{{disambiguation needed}}", "{{Italic disambiguation}}", "<!--{{dab}}-->", "{{dp}}"]
    assert [mark for mark in marks + others if ENGLISH.parse(mark).disambiguation] == marks


def test_each_language_has_its_own_marks_of_disambiguation():
    french = Markup(Site("fr"), {})
    marks = ["{{Homonymie}}", "{{Modèle:Villes homonymes}}", "{{disambig}}", "__HOMONYMIE__"]
    others = ["{{Voir homonymes|Lyon}}", "{{Homonyme}}", "{{dp}}", "{{des}}"]
    assert [mark for mark in marks + others if french.parse(mark).disambiguation] == marks
    assert Markup(Site("nl"), {}).parse("{{dp}}").disambiguation


def test_limits():
    assert ENGLISH.parse("{{nowrap|" * MAX_NESTING + "a" + "}}" * MAX_NESTING).text == "a"
    with pytest.raises(SkippedPage, match="nest"):
        ENGLISH.parse("{{a|" * (MAX_NESTING + 1))
    with pytest.raises(SkippedPage, match="longer"):
        ENGLISH.parse("a" * (MAX_PAGE_CHARACTERS + 1))


PIECES = [
    *("[[", "]]", "[[Oak]]", "[[Oak|", "[[File:a.png|", "|", "{{", "}}", "{{nowrap|", "{{ill|"),
    *("\n{|", "\n|}", "\n", "\n*", "\n==", "==", "''", "'''", "<ref>", "</ref>", "<nowiki>"),
    *("</nowiki>", "<!--", "-->", "<span ", ">", "<p>", "<br>", "[http://a", "[", "]", "(", ")"),
    *(" ", "a", "7", ".", ":", "&", "&#x80;", "&#129;", "&#xD800;", "%C2%80", "\x80", "\x82", "😀"),
]
markup_text = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(markup_text, markup_text)
def test_offsets_lie_in_the_text_and_no_marker_leaks(before, after):
    page = ENGLISH.parse(f"{before}[[Yew|QQ]]{after}")
    position = 0
    for start, end, target in page.links:
        assert position <= start < end <= len(page.text)
        assert target != "Yew" or page.text[start:end].startswith("QQ")
        position = end
    strings = [page.text, *page.aliases, *(link[2] for link in page.links)]
    written = "".join(strings + [part for link in page.outside_links for part in link])
    assert not re.search("[\x80-\x9f\ud800-\udfff]", written)
    assert set(re.findall("[0-9]", page.text)) <= set(before + after)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"a ,.:;()[]«»_'\"=-+|\n", "\na", "..", "==b==\n"]), max_size=20))
def test_paragraphs_that_skip_the_cleaner_would_not_be_changed_by_it(pieces):
    text = "\na" + "".join(pieces)
    with mock.patch.object(cleaner, "_is_tidy", return_value=False):
        expected = cleaner.clean(text)
    assert cleaner.clean(text) == expected


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: ascii("".join(pattern)[:24]))
def test_a_malformed_page_is_not_searched_again_and_again(pattern, monkeypatch):
    meter = Meter(monkeypatch)

    def work(size):
        meter.characters = 0
        try:
            assert annotated("[[Oak]]\n" + malformed_page(pattern, size)).startswith("‹Oak→Oak›")
        except SkippedPage as cause:
            assert "nest more than" in str(cause)
        return meter.characters

    assert 0 < work(20_000) < 5 * work(5_000)


@pytest.mark.parametrize("piece", ["<math>", "<math ", "<!--", "<ref", "[http://", "&lt;math&gt;"])
def test_what_makes_wikiextractor_quadratic_never_reaches_it(piece):
    """From each of these that is not closed, it searches to the end of the page."""
    clean_text = cleaner.Extractor.clean_text
    with mock.patch.object(cleaner.Extractor, "clean_text", autospec=True) as spy:
        spy.side_effect = clean_text
        # The space before the comma keeps the paragraph from skipping the cleaner.
        assert annotated("[[Oak]] , elm " + piece * 100).startswith("‹Oak→Oak›, elm")
    (_, given), _ = spy.call_args
    assert re.findall(r"<|&|\[http", given) == []
