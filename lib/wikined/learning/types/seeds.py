"""Choosing the entities whose votes are clear enough to learn from."""

from typing import NamedTuple

import numpy as np

from wikined.kb.entity_types import TYPES
from wikined.learning.types.evidence import EITHER, LABELS, OTHER, TypeVotes
from wikined.store.arrays import Array

FEWEST_SEEDS = 30  # of each type
_MOST_SEEDS = 6000  # of each label; more were no more accurate
_OTHER_WEIGHT = 4  # with less, many works and events pass for places and organizations
_CLEAR_MAJORITY = 0.7


class Seeds(NamedTuple):
    """Entities, each with its index into `LABELS` and its weight in the loss."""

    entities: Array
    labels: Array
    weights: Array


def choose_seeds(evidence: TypeVotes) -> Seeds | None:
    """A sample of the entities with clear votes, or None if some type has too few."""
    labels = clear_labels(evidence.votes)
    # A weighted sample that favours much-linked entities, since those are what texts mention.
    draws = np.random.default_rng(0).exponential(size=len(labels)) / np.sqrt(1 + evidence.anchors)
    shares = np.where(np.arange(len(LABELS)) == OTHER, _OTHER_WEIGHT, 1)
    chosen = []
    for label, share in enumerate(shares):
        members = np.flatnonzero(labels == label)
        chosen.append(members[np.argsort(draws[members])[: share * _MOST_SEEDS]])
    counts = np.array([len(members) for members in chosen])
    if counts[: len(TYPES)].min() < FEWEST_SEEDS:
        return None
    # How many seeds a type has tells of the clues, and not of how common the type is.
    weights = shares * _MOST_SEEDS / np.maximum(counts, 1)
    weights[EITHER] = weights[: len(TYPES)].min()
    entities = np.sort(np.concatenate(chosen))
    return Seeds(entities, labels[entities], weights[labels[entities]].astype(np.float32))


def clear_labels(votes: Array) -> Array:
    """The label of each entity, or -1 where it has no votes or they disagree."""
    definite, either = votes[:, : len(TYPES)], votes[:, EITHER]
    total = definite.sum(axis=1)
    is_clear = (definite.max(axis=1) > _CLEAR_MAJORITY * total) & (either <= 2 * total)
    return np.where(is_clear, definite.argmax(axis=1), np.where(either > 0, EITHER, -1))
