"""Where a mention stands: in prose, in a heading, or in a table of figures."""

import numpy as np

from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.space import NEAR
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography


def _figures_before(batch: WikiBatch) -> Array:
    return offsets_of(typography.are_digits(batch.text.characters.codes[batch.text.starts]))


def _figure_share(batch: WikiBatch, start: Array, end: Array) -> Array:
    figures, (lowest, highest) = batch.once(_figures_before), batch.token_limits
    start, end = np.maximum(start, lowest), np.minimum(end, highest)
    return batch.of_mentions((figures[end] - figures[start]) / np.maximum(end - start, 1))


@feature("layout")
def figures_near(batch: WikiBatch) -> Array:
    """The share of numbers among the 20 words on each side of the mention."""
    first, last = batch.token_spans
    return _figure_share(batch, first - NEAR, last + NEAR)


@feature("layout")
def figures_after(batch: WikiBatch) -> Array:
    """The share of numbers among the two words after the mention."""
    last = batch.token_spans[1]
    return _figure_share(batch, last, last + 2)


@feature("layout")
def position(batch: WikiBatch) -> Array:
    """How many words come before the mention."""
    return batch.of_mentions(batch.token_spans[0] - batch.token_limits[0])


@feature("layout")
def text_length(batch: WikiBatch) -> Array:
    """How many words the document has. In a short one, a poor fit means less."""
    return batch.of_sections(np.diff(batch.text.first_words))


@feature("layout")
def marked_capitals(batch: WikiBatch) -> Array:
    """The share of the document's capitalised words that lie in a mention. It is low where only
    what editors would link is marked, and that is more often a name's rarer sense."""
    written = batch.text
    capitals = offsets_of(written.has_capital & (written.gaps[:-1] < typography.QUOTE))
    first, last = batch.token_spans
    marked = capitals[last] - capitals[first] + list(map(len, batch.followers))
    shares = (np.bincount(batch.section, marked) + 1) / (
        np.diff(capitals[batch.text.first_words]) + 1
    )
    return batch.of_sections(np.minimum(shares, 1))
