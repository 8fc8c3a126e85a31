"""Mentions a second with given spans, for two rankers of one model or of two, and start-up time.

python benchmarks/linking.py DATASET MODEL[:RANKER] MODEL[:RANKER] [--repeats N] [--profile]

Each repeat opens a new linker, so its caches start empty.
"""

import argparse
import cProfile
import pstats
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from timing import compare, seconds

from wikined import Linker
from wikined.datasets.detect import read_dataset
from wikined.linking.documents import Document


def link_all(model: str, ranker: str, documents: list[Document]) -> None:
    linker = Linker(model, ranker=ranker)
    for document in documents:
        linker.link(document.text, document.spans)


def start_up(model: str, ranker: str) -> float:
    command = [sys.executable, "-m", "wikined", "link", "--model", model, "--ranker", ranker]
    sentence = b"Aristotle studied in Athens."
    return seconds(lambda: subprocess.run(command, input=sentence, capture_output=True, check=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("linkers", nargs="+")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()

    documents = read_dataset(options.dataset)
    linkers = [(*name.split(":"), "wikipedia")[:2] for name in options.linkers]
    runs = {}
    for number, (model, ranker) in enumerate(linkers, 1):
        link_all(model, ranker, documents)  # compiles, and brings the model's pages into memory
        runs[f"{number}: {ranker}"] = partial(seconds, partial(link_all, model, ranker, documents))
    compare(runs, options.repeats, sum(len(one.spans or ()) for one in documents), "mentions")

    starts = [start_up(*linkers[0]) for _ in range(options.repeats)]
    print(f"`wikined link` on one sentence: {statistics.median(starts):.2f} s")
    if options.profile:
        with cProfile.Profile() as profile:
            link_all(*linkers[0], documents)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(40)


if __name__ == "__main__":
    main()
