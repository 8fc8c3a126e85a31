"""Linking raw text, against spaCy's `en_core_web_sm` finding only the names in it.

    python benchmarks/linking.py SET... --peer SPACY_MODEL --model MODEL [--model PACKED]

The texts of the labelled sets are taken whole, and then as single sentences. Both sides use one
thread. Each repeat opens a new linker, so its caches start empty. Opening is not timed.
"""

import os

os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "WIKINED_THREADS"], "1")

import argparse
import cProfile
import pstats
import re
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import spacy
from timing import compare, seconds

from wikined import Linker
from wikined.datasets.detect import read_dataset

_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+|\n\s*\n")


def link(model: Path, texts: list[str]) -> float:
    """The seconds that a new linker takes."""
    linker = Linker(model)
    return seconds(lambda: [[one.entity for one in found] for found in linker.link_many(texts)])


def tag(nlp: spacy.Language, texts: list[str]) -> float:
    """The seconds that spaCy takes."""
    return seconds(lambda: [doc.ents for doc in nlp.pipe(texts)])


def command(model: Path, text: str, *options: str) -> float:
    """The seconds of `wikined link` on one text."""
    words = [sys.executable, "-m", "wikined", "link", "--model", str(model), *options]
    run = partial(subprocess.run, words, input=text.encode(), capture_output=True, check=True)
    return statistics.median(seconds(run) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--peer", required=True, help="the name or folder of en_core_web_sm")
    parser.add_argument("--model", type=Path, action="append", required=True)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()

    texts = [one.text for path in options.sets for one in read_dataset(path, lambda _: None)]
    sentences = [one for text in texts for one in _SENTENCE_END.split(text) if one.strip()]
    words, model = sum(len(text.split()) for text in texts), options.model[0]
    nlp = spacy.load(options.peer, enable=["ner"])
    for name, work in (("documents", texts), ("sentences", sentences)):
        runs = {f"wikined {n}": partial(link, one, work) for n, one in enumerate(options.model, 1)}
        for run in runs.values():  # compiles, and brings the model's pages into memory
            run()
        print(f"{len(work):,} {name}, {words:,} words")
        compare(runs | {"spaCy": partial(tag, nlp, work)}, options.repeats, words, "words")

    linker = Linker(model)
    alone = statistics.median(seconds(partial(linker.link, one)) for one in sentences[:50])
    print(f"`link` on one sentence: {alone * 1000:.1f} ms")
    print(f"`wikined link` on one sentence: {command(model, sentences[0]):.2f} s")
    for count in (1, 4, 16):
        text = "\n\n".join(texts[:count])
        print(
            f"--explain, {len(linker.link(text))} links: {command(model, text, '--explain'):.2f} s"
        )
    if options.profile:
        with cProfile.Profile() as profile:
            link(model, texts)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    main()
