"""`wikined evaluate`."""

import json
from argparse import Namespace

from wikined.app.terminal import table, warn
from wikined.evaluation.labelled import evaluate_path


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
    else:
        print(table((name, _shown(value)) for name, value in scores.items()))


def _shown(value: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
