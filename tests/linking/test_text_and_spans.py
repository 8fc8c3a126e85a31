"""A text is analysed once, and one resolver settles every overlap."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikined import Linker
from wikined.linking.spans import resolve_spans
from wikined.linking.text import Stretch, Text

PIECES = st.sampled_from(["Venus", "of", "U.S.", "7", ",", "\n", "(é)", "—"])


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.lists(PIECES, max_size=6), min_size=1, max_size=4), st.integers(0, 3))
def test_a_part_has_the_words_that_its_strings_have_alone(texts, skipped):
    strings = [" ".join(pieces) for pieces in texts]
    starts = [len(" ".join(pieces[:skipped])) for pieces in texts]
    stretches = [Stretch(n, starts[n], len(strings[n])) for n in range(len(texts))][::-1]
    part = Text(strings, None).part(stretches)
    alone = Text(part.strings, None)
    for name in ("starts", "ends", "shapes", "gaps", "hashes"):
        assert np.array_equal(getattr(part, name), getattr(alone, name)), name


def test_linking_analyses_a_text_once(named_model, monkeypatch):
    linker, analysed, analyse = Linker(named_model), [], Text._analyse
    monkeypatch.setattr(Text, "_analyse", lambda text: analysed.append(text) or analyse(text))
    texts = ["A road leads to Ellingbrook.", "", ("Marsa is near.", [(0, 5)])]
    assert [len(mentions) for mentions in linker.link_many(texts)] == [1, 0, 1]
    assert len(analysed) == 1


@pytest.mark.parametrize(
    ("second", "yields", "displaces", "kept"),
    [
        ((0, 2), False, False, [(0, 2), (2, 5)]),
        ((0, 9), True, True, [(0, 9)]),
        ((0, 9), False, True, [(2, 5)]),
        ((0, 9), True, False, [(2, 5)]),
        ((3, 9), True, True, [(2, 5)]),
    ],
)
def test_the_better_span_stays_unless_it_yields_to_one_around_it(second, yields, displaces, kept):
    assert resolve_spans([(2, 5), second], [yields, False], [False, displaces]) == kept
