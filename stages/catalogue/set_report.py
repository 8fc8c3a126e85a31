"""Gather one labelled set's scores and errors into an HTML file."""

import sys
from dataclasses import replace
from pathlib import Path

from wikined.evaluation.report.findings import read_findings
from wikined.evaluation.report.page import write_report
from wikined.learning.stored_documents import read_documents
from wikined.store.errors import short_errors
from wikined.store.params import read_params


def main(name: str) -> None:
    params = read_params()
    teaching_sets = [
        one
        for one in params["datasets"]
        if read_documents(Path(f"artifacts/documents/{one}.parquet"), "train")
    ]
    findings = replace(read_findings(params, [name]), teaching_sets=teaching_sets)
    write_report(Path(f"reports/{name}.html"), findings)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
