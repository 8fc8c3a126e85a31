"""Measuring how sure the classifier must be before its answer is worth giving.

Its probabilities alone do not tell. With few seeds it is sure of much that is wrong, such as that
any title of one word is a person's. So it is tried on seeds that it has not seen.
"""

import numpy as np
from scipy.special import softmax

from wikined.learning.types.classifier import fit_classifier
from wikined.learning.types.evidence import ALLOWED
from wikined.learning.types.features import EntityFeatures
from wikined.learning.types.seeds import Seeds
from wikined.store.arrays import Array

_PRECISION = 0.9
_FOLDS = 4
_ENOUGH_TRIALS = 1000  # a large wiki has so many in the first fold, and fits no other


def needed_confidence(seeds: Seeds, features: EntityFeatures, is_fair: Array) -> float:
    """The probability that a type needs. `features` and `is_fair` have a row for each seed.

    A seed is a fair trial if its features do not give its label away, as "Green Party" does.
    """
    allowed = ALLOWED[seeds.labels]
    fair = np.random.default_rng(0).permutation(np.flatnonzero(is_fair))
    confidences: list[float] = []
    are_right: list[bool] = []
    for fold in range(min(_FOLDS, len(fair))):
        held_out = fair[fold::_FOLDS]
        weights = seeds.weights.copy()
        weights[held_out] = 0
        classifier = fit_classifier(features, allowed, weights)
        likely = softmax(classifier.logits(features)[held_out], axis=1)
        confidences += likely.max(axis=1).tolist()
        are_right += allowed[held_out, likely.argmax(axis=1)].tolist()
        if len(are_right) >= _ENOUGH_TRIALS:
            break
    return lowest_trusted(np.array(confidences), np.array(are_right, bool))


def lowest_trusted(confidences: Array, are_right: Array) -> float:
    """The lowest confidence from which on the answers reach `_PRECISION`; infinity if none does.

    It is 0 if all of them together reach it.
    """
    order = np.argsort(-confidences)
    # Laplace's rule, so that a few lucky answers prove nothing.
    precisions = (np.cumsum(are_right[order]) + 1) / (np.arange(1, len(order) + 1) + 2)
    trusted = np.flatnonzero(precisions >= _PRECISION)
    if not len(trusted):
        return np.inf
    return 0.0 if trusted[-1] == len(order) - 1 else float(confidences[order[trusted[-1]]])
