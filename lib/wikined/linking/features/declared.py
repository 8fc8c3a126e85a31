"""Declaring a feature: one function gives its name, its group, its meaning and its values.

    @feature("base")
    def prior(passage: Passage) -> Array:
        \"""The share of the links with this name that lead to the candidate.\"""

The function returns a value for each row of the passage, or NaN where there is none. Its docstring
is written for users. Stored trees know a feature by its name, so a changed one needs a new name.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from wikined.store.arrays import Array

Compute = TypeVar("Compute", bound=Callable[[Any], Array])

# In the order of the feature study. Only the last differs between the two steps: its functions
# take a `Step`, and all others a `Passage`.
GROUPS = (
    "base",
    "string",
    "names",
    "fuller names",
    "types",
    "context",
    "title words",
    "layout",
    "coherence",
)
STEPWISE = GROUPS[-1]


@dataclass(frozen=True)
class Feature:
    """A column of the ranker. A gap is how far `compute` lies below the mention's highest."""

    group: str
    meaning: str
    sets: tuple[str, ...]
    compute: Callable[[Any], Array]
    reads_vectors: bool
    is_gap: bool = False


FEATURES: dict[str, Feature] = {}
PAPER, EXTENDED, BOTH = ("paper",), ("extended",), ("paper", "extended")
CATALOGUE = ("catalogue",)
RETIRED = ()  # no new ranker gets such a feature, but a released one has it


def feature(
    group: str, sets: tuple[str, ...] = EXTENDED, gap: bool = False, vectors: bool = False
) -> Callable[[Compute], Compute]:
    """Declare a feature of these sets.

    Trees cannot compare one row with another. With `gap`, all but the paper's set also get
    `NAME_gap`, the distance from the highest value among the mention's candidates. `vectors` marks
    a feature that reads a word's or an entity's vector, which `features.vectors=false` leaves out.
    """

    def declare(compute: Compute) -> Compute:
        name, meaning = compute.__name__, " ".join((compute.__doc__ or "").split())
        FEATURES[name] = Feature(group, meaning, sets, compute, vectors)
        if gap:
            meaning = f"How far `{name}` lies below that of the mention's highest candidate."
            of_sets = tuple(one for one in sets if one not in PAPER)
            FEATURES[f"{name}_gap"] = Feature(group, meaning, of_sets, compute, vectors, True)
        return compute

    return declare
