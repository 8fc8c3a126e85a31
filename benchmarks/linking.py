"""Linking raw text, against spaCy's `en_core_web_sm` finding only the names in it.

    python benchmarks/linking.py SET... --peer SPACY_MODEL --model MODEL [--model PACKED]

The texts of the labelled sets are taken whole, then as a list of sentences, and then with a call
for each sentence. Both sides use one thread. Each repeat opens a new linker, so its caches start
empty. Opening is not timed there. Last comes the first answer of a new process, with compiled code.
"""

import os

os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "WIKINED_THREADS"], "1")

import argparse
import cProfile
import pstats
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import spacy
from rehearsal.uses import TEXT, serve
from timing import compare, seconds

from wikined import Linker
from wikined.datasets.detect import read_dataset

_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+|\n\s*\n")


def link(model: Path, texts: list[str], one_by_one: bool = False) -> float:
    """The seconds that a new linker takes."""
    linker = Linker(model)
    answers = map(linker.link, texts) if one_by_one else linker.link_many(texts)
    return seconds(lambda: [[mention.entity for mention in found] for found in answers])


def tag(nlp: spacy.Language, texts: list[str], one_by_one: bool) -> float:
    """The seconds that spaCy takes."""
    return seconds(
        lambda: [doc.ents for doc in (map(nlp, texts) if one_by_one else nlp.pipe(texts))]
    )


def process(arguments: list[str], text: str) -> float:
    """The seconds of a new Python process that reads one text."""
    command = [sys.executable, *arguments]
    return seconds(
        lambda: subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    )


def server(model: Path) -> float:
    """The seconds from the start of `wikined serve` to its first answer."""
    figures = serve(model)
    return figures["seconds_to_start"] + figures["seconds_for_first_request"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--peer", required=True, help="the name or folder of en_core_web_sm")
    parser.add_argument("--model", type=Path, action="append", required=True)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()

    texts = [item.text for path in options.sets for item in read_dataset(path, lambda _: None)]
    sentences = [part for text in texts for part in _SENTENCE_END.split(text) if part.strip()]
    model, nlp = options.model[0], spacy.load(options.peer, enable=["ner"])
    for name, work, one_by_one in (
        ("documents", texts, False),
        ("sentences", sentences, False),
        ("calls", sentences, True),
    ):
        runs = {
            f"wikined {number}": partial(link, path, work, one_by_one)
            for number, path in enumerate(options.model, 1)
        }
        for run in runs.values():  # compiles, and brings the model's pages into memory
            run()
        words = sum(len(text.split()) for text in work)
        print(f"{len(work):,} {name}, {words:,} words")
        runs["spaCy"] = partial(tag, nlp, work, one_by_one)
        compare(runs, options.repeats, words, "words")

    print("the first answer of a new process")
    load_and_tag = f"import spacy; spacy.load({options.peer!r}, enable=['ner'])(input())"
    starts = {
        "wikined link": partial(process, ["-m", "wikined", "link", "--model", str(model)], TEXT),
        "wikined serve": partial(server, model),
        "spaCy": partial(process, ["-c", load_and_tag], TEXT),
    }
    compare(starts, options.repeats, 1, "starts")
    if options.profile:
        with cProfile.Profile() as profile:
            link(model, texts)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    main()
