"""Gather a build's metrics, curves and errors into one HTML file."""

from dataclasses import replace
from pathlib import Path

from wikined.embedding.vectors import Vectors
from wikined.evaluation.plots import write_csv
from wikined.evaluation.report.charts import read_series
from wikined.evaluation.report.findings import read_each, read_findings
from wikined.evaluation.report.page import write_report
from wikined.evaluation.report.vector_map import vector_map
from wikined.kb.dictionary import Dictionary
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.store.parts import open_part


def main() -> None:
    params, model = read_params(), Path("model")
    names = list(params["datasets"])
    importance = {n: open_part(model, f"rankers/{n}").facts.get("features", {}) for n in names}
    findings = replace(
        read_findings(params, names),
        studies=read_each("metrics/study", names),
        wordsim=read_each("metrics/wordsim", params["wordsim"]),
        relatedness=read_each("metrics/relatedness", params["relatedness"]),
        importance=importance,
        losses=read_series(Path("plots/loss.csv")),
        points=vector_map(
            EntityTable(model), Vocabulary(model), Vectors(model), Dictionary(model).entity_counts
        ),
    )
    write_csv(Path("plots/importance.csv"), ["feature", "share"], importance["wikipedia"].items())
    write_report(Path("report.html"), findings)


if __name__ == "__main__":
    with short_errors():
        main()
