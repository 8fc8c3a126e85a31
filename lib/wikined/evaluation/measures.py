"""Measures over plain arrays. One that is undefined for its input is None, never NaN."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wikined.store.arrays import Array

_RESAMPLES = 1000
_CALIBRATION_BINS = 10
_THRESHOLDS = np.arange(1001) / 1000

Interval = tuple[float, float] | tuple[None, None]
# A measure over a draw of a set's units, such as its documents, given as their numbers.
Statistic = Callable[[Array], float | None]


class CalibrationBin(NamedTuple):
    """Answers of similar confidence: its mean, and how many of them were right."""

    confidence: float
    accuracy: float
    mentions: int


def mean(values: Array | list[float] | list[bool]) -> float | None:
    """The mean, or None of nothing."""
    return float(np.mean(values)) if len(values) else None


def bootstrap_interval(hits: Array, totals: Array) -> Interval:
    """The 95% interval of sum(hits) / sum(totals), with one entry for each document.

    Whole documents are drawn, since the mentions of one are right or wrong together. If all
    score alike, the draws show no spread, and there is no interval.
    """
    interval = _middle([hits[draw].sum() / totals[draw].sum() for draw in _draws(len(hits))])
    return (None, None) if interval[0] == interval[1] else interval


def paired_interval(first: Statistic, second: Statistic, units: int) -> Interval:
    """The 95% interval of second - first. Both see the same draws, so a hard unit cancels out."""
    pairs = ((first(draw), second(draw)) for draw in _draws(units))
    return _middle([b - a for a, b in pairs if a is not None and b is not None])


def _draws(units: int) -> Iterator[Array]:
    """Bootstrap samples. A single unit tells nothing of the spread, and gives none."""
    random = np.random.default_rng(0)
    return (random.integers(units, size=units) for _ in range(_RESAMPLES if units > 1 else 0))


def _middle(values: list[float]) -> Interval:
    if not values:
        return None, None
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)


def calibration_bins(confidence: Array, right: Array) -> list[CalibrationBin]:
    """The bins, of ten of equal width, that hold an answer."""
    inner_edges = np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1]
    bins = np.searchsorted(inner_edges, confidence)
    return [
        CalibrationBin(float(confidence[held].mean()), float(right[held].mean()), int(held.sum()))
        for held in (bins == number for number in np.unique(bins))
    ]


def calibration_error(confidence: Array, right: Array) -> float | None:
    """Expected calibration error: the gap between confidence and accuracy, averaged by bin."""
    bins = calibration_bins(confidence, right)
    gaps = sum(one.mentions * abs(one.confidence - one.accuracy) for one in bins)
    return gaps / len(confidence) if bins else None


def precision_recall_f1(right: int, found: int, gold: int) -> dict[str, float | None]:
    """From the numbers of right answers, of all answers and of gold ones."""
    return {
        "precision": right / found if found else None,
        "recall": right / gold if gold else None,
        "f1": 2 * right / (found + gold) if found + gold else None,
    }


def threshold_for(precision: float, confidence: Array, right: Array) -> float | None:
    """The threshold in thousandths that gives the most right answers at this precision or above.

    Of several, it is the highest. So it can be typed as it is printed.
    """
    steps = np.searchsorted(_THRESHOLDS, confidence, "right") - 1
    found, hits = (
        np.bincount(steps, weights, len(_THRESHOLDS))[::-1].cumsum() for weights in (None, right)
    )
    hits = hits * (hits / np.maximum(found, 1) >= precision)
    return float(_THRESHOLDS[::-1][hits.argmax()]) if hits.any() else None


def spearman(first: Array, second: Array) -> float | None:
    """Spearman's rank correlation."""
    from scipy.stats import spearmanr  # a second's import, which scoring a linker does not need

    if len(np.unique(first)) < 2 or len(np.unique(second)) < 2:
        return None
    return float(spearmanr(first, second).statistic)


def ndcg(relevance: Array, scores: Array, k: int) -> float:
    """NDCG@k, where something is relevant. Tied items share their gain, so order cannot leak."""
    gains, sizes = _by_falling_score(relevance, scores)
    discounts = 1 / np.log2(np.arange(2, min(k, len(scores)) + 2))
    achieved = np.repeat(gains / sizes, sizes)[:k] @ discounts
    return float(achieved / (np.sort(relevance)[::-1][:k] @ discounts))


def average_precision(relevant: Array, scores: Array) -> float:
    """Average precision, where something is relevant. Tied items are retrieved together."""
    hits, sizes = _by_falling_score(relevant, scores)
    return float(hits @ (np.cumsum(hits) / np.cumsum(sizes)) / hits.sum())


def _by_falling_score(relevance: Array, scores: Array) -> tuple[Array, Array]:
    """The summed relevance and the size of each group of equal scores."""
    _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    return np.bincount(group, weights=relevance), sizes
