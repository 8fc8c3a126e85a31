"""The update rule: one step of gradient ascent on Eq. 9 for each tile."""

import math
from typing import NamedTuple

import numpy as np

from wikined.embedding.products import apply_steps, compute_scores, scores_to_steps
from wikined.embedding.simd import LINE
from wikined.embedding.training.sampling import random_bits
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

_LOSS_EVERY = 61  # logarithms are slow, so the loss comes from a sample of the tiles
_RUNAWAY_SCORE = 1000.0  # sound training stays below a tenth of this
# A tile's steps all start from the same values. Where its rows are alike, as in a long list, they
# add up, overshoot, and feed on each other. So a tile's gradient is clipped to this norm.
LARGEST_GRADIENT = 20.0
# In a text tile, an input steps away from each negative once for each of its pairs. If many
# negatives score high, as against a vector that is still zero, that throws it far past its place.
# So an input's steps away from the negatives add up to this at most.
LARGEST_PUSH = 0.2


class Tiles(NamedTuple):
    """Groups of pairs that share their negative samples, as row numbers of the matrix.

    Tile t has the inputs `inputs[offsets[t]:offsets[t + 1]]`, at least one. `outputs[t]` holds
    `positives` observed outputs and then the negatives. Bit j of an input's entry in `pairs` says
    that it predicts output j.
    """

    offsets: Array  # int64
    inputs: Array  # int32
    pairs: Array  # uint8
    outputs: Array  # int32 [tiles, positives + negatives]
    positives: int


def train_tiles(
    matrix: Array, dim: int, tiles: Tiles, rate: float, word_count: int, phase: int
) -> Array:
    """Update `matrix` by each tile in turn, without locks.

    Returns the summed loss and the number of pairs in a sample of the tiles, which `phase` shifts:
    one row for the pairs whose input is a word, and one for entities. `phase` also seeds the
    rounding in a matrix of 16 bits.
    """
    height = int(np.diff(tiles.offsets).max(initial=0))
    scores = _aligned_zeros(height, -(-tiles.outputs.shape[1] // LINE) * LINE)
    saved = _aligned_zeros(height, 4 * LINE)
    losses = np.zeros((2, 2))
    state = np.array([phase], np.uint64)
    _train(matrix, dim, tiles, np.float32(rate), word_count, losses, phase, scores, saved, state)
    return losses


@compiled(_nrt=False)  # slices would otherwise count references, with atomic instructions
def _train(
    matrix: Array,
    dim: int,
    tiles: Tiles,
    rate: float,
    word_count: int,
    losses: Array,
    phase: int,
    scores: Array,
    saved: Array,
    state: Array,
) -> None:
    offsets, count = tiles.offsets, len(tiles.outputs)
    for tile in range(count):
        inputs = tiles.inputs[offsets[tile] : offsets[tile + 1]]
        pairs = tiles.pairs[offsets[tile] : offsets[tile + 1]]
        outputs = tiles.outputs[tile]
        after = min(tile + 1, count - 1)
        next_inputs = tiles.inputs[offsets[after] : offsets[after + 1]]

        compute_scores(matrix, matrix, dim, inputs, outputs, scores)
        if (tile + phase) % _LOSS_EVERY == 0:
            for i in range(len(inputs)):
                loss = losses[0 if inputs[i] < word_count else 1]
                _add_loss(scores[i, : len(outputs)], pairs[i], tiles.positives, loss)
        scores_to_steps(scores, pairs, tiles.positives, len(outputs), rate)
        if tiles.positives > 1:
            _limit_pushes(scores, len(inputs), tiles.positives, len(outputs))
        _clip(scores, len(inputs), len(outputs), LARGEST_GRADIENT * rate)
        next_outputs, random = tiles.outputs[after], random_bits(state)
        apply_steps(matrix, dim, inputs, outputs, scores, saved, next_inputs, next_outputs, random)


@compiled(_nrt=False, fastmath=True)
def _limit_pushes(steps: Array, height: int, positives: int, width: int) -> None:
    for i in range(height):
        away, push = steps[i, positives:width], np.float32(0)
        for j in range(len(away)):
            push -= away[j]
        if push > LARGEST_PUSH:
            for j in range(len(away)):
                away[j] *= np.float32(LARGEST_PUSH) / push


@compiled(_nrt=False, fastmath=True)
def _clip(steps: Array, height: int, width: int, norm: float) -> None:
    squares = np.float32(0)
    for i in range(height):
        for j in range(width):
            squares += steps[i, j] * steps[i, j]
    if squares > norm**2:
        scale = np.float32(norm / math.sqrt(squares))
        for i in range(height):
            for j in range(width):
                steps[i, j] *= scale


@compiled(_nrt=False)
def _add_loss(scores: Array, pairs: int, positives: int, loss: Array) -> None:
    """Add minus Eq. 9 for each pair of one input. A runaway score makes the loss infinite."""
    noise = 0.0
    for j in range(positives, len(scores)):
        noise += _softplus(scores[j])
    for j in range(positives):
        if pairs >> j & 1:
            loss[0] += _softplus(-scores[j]) + noise
            loss[1] += 1


@compiled(_nrt=False)
def _softplus(x: float) -> float:
    if not abs(x) < _RUNAWAY_SCORE:
        return math.inf
    return max(x, 0.0) + math.log(np.float32(1) + math.exp(-abs(x)))


def _aligned_zeros(height: int, width: int) -> Array:
    room = np.zeros(height * width + LINE, np.float32)
    start = -(room.ctypes.data // 4) % LINE
    return room[start : start + height * width].reshape(height, width)
