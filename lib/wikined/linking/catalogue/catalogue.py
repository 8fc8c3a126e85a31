"""The parts of a model that linking to a catalogue reads."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.entry_names import EntryNames, Source, WordClass, rarity
from wikined.linking.catalogue.index import INDEX, INDEX_VERSION, NameIndex
from wikined.linking.catalogue.language import Language
from wikined.linking.catalogue.respelling import Respeller
from wikined.linking.catalogue.tallies import FOLDS, Tallies, Tally
from wikined.store.arrays import Array
from wikined.store.parts import has_part, open_part
from wikined.store.remembered import CACHED_ENTITIES
from wikined.text.hashing import hash_strings
from wikined.text.surfaces import EXACT


class Catalogue:
    """Entries and their names. A model that holds no current `index` is given one."""

    def __init__(self, model: Path, index: NameIndex | None = None) -> None:
        self.model = model.absolute()
        self.entries, self.names = Entries(model), EntryNames(model)
        if index is None:
            self.names.part.check_version(INDEX, INDEX_VERSION)
            index = NameIndex(self.names.part.folder / INDEX)
        self.index, classes = index, self.names.word_classes
        self.language = Language(model, self.entries.language, classes, index.proper_nouns)
        self.word = lru_cache(CACHED_ENTITIES)(self.names.words.__getitem__)
        self.respeller = self._respeller(index.entries_with_term)
        self.has_wiki = has_part(model, "entities")
        self._hidden_rows: int | None = None

    @cached_property
    def tallies(self) -> Tallies:
        """What the labels show. Opened late, since they are counted with the catalogue's help."""
        return Tallies.open(open_part(self.model, "tallies").folder / "counts")

    def without_labels(self, fold: int | None) -> Self:
        """The catalogue as it would be without the labels of one fold."""
        view = copy(self)
        view.tallies = self.tallies._replace(hidden=fold)
        return view

    def without_rows(self, fold: int | None) -> Self:
        """The catalogue as it would be without the entries whose number leaves this remainder."""
        view = copy(self)
        view._hidden_rows = fold
        shown = np.flatnonzero(view.has_name(np.arange(len(self.names.entries))))
        owners, terms = self.index.terms_of_names.joined(shown)
        borne = np.unique(self.names.entries[shown][owners].astype(np.int64) << 32 | terms)
        count = len(self.index.entries_with_term)
        view.respeller = self._respeller(np.bincount(borne & 0xFFFFFFFF, minlength=count))
        return view

    def has_name(self, names: Array) -> Array:
        """Which of these names are given or labelled, and not hidden."""
        entries = self.names.entries[names]
        has_name = self.names.sources[names] != Source.LABEL
        unsure = np.flatnonzero(~has_name)
        has_name[unsure] = self.label_counts(entries[unsure], self.names.bags[names[unsure]]) > 0
        return np.asarray(has_name & (entries % FOLDS != self._hidden_rows))

    def word_ids(self, stems: Sequence[str]) -> Array:
        """Each stem's place among the describing words, or -1."""
        return self.names.by_word.get_many(hash_strings(EXACT, stems))

    def term_weights(self, stems: Sequence[str]) -> Array:
        """How much each term tells about a name. One that no name has counts as the rarest."""
        return rarity(np.maximum(self.respeller.bearers(stems), 1), len(self.entries)) ** 2

    def description_weights(self, word_ids: Array) -> Array:
        """How much each word of a description tells about its entry, from 0 to 1."""
        total = len(self.entries)
        weights = rarity(self.names.entries_with_word[word_ids], total) / rarity(np.ones(1), total)
        classes = self.language.classes(list(map(self.word, word_ids.tolist())))
        return np.asarray(weights * (classes != WordClass.FUNCTION))

    def label_totals(self, entries: Array) -> Array:
        """How many labelled mentions mean each entry."""
        return self.tallies.get(Tally.ENTITY, self.names.entry_hashes[entries])

    def label_counts(self, entries: Array, bags: Array) -> Array:
        """How many labelled mentions of each entry have these words."""
        return self.tallies.get(Tally.ENTITY_BY_BAG, self.names.entry_hashes[entries] ^ bags)

    def _respeller(self, bearers: Array) -> Respeller:
        inflect = self.names.are_terms or not self.language.is_english
        return Respeller(self.index, self.language, bearers, inflect)
