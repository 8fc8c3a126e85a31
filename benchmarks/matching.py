"""`wikined match` beside rapidfuzz, character TF-IDF and all-MiniLM-L6-v2, or alone as it scales.

    python benchmarks/matching.py compare CATALOGUE NAMES [--column item --gold gold]
    python benchmarks/matching.py scale

NAMES has a name in each row, and the id of its entry or nothing. Times are CPU seconds on one
thread. `compare` needs `pip install onnxruntime 'tokenizers<1' huggingface_hub`.
"""

import argparse
import csv
import os
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_uppercase
from tempfile import TemporaryDirectory

os.environ |= dict.fromkeys(["WIKINED_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")

import numpy as np
from timing import hardware, measure

from wikined import Linker
from wikined.learning.catalogue.rows import read_entries
from wikined.linking.matching import MATCH_THRESHOLD
from wikined.store.batches import batched
from wikined.store.records import read_records

WIKINED = [sys.executable, "-m", "wikined"]
MINILM = "Xenova/all-MiniLM-L6-v2"  # the ONNX copy of sentence-transformers/all-MiniLM-L6-v2
BATCH = 64

Scorer = Callable[[list[str]], np.ndarray]  # (asked, names of the catalogue)


def by_rapidfuzz(names: list[str]) -> Scorer:
    from rapidfuzz import fuzz, process, utils

    def in_order(texts: list[str]) -> list[str]:
        """`token_sort_ratio` is `ratio` of these, and would sort the catalogue for each batch."""
        return [" ".join(sorted(utils.default_process(text).split())) for text in texts]

    choices = in_order(names)
    return lambda asked: process.cdist(in_order(asked), choices, scorer=fuzz.ratio)


def by_tf_idf(names: list[str]) -> Scorer:
    from sklearn.feature_extraction.text import TfidfVectorizer

    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), dtype=np.float32)
    columns = grams.fit_transform(names).T.tocsr()
    return lambda asked: (grams.transform(asked) @ columns).toarray()


def by_minilm(names: list[str]) -> Scorer:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"), options)

    def embed(texts: list[str]) -> np.ndarray:
        tokens = tokenizer.encode_batch(texts)
        ids, mask = np.array([(text.ids, text.attention_mask) for text in tokens]).swapaxes(0, 1)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (network.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1, dtype=np.float32)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    order = np.argsort(list(map(len, names)))  # names of one length need little padding
    vectors = np.vstack([embed([names[row] for row in rows]) for rows in batched(order, BATCH)])
    vectors = vectors[np.argsort(order)]
    return lambda asked: embed(asked) @ vectors.T


def accepted(scores: np.ndarray, right: np.ndarray, precision: float) -> int:
    """The most right answers that any threshold lets through at this precision."""
    _, level = np.unique(-scores, return_inverse=True)
    hits, answers = np.bincount(level, right).cumsum(), np.bincount(level).cumsum()
    return int(hits[hits / answers >= precision].max(initial=0))


def cpu_seconds(arguments: list[str], folder: str) -> float:
    cost = measure([*WIKINED, *arguments], folder)
    return cost.parent_cpu + cost.workers_cpu


def compare(args: argparse.Namespace, folder: str) -> None:
    records = [record.fields for record in read_records(args.names, [args.column])]
    asked = [record[args.column] for record in records]
    labels = (record[args.gold] for record in records)
    gold = np.array([(label[0] if isinstance(label, list) else label) or "" for label in labels])
    matchable = np.count_nonzero(gold != "")
    print(f"{len(asked):,} names, of which {matchable:,} have an entry")
    print(f"{'':18} top-1  at 95%  at 90%  index s  match s")

    def report(tool: str, ids: list[str], scores: np.ndarray, *seconds: float) -> np.ndarray:
        right = (np.array(ids) == gold) & (gold != "")
        counts = right.sum(), accepted(scores, right, 0.95), accepted(scores, right, 0.9)
        shares = "  ".join(f"{100 * count / matchable:6.1f}" for count in counts)
        print(f"{tool:18}{shares}  {seconds[0]:7.2f}  {seconds[1]:7.2f}", flush=True)
        return right

    build = cpu_seconds(["build", str(args.catalogue.absolute()), "--out", "build"], folder)
    linker = Linker(Path(folder) / "build/model")
    linker.match(["loads the compiled code"])
    start = time.process_time()
    matches = linker.match(asked)
    taken = time.process_time() - start
    confidence = np.array([match.confidence for match in matches])
    right = report("wikined", [m.entity_id or "" for m in matches], confidence, build, taken)

    entries = read_entries([args.catalogue])
    named = [(name, row["id"]) for row in entries for name in (row["title"], *row["aliases"])]
    tools = {"rapidfuzz": by_rapidfuzz, "TF-IDF": by_tf_idf, "all-MiniLM-L6-v2": by_minilm}
    for tool, index in tools.items():
        index(["loads the library"])
        start = time.process_time()
        scorer = index([name for name, _ in named])
        indexed = time.process_time()
        best = [(row.argmax(), row.max()) for some in batched(asked, BATCH) for row in scorer(some)]
        seconds = indexed - start, time.process_time() - indexed
        report(tool, [named[row][1] for row, _ in best], np.array(best)[:, 1], *seconds)
    sure = right[confidence >= MATCH_THRESHOLD]
    print(
        f"status=match: {len(sure):,} rows, {sure.mean():.1%} of them right, "
        f"{sure.sum() / matchable:.1%} of those with an entry"
    )


def scale(folder: str) -> None:
    """The whole command, on invented products whose names are reordered, cut or mistyped."""
    chance = Random(0)
    syllables = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
    words = ["".join(chance.choices(syllables, k=3)).title() for _ in range(5_000)]

    def invented() -> str:
        code = f"{chance.choice(ascii_uppercase)}{chance.randrange(1000)}"
        brand, kind = chance.choice(words[:300]), chance.choice(words[300:400])
        return f"{brand} {chance.choice(words)} {kind} {code} {chance.randrange(1, 99)} mm"

    def varied(name: str) -> str:
        parts, place = name.split(), chance.randrange(12)
        forms = name.upper(), " ".join(parts[1:]), " ".join(parts[1:] + parts[:1])
        return chance.choice([*forms, name[:place] + name[place + 1 :], invented()])

    def write(name: str, rows: list[str]) -> str:
        with (Path(folder) / name).open("w", newline="") as file:
            csv.writer(file).writerows([("id", "name"), *enumerate(rows)])
        return name

    for size, counts in ((10_000, [10_000]), (100_000, [10_000, 100_000])):
        rows = [invented() for _ in range(size)]
        build = cpu_seconds(["build", write("rows.csv", rows), "--out", f"{size}"], folder)
        for count in counts:
            names = write("names.csv", list(map(varied, chance.sample(rows, count))))
            options = [f"--model={size}/model", "--column=name", "--out=out.csv"]
            taken = cpu_seconds(["match", names, *options], folder)
            print(
                f"{count:,} names, {size:,} rows: {taken:.1f} s (build {build:.1f} s)", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("scale")
    add = commands.add_parser("compare").add_argument
    add("catalogue", type=Path)
    add("names", type=Path)
    add("--column", default="text")
    add("--gold", default="entities")
    args = parser.parse_args()
    print(hardware(), flush=True)
    with TemporaryDirectory() as folder:
        if args.command == "scale":
            scale(folder)
        else:
            compare(args, folder)


if __name__ == "__main__":
    main()
