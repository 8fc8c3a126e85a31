"""`wikined evaluate`."""

import json
from argparse import Namespace
from collections.abc import Iterator

from wikined.app.terminal import one_line, table, warn
from wikined.evaluation.labelled import evaluate_path
from wikined.evaluation.scores import Scores

# The prior's score has the same name after `prior_`.
_ROWS = {
    "micro": ("Spans given", "best candidate is right"),
    "ambiguous": ("Spans given", "the same, where it had a real choice"),
    "given_precision": ("Spans given", "links that are right (precision)"),
    "given_recall": ("Spans given", "mentions linked right (recall)"),
    "raw_precision": ("Raw text", "links that are right (precision)"),
    "raw_recall": ("Raw text", "mentions linked right (recall)"),
    "raw_f1": ("Raw text", "both in one figure (F1)"),
}
_WITHOUT_PRIOR = {
    "span_f1": "Finding the marked spans in raw text, linked or not, has an F1 of {}.",
    "type_accuracy": "Of the spans that the set gives a type, {} get that type.",
}


def evaluate(arguments: Namespace) -> None:
    """Print a model's scores on a labelled set."""
    scores = evaluate_path(
        arguments.model,
        arguments.path,
        split=arguments.split,
        ranker=arguments.ranker,
        mentions=arguments.mentions,
        threshold=arguments.threshold,
        corrections=arguments.corrections,
        precision=arguments.precision,
        warn=warn,
    )
    if arguments.json:
        print(json.dumps(scores))
        return
    paragraphs = _what_was_scored(scores, arguments), _figures(scores), _notes(scores, arguments)
    print("\n\n".join(filter(None, map("\n".join, paragraphs))))


def _what_was_scored(scores: Scores, arguments: Namespace) -> Iterator[str]:
    if scores["mentions"]:
        yield f"Mentions with a gold entity: {scores['mentions']:,}."
        yield f"The gold entity is among the candidates of {_percent(scores['candidate_recall'])}."
    else:
        yield "No mention has a gold entity, so no link can be judged."
    if scores["skipped_mentions"]:
        yield f"Bad mentions that were left out: {scores['skipped_mentions']:,}."
    if arguments.threshold is not None:
        yield f"A link needs a confidence of {arguments.threshold:g}."
    if arguments.corrections:
        yield one_line(f"The corrections in {arguments.corrections} apply.")


def _figures(scores: Scores) -> Iterator[str]:
    rows, heading_above = [], ""
    for name, (heading, meaning) in _ROWS.items():
        if scores[name] is not None:
            values = _percent(scores[name]), _percent(scores[f"prior_{name}"])
            rows.append(("" if heading == heading_above else heading, meaning, *values))
            heading_above = heading
    if rows:
        yield table([("", "", "model", "prior"), *rows])
        yield ""
        yield "The prior gives each of the same spans its most frequent entity."


def _notes(scores: Scores, arguments: Namespace) -> Iterator[str]:
    for name, sentence in _WITHOUT_PRIOR.items():
        if scores[name] is not None:
            yield sentence.format(_percent(scores[name]))
    if arguments.precision is not None and scores["mentions"]:
        yield f"For a precision of {100 * arguments.precision:g}%:"
        yield f"  with spans given, {_threshold(scores, 'given')}"
        if scores["raw_recall"] is not None:
            yield f"  in raw text, {_threshold(scores, 'raw')}"
    yield "--json gives every figure, with intervals and the kinds of error."


def _threshold(scores: Scores, prefix: str) -> str:
    threshold, recall = scores[f"{prefix}_threshold"], scores[f"{prefix}_recall_at_threshold"]
    if threshold is None:
        return "no threshold reaches it."
    return f"use --threshold {threshold:g}, which has a recall of {_percent(recall)}."


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
