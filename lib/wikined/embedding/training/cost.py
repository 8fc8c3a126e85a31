"""The memory and disk that training needs, and whether this machine has them."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from wikined.embedding.training.matrix import row_width
from wikined.embedding.training.params import EmbedParams
from wikined.store.errors import InputError
from wikined.store.parallel.limits import memory_limit

_SMALL_WIKI_ROWS = 10_000
_MEMORY_SHARE = 0.85  # the rest is for the corpus's pages and for other programs
_ENOUGH_TO_SPARE = 2 * 10**9  # bytes; little room for those is still faster than V and U on disk


@dataclass(frozen=True)
class Cost:
    """Bits of a number, bytes for V and U and on disk at the peak, and where V and U lie."""

    bits: int
    matrices: int
    disk: int
    in_memory: bool

    def __str__(self) -> str:
        place = "of memory" if self.in_memory else "mapped from disk (slower: memory is short)"
        return f"{_size(self.matrices)} {place} and up to {_size(self.disk)} of disk"


def plan_cost(rows: int, dim: int, bits: int | Literal["auto"], folder: Path) -> Cost:
    """What `rows` words and entities need. Raises InputError if `folder`'s disk is too small."""
    numbers, memory = 2 * rows * row_width(dim), available_memory()
    if bits == "auto":
        bits = 32 if 4 * numbers <= _MEMORY_SHARE * memory else 16
    matrices = numbers * bits // 8
    in_memory = matrices <= max(_MEMORY_SHARE * memory, memory - _ENOUGH_TO_SPARE)
    # A checkpoint stays until the next is whole. The finished vectors are no larger than one.
    cost = Cost(bits, matrices, matrices * (2 if in_memory else 3), in_memory)
    free = _free_disk(folder)
    if cost.disk > free:
        raise InputError(
            f"the matrices are too big for this machine: with embed.dim={dim}, {rows:,} words and "
            f"entities need {cost}, but {_size(free)} of disk is free; lower embed.dim or make room"
        )
    return cost


def check_dim(params: EmbedParams, folder: Path) -> None:
    """Refuse, before anything is counted, a `dim` at which even a small wiki would not fit."""
    plan_cost(_SMALL_WIKI_ROWS, params.dim, params.bits, folder / ".work" / "embed")


def available_memory() -> int:
    """Bytes that this process can take, within the limit of its container or job."""
    return int(min(psutil.virtual_memory().available, memory_limit()))


def _free_disk(folder: Path) -> int:
    """Free bytes, counting those of an earlier checkpoint in `folder`, which need not exist."""
    folder = folder.absolute()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    return shutil.disk_usage(existing).free + sum(path.stat().st_size for path in folder.glob("*"))


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
