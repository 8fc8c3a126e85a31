"""The back end of a catalogue: candidates by their names, and each entry's own fields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress
from typing import Any

import numpy as np

from wikined.linking.backend import ENTITY_FIELDS
from wikined.linking.catalogue import public
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.context import Surroundings, description_direction
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.features import SoftmaxFromMatch
from wikined.linking.catalogue.keys import person_keys
from wikined.linking.catalogue.levels import Level, personal_names
from wikined.linking.catalogue.matches import match
from wikined.linking.catalogue.names import Kind
from wikined.linking.catalogue.same_names import same_names
from wikined.linking.contests import Claim
from wikined.linking.documents import Document, Span
from wikined.linking.ranking.features import Features
from wikined.linking.ranking.losses import Loss
from wikined.linking.recipe import Recipe
from wikined.linking.results import Pulls
from wikined.linking.sections import Section
from wikined.linking.short_forms import Shortening, antecedents
from wikined.linking.text import Stretch, Text
from wikined.store.arrays import Array
from wikined.store.batches import batched
from wikined.store.remembered import CACHED_ENTITIES, CACHED_SURFACES, Remembered

RANKER_PART = "catalogue_ranker"
RECIPE = Recipe(
    features="catalogue/2",
    candidates="levels/1",
    readings="respelt/1",
    finder="learnt",
    loss="softmax from match",
    out_of_fold=False,
    running_text=False,
)
_SPELLINGS_READ = 20
_BATCH_CHARACTERS = 100_000
_CHARACTERS_PER_MENTION = 50  # what a mention costs beside its text


class CatalogueBackend:
    """A model's catalogue. `linking.backend.Backend` describes the methods.

    `caution` is the loss's. With `unseen`, training hides the alias that a mention spells.
    """

    vocabulary = None

    def __init__(
        self,
        catalogue: Catalogue,
        recipe: Recipe,
        features: Features,
        caution: float,
        unseen: bool = False,
    ) -> None:
        self.catalogue, self.features = catalogue, features
        self.loss: Loss = recipe.pick("loss", {RECIPE.loss: SoftmaxFromMatch(caution)})
        self.type_names = tuple(catalogue.entries.type_names)
        rule = recipe.pick("candidates", {RECIPE.candidates: match})
        search = partial(rule, catalogue, recipe.max_candidates, unseen)
        self._search = Remembered(search, CACHED_SURFACES)
        self.same_names = Remembered(partial(same_names, catalogue), CACHED_SURFACES)
        self.borrowed_fields: Callable[[int], dict[str, Any]] = lambda _: {}  # a base may lend some
        self._described = lru_cache(CACHED_ENTITIES)(self._describe)

    def full_forms(self, text: Text, documents: Sequence[Document]) -> list[dict[int, Span]]:
        return antecedents(documents, self.shortened)

    def batches(self, text: Text, sections: Iterable[Section]) -> Iterator[CatalogueBatch]:
        for some in batched(sections, _BATCH_CHARACTERS, _cost):
            yield CatalogueBatch(self.catalogue, self._search, text, some)

    def describe(self, entity: int) -> dict[str, Any]:
        return self._described(entity)

    def find_entity(self, name: str) -> int:
        return self.catalogue.entries.find(name)

    def near_titles(self, name: str) -> list[str]:
        return []

    def read_as(self, surface: str, shortened: bool = True) -> list[str]:
        [mention], catalogue = self.same_names([surface]), self.catalogue
        entries = catalogue.names.entries[mention.names]
        is_meant = np.isin(entries, entries[mention.levels == mention.levels.max(initial=0)])
        names = mention.names[is_meant & (shortened | (mention.levels != Level.SHORTENED))]
        if surface.islower() and catalogue.language.are_common([surface])[0]:
            names = names[catalogue.index.kinds[catalogue.names.entries[names]] == Kind.TERM]
        written = dict.fromkeys(map(catalogue.names.written.__getitem__, names.tolist()))
        return list(written)[:_SPELLINGS_READ]

    def bearers(self, surface: str) -> set[int]:
        [mention], names = self.same_names([surface]), self.catalogue.names
        own = mention.names[names.sources[mention.names] != Source.LABEL]
        return set(names.entries[own].tolist())

    def pulls(self, batch: CatalogueBatch, scores: Array, rows: Array) -> tuple[Pulls, Pulls]:
        return (), ()

    def likely_types(self, text: Text, places: list[Stretch]) -> list[dict[str, float]]:
        return [{} for _ in places]

    def direction(self, entity: int) -> Array:
        """The mean vector of an entry's describing words; zeros if it has none."""
        return description_direction(self.catalogue, entity)

    def context_directions(self, text: Text, places: Sequence[Stretch]) -> list[Array]:
        """The mean vector of the words around each mention."""
        surroundings = Surroundings(self.catalogue, text)
        origins = text.characters.offsets
        return [
            surroundings.direction(origins[n] + start, origins[n] + end) for n, start, end in places
        ]

    def claims(self, surfaces: list[str], entries: list[int]) -> list[Claim]:
        """How each of these mentions names its entry."""
        return list(map(partial(public.claim, self.catalogue), self.same_names(surfaces), entries))

    def public_names(self, entity: int) -> list[tuple[str, bool]]:
        """The names under which a wiki may have an entry, and whether each has a legal form."""
        return public.names(self.catalogue, entity)

    def public_type(self, entity: int) -> str | None:
        """The type that a wiki would give an entry, if that is known."""
        return public.type_of(self.catalogue, entity)

    def shortened(self, pairs: Iterable[Shortening]) -> set[Shortening]:
        """Of these names and parts, those where the part is the surname of some person here.

        It then follows a stranger who bears it, too.
        """
        index = self.catalogue.index
        if not index.has_people:
            return set()
        endings = [
            (name, part) for name, part in pairs if part[0].isupper() and name.endswith(part)
        ]
        parts = self.same_names([part for _, part in endings])
        surnames = [("", "".join(personal_names(part.respelt)[-1:])) for part in parts]
        return set(compress(endings, index.by_key.has(person_keys(surnames))))

    def _describe(self, entity: int) -> dict[str, Any]:
        given = partial(self.catalogue.entries.get, entity)
        fields = {field: given(field) for field in ("type", "url", "description")}
        names = {"entity": given("title"), "entity_id": given("id")}
        return dict.fromkeys(ENTITY_FIELDS) | fields | names | self.borrowed_fields(entity)


def _cost(section: Section) -> int:
    _, start, end = section.stretch
    return end - start + _CHARACTERS_PER_MENTION * len(section.spans)
