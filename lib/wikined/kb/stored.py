"""A list of strings and an index by hash, both mapped from files so that they open at once."""

from pathlib import Path

import numpy as np

from wikined.store.arrays import Array, open_array


class Strings:
    """A list of strings: their UTF-8 bytes, and where each one starts."""

    def __init__(self, folder: Path) -> None:
        self.utf8 = open_array(folder / "bytes.npy")
        self.offsets = open_array(folder / "offsets.npy")
        self._bytes, self._starts = self.utf8.data, self.offsets.data  # these index faster

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        if index < 0:
            raise IndexError(index)
        return str(self._bytes[self._starts[index] : self._starts[index + 1]], "utf-8")

    @staticmethod
    def save(folder: Path, utf8: Array, offsets: Array) -> None:
        """Write the folder."""
        folder.mkdir()
        np.save(folder / "bytes.npy", utf8)
        np.save(folder / "offsets.npy", offsets)


class HashIndex:
    """A mapping from the hashes of strings to ids: sorted keys, and the id of each."""

    def __init__(self, keys: Array, ids: Array) -> None:
        self.keys, self.ids = keys, ids

    @classmethod
    def build(cls, keys: Array, ids: Array) -> "HashIndex":
        """Index `ids` by `keys`. Of two equal keys, the first one counts."""
        distinct, first = np.unique(keys, return_index=True)
        return cls(distinct, ids[first].astype(np.int32))

    @classmethod
    def open(cls, folder: Path) -> "HashIndex":
        """Map what `save` wrote."""
        return cls(open_array(folder / "keys.npy"), open_array(folder / "ids.npy"))

    def save(self, folder: Path) -> None:
        """Write the folder."""
        folder.mkdir()
        np.save(folder / "keys.npy", self.keys)
        np.save(folder / "ids.npy", self.ids)

    def get(self, key: int) -> int:
        """The id of one key, or -1."""
        row = self.keys.searchsorted(np.uint64(key))
        return int(self.ids[row]) if row < len(self.keys) and self.keys[row] == key else -1

    def get_many(self, keys: Array) -> Array:
        """The id of each key, or -1."""
        rows = rows_of(self.keys, keys)
        ids = np.full(len(keys), -1, np.int32)
        ids[rows >= 0] = self.ids[rows[rows >= 0]]
        return ids


def rows_of(sorted_keys: Array, keys: Array) -> Array:
    """Where each of `keys` is in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    order = np.argsort(keys)  # searching in order is several times kinder to the cache
    rows = np.empty(len(keys), np.int64)
    rows[order] = np.minimum(sorted_keys.searchsorted(keys[order]), len(sorted_keys) - 1)
    return np.where(sorted_keys[rows] == keys, rows, -1)
