"""The index of a catalogue's names: their terms, keys and trigrams. `indexing` writes it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from wikined.kb.stored import HashIndex, Strings, rows_of
from wikined.linking.catalogue.entry_names import StoredLists, rarity
from wikined.linking.catalogue.names import Kind
from wikined.store.arrays import Array, offsets_of, open_array
from wikined.store.remembered import CACHED_ENTITIES

INDEX = "index"  # its folder, and the fact with its version, in the part `names`
# Any change to the terms, keys or trigrams of a name needs a new version.
INDEX_VERSION = 2
USUALLY_TELLING = 0.4  # what is expected of a term that few names have

_WORD_GRAM = 4


def gram_squares(hashes: Array, bearers: Array, total: int) -> Array:
    """The square of each gram's weight. A rare one counts more, and so does a whole word."""
    is_word = (hashes & np.uint64(1)) > 0
    return np.asarray(rarity(np.maximum(bearers, 1), total) ** 2 * np.where(is_word, _WORD_GRAM, 1))


class Postings(NamedTuple):
    """For each of some sorted hashes, the names that have it, in their order."""

    keys: Array
    names: StoredLists

    @classmethod
    def build(cls, hashes: Array, names: Array) -> Self:
        """From pairs of a hash and a name, which may repeat. The hash 0 is left out."""
        order = np.lexsort((names, hashes))
        hashes, names = hashes[order], names[order]
        kept = hashes != 0
        kept[1:] &= (hashes[1:] != hashes[:-1]) | (names[1:] != names[:-1])
        keys, sizes = np.unique(hashes[kept], return_counts=True)
        return cls(keys, StoredLists(offsets_of(sizes), names[kept].astype(np.int32)))

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `save` wrote."""
        return cls(open_array(folder / "keys.npy"), StoredLists.open(folder))

    def save(self, folder: Path) -> None:
        """Write the folder."""
        self.names.save(folder)
        np.save(folder / "keys.npy", self.keys)

    def has(self, hashes: Array) -> Array:
        """Which of these hashes some name has."""
        return rows_of(self.keys, hashes) >= 0

    def find(self, hashes: Array) -> tuple[Array, Array]:
        """Pairs of a place in `hashes` and a name that has that hash."""
        rows = rows_of(self.keys, hashes)
        known = np.flatnonzero(rows >= 0)
        owners, names = self.names.joined(rows[known])
        return known[owners], names


class NameIndex:
    """`roles` and `joints` run parallel to the items of `terms_of_names`."""

    def __init__(self, folder: Path) -> None:
        self.kinds = open_array(folder / "kinds.npy")  # of each entry
        self.has_people = Kind.PERSON in self.kinds
        self.terms_of_names = StoredLists.open(folder / "terms_of_names")
        self.roles, self.joints = (open_array(folder / f"{n}.npy") for n in ("roles", "joints"))
        self.by_key, self.by_trigram = (Postings.open(folder / n) for n in ("keys", "trigrams"))
        self.trigram_norms = open_array(folder / "trigram_norms.npy")
        self.before_number, self.after_number = (  # the hashes of the words that stand there
            open_array(folder / f"{side}_number.npy") for side in ("before", "after")
        )

        self.term = lru_cache(CACHED_ENTITIES)(Strings(folder / "terms").__getitem__)
        self.entries_with_term = open_array(folder / "entries_with_term.npy")
        self.telling = open_array(folder / "telling.npy")
        self.by_term, self.by_variant, self.by_root, self.proper_nouns = (
            HashIndex.open(folder / name) for name in ("by_term", "variants", "roots", "proper")
        )
