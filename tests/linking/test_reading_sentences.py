"""The linker reads the sentence, and knows names as news and records write them."""

from types import SimpleNamespace

import pytest

import sense_wiki
from wikined import Linker
from wikined.linking.cleaning import clean
from wikined.linking.text import Text
from wikined.linking.things import Decided, things_of
from wikined.text.typography import LINE_END


@pytest.fixture(scope="module")
def linker(built_once):
    return Linker(built_once("senses", sense_wiki.build))


def given(linker, marked, **options):
    """The answers for the spans in brackets."""
    text, spans = "", []
    for piece in marked.split("["):
        name, closed, rest = piece.partition("]")
        if closed:
            spans.append((len(text), len(text) + len(name)))
        text += name + rest
    return linker.link(text, spans, **options)


@pytest.mark.parametrize(
    ("marked", "entities"),
    [
        ("The ferry sailed to [Harlow] in the rain.", ["Harlow"]),
        ("The winger signed for [Harlow] as a defender.", ["Harlow Rovers"]),
        (
            "On Friday [Harlow] beat the league leaders. They rented a flat in [Harlow].",
            ["Harlow Rovers", "Harlow"],
        ),
        (
            "A letter from [Edda Harlow] came. Later [Harlow] said that she would resign.",
            ["Edda Harlow", "Edda Harlow"],
        ),
        (
            "A letter from [Edda Harlow] came. The ferry sailed to [Harlow] in the rain.",
            ["Edda Harlow", "Harlow"],
        ),
        ("The mill stood in [Harlow], Ostrey, for years.", ["Harlow, Ostrey"]),
        ("The mill stood in [Harlow], NF for years.", ["Harlow, North Fenland"]),
        ("The mill stood in [Harlow] (Westmark) for years.", ["Harlow, Westmark"]),
        ("Shares of [Quillon Air Lines Co Ltd] rose.", ["Quillon Air Lines"]),
        ("Shares of [Quillon Air Lines] rose. Shares of [QAL] fell.", ["Quillon Air Lines"] * 2),
        ("A letter from [Harlow, Edda] came.", ["Edda Harlow"]),
        ("A letter from [Olaf 2] came.", ["Olaf II"]),
        ("The ferry sailed to [Moellby] in the rain.", ["Möllby"]),
    ],
)
def test_the_best_candidate(linker, marked, entities):
    assert [mention.entity for mention in given(linker, marked, threshold=0)] == entities


def test_an_explanation_names_the_sentence_in_plain_words(linker):
    text = "The winger signed for Harlow as a defender."
    assert (
        linker.explain(text, (22, 28)).reasons[0].meaning
        == "What the words beside the name call for"
    )


def test_unknown_names_get_a_type_and_a_group(linker):
    mentions = given(
        linker,
        "Later [Ysolde Vantry] said that she would resign. The ferry sailed to [Zennor] in May. "
        "Later [Vantry] said no. They rented a flat in [Harlow], and a flat in [Zennor] that day.",
    )
    assert [(mention.entity, mention.type, mention.group) for mention in mentions] == [
        (None, "person", 1),
        (None, "place", 2),
        (None, "person", 1),
        ("Harlow", "place", 0),
        (None, "place", 2),
    ]


def test_a_name_whose_type_is_ruled_out_keeps_that_type(linker):
    [mention] = linker.link("Quillon Air Lines", [(0, 17)], types=["person"])
    assert (mention.entity, mention.type) == (None, "organization")


@pytest.mark.parametrize("gap", ["\t", "     ", " \t "])
def test_the_cells_of_a_table_are_names_of_their_own(linker, gap):
    rows = [sense_wiki.TOWNS[2:4], sense_wiki.TOWNS[4:6]]
    found = linker.link("\n".join(map(gap.join, rows)), unlinked=True)
    assert [mention.text for mention in found] == sense_wiki.TOWNS[2:6]


@pytest.mark.parametrize("cell", ["Quillon Inc.", "U.S.", "Harlow,", "Edda Harlow Jr. "])
def test_a_tab_ends_a_cell_that_ends_in_a_mark(cell):
    cleaned = clean(f"{cell}\tZennor", None).text
    assert Text([cleaned], None).gaps[-2] == LINE_END


def test_a_span_without_a_word_has_no_type():
    comma = SimpleNamespace(key="Comma", confidence=0.1, fields=lambda: {"type": "place"})
    backend = SimpleNamespace(
        likely_types=lambda *_: [{"person": 0.0, "place": 0.0}], full_forms=lambda *_: [{}]
    )
    [[thing]] = things_of(
        backend, Text(["a, b"], None), [[Decided((1, 2), [comma], False, [comma])]]
    )
    assert thing.type is None


def test_two_spaces_part_no_cell_of_a_table_with_tabs():
    assert clean("Edda  Harlow\tZennor", None).text == "Edda  Harlow|Zennor"


def test_spaces_in_prose_make_no_table():
    prose = "It ended.   Then Edda  Harlow left.\n\tA new paragraph began."
    assert clean(prose, None).text == prose
