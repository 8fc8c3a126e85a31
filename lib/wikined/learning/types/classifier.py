"""A multinomial logistic regression whose examples may each allow several classes."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from wikined.learning.types.features import EntityFeatures
from wikined.store.arrays import Array

_PENALTY = 3.0
_ITERATIONS = 50


class Classifier(NamedTuple):
    """The weights of the dense and the sparse features, with a column for each class."""

    dense: Array
    sparse: Array

    def logits(self, features: EntityFeatures) -> Array:
        """The score of each class for each row."""
        return np.asarray(features.dense @ self.dense + features.sparse @ self.sparse)


def fit_classifier(features: EntityFeatures, allowed: Array, weights: Array) -> Classifier:
    """Maximise the probability of each row's `allowed` classes together, with an L2 penalty."""
    classes, dense_width = allowed.shape[1], features.dense.shape[1]
    used = np.unique(features.sparse.indices)  # the weights of all other columns stay zero
    narrow = EntityFeatures(features.dense, features.sparse[:, used])

    def unpack(flat: Array) -> Classifier:
        return Classifier(*np.split(flat.astype(np.float32).reshape(-1, classes), [dense_width]))

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        logits = unpack(flat).logits(narrow)
        right = np.where(allowed, logits, -np.inf)
        losses = logsumexp(logits, axis=1) - logsumexp(right, axis=1)
        errors = (softmax(logits, axis=1) - softmax(right, axis=1)) * weights[:, None]
        gradient = np.vstack([(errors.T @ narrow.dense).T, narrow.sparse.T @ errors])
        loss = (losses * weights).sum(dtype=np.float64) + _PENALTY / 2 * flat @ flat
        return float(loss), gradient.ravel() + _PENALTY * flat

    start = np.zeros((dense_width + len(used)) * classes)
    options = {"maxiter": _ITERATIONS}
    fitted = unpack(
        minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, options=options).x
    )
    every_column = np.zeros((features.sparse.shape[1], classes), np.float32)
    every_column[used] = fitted.sparse
    return Classifier(fitted.dense, every_column)
