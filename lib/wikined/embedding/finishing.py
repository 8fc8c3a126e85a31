"""Changes to the trained V, none of which is in the paper. Each works in place, block by block."""

import numpy as np

from wikined.embedding.params import EmbedParams
from wikined.embedding.word_sums import unit
from wikined.store.arrays import Array

_OUTPUT_SHARE = 0.5
_WHITENING_WORDS = 30_000  # the most frequent, whose vectors hold the least noise
_WHITENING_POWER = -0.25  # of each axis's variance; -0.5 would make them all equal
_CACHED_ROWS = 256


def finish(vectors: Array, outputs: Array, noise_weights: Array, params: EmbedParams) -> None:
    """Apply the changes that `params` switch on. `outputs` is U, and words come first in both."""
    words = len(noise_weights)
    if params.add_outputs:
        _add_outputs(vectors[:words], outputs[:words])
    if params.center:
        _remove_mean_direction(vectors, noise_weights)
    if params.whiten:
        _whiten(vectors, words)


def _add_outputs(vectors: Array, outputs: Array) -> None:
    """V alone compares words by their neighbours. With U, words that occur together near too."""
    for first in range(0, len(vectors), _CACHED_ROWS):
        block = vectors[first : first + _CACHED_ROWS]
        is_trained = block.any(axis=1, keepdims=True)  # otherwise U holds only its random start
        block += _OUTPUT_SHARE * outputs[first : first + _CACHED_ROWS] * is_trained


def _remove_mean_direction(vectors: Array, word_weights: Array) -> None:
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


def _whiten(vectors: Array, words: int) -> None:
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
