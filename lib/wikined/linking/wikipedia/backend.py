"""The back end of a wiki: candidates from its dictionary, and what it knows of its entities."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from wikined.embedding.word_sums import unit
from wikined.kb.descriptions import Descriptions
from wikined.kb.entity_types import TYPES
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.documents import Document, Span
from wikined.linking.ranking.features import Features
from wikined.linking.ranking.losses import Loss
from wikined.linking.recipe import Recipe
from wikined.linking.results import Pulls
from wikined.linking.sections import Section
from wikined.linking.short_forms import antecedents
from wikined.linking.text import Stretch, Text
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.candidates import CandidateSource
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.loss import SoftmaxFromPrior
from wikined.linking.wikipedia.overruling import without_overruled
from wikined.linking.wikipedia.people import People
from wikined.linking.wikipedia.pulls import pulls_of
from wikined.linking.wikipedia.readings import Reading
from wikined.linking.wikipedia.sentences import Sentences
from wikined.store.arrays import Array
from wikined.store.batches import batched
from wikined.store.remembered import CACHED_ENTITIES

# Long enough that NumPy's overhead is small, and short enough that the vectors stay in the cache.
_BATCH_CHARACTERS = 60_000
_CHARACTERS_PER_MENTION = 50  # what a mention costs beside its text
_USUAL_SENSES = 10
_LOSSES = {"logistic": Loss(), "softmax": SoftmaxFromPrior()}


class WikiBackend:
    """A model's wiki under one recipe. `linking.backend.Backend` describes the methods."""

    def __init__(self, model: Path, recipe: Recipe, features: Features) -> None:
        self.recipe, self.features, self.loss = recipe, features, recipe.pick("loss", _LOSSES)
        self.knowledge = knowledge = Knowledge(model)
        self.reads_names = recipe.pick("readings", {"as written": False, "respelt/1": True})
        self._source, self._descriptions = CandidateSource(knowledge, recipe), Descriptions(model)
        self.type_names = (
            *(TYPES if knowledge.types.known else ()),
            *self._descriptions.type_names,
        )
        self._reads_sentences = recipe.vectors and knowledge.has_context
        self._described = lru_cache(CACHED_ENTITIES)(self._describe)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.knowledge.vocabulary

    @cached_property
    def people(self) -> People:
        """What tells the short forms of names. A model of format version 1 never needs it."""
        return People(self.knowledge)

    def full_forms(self, text: Text, documents: Sequence[Document]) -> list[dict[int, Span]]:
        if not self.reads_names:
            return [{} for _ in documents]
        follows = antecedents(documents, self.people.shortened)
        if self._reads_sentences:
            return without_overruled(self.knowledge, text, documents, follows)
        return follows

    def batches(self, text: Text, sections: Iterable[Section]) -> Iterator[WikiBatch]:
        for some in batched(sections, _BATCH_CHARACTERS, _cost):
            yield WikiBatch(self._source, self._read, text, some)

    def describe(self, entity: int) -> dict[str, Any]:
        return self._described(entity)

    def find_entity(self, name: str) -> int:
        by_id = self._descriptions.find(name)
        return by_id if by_id >= 0 else self.knowledge.entities.find_loosely(name)

    def near_titles(self, name: str) -> list[str]:
        return self.knowledge.entities.suggest(name)

    def read_as(self, surface: str, shortened: bool = True) -> list[str]:
        return [reading.name for reading in self._read([surface])]

    def bearers(self, surface: str) -> set[int]:
        return set().union(*self.senses(self.read_as(surface)))

    def pulls(self, batch: WikiBatch, scores: Array, rows: Array) -> tuple[Pulls, Pulls]:
        return pulls_of(batch, scores, rows)

    def likely_types(self, text: Text, places: list[Stretch]) -> list[dict[str, float]]:
        if self.knowledge.name_types is None:
            return [{} for _ in places]
        likely = np.nan_to_num(np.asarray(Sentences.at(self.knowledge, text, places).types))
        return [dict(zip(TYPES, shares, strict=True)) for shares in likely.tolist()]

    def direction(self, entity: int) -> Array:
        """An entity's vector with the length 1; zeros for the entity -1."""
        return unit(self.knowledge.vectors.entities[entity]) * (entity >= 0)

    def senses(self, surfaces: Sequence[str]) -> list[dict[int, float]]:
        """For each name, the share of its links that each of its usual entities has."""
        entities, counts, totals = self.knowledge.dictionary.surfaces.senses(surfaces)
        usual = entities.first(_USUAL_SENSES)
        columns = usual.tolist(), usual._replace(items=counts).tolist(), totals.tolist()
        return [
            {entity: count / max(total, 1) for entity, count in zip(*pair, strict=True)}
            for *pair, total in zip(*columns, strict=True)
        ]

    def sentence_fits(self, text: Text, places: list[Stretch], entities: Array) -> Array:
        """The `Sentences.fit` of each mention's entity; 0 in a model that reads no sentences."""
        if not self._reads_sentences:
            return np.zeros(len(places))
        return Sentences.at(self.knowledge, text, places).fit(np.arange(len(places)), entities)

    def _read(self, surfaces: list[str]) -> list[Reading]:
        return self.people.reader.read(surfaces) if self.reads_names else [*map(Reading, surfaces)]

    def _describe(self, entity: int) -> dict[str, Any]:
        entities, given = self.knowledge.entities, partial(self._descriptions.given, entity)
        title = entities.title(entity)
        return {
            "entity": title,
            "page_id": entities.page_id(entity),
            "url": given("url") or entities.site.url(title),
            "wikidata_id": entities.wikidata_id(entity),
            "type": given("type") or self.knowledge.types.name(entity),
            "description": self._descriptions.get(entity),
            "entity_id": given("id"),
        }


def _cost(section: Section) -> int:
    _, start, end = section.stretch
    return end - start + _CHARACTERS_PER_MENTION * len(section.spans)
