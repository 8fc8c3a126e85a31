"""From names to candidate entities, and from text to the names in it."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from wikined.store.arrays import Array, open_array
from wikined.store.parts import open_part
from wikined.text.characters import Texts
from wikined.text.matching import Matches, PhraseSet
from wikined.text.surfaces import CASED, LOOSE, LOWER, NAME_FORMS_VERSION
from wikined.text.tokens import Tokenizer, Tokens


class SurfaceTable:
    """Rows of a name's hash, an entity and a count, sorted by hash, falling count and entity."""

    def __init__(self, folder: Path, hash_name: Callable[[str], int]) -> None:
        self._hash = hash_name
        self._keys = open_array(folder / "keys.npy")
        self._entities = open_array(folder / "entities.npy")
        self._counts = open_array(folder / "counts.npy")
        self.hidden: Array | None = None  # which entities `lookup` passes over

    def lookup(self, key: str) -> tuple[Array, Array]:
        """The entities of a name or of its key, with their counts, the highest first."""
        value = np.uint64(self._hash(key))
        start, end = self._keys.searchsorted(value), self._keys.searchsorted(value, "right")
        # No name has the key 0. Over a zeroed stretch, a search could return millions of rows.
        if start < end and (not value or self._keys[end - 1] != value):
            raise ValueError("the keys of a table of names are not sorted")
        entities, counts = self._entities[start:end], self._counts[start:end]
        if self.hidden is None:
            return entities, counts
        return entities[~self.hidden[entities]], counts[~self.hidden[entities]]

    def most_frequent(self, hashes: Array) -> tuple[Array, Array]:
        """For each hash of a name, its first entity and that one's count; -1 and 0 if unknown."""
        if not len(self._keys):
            return np.full(len(hashes), -1), np.zeros(len(hashes), np.int32)
        rows = np.minimum(self._keys.searchsorted(hashes), len(self._keys) - 1)
        known = self._keys[rows] == hashes
        return np.where(known, self._entities[rows], -1), self._counts[rows] * known


class Dictionary:
    """P(e) is a share of `entity_counts`, and P(e|m) a share of the counts of `surfaces`.

    `surfaces`, `cased` and `loose` count the anchors with that name and entity. `names` and
    `name_words` hold names that were derived, and give each entity's count of all anchors.
    """

    def __init__(self, model: Path) -> None:
        part = open_part(model, "dictionary")
        part.check_version("name_forms", NAME_FORMS_VERSION)
        self.entity_counts = open_array(part.folder / "entity_counts.npy")
        self.surfaces = SurfaceTable(part.folder / "surfaces", LOWER.hash)
        self.cased = SurfaceTable(part.folder / "cased", CASED.hash)
        loose = lru_cache(1)(LOOSE.hash)  # a name is looked up in all three by turns
        self.loose = SurfaceTable(part.folder / "loose", loose)
        self.names = SurfaceTable(part.folder / "names", loose)
        self.name_words = SurfaceTable(part.folder / "name_words", loose)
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

    def find_surfaces(self, text: str, tokens: Tokens) -> tuple[Array, Array, Array]:
        """The start, end and link probability of every name of `surfaces` or `names` in a text.

        The spans are sorted, and may overlap.
        """
        return self._find(Texts.of(text), tokens.starts, tokens.ends)

    def find_in_any_case(self, texts: Texts, starts: Array, ends: Array) -> tuple[Matches, Array]:
        """The names among these words, each with a row of its link probability in every casing."""
        found = self._phrases.find(texts, starts, ends)
        return found, self._probabilities[found.rows].astype(np.float32)

    def link_probability(self, surface: str) -> float:
        """The share of the pages with this name, written so, that link it; 0 if it is unknown."""
        texts = Texts.of(surface.strip())
        starts, ends, probabilities = self._find(texts, *self._tokenizer.spans(texts))
        return float(probabilities[ends - starts == len(texts.codes)].sum())

    def _find(self, texts: Texts, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
        found = self._phrases.find(texts, starts, ends)
        probabilities = self._probabilities[found.rows, found.casings].astype(np.float32)
        return found.starts, found.ends, probabilities
