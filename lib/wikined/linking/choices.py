"""A mention's ranked candidates as the engine passes them on, before they are described."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wikined.linking.backend import ENTITY_FIELDS, Backend
from wikined.linking.batch import Batch
from wikined.linking.ranking.ranker import Ranking
from wikined.linking.results import Candidate


class Choice(NamedTuple):
    """One candidate. `name` is the name that was looked up, such as a surname's full name."""

    backend: Backend
    entity: int  # -1 for a title that a caller listed and the model lacks
    confidence: float
    prior: float = 0.0
    links: int = 0
    name: str = ""
    listed_title: str = ""

    @property
    def key(self) -> tuple[Backend, int, str]:
        """What tells it from every other entity of the model."""
        return self.backend, self.entity, self.listed_title

    def fields(self) -> dict[str, Any]:
        """Its `ENTITY_FIELDS`."""
        if self.entity < 0:
            return dict.fromkeys(ENTITY_FIELDS) | {"entity": self.listed_title}
        return self.backend.describe(self.entity)

    def candidate(self) -> Candidate:
        """As the linker returns it."""
        figures = {"confidence": self.confidence, "prior": self.prior, "links": self.links}
        return Candidate(**figures, **self.fields())  # type: ignore[arg-type]


Ranked = Sequence[Choice]  # the best first


class RankedRows:
    """The rows of a batch in their ranking's order, without the batch's larger arrays."""

    def __init__(self, backend: Backend, batch: Batch, ranking: Ranking) -> None:
        self._backend, order = backend, ranking.order
        self._titles, self._slots = batch.titles, batch.slot[order]
        self._entities, self._confidence = batch.entities[self._slots], ranking.confidence[order]
        self._prior, self._links = batch.prior[order], batch.links[order].astype(np.int64)
        self._names, self._mentions = batch.surfaces, batch.groups.mention

    def choice(self, row: int) -> Choice:
        """The candidate at this place of the order."""
        entity = self._entities.item(row)
        return Choice(
            self._backend,
            entity,
            self._confidence.item(row),
            self._prior.item(row),
            self._links.item(row),
            self._names[self._mentions.item(row)],
            "" if entity >= 0 else self._titles[self._slots[row]],
        )


class LazyChoices(Sequence[Choice]):
    """One mention's candidates, of which all but the best are made only when they are read."""

    __slots__ = ("_best", "_ranked", "_rows")

    def __init__(self, ranked: RankedRows, rows: range) -> None:
        self._ranked, self._rows, self._best = ranked, rows, ranked.choice(rows[0])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        return self._ranked.choice(self._rows[place]) if place else self._best

    def __iter__(self) -> Iterator[Choice]:
        return map(self._ranked.choice, self._rows)


def scaled(choices: Ranked, factor: float) -> Ranked:
    """The candidates with their confidence multiplied."""
    return [choice._replace(confidence=choice.confidence * factor) for choice in choices]


def put_first(first: Ranked, others: Ranked) -> Ranked:
    """Both, by confidence. The others keep their shares of what the first leave."""
    taken = {choice.key for choice in first}
    others = [choice for choice in others if choice.key not in taken]
    left = max(1 - sum(choice.confidence for choice in first), 0)
    return sorted([*first, *scaled(others, left)], key=lambda choice: -choice.confidence)
