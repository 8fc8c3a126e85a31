"""A model has up to two layers of entities: a wiki's, and a catalogue's over it.

Each finds mentions and ranks its own candidates. The linker joins their answers.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from wikined.kb.descriptions import Descriptions
from wikined.kb.entity_types import TYPES
from wikined.linking.catalogue.finder import CatalogueFinder
from wikined.linking.catalogue.passage import CatalogueReader
from wikined.linking.documents import Document
from wikined.linking.labelled_names import LabelledNames
from wikined.linking.mentions.by_link_probability import find_mentions
from wikined.linking.mentions.finder import Finder
from wikined.linking.mentions.whole_text import Found
from wikined.linking.passage import Rows
from wikined.linking.passage_reader import PassageReader, Reader
from wikined.linking.ranking.ranker import CATALOGUE_RANKER, Ranker, Ranking
from wikined.linking.results import Candidate
from wikined.store.arrays import Array

_CACHED_ENTITIES = 100_000
# What a candidate and a mention tell of their entity, besides its title.
ENTITY_FIELDS = ("page_id", "url", "wikidata_id", "type", "description", "entity_id")

Ranked = tuple[Candidate, ...]


class Decision(NamedTuple):
    """A mention's `rows` in a passage and their candidates, the best first.

    `positions` are the places among the document's spans of the mention and its short forms.
    """

    positions: list[int]
    candidates: Ranked
    passage: Rows
    ranking: Ranking
    rows: Array


class Layer:
    """`type_names` are the types that its entities have."""

    reader: Reader[Any]
    ranker: Ranker
    type_names: tuple[str, ...]

    def __init__(self) -> None:
        self.fields = lru_cache(_CACHED_ENTITIES)(self._look_up)

    def find(self, text: str, concepts: bool) -> Found:
        """The mentions of raw text, in order."""
        raise NotImplementedError

    def decisions(self, document: Document) -> Iterator[Decision]:
        """One for each mention that has candidates."""
        for passage in self.reader.passages(document):
            ranking, offsets = self.ranker.rank(passage), passage.groups.offsets
            for place, member in enumerate(passage.members):
                if len(rows := ranking.order[offsets[place] : offsets[place + 1]]):
                    candidates = self._candidates(passage, ranking, rows)
                    positions = [member, *passage.followers[place]]
                    yield Decision(positions, candidates, passage, ranking, rows)

    def rank(self, document: Document) -> list[Ranked]:
        """The candidates of each of the document's spans."""
        ranked = {at: one.candidates for one in self.decisions(document) for at in one.positions}
        return [ranked.get(position, ()) for position in range(len(document.spans or ()))]

    def candidate(self, entity: int, confidence: float) -> Candidate:
        """An entity that a rule, and not the ranker, gives."""
        return Candidate(confidence=confidence, prior=0.0, links=0, **self.fields(entity))

    def _candidates(self, passage: Rows, ranking: Ranking, rows: Array) -> Ranked:
        slots = passage.slot[rows]
        return tuple(
            Candidate(
                confidence=confidence,
                prior=prior,
                links=int(links),
                **(self.fields(entity) if entity >= 0 else _unknown(passage.titles[slot])),
            )
            for slot, entity, confidence, prior, links in zip(
                slots.tolist(),
                passage.entities[slots].tolist(),
                ranking.confidence[rows].tolist(),
                passage.prior[rows].tolist(),
                passage.links[rows].tolist(),
                strict=True,
            )
        )

    def _look_up(self, entity: int) -> dict[str, Any]:
        raise NotImplementedError


def _unknown(title: str) -> dict[str, Any]:
    return dict.fromkeys(ENTITY_FIELDS) | {"entity": title}


class WikiLayer(Layer):
    """The entities of a wiki, with one of its rankers."""

    reader: PassageReader

    def __init__(self, model: Path, ranker: str) -> None:
        super().__init__()
        self.ranker = Ranker.named(model, ranker)
        self.reader = PassageReader(model, self.ranker.recipe)
        self.knowledge = knowledge = self.reader.knowledge
        self._find: Callable[[str, bool], Found] = (
            Finder(knowledge, ranker).find
            if self.ranker.recipe.finder == "learnt"
            else partial(find_mentions, knowledge)
        )
        self.descriptions = Descriptions(model)
        self.type_names = (*TYPES * knowledge.types.known, *self.descriptions.type_names)
        self._labelled = LabelledNames(self.ranker.part)

    def find(self, text: str, concepts: bool) -> Found:
        """The finder's mentions, and the names that labels gave."""
        return self._labelled.add_to(text, self._find(text, concepts))

    def rank(self, document: Document) -> list[Ranked]:
        """The ranker's candidates, after any that only labels give the name."""
        ranked = super().rank(document)
        for position, (start, end) in enumerate(document.spans or ()):
            if document.candidates is None and (
                named := self._labelled.get(document.text[start:end])
            ):
                ranked[position] = put_first((self.candidate(*named),), ranked[position])
        return ranked

    def _look_up(self, entity: int) -> dict[str, Any]:
        entities, given = self.knowledge.entities, partial(self.descriptions.given, entity)
        return {
            "entity": entities.title(entity),
            "page_id": entities.page_id(entity),
            "url": given("url") or entities.url(entity),
            "wikidata_id": entities.wikidata_id(entity),
            "type": given("type") or self.knowledge.types.name(entity),
            "description": self.descriptions.get(entity),
            "entity_id": given("id"),
        }


class CatalogueLayer(Layer):
    """The entries of a catalogue."""

    reader: CatalogueReader

    def __init__(self, model: Path) -> None:
        super().__init__()
        self.ranker = Ranker(model, CATALOGUE_RANKER)
        self.reader = CatalogueReader(model, self.ranker.recipe)
        self.entries = self.reader.catalogue.entries
        self._finder = CatalogueFinder(self.reader)
        self.type_names = tuple(self.entries.type_names)

    def find(self, text: str, concepts: bool) -> Found:
        """An entry counts as a name, even where it is a concept."""
        return self._finder.find(text)

    def _look_up(self, entity: int) -> dict[str, Any]:
        given = {field: self.entries.get(entity, field) for field in ("type", "url", "description")}
        own = {"entity": self.entries.title(entity), "entity_id": self.entries.get(entity, "id")}
        return dict.fromkeys(ENTITY_FIELDS) | given | own


def identity(candidate: Candidate) -> tuple[str | None, ...]:
    """What tells a candidate from its namesakes, in either layer."""
    return candidate.entity, candidate.entity_id, candidate.url, candidate.description


def scaled(candidates: Ranked, factor: float) -> Ranked:
    """The candidates with their confidence multiplied."""
    return tuple(replace(one, confidence=one.confidence * factor) for one in candidates)


def put_first(first: Ranked, others: Ranked) -> Ranked:
    """Both, by confidence. The others keep their shares of what the first leave."""
    taken = set(map(identity, first))
    others = tuple(one for one in others if identity(one) not in taken)
    left = max(1 - sum(one.confidence for one in first), 0)
    return tuple(sorted(first + scaled(others, left), key=lambda one: -one.confidence))
