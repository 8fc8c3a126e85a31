"""Eq. 9 in plain NumPy, a pair at a time. As a script, it checks the kernel against that."""

import numpy as np

from wikined.embedding.training.kernel import LARGEST_GRADIENT, LARGEST_PUSH, Tiles, train_tiles
from wikined.embedding.training.matrix import as_floats, row_width, set_floats

# dim, inputs, positives, negatives: every remainder of every block size, and more than 32 rows
SIZES = [
    (1, 1, 1, 1),
    (7, 2, 1, 2),
    (16, 3, 4, 1),
    (17, 4, 4, 2),
    (41, 5, 8, 15),
    (64, 6, 4, 12),
    (75, 7, 4, 13),
    (90, 9, 2, 4),
    (100, 11, 4, 5),
    (300, 45, 4, 47),
    (500, 18, 4, 30),
]
ROWS, RATE = 30, 0.05  # so few rows that tiles hold some twice


def reference(matrix, tiles, rate):
    """The matrix after the tiles, and each tile's (loss, pairs)."""
    matrix, losses = matrix.astype(np.float64), []
    for tile, outputs in enumerate(tiles.outputs):
        inputs = tiles.inputs[tiles.offsets[tile] : tiles.offsets[tile + 1]]
        old, steps, loss, pairs = matrix.copy(), np.zeros((len(inputs), len(outputs))), 0.0, 0
        negatives = [(j, -1) for j in range(tiles.positives, len(outputs))]
        for i, v in enumerate(inputs):
            bits = np.unpackbits(tiles.pairs[tiles.offsets[tile] + i], bitorder="little")
            for positive in np.flatnonzero(bits):
                pairs += 1
                for j, sign in [(positive, 1), *negatives]:
                    chance = 1 / (1 + np.exp(-sign * old[v] @ old[outputs[j]]))
                    loss -= np.log(chance)
                    steps[i, j] += rate * sign * (1 - chance)
        if tiles.positives > 1:
            away = steps[:, tiles.positives :]
            away /= np.maximum(-away.sum(axis=1, keepdims=True) / LARGEST_PUSH, 1)
        steps *= min(1, rate * LARGEST_GRADIENT / np.linalg.norm(steps))  # cuts the larger SIZES
        np.add.at(matrix, inputs, steps @ old[outputs])
        np.add.at(matrix, outputs, steps.T @ old[inputs])
        losses.append((loss, pairs))
    return matrix, losses


def example(dim, inputs, positives, negatives, count=2):
    random = np.random.default_rng(dim)
    matrix = np.zeros((2 * ROWS, row_width(dim)), np.float32)
    matrix[:, :dim] = random.normal(size=(2 * ROWS, dim)) * 1.3 / dim**0.25
    tiles = Tiles(
        offsets=np.arange(count + 1) * inputs,
        inputs=random.integers(ROWS, size=count * inputs, dtype=np.int32),
        pairs=random.integers(1, 2**positives, count * inputs, dtype=np.uint8),
        outputs=random.integers(ROWS, 2 * ROWS, (count, positives + negatives), dtype=np.int32),
        positives=positives,
    )
    return matrix, tiles


def check(dim, *shape):
    matrix, tiles = example(dim, *shape)
    expected, expected_losses = reference(matrix, tiles, RATE)
    losses = train_tiles(matrix, dim, tiles, RATE, ROWS, phase=0)
    np.testing.assert_allclose(matrix, expected, atol=2e-4)
    np.testing.assert_allclose(losses, [expected_losses[0], (0, 0)], rtol=1e-4)
    assert not matrix[:, dim:].any()
    check_16_bits(dim, *shape)


def check_16_bits(dim, *shape):
    """One tile, so that the scores are exact. Each write may be off by one of the last bit."""
    floats, tiles = example(dim, *shape, count=1)
    matrix = np.empty(floats.shape, np.uint16)
    set_floats(matrix, floats)
    start = as_floats(matrix)
    expected, expected_losses = reference(start, tiles, RATE)
    losses = train_tiles(matrix, dim, tiles, RATE, ROWS, phase=0)
    np.testing.assert_allclose(losses, [expected_losses[0], (0, 0)], rtol=1e-4)
    writes = np.bincount([*tiles.inputs, *tiles.outputs[0]], minlength=len(matrix))[:, None]
    last_bit = 2**-7 * np.maximum(abs(start), abs(expected)).max(axis=1, keepdims=True)
    assert (abs(as_floats(matrix) - expected) <= writes * last_bit).all()
    assert not matrix[:, dim:].any()


if __name__ == "__main__":
    from numba.core.registry import cpu_target

    from wikined.embedding.simd import Registers

    for size in SIZES:
        check(*size)
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    print(Registers.of(triple, features).lanes)
