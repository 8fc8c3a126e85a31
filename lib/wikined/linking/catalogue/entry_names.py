"""The names and the describing words of a catalogue's entries, indexed for near matches."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from wikined.kb.stored import HashIndex, Strings, rows_of
from wikined.store.arrays import Array, offsets_of, open_array
from wikined.store.parts import open_part
from wikined.text.stems import STEMS_VERSION


class Source(IntEnum):
    """Where a name comes from."""

    TITLE = 0
    ALIAS = 1
    LABEL = 2


class WordClass(IntEnum):
    """What the language makes of a word in lower case."""

    UNKNOWN = -1
    NOUN = 0
    OTHER = 1
    VERB = 2  # a finite one, as may follow a name
    FUNCTION = 3


class StoredLists(NamedTuple):
    """List i is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Array
    items: Array

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `save` wrote."""
        return cls(open_array(folder / "offsets.npy"), open_array(folder / "items.npy"))

    def save(self, folder: Path) -> None:
        """Write the folder."""
        folder.mkdir(exist_ok=True)
        np.save(folder / "offsets.npy", self.offsets)
        np.save(folder / "items.npy", self.items)

    def sizes(self, lists: Array) -> Array:
        """The length of each of these lists."""
        return np.asarray(self.offsets[lists + 1] - self.offsets[lists])

    def joined(self, lists: Array, most: int | None = None) -> tuple[Array, Array]:
        """For these lists laid end to end: each item's place in `lists`, and the item."""
        sizes = np.minimum(self.sizes(lists), most or len(self.items))
        owners = np.repeat(np.arange(len(lists)), sizes)
        shifts = self.offsets[lists] - offsets_of(sizes)[:-1]
        return owners, self.items[np.arange(len(owners)) + shifts[owners]]


class Postings(NamedTuple):
    """For each of some sorted hashes, the names that have it."""

    keys: Array
    names: StoredLists

    @classmethod
    def build(cls, hashes: Array, names: Array) -> Self:
        """From pairs of a hash and a name, which come in the order of the names."""
        order = np.argsort(hashes, kind="stable")
        keys, sizes = np.unique(hashes[order], return_counts=True)
        return cls(keys, StoredLists(offsets_of(sizes), names[order].astype(np.int32)))

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `save` wrote."""
        return cls(open_array(folder / "keys.npy"), StoredLists.open(folder))

    def save(self, folder: Path) -> None:
        """Write the folder."""
        self.names.save(folder)
        np.save(folder / "keys.npy", self.keys)

    def find(self, hashes: Array, most: int) -> tuple[Array, Array]:
        """Pairs of a place in `hashes` and a name that has that hash, at most so many for each."""
        rows = rows_of(self.keys, hashes)
        known = np.flatnonzero(rows >= 0)
        owners, names = self.names.joined(rows[known], most)
        return known[owners], names


def rarity(bearers: Array, total: int) -> Array:
    """The inverse document frequency of what so many of `total` have."""
    return np.asarray(1 + np.log((total + 1) / (bearers + 1)))


class EntryNames:
    """Names are in the order of their entries. A *word* is a stem of a name or a description.

    `are_terms` says that the names are ordinary phrases, which text writes in lower case.
    """

    def __init__(self, model: Path) -> None:
        part = open_part(model, "names")
        part.check_version("stems", STEMS_VERSION)
        folder = part.folder
        self.are_terms: bool = part.facts["are_terms"]
        self.knows_language: bool = part.facts["knows_language"]

        self.written = Strings(folder / "written")
        self.entries = open_array(folder / "entries.npy")
        self.sources = open_array(folder / "sources.npy")
        self.bags = open_array(folder / "bags.npy")
        self.spellings = open_array(folder / "spellings.npy")  # hashes in the loose form
        self.trigram_norms = open_array(folder / "trigram_norms.npy")
        self.words_of_names = StoredLists.open(folder / "words_of_names")
        self.by_bag, self.by_spelling, self.by_trigram = (
            Postings.open(folder / name) for name in ("by_bag", "by_spelling", "by_trigram")
        )

        self.words = Strings(folder / "words")
        self.by_word, self.by_root = map(HashIndex.open, (folder / "by_word", folder / "by_root"))
        self.names_with_word = open_array(folder / "names_with_word.npy")
        self.word_classes = HashIndex.open(folder / "word_classes")

        self.entry_hashes = open_array(folder / "entry_hashes.npy")
        self.name_counts = open_array(folder / "name_counts.npy")  # titles and aliases
        self.words_of_entries = StoredLists.open(folder / "words_of_entries")
        self.entries_with_word = open_array(folder / "entries_with_word.npy")
