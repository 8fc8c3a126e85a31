"""Declaring a feature: one function gives its name, its group, its meaning and its values.

    @feature("base")
    def prior(batch: WikiBatch) -> Array:
        \"""The share of the links with this name that lead to the candidate.\"""

The function returns a value for each row of the batch, or NaN where there is none. Its docstring
is written for users. Stored trees know a feature by its name, so a changed one needs a new name.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from wikined.linking.batch import Batch, Step
from wikined.store.arrays import Array

Compute = TypeVar("Compute", bound=Callable[[Any], Array])

# What each group judges, for a reader who knows none of its features, in the order of the study.
GROUPS = {
    "base": "How often the name means it",
    "string": "How well its title matches the name",
    "names": "Its other names, spellings and links",
    "fuller names": "Fuller names elsewhere in the text",
    "types": "What kind of thing it is",
    "context": "The words of the text",
    "sentence": "What the words beside the name call for",
    "title words": "The other words of its title",
    "layout": "Where the name stands in the text",
    "coherence": "The other entities in the text",
}
# Only this group differs between the two steps. Its functions take a `Step`, not a `Batch`.
STEPWISE = "coherence"


@dataclass(frozen=True)
class Feature:
    """A column of the ranker. A gap is how far `compute` lies below the mention's highest."""

    group: str
    meaning: str
    sets: tuple[str, ...]
    compute: Callable[[Any], Array]
    reads_vectors: bool
    is_gap: bool = False


class Features(dict[str, Feature]):
    """A back end's features by name. Training and linking both get their values from `rows`."""

    def __init__(self, usual_set: str) -> None:
        self._usual = (usual_set,)

    def declare(
        self, group: str, sets: tuple[str, ...] = (), gap: bool = False, vectors: bool = False
    ) -> Callable[[Compute], Compute]:
        """Declare a feature of these sets, or else of the usual one.

        Trees cannot compare one row with another. With `gap`, the usual set also gets `NAME_gap`,
        the distance from the highest value among the mention's candidates. `vectors` marks a
        feature that reads a learnt vector, which `features.vectors=false` leaves out.
        """

        def add(compute: Compute) -> Compute:
            name, meaning = compute.__name__, " ".join((compute.__doc__ or "").split())
            self[name] = Feature(group, meaning, sets or self._usual, compute, vectors)
            if gap:
                meaning = f"How far `{name}` lies below that of the mention's highest candidate."
                self[f"{name}_gap"] = Feature(group, meaning, self._usual, compute, vectors, True)
            return compute

        return add

    def of_set(self, feature_set: str, vectors: bool = True) -> list[str]:
        """The features that a new ranker of a set such as "extended/2" gets, group by group."""
        family = feature_set.partition("/")[0]
        members = [
            name
            for name, feature in self.items()
            if family in feature.sets and (vectors or not feature.reads_vectors)
        ]
        return sorted(members, key=lambda name: list(GROUPS).index(self[name].group))

    def meaning(self, name: str) -> str:
        """A feature's meaning as plain text. A gap's includes that of the feature it compares."""
        meaning = self[name].meaning.replace("`", "")
        compared = name.removesuffix("_gap")
        return (
            f"{meaning} About {compared}: {self.meaning(compared)}"
            if self[name].is_gap
            else meaning
        )

    def stepwise(self, columns: Iterable[str]) -> list[str]:
        """Those of these features that step two computes anew."""
        return [name for name in columns if self[name].group == STEPWISE]

    def rows(self, batch: Batch, columns: Sequence[str], scores: Array | None = None) -> Array:
        """These features as float32, of the shape (rows of the batch, columns).

        They are those of step one, or given its `scores`, those of step two.
        """
        rows = np.empty((len(columns), len(batch.slot)), np.float32).T
        step = Step(batch, scores)
        for column, name in enumerate(columns):
            feature = self[name]
            values = (step if feature.group == STEPWISE else batch).once(feature.compute)
            rows[:, column] = batch.groups.best(values) - values if feature.is_gap else values
        step.forget()
        return rows
