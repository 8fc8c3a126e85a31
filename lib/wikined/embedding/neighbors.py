"""Exact nearest neighbours by cosine."""

from collections.abc import Sequence
from typing import SupportsIndex

import numpy as np

from wikined.embedding.packed import Matrix
from wikined.store.arrays import Array
from wikined.store.errors import InputError

_SAMPLE_STEP = 64


def nearest_rows(
    matrix: Matrix, norms: Array, vector: Array, count: int, without: Sequence[int] = ()
) -> list[tuple[int, float]]:
    """The `count` best (row, cosine), ties by row. Rows of norm 0 and `without` are left out."""
    if not isinstance(count, SupportsIndex) or count < 1:
        raise InputError(f"count must be a whole number of at least 1, not {count!r}")
    cosines = matrix @ (vector / np.linalg.norm(vector))
    with np.errstate(invalid="ignore"):
        cosines /= norms  # a zero row gives NaN, which fails every comparison
    cosines[list(without)] = np.nan
    # No winner is below the count-th best of a sample, which spares sorting nearly all rows.
    sample = cosines[::_SAMPLE_STEP]
    sample = np.sort(sample[~np.isnan(sample)])
    rows = np.flatnonzero(cosines >= (sample[-count] if count <= len(sample) else -np.inf))
    rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]
    return list(zip(rows.tolist(), np.clip(cosines[rows], -1, 1).tolist(), strict=True))
