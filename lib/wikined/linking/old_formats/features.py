"""The features of earlier rankers: today's, and those that the context model has replaced."""

from copy import copy
from functools import lru_cache

import numpy as np

from wikined.embedding.dots import dots, padded
from wikined.embedding.vectors import Vectors
from wikined.embedding.word_sums import WordSums, unit
from wikined.linking.wikipedia import features as todays
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.loops import paired_dots
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography

_NO_WORD = -2  # beyond the text; -1 is a word that the vocabulary lacks
_CLOSE, _NEAR, _WIDE = 4, 20, 100  # words on each side
_MOST_NUMBERS = 512  # of each part of the surroundings
# Format 1's names, and the features that serve for them.
_SUCCESSORS = {
    "company_fit": "coherence_fit",
    "company_near_fit": "coherence_near_fit",
    "company_best_fit": "coherence_best_fit",
    "title_company": "title_coherence",
    "title_company_near": "title_coherence_near",
    "repeated_belief": "repeated_probability",
    "shared_links": "common_links",
    "shared_links_near": "common_links_near",
    "shared_links_best": "common_links_best",
    "direct_links": "links_between",
}

FEATURES = copy(todays.FEATURES)
FEATURES.update(
    (stored + ending, todays.FEATURES[successor + ending])
    for stored, successor in _SUCCESSORS.items()
    for ending in ("", "_gap")
    if successor + ending in todays.FEATURES
)
feature = FEATURES.declare


def _after(batch: WikiBatch, by_token: Array, beyond: float) -> Array:
    """For each row, the value of the token after its mention, or `beyond` at a section's end."""
    last = batch.token_spans[1]
    values = np.append(by_token, beyond)[last]
    return batch.of_mentions(np.where(last < batch.token_limits[1], values, beyond))


@feature("layout")
def word_before(batch: WikiBatch) -> Array:
    """The word before the mention, as its rank by frequency, which singles out "in" or "the"."""
    first = batch.token_spans[0]
    words = np.append(_NO_WORD, batch.text.word_ids)[first]
    return batch.of_mentions(np.where(first > batch.token_limits[0], words, _NO_WORD))


@feature("layout")
def word_after(batch: WikiBatch) -> Array:
    """The word after the mention, as its rank by frequency."""
    return _after(batch, batch.text.word_ids, _NO_WORD)


@feature("layout")
def gap_before(batch: WikiBatch) -> Array:
    """What stands before the mention, from a space (1) through punctuation to a line end (15)."""
    return batch.of_mentions(batch.text.gaps[batch.token_spans[0]])


@feature("layout")
def gap_after(batch: WikiBatch) -> Array:
    """What stands after the mention, from a space (1) through punctuation to a line end (15)."""
    return batch.of_mentions(batch.text.gaps[batch.token_spans[1]])


@feature("layout")
def shape_after(batch: WikiBatch) -> Array:
    """How the next word is written: in lower case (0), as a number (2), or with capitals (3 up)."""
    return _after(batch, batch.text.shapes, np.nan)


@feature("layout")
def noun_after(batch: WikiBatch) -> Array:
    """Whether a noun follows at once, as it does after an adjective."""
    ids, last = batch.text.word_ids, batch.token_spans[1]
    is_noun = np.append(batch.knowledge.vocabulary.is_noun[ids] & (ids >= 0), False)
    return batch.of_mentions(is_noun[last] & (batch.text.gaps[last] <= typography.HYPHEN))


@feature("context", gap=True, vectors=True)
def projected_fit(batch: WikiBatch) -> Array:
    """How much the words around the mention, by their places, favour a sense like the candidate."""
    space, projection = batch.once(Space), batch.knowledge.vectors.projection
    if projection is None:
        return np.full(len(batch.slot), np.nan)
    # The projection was fitted on text without the words that the vocabulary lacks.
    is_known = batch.text.word_ids >= 0
    sums = WordSums(space.word_vectors, space.weights, space.text_words[is_known])
    places, (first, last) = offsets_of(is_known), batch.token_spans
    lowest, highest = batch.token_limits
    around = _surroundings(sums, (places[first], places[last]), (places[lowest], places[highest]))
    columns = _columns_of(batch.knowledge.vectors)
    favoured = dots(padded(around), np.arange(len(around)), columns, np.arange(len(columns)))
    products = paired_dots(batch.vectors, batch.slot, favoured, batch.groups.mention)
    norms = batch.knowledge.vectors.entity_norms[batch.row_entities]
    return np.asarray(products / np.maximum(norms, np.float32(1e-20)))


@lru_cache(maxsize=1)
def _columns_of(vectors: Vectors) -> Array:
    return padded(np.asarray(vectors.projection).T)


def _surroundings(
    sums: WordSums, spans: tuple[Array, Array], limits: tuple[Array | int, Array | int]
) -> Array:
    """A row for each span of words, from the words within its limits, such as those of its page.

    The row joins six vectors and a constant 1. They are the word before and the word after, the
    close words before and those after, the near words, and the wide ones.
    """
    (starts, ends), (lowest, highest) = spans, limits

    def before(reach: int) -> tuple[Array, Array]:
        return np.maximum(starts - reach, lowest), starts

    def after(reach: int) -> tuple[Array, Array]:
        return ends, np.minimum(ends + reach, highest)

    parts = [
        sums.plain(*before(1)),
        sums.plain(*after(1)),
        unit(sums.weighted(*before(_CLOSE))),
        unit(sums.weighted(*after(_CLOSE))),
        *(unit(sums.weighted(*before(n)) + sums.weighted(*after(n))) for n in (_NEAR, _WIDE)),
    ]
    constant = np.ones((len(starts), 1), np.float32)
    return np.hstack([*(part[:, :_MOST_NUMBERS] for part in parts), constant])
