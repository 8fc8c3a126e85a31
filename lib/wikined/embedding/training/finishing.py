"""Changes to the trained V, none of which is in the paper. Each works in place, block by block."""

import numpy as np

from wikined.embedding.training.matrix import as_floats, set_floats
from wikined.embedding.word_sums import unit
from wikined.store.arrays import Array

_OUTPUT_SHARE = 0.5
_WHITENING_WORDS = 30_000  # the most frequent, whose vectors hold the least noise
_WHITENING_POWER = -0.25  # of each axis's variance; -0.5 would make them all equal
_CACHED_ROWS = 256


def add_outputs(matrix: Array, words: int) -> None:
    """Add some of each word's row of U to its row of V.

    V alone likens words that have the same neighbours. With U, it also likens those that are
    each other's neighbours.
    """
    vectors, outputs = (half[:words] for half in np.split(matrix, 2))
    for first in range(0, words, _CACHED_ROWS):
        block = slice(first, first + _CACHED_ROWS)
        own = as_floats(vectors[block])
        is_trained = own.any(axis=1)  # otherwise U holds only its random start
        own[is_trained] += _OUTPUT_SHARE * as_floats(outputs[block])[is_trained]
        set_floats(vectors[block], own)


def remove_mean_direction(vectors: Array, word_weights: Array) -> None:
    """Project the direction of the words' weighted mean out of every row.

    Eq. 9 has no bias term, so all vectors lean one way to keep the negatives' scores low. That
    adds to every cosine and says nothing about meaning.
    """
    mean = np.einsum("w,wd->d", word_weights.astype(np.float32), vectors[: len(word_weights)])
    if len(mean) == 1 or not mean.any():
        return
    direction = mean / np.linalg.norm(mean)
    for first in range(0, len(vectors), _CACHED_ROWS):
        block = vectors[first : first + _CACHED_ROWS]
        block -= np.vecdot(block, direction)[:, None] * direction


def whiten(vectors: Array, words: int) -> None:
    """Shrink the axes along which words vary most, so that a few broad topics rule no cosine."""
    sample = unit(vectors[: min(words, _WHITENING_WORDS)]).astype(np.float64)
    if not sample.any():
        return
    variances, axes = np.linalg.eigh(sample.T @ sample)
    # No axis is stretched: in a small wiki, the weak ones hold only noise.
    scales = np.maximum(variances / variances.mean(), 1) ** _WHITENING_POWER
    transform = ((axes * scales) @ axes.T).astype(np.float32)
    for first in range(0, len(vectors), _CACHED_ROWS):
        block = vectors[first : first + _CACHED_ROWS]
        block[:] = block @ transform
