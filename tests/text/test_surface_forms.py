import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikined.text import matching, surfaces
from wikined.text.characters import Texts
from wikined.text.columns import hash_column, texts_of
from wikined.text.hashing import prefix_hashes
from wikined.text.surfaces import CASED, EXACT, LOOSE, LOWER, cased_key, loose_key, surface_key
from wikined.text.tokens import Tokenizer

AWKWARD = st.text("aB \t.'’-+ßİıΣςéÅǅ東が한ि\u0301\u00ad\u00a0ﬁ½", max_size=12)
quick = settings(derandomize=True, deadline=None, max_examples=150)


def test_the_forms_change_only_with_their_version():
    name = "St. Étienne’s  «Øl» – İß\u00ad ﬁ½ 東京 が"
    hashes = [form.hash(name) for form in (EXACT, CASED, LOWER, LOOSE)]
    assert (surfaces.NAME_FORMS_VERSION, hashes) == (
        1,
        [17069046304795977881, 3012004061249365909, 16471464239263475539, 17356863667425154075],
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Smith 's", "SMITH’S"),
        (" New\tYork ", "new  york"),
        ("Washington , D.C.", "Washington, D. C."),
        ("Cafe\u0301", "café"),
        ("ΟΔΟΣ", "οδος"),
        ("東京 大学", "東京大学"),
    ],
)
def test_spellings_of_one_surface(one, other):
    assert surface_key(one) == surface_key(other)


def test_what_each_key_keeps():
    assert cased_key("The  Who ’s") == "The Who's"
    assert [surface_key(s) for s in ("C ++", "a part", "Ré")] == ["c++", "a part", "ré"]
    assert loose_key("St. Étienne–Łódź (O'Neil)") == "st etienne lodz oneil"
    assert loose_key("हिन्दी") == "हिन्दी"
    assert LOOSE.hash("J. K. Rowling") == LOOSE.hash("JK Rowling") != LOOSE.hash("J Rowling")


@quick
@given(st.lists(AWKWARD | st.text(max_size=6), max_size=4))
def test_the_compiled_hash_is_the_plain_one(strings):
    column = pa.array(["cut off", *strings], pa.string())[1:]
    for form in (EXACT, CASED, LOWER, LOOSE):
        assert hash_column(form, column).tolist() == [form.hash(text) for text in strings]


@quick
@given(AWKWARD)
def test_a_key_finds_what_its_surface_finds(text):
    for form, key in ((CASED, cased_key), (LOWER, surface_key), (LOOSE, loose_key)):
        assert form.hash(key(text)) == form.hash(text)


def find(phrases, text):
    column = pa.array(phrases, pa.string())
    keys = np.unique(hash_column(LOWER, column))
    phrase_set = matching.PhraseSet.build(keys, [prefix_hashes(texts_of(column))])
    texts = Texts.of(text)
    return phrase_set.find(texts, *Tokenizer("en").spans(texts))


def test_phrases_are_found_in_every_batch_of_buckets(monkeypatch):
    monkeypatch.setattr(matching, "_BUCKETS_PER_BATCH", 7)
    names = [f"name{number}" for number in range(100)]
    assert found_text(names, " ".join(names)) == names


def found_text(phrases, text):
    found = find(phrases, text)
    return [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)]


def test_phrases_with_punctuation_and_overlaps_are_found():
    phrases = ["St. Louis", "Louis", "C++", "C", ".NET", "New York", "東京大学", "+"]
    text = "😀 st.louis likes C++ (.NET), Louisiana, New\r\nYork, New\n\nYork, 東京大学に"
    expected = ["st.louis", "louis", "C", "C++", ".NET", "New\r\nYork", "東京大学"]
    assert found_text(phrases, text) == expected


def test_casings():
    found = find(["the who"], "the who, The who, The Who, THE WHO")
    assert found.casings.tolist() == list(matching.CASINGS)


def test_more_matches_than_words():
    assert len(found_text(["a", "a a", "a a a", "a a a a"], "a " * 50)) == 50 + 49 + 48 + 47


@quick
@given(st.lists(st.text("aB .", min_size=1, max_size=5), max_size=6), st.text("abA .", max_size=25))
def test_the_scan_agrees_with_trying_every_span(phrases, text):
    keys = set(map(surface_key, phrases))
    cuts = [
        at
        for at in range(len(text) + 1)
        if at in (0, len(text)) or not text[at - 1 : at + 1].isalpha()
    ]
    spans = [text[start:end] for start in cuts for end in cuts if start < end]
    expected = [s for s in spans if s == s.strip() and s.strip(" .") and surface_key(s) in keys]
    assert found_text(phrases, text) == expected
