"""The parts of a model that linking to a catalogue reads."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from wikined.embedding.vectors import Vectors
from wikined.embedding.word_sums import unit
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.entry_names import EntryNames, Source, WordClass, rarity
from wikined.linking.catalogue.tallies import Tallies, Tally
from wikined.store.arrays import Array
from wikined.store.parts import has_part, open_part
from wikined.text.hashing import hash_strings
from wikined.text.stems import stem
from wikined.text.surfaces import EXACT, one_edit_from
from wikined.text.tokens import Tokenizer

_CACHED_WORDS = 100_000
_SHORTEST_ROOT = 4
_LONGEST_ENDING = 2
_TYPO_LENGTHS = range(6, 30)


class Catalogue:
    """Entries and their names, with the word vectors of the base if there is one."""

    def __init__(self, model: Path) -> None:
        self.entries, self.names = Entries(model), EntryNames(model)
        self._model = model.absolute()
        self.tokenizer = Tokenizer(self.entries.language)
        self.has_vectors = has_part(model, "vectors")
        if self.has_vectors:
            self._vocabulary, self._vectors = Vocabulary(model), Vectors(model)
        self.word = lru_cache(_CACHED_WORDS)(self.names.words.__getitem__)
        self.respelt = lru_cache(_CACHED_WORDS)(self._respelt)

    @cached_property
    def tallies(self) -> Tallies:
        """What the labels show. Opened late, since they are counted with the catalogue's help."""
        return Tallies.open(open_part(self._model, "tallies").folder / "counts")

    def without_fold(self, fold: int | None) -> Self:
        """The catalogue as it would be without the labels of one fold."""
        view = copy(self)
        view.tallies = self.tallies._replace(hidden=fold)
        return view

    def stems(self, words: Sequence[str]) -> list[str]:
        """The stem of each lower-case word."""
        is_english = self.entries.language == "en"
        return [stem(word, is_english) for word in words]

    def word_ids(self, stems: Sequence[str]) -> Array:
        """Each stem's place among the catalogue's words, or -1."""
        return self.names.by_word.get_many(hash_strings(EXACT, stems))

    def word_classes(self, words: Sequence[str]) -> Array:
        """The `WordClass` of each lower-case word."""
        return self.names.word_classes.get_many(hash_strings(EXACT, words))

    def name_bearers(self, word_ids: Array) -> Array:
        """How often names have each word."""
        return np.asarray(self.names.names_with_word[word_ids] * (word_ids >= 0))

    def name_weights(self, word_ids: Array) -> Array:
        """How much each word tells about a name. One that no name has tells the most."""
        return rarity(self.name_bearers(word_ids), len(self.names.entries))

    def description_weights(self, word_ids: Array) -> Array:
        """How much each word of a description tells about its entry, from 0 to 1."""
        total = len(self.entries)
        weights = rarity(self.names.entries_with_word[word_ids], total) / rarity(np.ones(1), total)
        classes = self.word_classes(list(map(self.word, word_ids.tolist())))
        return np.asarray(weights * (classes != WordClass.FUNCTION))

    def label_totals(self, entries: Array) -> Array:
        """How many labelled mentions mean each entry."""
        return self.tallies.get(Tally.ENTITY, self.names.entry_hashes[entries])

    def label_counts(self, entries: Array, bags: Array) -> Array:
        """How many labelled mentions of each entry have these words."""
        return self.tallies.get(Tally.ENTITY_BY_BAG, self.names.entry_hashes[entries] ^ bags)

    def has_name(self, names: Array) -> Array:
        """Which of these names are given, or have a label that is not hidden."""
        labels = self.label_counts(self.names.entries[names], self.names.bags[names])
        return np.asarray((self.names.sources[names] != Source.LABEL) | (labels > 0))

    def directions(self, words: Sequence[str]) -> Array:
        """The unit vector of each word, or zeros. Without a base, they have no columns."""
        if not self.has_vectors:
            return np.zeros((len(words), 0), np.float32)
        ids = self._vocabulary.ids(words)
        return np.asarray(unit(self._vectors.words[ids].astype(np.float32)) * (ids >= 0)[:, None])

    def _respelt(self, word: str) -> str:
        """The word of some name that this stem is, with another ending or a typing error."""
        cuts = range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_ROOT) - 1, -1)
        roots = [word[:cut] for cut in cuts]
        edits = one_edit_from(word) if len(word) in _TYPO_LENGTHS else []
        inflected = self.names.by_root.get_many(hash_strings(EXACT, roots[:2]))
        ids = np.concatenate([self.word_ids(roots), inflected, self.word_ids(edits)])
        ids = ids[self.name_bearers(ids) > 0]
        return self.word(int(ids[0])) if len(ids) else word
