"""A model has up to two layers of entities: a wiki's, and a catalogue's over it.

Each finds mentions and ranks its own candidates. The linker joins their answers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikined.kb.descriptions import Descriptions
from wikined.kb.entity_types import TYPES
from wikined.linking.catalogue.finder import CatalogueFinder
from wikined.linking.catalogue.passage import CatalogueReader
from wikined.linking.documents import Document
from wikined.linking.labelled_names import LabelledNames
from wikined.linking.mentions.by_link_probability import find_mentions
from wikined.linking.mentions.whole_text import Found
from wikined.linking.passage import Rows
from wikined.linking.passage_reader import PassageReader, Reader
from wikined.linking.ranking.ranker import CATALOGUE_RANKER, Ranker, Ranking
from wikined.linking.results import Candidate
from wikined.linking.wikipedia.finding.finder import Finder
from wikined.store.damage import DamageGuard, guarded
from wikined.store.remembered import CACHED_ENTITIES

# What a candidate tells of its entity, besides its title.
ENTITY_FIELDS = ("page_id", "url", "wikidata_id", "type", "description", "entity_id")

Ranked = Sequence[Candidate]  # the best first


class Decision(NamedTuple):
    """A mention's `rows` in a passage and their candidates, the best first.

    `positions` are the places among its document's spans of the mention and its short forms.
    """

    document: int
    positions: list[int]
    candidates: Ranked
    passage: Rows
    ranking: Ranking
    rows: slice  # of the ranking's order


class _RankedRows:
    """The rows of a passage in their ranking's order, without the passage's larger arrays."""

    def __init__(self, layer: "Layer", passage: Rows, ranking: Ranking) -> None:
        self._layer, order = layer, ranking.order
        self._titles, self._slots = passage.titles, passage.slot[order]
        self._entities, self._confidence = passage.entities[self._slots], ranking.confidence[order]
        self._prior, self._links = passage.prior[order], passage.links[order].astype(np.int64)

    def candidate(self, row: int) -> Candidate:
        entity = self._entities.item(row)
        fields = (
            self._layer.fields(entity) if entity >= 0 else _unknown(self._titles[self._slots[row]])
        )
        return Candidate(
            confidence=self._confidence.item(row),
            prior=self._prior.item(row),
            links=self._links.item(row),
            **fields,
        )


class _Unmade(Sequence[Candidate]):
    """Candidates that are made only when they are read."""

    __slots__ = ("_ranked", "_rows")

    def __init__(self, ranked: _RankedRows, rows: range) -> None:
        self._ranked, self._rows = ranked, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        return self._ranked.candidate(self._rows[place])

    def __iter__(self) -> Iterator[Candidate]:
        return map(self._ranked.candidate, self._rows)


class Layer:
    """`type_names` are the types that its entities have."""

    reader: Reader[Any]
    ranker: Ranker
    type_names: tuple[str, ...]

    def __init__(self, model: Path) -> None:
        self._guard = DamageGuard(model)  # a candidate may be made after the linker has returned
        self.fields = lru_cache(CACHED_ENTITIES)(self._guarded_look_up)

    def find(self, texts: Sequence[str], concepts: bool) -> list[Found]:
        """The mentions of each raw text, in order."""
        raise NotImplementedError

    def decisions(self, documents: Sequence[Document]) -> Iterator[Decision]:
        """One for each mention that has candidates."""
        for passage in self.reader.passages(documents):
            ranking = self.ranker.rank(passage)
            ranked, ends = (
                _RankedRows(self, passage, ranking),
                pairwise(passage.groups.offsets.tolist()),
            )
            for section in passage.sections:
                for member, followers, (start, end) in zip(
                    section.members, section.followers, ends, strict=False
                ):
                    if start < end:
                        candidates, positions = (
                            _Unmade(ranked, range(start, end)),
                            [member, *followers],
                        )
                        yield Decision(
                            section.document,
                            positions,
                            candidates,
                            passage,
                            ranking,
                            slice(start, end),
                        )

    def rank(self, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The candidates of each span of each document."""
        ranked: list[list[Ranked]] = [[()] * len(one.spans or ()) for one in documents]
        for decision in self.decisions(documents):
            own = ranked[decision.document]
            for position in decision.positions:
                if position < len(own):
                    own[position] = decision.candidates
        return ranked

    def candidate(self, entity: int, confidence: float) -> Candidate:
        """An entity that a rule, and not the ranker, gives."""
        return Candidate(confidence=confidence, prior=0.0, links=0, **self.fields(entity))

    @guarded
    def _guarded_look_up(self, entity: int) -> dict[str, Any]:
        return self._look_up(entity)

    def _look_up(self, entity: int) -> dict[str, Any]:
        raise NotImplementedError


def _unknown(title: str) -> dict[str, Any]:
    return dict.fromkeys(ENTITY_FIELDS) | {"entity": title}


class WikiLayer(Layer):
    """The entities of a wiki, with one of its rankers."""

    reader: PassageReader

    def __init__(self, model: Path, ranker: str) -> None:
        super().__init__(model)
        self.ranker = Ranker.named(model, ranker)
        self.reader = PassageReader(model, self.ranker.recipe)
        self.knowledge = knowledge = self.reader.knowledge
        self._find: Callable[[Sequence[str], bool], list[Found]] = (
            Finder(knowledge, ranker, self.reader.people).find
            if self.ranker.recipe.finder == "learnt"
            else partial(find_mentions, knowledge)
        )
        self.descriptions = Descriptions(model)
        self.type_names = (*TYPES * knowledge.types.known, *self.descriptions.type_names)
        self._labelled = LabelledNames(self.ranker.part)

    def find(self, texts: Sequence[str], concepts: bool) -> list[Found]:
        """The finder's mentions, and the names that labels gave."""
        return list(map(self._labelled.add_to, texts, self._find(texts, concepts)))

    def rank(self, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The ranker's candidates, after any that only labels give the name."""
        ranked = super().rank(documents)
        for document, own in zip(documents, ranked, strict=True) if self._labelled else ():
            for position, (start, end) in enumerate(document.spans or ()):
                if document.candidates is None and (
                    named := self._labelled.get(document.text[start:end])
                ):
                    own[position] = put_first((self.candidate(*named),), own[position])
        return ranked

    def _look_up(self, entity: int) -> dict[str, Any]:
        entities, given = self.knowledge.entities, partial(self.descriptions.given, entity)
        title = entities.title(entity)
        return {
            "entity": title,
            "page_id": entities.page_id(entity),
            "url": given("url") or entities.site.url(title),
            "wikidata_id": entities.wikidata_id(entity),
            "type": given("type") or self.knowledge.types.name(entity),
            "description": self.descriptions.get(entity),
            "entity_id": given("id"),
        }


class CatalogueLayer(Layer):
    """The entries of a catalogue."""

    reader: CatalogueReader

    def __init__(self, model: Path) -> None:
        super().__init__(model)
        self.ranker = Ranker(model, CATALOGUE_RANKER)
        self.reader = CatalogueReader(model, self.ranker.recipe)
        self.entries = self.reader.catalogue.entries
        self._finder = CatalogueFinder(self.reader)
        self.type_names = tuple(self.entries.type_names)

    def find(self, texts: Sequence[str], concepts: bool) -> list[Found]:
        """An entry counts as a name, even where it is a concept."""
        return self._finder.find(texts)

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
    return tuple(sorted((*first, *scaled(others, left)), key=lambda one: -one.confidence))
