"""How well a candidate fits the other entities of the text, each weighted by how likely it is."""

import numpy as np

from wikined.linking.batch import Step
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features import relatedness
from wikined.linking.wikipedia.features.blocks import strongest, weighted_sums
from wikined.linking.wikipedia.features.context_entities import (
    ContextEntities,
    Voters,
    probabilities,
    word_votes,
)
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.features.relatedness import Relation
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array


def _mean(step: Step[WikiBatch], relation: Relation) -> Array:
    context = step.once(ContextEntities)
    return weighted_sums(context.blocks, context.columns, context.values(relation), context.shares)


def _near_mean(step: Step[WikiBatch], relation: Relation) -> Array:
    context = step.once(ContextEntities)
    values = context.values(relation)
    return weighted_sums(context.blocks, context.columns, values, context.near_shares)


def _sum(step: Step[WikiBatch], relation: Relation) -> Array:
    context = step.once(ContextEntities)
    return weighted_sums(context.blocks, context.columns, context.values(relation), context.weights)


def _mean_of_best(step: Step[WikiBatch], relation: Relation, count: int) -> Array:
    context = step.once(ContextEntities)
    values = context.values(relation)
    return strongest(context.blocks, context.columns, values, context.weights, count)


@feature("coherence", gap=True, vectors=True)
def coherence_fit(step: Step[WikiBatch]) -> Array:
    """The mean cosine between the candidate and the document's other entities."""
    return _mean(step, relatedness.cosines)


@feature("coherence", gap=True, vectors=True)
def coherence_near_fit(step: Step[WikiBatch]) -> Array:
    """The mean cosine to the other entities, where those near the mention count most."""
    return _near_mean(step, relatedness.cosines)


@feature("coherence", gap=True, vectors=True)
def coherence_best_fit(step: Step[WikiBatch]) -> Array:
    """The cosine to the three other entities that fit the candidate best."""
    return _mean_of_best(step, relatedness.cosines, 3)


@feature("coherence", gap=True)
def common_links(step: Step[WikiBatch]) -> Array:
    """How much the same pages link to the candidate and to the document's other entities."""
    return _mean(step, relatedness.common_in_links)


@feature("coherence", gap=True)
def common_links_near(step: Step[WikiBatch]) -> Array:
    """The overlap of in-links with the other entities, where those near the mention count most."""
    return _near_mean(step, relatedness.common_in_links)


@feature("coherence", gap=True)
def common_links_best(step: Step[WikiBatch]) -> Array:
    """The overlap of in-links with the two other entities that have the most."""
    return _mean_of_best(step, relatedness.common_in_links, 2)


@feature("coherence")
def links_between(step: Step[WikiBatch]) -> Array:
    """How many links run between the candidate's page and those of the other entities."""
    return _sum(step, relatedness.links_between)


@feature("coherence", gap=True)
def named_elsewhere(step: Step[WikiBatch]) -> Array:
    """How many mentions with another spelling are expected to mean the candidate."""
    return step.once(ContextEntities).own_votes


@feature("coherence")
def repeated_probability(step: Step[WikiBatch]) -> Array:
    """The candidate's mean probability at the other mentions with the same spelling."""
    batch, likely = step.batch, step.once(probabilities)
    alike = batch.spelling_and_slot
    others = np.where(batch.repeats > 1, batch.repeats - 1, np.nan)
    return (np.bincount(alike, likely)[alike] - likely) / batch.of_mentions(others)


def _word_and_mention(batch: WikiBatch) -> tuple[Array, Array]:
    other = batch.once(Space).other_words
    return np.unique(other.words << 32 | other.mentions, return_inverse=True)


def _title_coherences(step: Step[WikiBatch]) -> list[Array]:
    batch, other = step.batch, step.batch.once(Space).other_words
    keys, cells = batch.once(_word_and_mention)
    # How likely each mention's title is to have each other word.
    expected = np.bincount(cells, step.once(probabilities)[other.rows]).astype(np.float32)
    votes = word_votes(Voters.of(batch), batch.first_mentions, batch.section, keys, expected)
    return [other.mean(means[cells]) for means in votes]


@feature("coherence", gap=True)
def title_coherence(step: Step[WikiBatch]) -> Array:
    """Whether other mentions stand for titles with the same other words, as teams do."""
    return step.once(_title_coherences)[0]


@feature("coherence")
def title_coherence_near(step: Step[WikiBatch]) -> Array:
    """Whether the mentions nearby stand for titles with the same other words."""
    return step.once(_title_coherences)[1]
