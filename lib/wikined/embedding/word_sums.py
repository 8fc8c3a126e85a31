"""A stretch of text as one vector: the weighted sum of its words' vectors."""

import numpy as np

from wikined.store.arrays import Array
from wikined.store.compiled import compiled

# A word this frequent counts half as much as a rare one.
_HALF_WEIGHT_FREQUENCY = 3e-4


def word_weights(counts: Array, tokens: int) -> Array:
    """How informative words with these counts are, from near 0 for "the" to near 1."""
    half = _HALF_WEIGHT_FREQUENCY * tokens
    return (half / (half + counts)).astype(np.float32)


def unit(vectors: Array) -> Array:
    """Rows scaled to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., np.newaxis]
    return vectors / np.maximum(lengths, np.float32(1e-20))


class WordSums:
    """Sums over ranges of `words`, which are rows of `vectors`. Each vector counts as length 1."""

    def __init__(self, vectors: Array, weights: Array, words: Array) -> None:
        self._vectors, self._words = vectors, words
        lengths = np.sqrt(np.vecdot(vectors, vectors))
        self._plain = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        self._weighted = weights * self._plain

    def plain(self, starts: Array, ends: Array) -> Array:
        """Every word counts alike."""
        return weighted_sums(self._vectors, self._plain, self._words, starts, ends)

    def weighted(self, starts: Array, ends: Array) -> Array:
        """Each word counts by its weight."""
        return weighted_sums(self._vectors, self._weighted, self._words, starts, ends)


@compiled(fastmath=True)
def weighted_sums(
    vectors: Array, weights: Array, items: Array, starts: Array, ends: Array
) -> Array:
    """For each range of `items`, the weighted sum of their vectors."""
    sums = np.zeros((len(starts), vectors.shape[1]), np.float32)
    for row in range(len(starts)):
        for item in items[starts[row] : ends[row]]:
            weight = weights[item]
            for k in range(vectors.shape[1]):
                sums[row, k] += weight * vectors[item, k]
    return sums
