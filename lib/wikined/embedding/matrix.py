"""The matrix that is trained: the rows of V, then those of U."""

import mmap
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from wikined.embedding.sampling import fill_uniformly
from wikined.embedding.simd import LINE
from wikined.store.arrays import Array

_BLOCK_ROWS = 16_384
_START = 0.5  # rows of U start about 0.3 long; smaller ones delay learning


def row_width(dim: int) -> int:
    """Floats in a row: an odd number of cache lines, so that rows spread over the cache's sets."""
    return (-(-dim // LINE) | 1) * LINE


def map_matrix(rows: int, dim: int, folder: Path | None) -> Array:
    """Zeros for V and U of `rows` rows each: in memory, or in a nameless file in `folder`."""
    shape = (2 * rows, row_width(dim))
    if folder is not None:
        with TemporaryFile(dir=folder) as file:
            # Written out, since a full disk under a sparse mapped file kills the process.
            for _ in range(0, shape[0], _BLOCK_ROWS):
                file.write(bytes(4 * min(_BLOCK_ROWS, shape[0]) * shape[1]))
            file.flush()
            memory = mmap.mmap(file.fileno(), 4 * shape[0] * shape[1])
        memory.madvise(mmap.MADV_RANDOM)
    else:
        memory = mmap.mmap(-1, 4 * shape[0] * shape[1], flags=mmap.MAP_PRIVATE)
        # With small pages nearly every row misses the TLB. Only Linux has the choice.
        with suppress(AttributeError, OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, np.float32).reshape(shape)


def randomize_outputs(matrix: Array, dim: int, seed: int, threads: Executor) -> None:
    """Give U its random start.

    V starts at zero, the other way round from word2vec. The vector of an entity with one link then
    holds only what that link taught, and one that was never trained stays zero.
    """

    def fill(first: int) -> None:
        state = np.random.SeedSequence(seed, spawn_key=[first]).generate_state(1, np.uint64)
        fill_uniformly(matrix[first : first + _BLOCK_ROWS], dim, _START / dim**0.5, state)

    list(threads.map(fill, range(len(matrix) // 2, len(matrix), _BLOCK_ROWS)))
