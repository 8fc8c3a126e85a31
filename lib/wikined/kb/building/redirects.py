"""Following redirects, as hashes of titles."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikined.kb.stored import rows_of
from wikined.store.arrays import Array
from wikined.store.parallel.shards import in_groups, map_light
from wikined.store.tables import read_column, shard_paths
from wikined.text.columns import hash_column
from wikined.text.surfaces import EXACT, LOWER

NOWHERE = np.uint64(0)  # where a loop leads; also the hash of an empty title


class RedirectHashes(NamedTuple):
    """The hashes of every redirect's title and target, in the dump's order."""

    titles: Array
    lower_titles: Array
    targets: Array

    @classmethod
    def read(cls, files: list[Sequence[Path]]) -> "RedirectHashes":
        """From the `redirect_groups` of a folder."""
        empty = cls(*np.empty((3, 0), np.uint64))
        groups = map_light(_hashes, files)
        return cls(*map(np.concatenate, zip(empty, *groups, strict=True)))


def redirect_groups(folder: Path) -> list[Sequence[Path]]:
    """The files of the redirects, in groups for one task each."""
    return in_groups(shard_paths(folder.absolute()))


def _hashes(paths: Sequence[Path]) -> RedirectHashes:
    titles, targets = read_column(paths, "title"), read_column(paths, "target")
    return RedirectHashes(
        hash_column(EXACT, titles), hash_column(LOWER, titles), hash_column(EXACT, targets)
    )


class Redirects:
    """The sorted `titles` of the redirects, and the title at which each one's chain `ends`."""

    def __init__(self, redirects: RedirectHashes, page_titles: Array) -> None:
        """An article wins over a redirect of the same title. `page_titles` must be sorted."""
        titles, first = np.unique(redirects.titles, return_index=True)
        free = rows_of(page_titles, titles) < 0
        self.titles = titles[free]
        self.ends = redirects.targets[first[free]]
        # Each round doubles the steps taken, so whatever is unfinished after them is in a loop.
        unfinished = np.arange(len(self.titles))
        for _ in range(len(self.titles).bit_length() + 1):
            following = rows_of(self.titles, self.ends[unfinished])
            unfinished = unfinished[following >= 0]
            self.ends[unfinished] = self.ends[following[following >= 0]]
        self.ends[unfinished] = NOWHERE

    def follow(self, titles: Array) -> Array:
        """Where each title leads: to itself, if it is no redirect."""
        rows = rows_of(self.titles, titles)
        followed = titles.copy()
        followed[rows >= 0] = self.ends[rows[rows >= 0]]
        return followed
