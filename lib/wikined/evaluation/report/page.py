"""Putting the report together. Every value is escaped by the template engine."""

import random
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wikined.evaluation.error_kinds import ERROR_KINDS
from wikined.evaluation.outcomes import Prediction
from wikined.evaluation.report import charts, importance, paper, tables, vector_map
from wikined.evaluation.report.findings import Findings
from wikined.evaluation.scores import reliability
from wikined.store.atomic import atomic_file

_EXAMPLES_OF_A_KIND = 25
_UNRESOLVED_SHOWN = 20


class _ErrorGroup(NamedTuple):
    kind: str
    total: int
    examples: list[Prediction]


def write_report(path: Path, findings: Findings) -> None:
    """Save the page."""
    with atomic_file(path) as partial:
        partial.write_text(render(findings), encoding="utf-8")


def render(findings: Findings) -> str:
    """The report as one HTML page, with no script and nothing to load."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    beside_paper = paper.compares_with(findings.corpus)
    # The sets that have an accuracy, each with the paper's figures for it, if there are any.
    measured = {
        name: paper.benchmark_of(name, findings.settings[name], splits) if beside_paper else None
        for name, splits in findings.linking.items()
        if any(scores["mentions"] for scores in splits.values())
    }
    return environment.get_template("report.html.jinja").render(
        found=findings,
        params=_without_folders(findings.params),
        tables=tables,
        beside_paper=beside_paper,
        measured=measured,
        loss_chart=charts.line_chart(findings.losses),
        calibration_chart=charts.line_chart(_calibration_curves(findings.predictions)),
        importance={name: importance.by_group(one) for name, one in findings.importance.items()},
        vector_map=vector_map,
        error_kinds=ERROR_KINDS,
        errors={name: _error_groups(rows) for name, rows in findings.predictions.items() if rows},
        unresolved_shown=_UNRESOLVED_SHOWN,
    )


def _without_folders(value: Any) -> Any:
    """Parameters with each path cut to its last name, since people hand a report on."""
    if isinstance(value, dict):
        return {key: _without_folders(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return Path(value).name if isinstance(value, str) else value


def _calibration_curves(predictions: dict[str, list[Prediction]]) -> charts.Series:
    """Of the first set, which for a wiki is its held-out pages."""
    name = next(iter(predictions), "")
    if not (bins := reliability(predictions.get(name, []))):
        return {}
    return {name: [(one.confidence, one.accuracy) for one in bins], "perfect": [(0, 0), (1, 1)]}


def _error_groups(predictions: list[Prediction]) -> list[_ErrorGroup]:
    """A fixed sample of each kind. It is from `dev` if there is one: tuning must not see `test`."""
    shown = [one for one in predictions if one.split == "dev"] or predictions
    groups = []
    for kind in ERROR_KINDS:
        if errors := [one for one in shown if one.error == kind]:
            sample = random.Random(0).sample(errors, min(len(errors), _EXAMPLES_OF_A_KIND))
            groups.append(_ErrorGroup(kind, len(errors), sample))
    return sorted(groups, key=lambda group: -group.total)
