"""From a dump to dictionary, graph and corpus: our five stages against Wikipedia2Vec's builds.

    python benchmarks/preprocessing.py DUMPS --shards 3 --peer PATH/TO/wikipedia2vec
    python benchmarks/preprocessing.py DUMPS --scaling 600 6000

DUMPS is a folder of one wiki's `.xml.bz2` files. Against the peer the first few are used, and both
sides use every thread and start anew for each step. `--scaling` deals the pages out to so many
small files, each of which is a shard. DVC's own time is not counted.
"""

import argparse
import bz2
import random
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from ruamel.yaml import YAML
from timing import ROOT, Cost, compare, hardware, measure

from wikined.store.parallel.threads import thread_count
from wikined.store.params import read_params

STAGES = ("extract", "entities", "vocab", "link_graph", "dictionary")
PEER_STEPS = (
    ("build-dump-db", "dump.xml.bz2", "pages.db"),
    ("build-dictionary", "pages.db", "dictionary.pkl"),
    ("build-link-graph", "pages.db", "dictionary.pkl", "graph.pkl"),
    ("build-mention-db", "pages.db", "dictionary.pkl", "mentions.pkl"),
)


def run_stages(dumps: list[Path]) -> list[Cost]:
    """Measure each of our stages, with the default parameters."""
    with TemporaryDirectory() as folder:
        Path(folder, "dump").mkdir()
        for dump in dumps:
            Path(folder, "dump", dump.name).symlink_to(dump)
        YAML().dump(
            read_params(ROOT / "params.yaml") | {"dump": "dump"}, Path(folder, "params.yaml")
        )
        return [measure([sys.executable, f"{ROOT}/stages/{stage}.py"], folder) for stage in STAGES]


def run_peer(program: Path, dump: Path) -> float:
    """The seconds of Wikipedia2Vec's four commands, with their default parameters."""
    with TemporaryDirectory() as folder:
        Path(folder, "dump.xml.bz2").symlink_to(dump)
        pool = f"--pool-size={thread_count()}"
        return sum(measure([str(program), *step, pool], folder).seconds for step in PEER_STEPS)


def join_dumps(dumps: list[Path], joined: Path) -> None:
    """Write the pages of all files as one dump, since Wikipedia2Vec takes only one."""
    with bz2.open(joined, "wb") as out:
        for number, dump in enumerate(dumps):
            xml = bz2.decompress(dump.read_bytes())
            out.write(xml[xml.index(b"<page>") if number else 0 : xml.rindex(b"</mediawiki>")])
        out.write(b"</mediawiki>\n")


def against_peer(program: Path, dumps: list[Path], repeats: int) -> None:
    """Print both sides' median times and their ratio."""
    with TemporaryDirectory() as folder:
        joined = Path(folder, "joined.xml.bz2")
        join_dumps(dumps, joined)
        runs = {
            "wikined": lambda: sum(cost.seconds for cost in run_stages(dumps)),
            "Wikipedia2Vec": lambda: run_peer(program, joined),
        }
        compare(runs, repeats, sum(dump.stat().st_size for dump in dumps) / 1000, "kB of bz2")


def small_dumps(dumps: list[Path], folder: Path, count: int) -> list[Path]:
    """Write files of a few pages each. Any first part of them is a random sample of the pages."""
    texts = [bz2.decompress(dump.read_bytes()) for dump in dumps]
    header = texts[0][: texts[0].index(b"<page>")]
    pages = [page for xml in texts for page in re.findall(rb"<page>.*?</page>\n", xml, re.DOTALL)]
    if len(pages) < count:
        sys.exit(f"{len(pages):,} pages are too few for {count:,} shards")
    random.Random(0).shuffle(pages)
    paths = [folder / f"{number:05}.xml.bz2" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_bytes(bz2.compress(b"".join([header, *pages[number::count], b"</mediawiki>\n"])))
    return paths


def scaling(dumps: list[Path], sizes: list[int], repeats: int) -> None:
    """Print each stage's median time, memory and share of CPU time outside the workers."""
    print(hardware(), flush=True)
    with TemporaryDirectory() as folder:
        shards = small_dumps(dumps, Path(folder), max(sizes))
        rounds = [[run_stages(shards[:size]) for size in sizes] for _ in range(repeats)]
    for size, stages in zip(sizes, np.median(rounds, axis=0), strict=True):
        print(f"{size:,} shards")
        whole = Cost(*stages.sum(axis=0))._replace(megabytes=stages[:, 1].max())
        for name, cost in (*zip(STAGES, map(Cost._make, stages), strict=True), ("all", whole)):
            share = cost.parent_cpu / (cost.parent_cpu + cost.workers_cpu)
            print(
                f"  {name:12}{cost.seconds:7.1f} s {cost.megabytes:6.0f} MB "
                f"{cost.parent_cpu:6.1f} s of CPU outside the workers ({share:.1%})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("dumps", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--peer", type=Path, help="the wikipedia2vec program")
    task.add_argument("--scaling", type=int, nargs="+", metavar="N", help="numbers of shards")
    parser.add_argument("--shards", type=int, default=3, help="number of files, with --peer")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    dumps = sorted(arguments.dumps.resolve().glob("*.xml.bz2"))
    if len(dumps) < (1 if arguments.scaling else arguments.shards):
        parser.error(f"{arguments.dumps} has only {len(dumps)} .xml.bz2 files")
    with TemporaryDirectory() as folder:  # Numba compiles on the first run
        run_stages(small_dumps(dumps[:1], Path(folder), 400)[:100])
    if arguments.peer:
        against_peer(arguments.peer.absolute(), dumps[: arguments.shards], arguments.repeats)
    else:
        scaling(dumps, arguments.scaling, arguments.repeats)


if __name__ == "__main__":
    main()
