"""The figures for one split of a labelled set, as a flat mapping."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wikined.evaluation import measures
from wikined.evaluation.error_kinds import ERROR_KINDS
from wikined.evaluation.outcomes import Outcome, Prediction
from wikined.store.arrays import Array

Scores = dict[str, float | int | None]


def score(outcomes: Sequence[Outcome]) -> Scores:
    """Accuracy of the top candidate with no threshold, then calibration, raw text and errors."""
    predictions = [one for outcome in outcomes for one in outcome.predictions]
    ambiguous = [one for one in predictions if one.gold_rank and one.candidates > 1]
    answered = [one for one in predictions if one.candidates]
    priors = np.array([one.prior for one in answered])
    errors = Counter(one.error for one in predictions)
    return {
        "mentions": len(predictions),
        **accuracies([_right(outcome.predictions) for outcome in outcomes if outcome.predictions]),
        "candidate_recall": measures.mean([bool(one.gold_rank) for one in predictions]),
        "ambiguous": measures.mean(_right(ambiguous)),
        "prior_micro": measures.mean(_prior_right(predictions)),
        "prior_ambiguous": measures.mean(_prior_right(ambiguous)),
        "calibration_error": measures.calibration_error(*_confidences(predictions)),
        "prior_calibration_error": measures.calibration_error(priors, _prior_right(answered)),
        **_given_spans(outcomes, len(predictions)),
        **_raw_text(outcomes, len(predictions)),
        **_spans(outcomes),
        "type_accuracy": _type_accuracy(outcomes),
        "unresolved": sum(not one.gold_in_kb for one in predictions),
        **{f"errors_{kind}": errors[kind] for kind in ERROR_KINDS},
    }


def at_precision(outcomes: Sequence[Outcome], precision: float) -> Scores:
    """The threshold that reaches a precision, and its recall: given spans, and raw text."""
    gold = sum(len(outcome.predictions) for outcome in outcomes)
    scores: Scores = {}
    for prefix, answers in (
        ("given", [answer for outcome in outcomes for answer in outcome.given_answers]),
        ("raw", [answer for outcome in outcomes for answer in outcome.raw_answers]),
    ):
        confidence = np.array([answer.confidence for answer in answers])
        right = np.array([answer.is_right for answer in answers], dtype=bool)
        threshold = measures.threshold_for(precision, confidence, right)
        found = None if threshold is None else int(right[confidence >= threshold].sum())
        scores[f"{prefix}_threshold"] = threshold
        scores[f"{prefix}_recall_at_threshold"] = found / gold if found and gold else None
    return scores


def _given_spans(outcomes: Sequence[Outcome], gold: int) -> Scores:
    # Without any gold entity, no link can be judged.
    answers = [answer for outcome in outcomes for answer in outcome.given_answers if gold]
    linked = [answer for answer in answers if answer.is_linked]
    rights = {
        "given": sum(answer.is_right for answer in linked),
        "prior_given": sum(answer.is_prior_right for answer in linked),
    }
    return _link_figures(rights, len(linked), gold)


def _type_accuracy(outcomes: Sequence[Outcome]) -> float | None:
    """A name that got no type is a miss, unless the model gave none at all."""
    answers = [right for outcome in outcomes for right in outcome.right_types]
    has_types = any(right is not None for right in answers)
    return measures.mean(list(map(bool, answers))) if has_types else None


def _confidences(predictions: Sequence[Prediction]) -> tuple[Array, Array]:
    """The top candidates' confidence, and whether each is right.

    Mentions without candidates are left out: their sure misses would flatter the calibration.
    """
    answered = [one for one in predictions if one.candidates]
    return np.array([one.confidence for one in answered]), _right(answered)


def reliability(predictions: Sequence[Prediction]) -> list[measures.CalibrationBin]:
    """The calibration curve, of `test` if there is one: the confidence is fitted on `dev`."""
    unseen = [one for one in predictions if one.split == "test"] or predictions
    return measures.calibration_bins(*_confidences(unseen))


def _right(predictions: Sequence[Prediction]) -> Array:
    return np.array([one.entity == one.gold for one in predictions], dtype=bool)


def _prior_right(predictions: Sequence[Prediction]) -> Array:
    return np.array([one.prior_entity == one.gold for one in predictions], dtype=bool)


def accuracies(documents: list[Array]) -> Scores:
    """Micro and macro accuracy with their intervals, from whether each answer is right."""
    hits = np.array([is_right.sum() for is_right in documents])
    sizes = np.array([len(is_right) for is_right in documents])
    scores: Scores = {}
    for name, parts, wholes in (("micro", hits, sizes), ("macro", hits / sizes, sizes / sizes)):
        scores[name] = float(parts.sum() / wholes.sum()) if documents else None
        scores[f"{name}_low"], scores[f"{name}_high"] = measures.bootstrap_interval(parts, wholes)
    return scores


def _raw_text(outcomes: Sequence[Outcome], gold: int) -> Scores:
    # Without any gold entity, no link can be judged.
    counts = [outcome.raw for outcome in outcomes if outcome.raw is not None and gold]
    found, gold = sum(one.found for one in counts), gold if counts else 0
    rights = {
        "raw": sum(one.right for one in counts),
        "prior_raw": sum(one.prior_right for one in counts),
    }
    return _link_figures(rights, found, gold)


def _link_figures(rights: dict[str, int], found: int, gold: int) -> Scores:
    return {
        f"{prefix}_{name}": value
        for prefix, right in rights.items()
        for name, value in measures.precision_recall_f1(right, found, gold).items()
    }


def _spans(outcomes: Sequence[Outcome]) -> Scores:
    counts = [outcome.spans for outcome in outcomes if outcome.spans is not None]
    figures = measures.precision_recall_f1(
        right=sum(one.right for one in counts),
        found=sum(one.found for one in counts),
        gold=sum(one.marked for one in counts),
    )
    return {f"span_{name}": value for name, value in figures.items()}
