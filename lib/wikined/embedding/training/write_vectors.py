"""Saving V as the part that `vectors.Vectors` reads."""

from pathlib import Path

import numpy as np

from wikined.store.arrays import Array
from wikined.store.parts import write_part

# A row belongs to a word or a title. Redirects, nouns and the like may change without training.
_SOURCES = ("words:words", "entities:titles")
_BLOCK_ROWS = 8192


def write_vectors(model: Path, matrix: Array, words: int) -> None:
    """Save a matrix whose first `words` rows are words, a block at a time."""
    facts = {"dim": matrix.shape[1], "words": words, "entities": len(matrix) - words}
    header = {"descr": "<f4", "fortran_order": False, "shape": matrix.shape}
    norms = np.empty(len(matrix), np.float32)
    with write_part(model, "vectors", _SOURCES, facts) as folder:
        with (folder / "vectors.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(file, header)
            for first in range(0, len(matrix), _BLOCK_ROWS):
                block = np.ascontiguousarray(matrix[first : first + _BLOCK_ROWS], "<f4")
                norms[first : first + _BLOCK_ROWS] = np.sqrt(np.vecdot(block, block))
                file.write(block.data)
        np.save(folder / "norms.npy", norms)
