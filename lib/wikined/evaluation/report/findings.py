"""All that a report shows, and reading the part of it that every kind of build has."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wikined.evaluation.outcomes import Prediction, read_predictions
from wikined.evaluation.report.charts import Series
from wikined.evaluation.report.setting import Corpus, Setting, read_corpus, read_setting
from wikined.evaluation.report.tables import Metrics
from wikined.evaluation.report.vector_map import Point


@dataclass(frozen=True)
class Findings:
    """The mappings are by the name of a data set."""

    corpus: Corpus
    params: dict[str, Any]
    linking: Metrics
    settings: dict[str, Setting]
    studies: Metrics = field(default_factory=dict)
    wordsim: Metrics = field(default_factory=dict)
    relatedness: Metrics = field(default_factory=dict)
    predictions: dict[str, list[Prediction]] = field(default_factory=dict)
    unresolved: dict[str, dict[str, int]] = field(default_factory=dict)
    importance: dict[str, dict[str, float]] = field(default_factory=dict)
    losses: Series = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)
    teaching_sets: list[str] = field(default_factory=list)  # of a catalogue


def read_findings(params: dict[str, Any], names: Collection[str]) -> Findings:
    """The scores and errors on these labelled sets, of the build in the working folder."""
    model = Path("model")
    return Findings(
        corpus=read_corpus(model),
        params=params,
        linking=read_each("metrics", names),
        settings={
            name: read_setting(model, name, Path(f"artifacts/documents/{name}.parquet"))
            for name in names
        },
        predictions={
            name: read_predictions(Path(f"artifacts/predictions/{name}.parquet")) for name in names
        },
        unresolved=read_each("artifacts/unresolved", names),
    )


def read_each(folder: str, names: Iterable[str]) -> dict[str, Any]:
    """The JSON file of each name."""
    return {name: json.loads(Path(folder, f"{name}.json").read_bytes()) for name in names}
