"""Where a mention stands: in prose, in a heading, or in a table of figures."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.features.space import NEAR
from wikined.linking.passage import Passage
from wikined.store.arrays import Array

_NO_WORD = -2  # beyond the text; -1 is a word that the vocabulary lacks


def _figures_before(passage: Passage) -> Array:
    return np.cumsum([0] + [word[0].isdigit() for word in passage.tokens.words])


def _figure_share(passage: Passage, start: Array, end: Array) -> Array:
    figures = passage.once(_figures_before)
    start, end = np.maximum(start, 0), np.minimum(end, len(figures) - 1)
    return passage.of_mentions((figures[end] - figures[start]) / np.maximum(end - start, 1))


@feature("layout")
def figures_near(passage: Passage) -> Array:
    """The share of numbers among the 20 words on each side of the mention."""
    first, last = passage.token_spans
    return _figure_share(passage, first - NEAR, last + NEAR)


@feature("layout")
def figures_after(passage: Passage) -> Array:
    """The share of numbers among the two words after the mention."""
    last = passage.token_spans[1]
    return _figure_share(passage, last, last + 2)


@feature("layout")
def word_before(passage: Passage) -> Array:
    """The word before the mention, as its rank by frequency, which singles out "in" or "the"."""
    return passage.of_mentions(np.append(_NO_WORD, passage.word_ids)[passage.token_spans[0]])


@feature("layout")
def word_after(passage: Passage) -> Array:
    """The word after the mention, as its rank by frequency."""
    return passage.of_mentions(np.append(passage.word_ids, _NO_WORD)[passage.token_spans[1]])


@feature("layout")
def position(passage: Passage) -> Array:
    """How many words come before the mention."""
    return passage.of_mentions(passage.token_spans[0])
