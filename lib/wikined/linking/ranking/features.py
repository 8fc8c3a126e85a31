"""Declaring a feature: one function gives its name, its group, its meaning and its values.

    @feature("base")
    def prior(batch: WikiBatch) -> Array:
        \"""The share of the links with this name that lead to the candidate.\"""

The function returns a value for each row of the batch, or NaN where there is none. Its docstring
is written for users. Stored trees know a feature by its name, so a changed one needs a new name.

For a short text, a function costs more in calls than in arithmetic. So features that have proved
their worth are declared `together`, and one kernel fills a record of them for each row.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wikined.linking.batch import Batch, Step
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

Compute = TypeVar("Compute", bound=Callable[[Any], Array])
Fill = Callable[[Any, Array], None]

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


class Column(NamedTuple):
    """What is declared of a feature. It belongs to its `sets`, or else to the usual one.

    Trees cannot compare one row with another. With `gap`, the usual set also gets `NAME_gap`, the
    distance from the highest value among the mention's candidates. `vectors` marks a feature that
    reads a learnt vector, which `features.vectors=false` leaves out.
    """

    group: str
    meaning: str
    sets: tuple[str, ...] = ()
    gap: bool = False
    vectors: bool = False


@dataclass(frozen=True)
class Feature:
    """A column of the ranker. It is at `place` among the `width` that `compute` gives."""

    group: str
    meaning: str
    sets: tuple[str, ...]
    compute: Callable[[Any], Array]
    reads_vectors: bool
    place: int = 0
    width: int = 1
    is_gap: bool = False


class Features(dict[str, Feature]):
    """A back end's features by name. Training and linking both get their values from a `Table`."""

    def __init__(self, usual_set: str) -> None:
        self._usual = (usual_set,)

    def declare(
        self, group: str, sets: tuple[str, ...] = (), gap: bool = False, vectors: bool = False
    ) -> Callable[[Compute], Compute]:
        """Declare a function as a feature. `Column` explains the arguments."""

        def add(compute: Compute) -> Compute:
            meaning = " ".join((compute.__doc__ or "").split())
            self._add({compute.__name__: Column(group, meaning, sets, gap, vectors)}, compute)
            return compute

        return add

    def together(self, **columns: Column) -> Callable[[Fill], Callable[[Any], Array]]:
        """Declare the features that a function fills, in a record for each row that starts as NaN.

        The decorated function takes only the batch or step, and returns the records' numbers.
        """
        record = np.dtype([(name, np.float32) for name in columns])

        def add(fill: Fill) -> Callable[[Any], Array]:
            @wraps(fill)
            def compute(source: Any) -> Array:
                values = np.empty(len(source) * len(columns), np.float32)
                values.fill(np.nan)
                fill(source, np.frombuffer(values, record))  # `view` would check in Python
                return values

            self._add(columns, compute)
            return compute

        return add

    def declare_gap(self, name: str) -> None:
        """Add `NAME_gap` to the usual set."""
        meaning = f"How far `{name}` lies below that of the mention's highest candidate."
        self[f"{name}_gap"] = replace(self[name], meaning=meaning, sets=self._usual, is_gap=True)

    def _add(self, columns: dict[str, Column], compute: Callable[[Any], Array]) -> None:
        for place, (name, (group, meaning, sets, gap, vectors)) in enumerate(columns.items()):
            sets = sets or self._usual
            self[name] = Feature(group, meaning, sets, compute, vectors, place, len(columns))
            if gap:
                self.declare_gap(name)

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
        """`Table.rows` for these features."""
        return Table([self[name] for name in columns]).rows(batch, scores)


class Table:
    """Some features, and where their values lie among all that their functions give."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self._computed = [*{feature.compute: feature for feature in features}.values()]
        *firsts, self._width = accumulate((f.width for f in self._computed), initial=0)
        first = dict(zip((feature.compute for feature in self._computed), firsts, strict=True))
        sources = [(first[f.compute], f.width, f.place) for f in features]
        self._sources = np.array(sources, np.int64).reshape(-1, 3)
        self._gaps = np.flatnonzero([feature.is_gap for feature in features])

    def rows(self, batch: Batch, scores: Array | None = None) -> Array:
        """The features as float32, of the shape (rows of the batch, features).

        They are those of step one, or given its `scores`, those of step two.
        """
        step, every = Step(batch, scores), np.empty(len(batch) * self._width, np.float32)
        values = [(step if f.group == STEPWISE else batch).once(f.compute) for f in self._computed]
        step.forget()
        np.concatenate(values or [every], out=every)
        return np.asarray(_chosen(every, self._sources, self._gaps, batch.groups.offsets))


@compiled()
def _chosen(every: Array, sources: Array, gaps: Array, offsets: Array) -> Array:
    """The columns `sources` of the functions' values, with those at `gaps` turned into gaps."""
    rows = np.empty((offsets[-1], len(sources)), np.float32)
    for mention in range(len(offsets) - 1):
        for column in range(len(sources)):
            first, width, place = sources[column, 0], sources[column, 1], sources[column, 2]
            for row in range(offsets[mention], offsets[mention + 1]):
                rows[row, column] = every[first * len(rows) + row * width + place]
        for column in gaps:
            highest = np.float32(np.nan)
            for row in range(offsets[mention], offsets[mention + 1]):
                highest = np.fmax(highest, rows[row, column])
            for row in range(offsets[mention], offsets[mention + 1]):
                rows[row, column] = highest - rows[row, column]
    return rows
