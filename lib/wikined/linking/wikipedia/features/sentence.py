"""What the mention's own sentence calls for, by the context model."""

import numpy as np

from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.declared import feature
from wikined.linking.wikipedia.loss import PRIOR_SMOOTHING, SENTENCE_WEIGHT
from wikined.linking.wikipedia.sentences import Sentences
from wikined.store.arrays import Array


def _sentences(batch: WikiBatch) -> Sentences:
    return Sentences(batch.knowledge, batch.text, batch.section, batch.token_spans)


@feature("sentence", gap=True, vectors=True)
def sentence_fit(batch: WikiBatch) -> Array:
    """How much likelier the words around the mention are beside the candidate than beside any
    entity, as a logarithm."""
    return batch.once(_sentences).fit(batch.groups.mention, batch.row_entities)


@feature("sentence", vectors=True)
def sentence_lead(batch: WikiBatch) -> Array:
    """The log-odds of the candidate against the others, by the name and its sentence alone."""
    scores = np.log(batch.prior + PRIOR_SMOOTHING) + SENTENCE_WEIGHT * batch.once(sentence_fit)
    shares = np.clip(batch.groups.softmax(scores), 1e-6, 1 - 1e-6)
    return np.log(shares / (1 - shares))


@feature("sentence", gap=True, vectors=True)
def repeated_sentence_fit(batch: WikiBatch) -> Array:
    """The candidate's mean `sentence_fit` at all mentions with the same spelling."""
    alike = batch.spelling_and_slot
    return (np.bincount(alike, batch.once(sentence_fit)) / np.bincount(alike))[alike]


@feature("sentence", vectors=True)
def type_fit(batch: WikiBatch) -> Array:
    """How likely the candidate's type is, by the name's words and its sentence."""
    if (likely := batch.once(_sentences).types) is None:
        return np.full(len(batch.slot), np.nan)
    types = batch.types[batch.slot]
    return np.where(types >= 0, likely[batch.groups.mention, types], np.nan)
