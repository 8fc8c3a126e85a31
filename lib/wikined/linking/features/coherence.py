"""How well a candidate fits the other entities of the text, each weighted by how likely it is."""

import numpy as np

from wikined.linking.features.declared import feature
from wikined.linking.features.loops import paired_dots, strongest
from wikined.linking.features.relatedness import Relatedness
from wikined.linking.features.space import Space
from wikined.linking.passage import Passage, Step
from wikined.store.arrays import Array

_MAX_CONTEXT_ENTITIES = 150
_HALF_DISTANCE = 8  # tokens


def _other_mentions(passage: Passage) -> Array:
    """Mentions × mentions: 1 where they are spelt differently, so that none votes for itself."""
    ids = passage.surface_ids
    return (ids != ids[:, np.newaxis]).astype(np.float32)


def _near_mentions(passage: Passage) -> Array:
    """The same, falling with their distance."""
    first = passage.token_spans[0]
    gaps = np.abs(first - first[:, np.newaxis]).astype(np.float32)
    return passage.once(_other_mentions) / (1 + (gaps / _HALF_DISTANCE) ** 2)


def _probabilities(step: Step[Passage]) -> Array:
    """Each row's probability so far: by the priors in step one, and by its scores in step two."""
    passage, groups = step.passage, step.passage.groups
    if step.scores is not None:
        return groups.softmax(step.scores)
    weights = passage.prior + 0.1 * (passage.links + 1) / groups.total(passage.links + 1)
    return weights / groups.total(weights)


class _ContextEntities:
    """The likeliest entities of the passage. The weights are mentions × context entities."""

    def __init__(self, step: Step[Passage]) -> None:
        passage, probabilities = step.passage, step.once(_probabilities)
        likeliest = np.argsort(-passage.highest_by_slot(probabilities), kind="stable")
        slots = np.sort(likeliest[:_MAX_CONTEXT_ENTITIES])
        self.relations = passage.once(Relatedness).to(slots)

        column_of_slot = np.full(len(passage.titles), -1)
        column_of_slot[slots] = np.arange(len(slots))
        self.column = column_of_slot[passage.slot]  # of each row; -1 outside the context
        rows = self.column >= 0
        meant = np.zeros((len(passage.spans), len(slots)), np.float32)
        meant[passage.groups.mention[rows], self.column[rows]] = probabilities[rows]

        self.votes = passage.once(_other_mentions) @ meant
        self.weights = np.minimum(self.votes, 1)
        self.shares = _shares(self.weights)
        self.near_shares = _shares(passage.once(_near_mentions) @ meant)


def _shares(weights: Array) -> Array:
    return weights / (weights.sum(axis=1, keepdims=True) + np.float32(1e-3))


def _weighted_sum(step: Step[Passage], relations: Array, weights: Array) -> Array:
    return paired_dots(relations, step.passage.slot, weights, step.passage.groups.mention)


def _mean_of_best(step: Step[Passage], relations: Array, count: int) -> Array:
    passage, weights = step.passage, step.once(_ContextEntities).weights
    return strongest(relations, weights, passage.slot, passage.groups.mention, count)


@feature("coherence", gap=True, vectors=True)
def coherence_fit(step: Step[Passage]) -> Array:
    """The mean cosine between the candidate and the document's other entities."""
    context = step.once(_ContextEntities)
    return _weighted_sum(step, context.relations.cosines, context.shares)


@feature("coherence", gap=True, vectors=True)
def coherence_near_fit(step: Step[Passage]) -> Array:
    """The mean cosine to the other entities, where those near the mention count most."""
    context = step.once(_ContextEntities)
    return _weighted_sum(step, context.relations.cosines, context.near_shares)


@feature("coherence", gap=True, vectors=True)
def coherence_best_fit(step: Step[Passage]) -> Array:
    """The cosine to the three other entities that fit the candidate best."""
    return _mean_of_best(step, step.once(_ContextEntities).relations.cosines, 3)


@feature("coherence", gap=True)
def shared_links(step: Step[Passage]) -> Array:
    """How much the same pages link to the candidate and to the document's other entities."""
    context = step.once(_ContextEntities)
    return _weighted_sum(step, context.relations.shared_links, context.shares)


@feature("coherence", gap=True)
def shared_links_near(step: Step[Passage]) -> Array:
    """The overlap of in-links with the other entities, where those near the mention count most."""
    context = step.once(_ContextEntities)
    return _weighted_sum(step, context.relations.shared_links, context.near_shares)


@feature("coherence", gap=True)
def shared_links_best(step: Step[Passage]) -> Array:
    """The overlap of in-links with the two other entities that have the most."""
    return _mean_of_best(step, step.once(_ContextEntities).relations.shared_links, 2)


@feature("coherence")
def direct_links(step: Step[Passage]) -> Array:
    """How many links run between the candidate's page and those of the other entities."""
    context = step.once(_ContextEntities)
    return _weighted_sum(step, context.relations.direct_links, context.weights)


@feature("coherence", gap=True)
def named_elsewhere(step: Step[Passage]) -> Array:
    """How many mentions with another spelling are expected to mean the candidate."""
    context = step.once(_ContextEntities)
    votes = context.votes[step.passage.groups.mention, context.column]
    return np.where(context.column >= 0, votes, 0)


@feature("coherence")
def repeated_probability(step: Step[Passage]) -> Array:
    """The candidate's mean probability at the other mentions with the same spelling."""
    passage, probabilities = step.passage, step.once(_probabilities)
    surface_and_slot = passage.of_mentions(passage.surface_ids) * len(passage.titles) + passage.slot
    total = np.bincount(surface_and_slot, probabilities)[surface_and_slot]
    others = np.where(passage.repeats > 1, passage.repeats - 1, np.nan)
    return (total - probabilities) / passage.of_mentions(others)


def _expected_other_words(step: Step[Passage]) -> Array:
    """Mentions × distinct other words: how likely the mention's title is to have that word."""
    other = step.passage.once(Space).other_words
    expected = np.zeros((len(step.passage.spans), other.distinct_count), np.float32)
    probabilities = step.once(_probabilities)[other.rows].astype(np.float32)
    np.add.at(expected, (other.mentions, other.distinct_ids), probabilities)
    return expected


def _title_coherence(step: Step[Passage], voters: Array) -> Array:
    other = step.passage.once(Space).other_words
    expected = _shares(voters) @ step.once(_expected_other_words)
    return other.mean(expected[other.mentions, other.distinct_ids])


@feature("coherence", gap=True)
def title_coherence(step: Step[Passage]) -> Array:
    """Whether other mentions stand for titles with the same other words, as teams do."""
    return _title_coherence(step, step.passage.once(_other_mentions))


@feature("coherence")
def title_coherence_near(step: Step[Passage]) -> Array:
    """Whether the mentions nearby stand for titles with the same other words."""
    return _title_coherence(step, step.passage.once(_near_mentions))
