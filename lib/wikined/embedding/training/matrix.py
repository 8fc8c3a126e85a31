"""The matrix that is trained: the rows of V, then those of U.

It holds float32, or to save memory the upper half of each (bfloat16) as a uint16.
"""

import mmap
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from wikined.embedding.simd import LINE
from wikined.embedding.training.sampling import fill_uniformly
from wikined.store.arrays import Array
from wikined.store.errors import writing_to

_BLOCK_ROWS = 16_384
_START = 0.5  # rows of U start about 0.3 long; smaller ones delay learning


def row_width(dim: int) -> int:
    """Floats in a row: an odd number of cache lines, so that rows spread over the cache's sets."""
    return (-(-dim // LINE) | 1) * LINE


def map_matrix(rows: int, dim: int, bits: int, folder: Path | None) -> Array:
    """Zeros for V and U of `rows` rows each: in memory, or in a nameless file in `folder`."""
    shape = (2 * rows, row_width(dim))
    row_bytes = shape[1] * bits // 8
    if folder is not None:
        with writing_to(folder), TemporaryFile(dir=folder) as file:
            # Written out, since a full disk under a sparse mapped file kills the process.
            for _ in range(0, shape[0], _BLOCK_ROWS):
                file.write(bytes(min(_BLOCK_ROWS, shape[0]) * row_bytes))
            file.flush()
            memory = mmap.mmap(file.fileno(), shape[0] * row_bytes)
        memory.madvise(mmap.MADV_RANDOM)
    else:
        memory = mmap.mmap(-1, shape[0] * row_bytes, flags=mmap.MAP_PRIVATE)
        # With small pages nearly every row misses the TLB. Only Linux has the choice.
        with suppress(AttributeError, OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, np.float32 if bits == 32 else np.uint16).reshape(shape)


def as_floats(rows: Array) -> Array:
    """A float32 copy of some rows of the matrix."""
    if rows.dtype == np.float32:
        return rows.copy()
    return (rows.astype(np.uint32) << 16).view(np.float32)


def set_floats(rows: Array, values: Array) -> None:
    """Write float32 values into some rows of the matrix, rounded to the nearest."""
    rows[:] = values if rows.dtype == np.float32 else (values.view(np.uint32) + 2**15) >> 16


def take_vectors(matrix: Array) -> Array:
    """V as float32, in the matrix's own memory. In a matrix of 16 bits, it overwrites U."""
    rows = len(matrix) // 2
    if matrix.dtype == np.float32:
        return matrix[:rows]
    vectors = matrix.reshape(rows, -1).view(np.float32)
    # Row r comes to lie on the rows 2r and 2r + 1, which have been read if the last go first.
    for first in reversed(range(0, rows, _BLOCK_ROWS)):
        block = slice(first, min(first + _BLOCK_ROWS, rows))
        vectors[block] = as_floats(matrix[block])
    return vectors


def randomize_outputs(matrix: Array, dim: int, seed: int, threads: Executor) -> None:
    """Give U its random start.

    V starts at zero, the other way round from word2vec. The vector of an entity with one link then
    holds only what that link taught, and one that was never trained stays zero.
    """

    def fill(first: int) -> None:
        state = np.random.SeedSequence(seed, spawn_key=[first]).generate_state(1, np.uint64)
        rows = matrix[first : first + _BLOCK_ROWS]
        values = np.zeros(rows.shape, np.float32)
        fill_uniformly(values, dim, _START / dim**0.5, state)
        set_floats(rows, values)

    list(threads.map(fill, range(len(matrix) // 2, len(matrix), _BLOCK_ROWS)))
