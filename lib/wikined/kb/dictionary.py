"""From names to candidate entities, and from text to the names in it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikined.store.arrays import Array, offsets_of, open_array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists
from wikined.store.parts import open_part
from wikined.text.characters import Texts
from wikined.text.hashing import hash_strings
from wikined.text.matching import Matches, PhraseSet
from wikined.text.surfaces import CASED, LOOSE, LOWER, NAME_FORMS_VERSION, Form
from wikined.text.tokens import Tokenizer


class Senses(NamedTuple):
    """For each of some names, its entities, the most linked first, and the sum of their counts.

    `counts` runs parallel to the entities' `items`.
    """

    entities: Lists
    counts: Array
    totals: Array

    def first(self) -> tuple[Array, Array]:
        """Each name's most linked entity and its count; -1 and 0 for an unknown name."""
        place = np.where(self.entities.sizes > 0, self.entities.starts, -1)
        return np.append(self.entities.items, -1)[place], np.append(self.counts, 0)[place]


class SurfaceTable:
    """Rows of a name's hash, an entity and a count, sorted by hash, falling count and entity."""

    def __init__(self, folder: Path, form: Form) -> None:
        self._form = form
        self._keys = open_array(folder / "keys.npy")
        self._entities = open_array(folder / "entities.npy")
        self._counts = open_array(folder / "counts.npy")
        self.hidden: Array | None = None  # which entities `lookup` passes over

    def lookup(self, key: str) -> tuple[Array, Array]:
        """The entities of a name or of its key, with their counts, the highest first."""
        value = np.uint64(self._form.hash(key))
        start, end = self._keys.searchsorted(value), self._keys.searchsorted(value, "right")
        entities, counts = self._entities[start:end], self._counts[start:end]
        if self.hidden is None:
            return entities, counts
        return entities[~self.hidden[entities]], counts[~self.hidden[entities]]

    def senses(self, names: Sequence[str]) -> Senses:
        """`lookup` for many names."""
        return self.senses_of(hash_strings(self._form, names))

    def senses_of(self, hashes: Array) -> Senses:
        """`lookup` for many names, given as their hashes in the table's form."""
        rows = Lists(self._entities, *_equal_ranges(self._keys, hashes))
        names, places = rows.places()
        if self.hidden is not None:
            shown = ~self.hidden[self._entities[places]]
            names, places = names[shown], places[shown]
        counts = self._counts[places]
        offsets = offsets_of(np.bincount(names, minlength=len(hashes)))
        entities = Lists.between(self._entities[places], offsets)
        return Senses(entities, counts, np.bincount(names, counts, len(hashes)))

    def most_frequent(self, hashes: Array) -> tuple[Array, Array]:
        """For each hash of a name, its first entity and that one's count; -1 and 0 if unknown."""
        if not len(self._keys):
            return np.full(len(hashes), -1), np.zeros(len(hashes), np.int32)
        rows = np.minimum(_first_rows(self._keys, hashes), len(self._keys) - 1)
        known = self._keys[rows] == hashes
        return np.where(known, self._entities[rows], -1), np.where(known, self._counts[rows], 0)


def _equal_ranges(keys: Array, hashes: Array) -> tuple[Array, Array]:
    starts = _first_rows(keys, hashes)
    return starts, _run_ends(keys, hashes, starts)


@compiled()
def _first_rows(keys: Array, hashes: Array) -> Array:
    """`keys.searchsorted(hashes)`. All searches advance together, so their cache misses overlap."""
    rows, size = np.zeros(len(hashes), np.int64), len(keys)
    while size > 0:
        half = size // 2
        for i in range(len(hashes)):
            rows[i] += (size - half) * (keys[rows[i] + half] < hashes[i])
        size = half
    return rows


@compiled()
def _run_ends(keys: Array, hashes: Array, starts: Array) -> Array:
    ends = starts.copy()
    for i in range(len(hashes)):
        while ends[i] < len(keys) and keys[ends[i]] == hashes[i]:
            ends[i] += 1
    return ends


class Dictionary:
    """P(e) is a share of `entity_counts`, and P(e|m) a share of the counts of `surfaces`.

    `surfaces`, `cased` and `loose` count the anchors with that name and entity. `names` and
    `name_words` hold names that were derived, and give each entity's count of all anchors.
    """

    def __init__(self, model: Path) -> None:
        part = open_part(model, "dictionary")
        part.check_version("name_forms", NAME_FORMS_VERSION)
        self.entity_counts = open_array(part.folder / "entity_counts.npy")
        self.surfaces = SurfaceTable(part.folder / "surfaces", LOWER)
        self.cased = SurfaceTable(part.folder / "cased", CASED)
        self.loose = SurfaceTable(part.folder / "loose", LOOSE)
        self.names = SurfaceTable(part.folder / "names", LOOSE)
        self.name_words = SurfaceTable(part.folder / "name_words", LOOSE)
        self._phrases = PhraseSet.open(part.folder / "phrases")
        self._probabilities = open_array(part.folder / "link_probabilities.npy")
        self._tokenizer = Tokenizer(part.facts["language"])

    def hide(self, entities: Array) -> None:
        """From now on, no name leads to the entities of this mask."""
        for table in (self.surfaces, self.cased, self.loose, self.names, self.name_words):
            table.hidden = entities

    def most_frequent(self, loose_hashes: Array) -> tuple[Array, Array]:
        """For each name in the loose form, its most frequent entity or -1, and their links."""
        entities, links = self.loose.most_frequent(loose_hashes)
        return np.where(entities < 0, self.names.most_frequent(loose_hashes)[0], entities), links

    def find_in_any_case(self, texts: Texts, starts: Array, ends: Array) -> tuple[Matches, Array]:
        """The names among these words, each with a row of its link probability in every casing."""
        found = self._phrases.find(texts, starts, ends)
        return found, self._probabilities[found.rows].astype(np.float32)

    def link_probabilities(self, surfaces: Sequence[str]) -> Array:
        """The share of the pages with each name, written so, that link it; 0 if it is unknown."""
        texts = Texts.of_many([surface.strip() for surface in surfaces])
        starts, ends, probabilities = self.find_surfaces(texts, *self._tokenizer.spans(texts))
        names = texts.offsets.searchsorted(starts, "right") - 1
        is_whole = ends - starts == np.diff(texts.offsets)[names]
        return np.bincount(names, np.where(is_whole, probabilities, 0), len(surfaces))

    def find_surfaces(self, texts: Texts, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        """The start, end and link probability of every name among these words. They may overlap."""
        found = self._phrases.find(texts, starts, ends)
        probabilities = self._probabilities[found.rows, found.casings].astype(np.float32)
        return found.starts, found.ends, probabilities
