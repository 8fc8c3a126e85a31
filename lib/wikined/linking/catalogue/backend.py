"""The back end of a catalogue: candidates by their names, and each entry's own fields."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from wikined.linking.backend import ENTITY_FIELDS
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.context import Surroundings, description_direction
from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.features import FEATURES, SoftmaxFromMatch
from wikined.linking.catalogue.matches import match
from wikined.linking.catalogue.words import TextWords
from wikined.linking.documents import Document, Span
from wikined.linking.ranking.losses import Loss
from wikined.linking.recipe import Recipe
from wikined.linking.results import Pulls
from wikined.linking.sections import Section
from wikined.linking.short_forms import Shortening, antecedents
from wikined.linking.text import Text
from wikined.store.arrays import Array
from wikined.store.remembered import CACHED_ENTITIES, CACHED_SURFACES
from wikined.text.hashing import hash_strings
from wikined.text.surfaces import LOOSE

RANKER_PART = "catalogue_ranker"
RECIPE = Recipe(
    features="catalogue/1",
    candidates="trigrams/1",
    readings="respelt/1",
    finder="learnt",
    loss="softmax from match",
    out_of_fold=False,
    running_text=False,
)
_PEOPLE = frozenset(("person", "people", "employee", "author", "contact", "per"))
_SPELLINGS_READ = 20


class CatalogueBackend:
    """A model's catalogue. `linking.backend.Backend` describes the methods.

    Training hides the labels of one `fold`, or with `unseen` the alias that a mention spells.
    """

    vocabulary = None

    def __init__(
        self, model: Path, recipe: Recipe, unseen: bool = False, fold: int | None = None
    ) -> None:
        self.model, self.features = model, recipe.pick("features", {RECIPE.features: FEATURES})
        self.loss: Loss = recipe.pick("loss", {RECIPE.loss: SoftmaxFromMatch()})
        self.catalogue = Catalogue(model).without_fold(fold)
        self.type_names = tuple(self.catalogue.entries.type_names)
        rule = recipe.pick("candidates", {RECIPE.candidates: match})
        search = partial(rule, self.catalogue, limit=recipe.max_candidates, is_unseen=unseen)
        self._search = lru_cache(CACHED_SURFACES)(search)
        self._described = lru_cache(CACHED_ENTITIES)(self._describe)

    def full_forms(self, documents: Sequence[Document]) -> list[dict[int, Span]]:
        return antecedents(documents, self.shortened)

    def batches(self, text: Text, sections: Iterable[Section]) -> Iterator[CatalogueBatch]:
        return map(partial(CatalogueBatch, self.catalogue, self._search, text), sections)

    def describe(self, entity: int) -> dict[str, Any]:
        return self._described(entity)

    def find_entity(self, name: str) -> int:
        return self.catalogue.entries.find(name)

    def near_titles(self, name: str) -> list[str]:
        return []

    def read_as(self, surface: str) -> list[str]:
        index, words = self.catalogue.names, TextWords(self.catalogue, Text([surface], None))
        is_common = surface.islower() and len(words.classes) == 1
        if is_common and words.classes[0] != WordClass.UNKNOWN and not index.are_terms:
            return []
        bag = words.hashes.sum(keepdims=True)
        _, same_words = index.by_bag.find(bag[bag != 0], _SPELLINGS_READ)
        _, spelt_alike = index.by_spelling.find(hash_strings(LOOSE, [surface]), _SPELLINGS_READ)
        return [index.written[name] for name in np.union1d(same_words, spelt_alike)]

    def pulls(self, batch: CatalogueBatch, scores: Array, rows: Array) -> tuple[Pulls, Pulls]:
        return (), ()

    def direction(self, entity: int) -> Array:
        """The mean vector of an entry's describing words; zeros if it has none."""
        return description_direction(self.catalogue, entity)

    def context_directions(self, text: Text, spans: Sequence[Span]) -> list[Array]:
        """The mean vector of the words around each span of one text."""
        surroundings = Surroundings(self.catalogue, text)
        return [surroundings.direction(*span) for span in spans]

    def shortened(self, pairs: Iterable[Shortening]) -> set[Shortening]:
        """Of these names and parts, those where the part is a person's last words."""
        return {pair for pair in pairs if self._shortens(*pair)}

    def _shortens(self, full_name: str, part: str) -> bool:
        entries = self.catalogue.entries
        if _PEOPLE.isdisjoint(map(str.lower, entries.type_names)) or not full_name.endswith(part):
            return False
        matches = self._search(full_name)
        types = (entries.get(row, "type") or "" for row in matches.entry[matches.similarity == 1])
        return part[0].isupper() and not _PEOPLE.isdisjoint(map(str.lower, types))

    def _describe(self, entity: int) -> dict[str, Any]:
        given = partial(self.catalogue.entries.get, entity)
        fields = {field: given(field) for field in ("type", "url", "description")}
        names = {"entity": given("title"), "entity_id": given("id")}
        return dict.fromkeys(ENTITY_FIELDS) | fields | names
