"""The public linker, on the toy wiki."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from command import ROOT, environment
from toy_wiki import NOUNS, SENSES, sentence_about
from wikined import InputError, Linker
from wikined.linking.wikipedia.batch import WikiBatch


@pytest.fixture(scope="module")
def linker(toy_model):
    return Linker(toy_model)


def found(linker, text):
    mentions = linker.link(text)
    assert all(text[one.start : one.end] == one.text for one in mentions)
    return [(one.start, one.end, one.entity) for one in mentions]


@pytest.mark.parametrize(
    ("surface", "topic"), [(surface, topic) for surface in SENSES for topic in SENSES[surface]]
)
def test_context_decides_the_sense(linker, surface, topic):
    [mention] = linker.link(sentence_about(surface, topic), [(0, len(surface))])
    assert mention.entity == SENSES[surface][topic]
    confidences = [candidate.confidence for candidate in mention.candidates]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1 + 1e-9


@pytest.mark.parametrize("text", ["", " ", "\t\r\n \u00a0", "?!"])
def test_blank_text_has_no_mentions(linker, text):
    assert linker.link(text) == []


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("Venus\tVenus\t\tVenus", [0, 6, 13]),
        ("👩‍🔬😀 Venus", [5]),
        ("Venus\r\n\r\nVenus\r\n", [0, 9]),
        ("\ud800 Venus", [2]),
    ],
)
def test_offsets_are_code_points(linker, text, starts):
    assert found(linker, text) == [(start, start + 5, "Venus") for start in starts]


def test_a_mention_may_hold_a_full_stop_or_cross_a_line(linker):
    assert found(linker, "See St. Elmo Observatory.") == [(4, 24, "St. Elmo Observatory")]
    assert (
        linker.link("It was St.\nElmo Observatory", [(7, 27)])[0].entity == "St. Elmo Observatory"
    )


def test_a_lower_case_spelling_finds_its_entity(linker):
    assert found(linker, "marie curie was here") == [(0, 11, "Marie Curie")]


def test_a_short_name_follows_the_fuller_one(linker):
    text = "Marie Curie has an acid. Curie has a metal."
    short = linker.link(text, [(0, 11), (25, 30)], threshold=0)[1]
    assert short.entity == "Marie Curie"


def test_a_title_with_quotes_gives_a_valid_url(linker):
    [mention] = linker.link('"Heroes" (album)', [(0, 16)], threshold=0)
    assert mention.url == "https://toy.example.org/wiki/%22Heroes%22_(album)"
    assert unquote(mention.url).endswith(mention.entity.replace(" ", "_"))
    assert mention.page_id is not None


def test_an_unknown_name_has_no_entity(linker):
    [mention] = linker.link("Qwzx Plomb has a planet.", [(0, 10)])
    assert (mention.entity, mention.confidence, mention.candidates) == (None, 0, ())


def test_given_spans_keep_their_order_and_may_overlap(linker):
    spans = [(10, 21), (0, 5), (10, 21), (16, 21), (5, 6)]
    mentions = linker.link("Venus and Marie Curie", spans)
    assert [(one.start, one.end) for one in mentions] == spans
    assert [one.entity for one in mentions[:3]] == ["Marie Curie", "Venus", "Marie Curie"]


@pytest.mark.parametrize("span", [(3, 99), (-1, 2), (4, 2), (2, 2), (1.5, 3), (1,), None])
def test_a_bad_span_is_refused_by_document_and_position(linker, span):
    with pytest.raises(InputError, match="document 1: span 1"):
        list(linker.link_many(["Venus", ("Venus", [(0, 5), span])]))


def test_the_order_of_given_candidates_changes_nothing(linker):
    text = sentence_about("Mercury", "chemistry")
    listed = ["Mercury (planet)", "Quicksilver", ("Unheard A", 3), ("Unheard B", 3)]
    [forward] = linker.link(text, [(0, 7)], candidates=[listed])
    assert linker.link(text, [(0, 7)], candidates=[listed[::-1]]) == [forward]
    assert forward.candidates[0].entity == "Mercury (element)"
    assert len(forward.candidates) == 4


def test_an_explanation_adds_up_and_names_the_context(linker):
    text = sentence_about("Mercury", "chemistry") + " Sulfur too."
    explanation = linker.explain(text, (0, 7))
    assert explanation.mention == linker.link(text)[0]
    added = sum(feature.added for feature in explanation.features)
    assert explanation.baseline + added == pytest.approx(explanation.score)
    assert {pull.name for pull in explanation.words[:3]} <= {"sulfur", *NOUNS["chemistry"]}
    assert [pull.name for pull in explanation.entities] == ["Sulfur"]


def test_work_on_a_book_grows_with_its_length(linker, monkeypatch):
    """The work on a section is quadratic, so the linker must make many short ones."""
    sections, initialize = [], WikiBatch.__init__

    def remember(batch, *arguments, **options):
        initialize(batch, *arguments, **options)
        sections.extend(batch.sections)

    monkeypatch.setattr(WikiBatch, "__init__", remember)
    sentence = sentence_about("Mercury", "sky") + "\n"
    book = sentence * 4000
    mentions = linker.link(book)
    assert [one.start for one in mentions] == list(range(0, len(book), len(sentence)))
    assert max(len(section.spans) for section in sections) <= 500
    assert sum(end - start for _, start, end in (part.stretch for part in sections)) < 1.01 * len(
        book
    )


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(
        st.sampled_from(["Venus", "Mercury", "C++", " ", "\n", "(", "é", "日本", "7", "\0"]),
        min_size=1,
    ),
    st.data(),
)
def test_any_span_of_any_text_gets_an_answer(linker, pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(text) - 1))
    span = (start, data.draw(st.integers(start + 1, len(text))))
    [mention] = linker.link(text, [span], candidates=[["Venus", "?"]])
    assert 0 <= mention.confidence <= 1
    assert linker.explain(text, span).mention.text == text[slice(*span)]


def test_threads_get_the_same_answers(linker):
    texts = [sentence_about(surface, topic) for surface in SENSES for topic in SENSES[surface]] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(linker.link, texts)) == list(linker.link_many(texts))


def test_an_unknown_ranker_is_refused(toy_model):
    with pytest.raises(InputError, match="no ranker 'news'; it has: wikipedia"):
        Linker(toy_model, ranker="news")


def test_linking_loads_no_build_tools(toy_model):
    program = (
        "import sys, wikined; wikined.Linker(sys.argv[1]).link('Venus');"
        "print(wikined.__file__, *sys.modules, sep='\\n')"
    )
    command = [sys.executable, "-c", program, toy_model]
    source, *loaded = subprocess.check_output(command, env=environment(), text=True).splitlines()
    assert source == str(ROOT / "lib/wikined/__init__.py")
    assert not {"dvc", "wikiextractor", "lightgbm", "textblob"}.intersection(loaded)


@pytest.mark.parametrize("listed", [None, "Venus", [3], [("Venus", "many")], [("Venus", -1)]])
def test_bad_candidates_are_refused(linker, listed):
    with pytest.raises(InputError, match="span 0"):
        linker.link("Venus", [(0, 5)], candidates=[listed])


def test_a_small_wiki_does_not_make_the_linker_certain(linker):
    assert 0.5 < linker.link("Venus", [(0, 5)])[0].confidence < 0.999
