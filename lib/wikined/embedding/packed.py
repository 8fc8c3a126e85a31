"""Vectors in five bits a number, for a model that is only used.

A row is scaled so that its numbers fill 32 even levels, and three levels share a uint16. Number k
of a row lies in column `k % columns`, at the bit `5 * (k // columns)`.
"""

from typing import Any

import numpy as np

from wikined.store.arrays import Array
from wikined.store.compiled import compiled

PACKING_VERSION = 1
_BITS, _PER_CODE = 5, 3
_MIDDLE = (2**_BITS - 1) / 2
# The steps tried for a row, as shares of the one that cuts off none of its numbers.
_STEP_SHARES = (1.0, 0.9, 0.8)
_BLOCK_ROWS = 2048


def code_columns(dim: int) -> int:
    """How many uint16 hold a row."""
    return -(-dim // _PER_CODE)


def pack_rows(rows: Array) -> tuple[Array, Array]:
    """The codes of some rows, and the step between two levels of each. A row keeps its length."""
    widest = np.maximum(np.abs(rows).max(axis=1, keepdims=True) / np.float32(_MIDDLE), 1e-30)
    tried = np.array([np.floor(rows / (widest * share)) + 0.5 for share in _STEP_SHARES])
    tried = tried.clip(-_MIDDLE, _MIDDLE)
    lengths = np.sqrt(np.vecdot(tried, tried))
    best = (np.vecdot(tried, rows) / lengths).argmax(axis=0), np.arange(len(rows))
    levels = np.zeros((len(rows), _PER_CODE * code_columns(rows.shape[1])), np.uint16)
    levels[:, : rows.shape[1]] = tried[best] + _MIDDLE
    low, middle, high = np.split(levels, _PER_CODE, axis=1)
    steps = np.sqrt(np.vecdot(rows, rows)) / lengths[best]
    return low | middle << _BITS | high << 2 * _BITS, steps.astype(np.float32)


class PackedRows:
    """What `pack_rows` gave, read like a matrix of float32."""

    def __init__(self, codes: Array, steps: Array, dim: int) -> None:
        self._codes, self._steps, self.shape = codes, steps, (len(codes), dim)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, rows: Any) -> Array:
        if np.ndim(rows) == 0 and not isinstance(rows, slice):
            return np.asarray(self[[rows]][0])
        chosen = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        chosen = np.asarray(chosen, np.int64)
        codes = self._codes[chosen.ravel()]
        numbers = np.empty((len(codes), self.shape[1]), np.float32)
        _unpack(codes, self._steps[chosen.ravel()], numbers)
        return numbers.reshape(*chosen.shape, self.shape[1])

    def __matmul__(self, vector: Array) -> Array:
        firsts = range(0, len(self) + 1, _BLOCK_ROWS)
        return np.concatenate([self[first : first + _BLOCK_ROWS] @ vector for first in firsts])


Matrix = Array | PackedRows


@compiled(_nrt=False)
def _unpack(codes: Array, steps: Array, numbers: Array) -> None:
    columns = codes.shape[1]
    for row in range(len(codes)):
        row_codes, step = codes[row], steps[row]
        for part in range(_PER_CODE):
            target = numbers[row, part * columns : (part + 1) * columns]
            for k in range(len(target)):
                level = np.int32(row_codes[k] >> _BITS * part & 2**_BITS - 1)
                target[k] = (np.float32(level) - np.float32(_MIDDLE)) * step
