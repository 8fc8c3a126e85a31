"""The feature sets, and the one function through which training and linking get their features."""

from collections.abc import Iterable, Sequence

import numpy as np

# Importing a module declares its features.
from wikined.linking.catalogue import features  # noqa: F401
from wikined.linking.features.declared import FEATURES, GROUPS, STEPWISE
from wikined.linking.passage import Rows, Step
from wikined.linking.wikipedia.features import (  # noqa: F401
    coherence,
    kinds,
    layout,
    names,
    paper,
    wording,
)
from wikined.store.arrays import Array

# The names under which version 1 stored some features.
_EARLIER_NAMES = {
    "company_fit": "coherence_fit",
    "company_fit_gap": "coherence_fit_gap",
    "company_near_fit": "coherence_near_fit",
    "company_near_fit_gap": "coherence_near_fit_gap",
    "company_best_fit": "coherence_best_fit",
    "company_best_fit_gap": "coherence_best_fit_gap",
    "title_company": "title_coherence",
    "title_company_gap": "title_coherence_gap",
    "title_company_near": "title_coherence_near",
    "repeated_belief": "repeated_probability",
}


def features_of(feature_set: str, vectors: bool = True) -> list[str]:
    """The features that a new ranker of a set such as "extended/2" gets, group by group."""
    family = feature_set.partition("/")[0]
    members = [
        name
        for name, feature in FEATURES.items()
        if family in feature.sets and (vectors or not feature.reads_vectors)
    ]
    return sorted(members, key=lambda name: GROUPS.index(FEATURES[name].group))


def declared_name(stored: str) -> str:
    """Today's name for a feature of a stored ranker."""
    return _EARLIER_NAMES.get(stored, stored)


def is_stepwise(name: str) -> bool:
    """Whether step two computes this feature anew."""
    return FEATURES[name].group == STEPWISE


def feature_rows(passage: Rows, columns: Sequence[str], scores: Array | None = None) -> Array:
    """These features as float32, with a row for each candidate of each mention.

    They are those of step one, or given its `scores`, those of step two.
    """
    rows = np.empty((len(columns), len(passage.slot)), np.float32).T
    _fill(rows, Step(passage, scores), enumerate(columns))
    return rows


def to_step_two(rows: Array, passage: Rows, columns: Sequence[str], scores: Array) -> None:
    """Turn the `feature_rows` of step one into those of step two."""
    stepwise = (pair for pair in enumerate(columns) if is_stepwise(pair[1]))
    _fill(rows, Step(passage, scores), stepwise)


def _fill(rows: Array, step: Step[Rows], columns: Iterable[tuple[int, str]]) -> None:
    passage = step.passage
    for column, name in columns:
        feature = FEATURES[name]
        values = (step if feature.group == STEPWISE else passage).once(feature.compute)
        rows[:, column] = passage.groups.best(values) - values if feature.is_gap else values
    step.forget()
