"""Where a mention stands: in prose, in a heading, or in a table of figures."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.passage import Passage
from wikined.linking.wikipedia.features.space import NEAR
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography
from wikined.text.typography import Typography

_NO_WORD = -2  # beyond the text; -1 is a word that the vocabulary lacks


def _figures_before(passage: Passage) -> Array:
    return offsets_of(typography.are_digits(passage.texts.codes[passage.tokens[0]]))


def _figure_share(passage: Passage, start: Array, end: Array) -> Array:
    figures, (lowest, highest) = passage.once(_figures_before), passage.token_limits
    start, end = np.maximum(start, lowest), np.minimum(end, highest)
    return passage.of_mentions((figures[end] - figures[start]) / np.maximum(end - start, 1))


def _after(passage: Passage, by_token: Array, beyond: float) -> Array:
    """For each row, the value of the token after its mention, or `beyond` at a section's end."""
    last = passage.token_spans[1]
    values = np.append(by_token, beyond)[last]
    return passage.of_mentions(np.where(last < passage.token_limits[1], values, beyond))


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
    first = passage.token_spans[0]
    words = np.append(_NO_WORD, passage.word_ids)[first]
    return passage.of_mentions(np.where(first > passage.token_limits[0], words, _NO_WORD))


@feature("layout")
def word_after(passage: Passage) -> Array:
    """The word after the mention, as its rank by frequency."""
    return _after(passage, passage.word_ids, _NO_WORD)


@feature("layout")
def position(passage: Passage) -> Array:
    """How many words come before the mention."""
    return passage.of_mentions(passage.token_spans[0] - passage.token_limits[0])


def _typography(passage: Passage) -> Typography:
    return Typography.of(passage.texts, *passage.tokens)


@feature("layout")
def gap_before(passage: Passage) -> Array:
    """What stands before the mention, from a space (1) through punctuation to a line end (15)."""
    return passage.of_mentions(passage.once(_typography).gaps[passage.token_spans[0]])


@feature("layout")
def gap_after(passage: Passage) -> Array:
    """What stands after the mention, from a space (1) through punctuation to a line end (15)."""
    return passage.of_mentions(passage.once(_typography).gaps[passage.token_spans[1]])


@feature("layout")
def shape_after(passage: Passage) -> Array:
    """How the next word is written: in lower case (0), as a number (2), or with capitals (3 up)."""
    return _after(passage, passage.once(_typography).shapes, np.nan)


@feature("layout")
def noun_after(passage: Passage) -> Array:
    """Whether a noun follows at once, as it does after an adjective."""
    ids, last = passage.word_ids, passage.token_spans[1]
    is_noun = np.append(passage.knowledge.vocabulary.is_noun[ids] & (ids >= 0), False)
    return passage.of_mentions(
        is_noun[last] & (passage.once(_typography).gaps[last] <= typography.HYPHEN)
    )


@feature("layout")
def text_length(passage: Passage) -> Array:
    """How many words the document has. In a short one, a poor fit means less."""
    return passage.of_sections(np.diff(passage.first_tokens))


@feature("layout")
def marked_capitals(passage: Passage) -> Array:
    """The share of the document's capitalised words that lie in a mention. It is low where only
    what editors would link is marked, and that is more often a name's rarer sense."""
    written = passage.once(_typography)
    capitals = offsets_of(written.has_capital & (written.gaps[:-1] < typography.QUOTE))
    first, last = passage.token_spans
    marked = capitals[last] - capitals[first] + list(map(len, passage.followers))
    shares = (np.bincount(passage.section, marked) + 1) / (
        np.diff(capitals[passage.first_tokens]) + 1
    )
    return passage.of_sections(np.minimum(shares, 1))
