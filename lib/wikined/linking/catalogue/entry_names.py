"""The names and the describing words of a catalogue's entries."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from wikined.kb.stored import HashIndex, Strings
from wikined.store.arrays import Array, offsets_of, open_array
from wikined.store.parts import open_part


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

    def joined(self, lists: Array) -> tuple[Array, Array]:
        """For these lists laid end to end: each item's place in `lists`, and the item."""
        sizes = self.sizes(lists)
        owners = np.repeat(np.arange(len(lists)), sizes)
        shifts = self.offsets[lists] - offsets_of(sizes)[:-1]
        return owners, self.items[np.arange(len(owners)) + shifts[owners]]


def rarity(bearers: Array, total: int) -> Array:
    """The inverse document frequency of what so many of `total` have."""
    return np.asarray(1 + np.log((total + 1) / (bearers + 1)))


class EntryNames:
    """Names are in the order of their entries. A *word* is a stem of a description.

    `are_terms` says that the names are ordinary phrases, which text writes in lower case.
    """

    def __init__(self, model: Path) -> None:
        self.part = part = open_part(model, "names")
        folder = part.folder
        self.are_terms: bool = part.facts["are_terms"]
        self.knows_language: bool = part.facts["knows_language"]

        self.written = Strings(folder / "written")
        self.entries = open_array(folder / "entries.npy")
        self.sources = open_array(folder / "sources.npy")
        self.bags = open_array(folder / "bags.npy")  # under which their labels are counted

        self.words, self.by_word = Strings(folder / "words"), HashIndex.open(folder / "by_word")
        self.word_classes = HashIndex.open(folder / "word_classes")

        self.entry_hashes = open_array(folder / "entry_hashes.npy")
        self.name_counts = open_array(folder / "name_counts.npy")  # titles and aliases
        self.words_of_entries = StoredLists.open(folder / "words_of_entries")
        self.entries_with_word = open_array(folder / "entries_with_word.npy")
