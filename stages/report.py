"""Gather a build's metrics, curves and errors into one HTML file."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wikined.embedding.vectors import Vectors
from wikined.evaluation.outcomes import read_predictions
from wikined.evaluation.plots import write_csv
from wikined.evaluation.report.charts import read_series
from wikined.evaluation.report.page import Findings, render
from wikined.evaluation.report.setting import read_corpus, read_setting
from wikined.evaluation.report.vector_map import vector_map
from wikined.kb.dictionary import Dictionary
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.atomic import atomic_file
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.store.parts import open_part


def read_each(folder: str, names: Iterable[str]) -> dict[str, Any]:
    return {name: json.loads(Path(folder, f"{name}.json").read_bytes()) for name in names}


def main() -> None:
    params, model = read_params(), Path("model")
    names = list(params["datasets"])
    entities = EntityTable(model)
    importance = {n: open_part(model, f"rankers/{n}").facts.get("features", {}) for n in names}
    findings = Findings(
        corpus=read_corpus(model),
        params=params,
        linking=read_each("metrics", names),
        settings={
            n: read_setting(model, n, Path(f"artifacts/documents/{n}.parquet")) for n in names
        },
        studies=read_each("metrics/study", names),
        wordsim=read_each("metrics/wordsim", params["wordsim"]),
        relatedness=read_each("metrics/relatedness", params["relatedness"]),
        predictions={
            n: read_predictions(Path(f"artifacts/predictions/{n}.parquet")) for n in names
        },
        unresolved=read_each("artifacts/unresolved", names),
        importance=importance,
        losses=read_series(Path("plots/loss.csv")),
        points=vector_map(
            entities, Vocabulary(model), Vectors(model), Dictionary(model).entity_counts
        ),
    )
    write_csv(Path("plots/importance.csv"), ["feature", "share"], importance["wikipedia"].items())
    with atomic_file(Path("report.html")) as partial:
        partial.write_text(render(findings), encoding="utf-8")


if __name__ == "__main__":
    with short_errors():
        main()
