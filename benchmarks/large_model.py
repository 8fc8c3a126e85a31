"""Generate a model of the paper's size, open it, and link with it.

    python benchmarks/large_model.py MODEL [--scratch FOLDER]

Made-up pages go through the real stages from `entities` to `usage`. The vectors are random,
and the trees are those of MODEL's finder and ranker. A page has eight words, so there are as many
rows as in the paper but a fiftieth of its text. The defaults need 17 GB of disk.
"""

import argparse
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow as pa
from timing import ROOT, hardware, measure

from wikined import Linker
from wikined.embedding.training.write_vectors import write_vectors
from wikined.linking.wikipedia.knowledge import PARTS
from wikined.store.arrays import Array
from wikined.store.atomic import write_json
from wikined.store.parts import copy_files, copy_part, open_part, write_part
from wikined.store.tables import write_table
from wikined.wiki.articles import ARTICLES, LINK, REDIRECTS
from wikined.wiki.site import Site

STAGES = ("entities", "vocab", "link_graph", "dictionary", "usage")
LETTERS, LINKS, PAGES_PER_SHARD = 5, 4, 20_000
NAMESAKES = 10  # entities with the same last word, which is also the text of links to them
LINK_STARTS = (2 * np.arange(LINKS) + 1) * (LETTERS + 1)


def spelt(numbers: Array) -> pa.Array:
    """A string for each row of numbers, with a capitalised word for each number."""
    letters = numbers[..., None] // 26 ** np.arange(LETTERS + 1) % 26 + ord("a")
    letters[..., 0] += ord("A") - ord("a")
    letters[..., -1] = ord(" ")
    lines = np.ascontiguousarray(letters.reshape(len(numbers), -1)[:, :-1], np.uint8)
    return pa.array(lines.view(f"S{lines.shape[1]}").ravel()).cast(pa.string())


def titles(entities: Array) -> pa.Array:
    return spelt(np.column_stack([entities % 100_003, entities // NAMESAKES]))


def texts(pages: Array, words: int, entities: int) -> tuple[pa.Array, Array]:
    """Plain words and links by turns, and the links' targets."""
    targets = np.random.default_rng(pages[0]).integers(entities, size=(len(pages), LINKS))
    plain = (pages[:, None] * LINKS + np.arange(LINKS)) % words
    return spelt(np.stack([plain, targets // NAMESAKES], -1).reshape(len(pages), -1)), targets


def write_pages(artifacts: Path, words: int, entities: int) -> None:
    """What `extract` would write: a page and a redirect for each entity."""
    write_json(artifacts / "site.json", Site().to_json())
    for shard, first in enumerate(range(0, entities, PAGES_PER_SHARD)):
        pages = np.arange(first, min(first + PAGES_PER_SHARD, entities))
        text, targets = texts(pages, words, entities)
        starts = np.tile(LINK_STARTS, len(pages)).astype(np.int32)
        fields = [starts, starts + LETTERS, titles(targets.ravel())]
        links = pa.StructArray.from_arrays(fields, fields=list(LINK))
        links = pa.ListArray.from_arrays(np.arange(len(pages) + 1) * LINKS, links)
        nothing, no = [[]] * len(pages), np.zeros(len(pages), bool)
        columns = [pages, titles(pages), text, links, nothing, nothing, no, no, nothing, nothing]
        redirects = [spelt(np.column_stack([pages, pages % 7, pages % 11])), titles(pages)]
        name = f"{shard:06}.parquet"
        write_table(artifacts / "articles" / name, pa.table(columns, schema=ARTICLES))
        write_table(artifacts / "redirects" / name, pa.table(redirects, schema=REDIRECTS))


def add_vectors_and_trees(model: Path, donor: Path, words: int, entities: int, dim: int) -> None:
    noise = np.random.default_rng(0).standard_normal(words + entities + dim - 1, np.float32)
    vectors = np.lib.stride_tricks.sliding_window_view(noise, dim)
    write_vectors(model, vectors, words)
    context = open_part(donor, "context")
    with write_part(model, "context", facts=context.facts) as folder:
        copy_files(context.folder, folder, skipped=["part.json", "entity_*"])
        for name in ("entity_codes.npy", "entity_steps.npy"):  # the donor's, over and over
            rows = np.load(context.folder / name)
            np.save(folder / name, np.resize(rows, (entities, *rows.shape[1:])))
    for name in ("finder", "tuned_finders/wikipedia", "rankers/wikipedia"):
        copy_part(open_part(donor, name), model, name, PARTS)


def link(model: Path, documents: list[str]) -> None:
    """Runs in a new process, so that only linking counts towards its memory."""
    started = time.perf_counter()
    linker = Linker(model)
    opened = time.perf_counter()
    mentions = private = 0
    for text in documents:
        starts = range(LETTERS + 1, len(text), 2 * (LETTERS + 1))
        linked = linker.link(text, [(start, start + LETTERS) for start in starts])
        mentions += sum(bool(mention.candidates) for mention in linked)
        memory = psutil.Process().memory_info()
        private = max(private, memory.rss - memory.shared)
    print(f"opened in {opened - started:.3f} s")
    print(f"linked {mentions:,} mentions in {time.perf_counter() - opened:.0f} s")
    print(f"at most {private >> 20} MB of private memory", flush=True)
    if not mentions:
        raise SystemExit("no mention had a candidate")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", type=Path)
    parser.add_argument("--words", type=int, default=2_100_000)
    parser.add_argument("--entities", type=int, default=5_000_000)
    parser.add_argument("--dim", type=int, default=500)
    parser.add_argument("--documents", type=int, default=1000, help="to link, of 40 mentions each")
    parser.add_argument("--scratch", type=Path, help="a folder on a disk with room")
    args = parser.parse_args()
    print(hardware(), flush=True)

    with TemporaryDirectory(dir=args.scratch) as name:
        project, model = Path(name), Path(name, "model")
        shutil.copy(ROOT / "params.yaml", project)
        write_pages(project / "artifacts", args.words, args.entities)
        for stage in STAGES:
            cost = measure([sys.executable, f"{ROOT}/stages/{stage}.py"], project)
            print(f"{stage:12}{cost.seconds:6.0f} s {cost.megabytes:6.0f} MB", flush=True)
        words, entities = (open_part(model, part).facts[part] for part in ("words", "entities"))
        print(f"{words:,} words and {entities:,} entities of {args.dim} numbers", flush=True)
        add_vectors_and_trees(model, args.model, words, entities, args.dim)

        pages = np.arange(10 * args.documents).reshape(-1, 10)
        documents = [" ".join(texts(ten, words, entities)[0].to_pylist()) for ten in pages]
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(link, model, documents).result()


if __name__ == "__main__":
    main()
