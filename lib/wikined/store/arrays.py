"""Memory-mapped ``.npy`` arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikined.store.errors import damaged

Array = NDArray[Any]

# Under a later version, NumPy would read as much of the file as a damaged header claims to be long.
_MAGIC = np.lib.format.magic(1, 0)


def open_array(path: Path) -> Array:
    """Map an array read-only, as a plain ndarray, which slices faster than a memmap."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise damaged(path)
    try:
        mapped = np.load(path, mmap_mode="r")
    except OSError:
        raise
    except Exception:  # the header is Python source, whose parsers raise errors of many kinds
        raise damaged(path) from None
    if mapped.offset + mapped.nbytes != path.stat().st_size or not mapped.dtype.isnative:
        raise damaged(path)
    return np.asarray(mapped)


def offsets_of(lengths: Array | list[int]) -> Array:
    """Where each run starts, and the last one ends, when runs of these lengths are joined."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
