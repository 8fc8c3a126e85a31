"""Write the accuracy tables of docs/results.md, from one plain build of the English sample.

    python benchmarks/accuracy.py BUILD DATA [TABLE...]

DATA holds the sets under the names that this file gives them. The tables `aida` and `vectors` add
their sets to BUILD and turn its study off, which leaves its default linker as it is. The other wiki
and the catalogues are built in a temporary folder.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from nearest_name import nearest_name_accuracy
from timing import ROOT

from wikined.evaluation.labelled import evaluate_path

RESULTS = ROOT / "docs/results.md"
_NO_STUDY = "-Srank.study=false"

Scores = dict[str, Any]
Rows = Iterator[list[str]]  # the first is the header


class Labelled(NamedTuple):
    """A split of a labelled set, and what the set marks."""

    name: str
    path: str
    split: str | None = None
    mentions: str = "names"


LINKED = (
    Labelled("AIDA testb", "aida", "test"),
    Labelled("MSNBC", "msnbc"),
    Labelled("DBpedia Spotlight", "spotlight.ttl", mentions="all"),
    Labelled("AIDA testa (dev)", "aida", "dev"),
    Labelled("KORE50 (dev)", "kore50.tsv"),
    Labelled("Tweeki (dev)", "tweeki.jsonl"),
)
# These mark too few of their names to judge what is found in raw text.
PARTLY_LINKED = Labelled("AQUAINT", "aquaint"), Labelled("ACE2004", "ace")
TYPED = Labelled("WikiGold (dev)", "wikigold.jsonl"), Labelled("Universal NER (dev)", "uner.jsonl")
WORD_PAIRS = {"WordSim-353": "wordsim353", "MEN": "men", "SimLex-999": "simlex"}


class Measured(NamedTuple):
    """The plain build, and the folder of the sets."""

    build: Path
    data: Path

    def scores(self, labelled: Labelled) -> Scores:
        return _evaluate(self.build, self.data / labelled.path, labelled.split, labelled.mentions)

    def held_out(self) -> Scores:
        return _metrics(self.build, "wikipedia")["test"]


def raw_text(measured: Measured) -> Rows:
    yield ["Set", "precision", "recall", "link F1 (prior)", "span F1"]
    sets = {labelled.name: measured.scores(labelled) for labelled in LINKED}
    for name, scores in (sets | {"Held-out pages": measured.held_out()}).items():
        yield [name, *_cells(scores, "raw_precision", "raw_recall", "raw_f1", "span_f1")]


def given_spans(measured: Measured) -> Rows:
    yield ["Set", "mentions", "candidate recall", "accuracy", "on ambiguous names", "calibration"]
    sets = {labelled.name: measured.scores(labelled) for labelled in (*PARTLY_LINKED, *LINKED)}
    for name, scores in (sets | {"Held-out pages": measured.held_out()}).items():
        measures = "candidate_recall", "micro", "ambiguous", "calibration_error"
        yield [name, f"{scores['mentions']:,}", *_cells(scores, *measures)]


def types(measured: Measured) -> Rows:
    yield ["Set", "span F1", "right type"]
    for labelled in TYPED:
        yield [labelled.name, *_cells(measured.scores(labelled), "span_f1", "type_accuracy")]


def aida(measured: Measured) -> Rows:
    sets = {"Our dictionary": "aida", "The PPRforNED lists": "aida_lists"}
    added = [f"-S++datasets.{name}={measured.data / name}" for name in sets.values()]
    _build(measured.build, *added, _NO_STUDY)
    yield ["Candidates", "testa accuracy (dev)", "testb accuracy", "testb link F1 from raw text"]
    for candidates, name in sets.items():
        dev, test = map(_metrics(measured.build, name).get, ("dev", "test"))
        yield [candidates, *_cells(dev, "micro"), *_cells(test, "micro", "raw_f1")]


def vectors(measured: Measured) -> Rows:
    added = [f"-S++wordsim.{name}={measured.data / name}.txt" for name in ("men", "simlex")]
    _build(measured.build, *added, _NO_STUDY, f"-S++relatedness.kore={measured.data / 'kore.txt'}")
    yield ["Set", "Spearman", "share of the pairs covered"]
    files = {title: f"wordsim/{name}" for title, name in WORD_PAIRS.items()}
    for title, file in (files | {"KORE entity relatedness": "relatedness/kore"}).items():
        scores = _metrics(measured.build, file)
        baseline = f" (WLM: {scores['wlm_spearman']:.3f})" if "wlm_spearman" in scores else ""
        yield [title, f"{scores['spearman']:.3f}{baseline}", *_cells(scores, "coverage")]


def other_language(measured: Measured) -> Rows:
    yield ["Wiki", "mentions", "candidate recall", "accuracy", "on ambiguous names", "link F1"]
    with TemporaryDirectory() as folder:
        _build(Path(folder), measured.data / "vepwiki.xml.bz2", _NO_STUDY)
        scores = _metrics(Path(folder), "wikipedia")["test"]
    measures = "candidate_recall", "micro", "ambiguous", "raw_f1"
    yield ["Veps", f"{scores['mentions']:,}", *_cells(scores, *measures)]


def catalogues(measured: Measured) -> Rows:
    yield ["Catalogue", "accuracy", "nearest name", "link F1 from raw text", "calibration"]
    words_only = ["--base", measured.build / "model", "-Sbase.entities=false"]
    yield _catalogue("Diseases", measured.data / "diseases")
    yield _catalogue("Diseases, with labels", measured.data / "diseases", learns=True)
    yield _catalogue("Anatomy", measured.data / "anatomy")
    yield _catalogue("Occupations (dev)", measured.data / "occupations", *words_only)


def _catalogue(name: str, folder: Path, *options: str | Path, learns: bool = False) -> list[str]:
    """`folder` has catalogue.jsonl, and splits of running text in labelled/ or else test.jsonl."""
    rows, labelled = folder / "catalogue.jsonl", folder / "labelled"
    test = (labelled if labelled.exists() else folder) / "test.jsonl"
    labels = [labelled / "train.jsonl", labelled / "dev.jsonl"] if learns else []
    with TemporaryDirectory() as build:
        _build(Path(build), rows, *options, *([f"-S++datasets.own={labelled}"] if learns else []))
        scores = _evaluate(Path(build), test, None, "all")
    link_f1 = scores["raw_f1"] if labelled.exists() else None
    nearest = nearest_name_accuracy(rows, test, labels)
    return [name, *map(_percent, (scores["micro"], nearest, link_f1, scores["calibration_error"]))]


def _build(folder: Path, *arguments: str | Path) -> None:
    command = [sys.executable, "-m", "wikined", "build", *arguments, "--out", folder]
    subprocess.run(command, check=True, stdout=sys.stderr)


@cache
def _evaluate(build: Path, path: Path, split: str | None, mentions: str) -> Scores:
    return evaluate_path(build / "model", path, split=split, mentions=mentions)


def _metrics(build: Path, name: str) -> Scores:
    return json.loads((build / f"metrics/{name}.json").read_bytes())


def _cells(scores: Scores, *measures: str) -> Iterator[str]:
    """Each measure in percent. The prior's follows in brackets, but for precision and recall."""
    for measure in measures:
        prior = scores.get(f"prior_{measure}")
        is_shown = prior is not None and measure not in ("raw_precision", "raw_recall")
        yield _percent(scores[measure]) + (f" ({_percent(prior)})" if is_shown else "")


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def write_table(name: str, rows: Rows) -> None:
    """Replace the table below the comment `<!-- accuracy.py: NAME -->`."""
    header, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    table = "".join([header, "|---" * (header.count("|") - 1) + "|\n", *body])
    marked = re.compile(rf"(<!-- accuracy\.py: {name} -->\n\n)(?:(?:\|.*\n)+\n)?")
    page, count = marked.subn(lambda old: f"{old[1]}{table}\n", RESULTS.read_text("utf-8"))
    if count != 1:
        sys.exit(f"{RESULTS} has {count} places for the table {name}:\n{table}")
    RESULTS.write_text(page, "utf-8")
    print(table, flush=True)


TABLES: dict[str, Callable[[Measured], Rows]] = {
    table.__name__: table
    for table in (raw_text, given_spans, types, vectors, aida, other_language, catalogues)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(sorted(unknown))}")
    measured = Measured(args.build.absolute(), args.data.absolute())
    for name in args.tables or TABLES:
        write_table(name, TABLES[name](measured))


if __name__ == "__main__":
    main()
