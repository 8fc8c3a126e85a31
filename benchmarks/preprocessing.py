"""From a dump to dictionary, graph and corpus: our five stages against Wikipedia2Vec's builds.

    python benchmarks/preprocessing.py DUMPS --shards 3 --peer PATH/TO/wikipedia2vec
    python benchmarks/preprocessing.py DUMPS --scaling 1 3 10

DUMPS is a folder of one wiki's `.xml.bz2` files, of which the first few are used. Both sides use
every thread and start anew for each step. DVC's own time is not counted.
"""

import argparse
import bz2
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from ruamel.yaml import YAML
from timing import ROOT, compare, hardware, measure

from wikined.store.parallel.threads import thread_count
from wikined.store.params import read_params

STAGES = ("extract", "entities", "vocab", "link_graph", "dictionary")
PEER_STEPS = (
    ("build-dump-db", "dump.xml.bz2", "pages.db"),
    ("build-dictionary", "pages.db", "dictionary.pkl"),
    ("build-link-graph", "pages.db", "dictionary.pkl", "graph.pkl"),
    ("build-mention-db", "pages.db", "dictionary.pkl", "mentions.pkl"),
)


def run_stages(dumps: list[Path]) -> list[tuple[float, int]]:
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
        return sum(measure([str(program), *step, pool], folder)[0] for step in PEER_STEPS)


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
            "wikined": lambda: sum(taken for taken, _ in run_stages(dumps)),
            "Wikipedia2Vec": lambda: run_peer(program, joined),
        }
        compare(runs, repeats, sum(dump.stat().st_size for dump in dumps) / 1000, "kB of bz2")


def scaling(dumps: list[Path], sizes: list[int], repeats: int) -> None:
    """Print each stage's median time and memory at each number of files."""
    print(hardware(), flush=True)
    rounds = [[run_stages(dumps[:size]) for size in sizes] for _ in range(repeats)]
    print("files  MB of bz2" + "".join(f"{stage:>19}" for stage in STAGES))
    for size, stages in zip(sizes, np.median(rounds, axis=0), strict=True):
        megabytes = sum(dump.stat().st_size for dump in dumps[:size]) / 1e6
        cells = (f"{taken:9.1f} s {peak:4.0f} MB" for taken, peak in stages)
        print(f"{size:5}{megabytes:11.0f}" + "".join(cells))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("dumps", type=Path)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--peer", type=Path, help="the wikipedia2vec program")
    task.add_argument("--scaling", type=int, nargs="+", metavar="N", help="numbers of files")
    parser.add_argument("--shards", type=int, default=3, help="number of files, with --peer")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    dumps = sorted(arguments.dumps.resolve().glob("*.xml.bz2"))
    if len(dumps) < max(arguments.scaling or [arguments.shards]):
        parser.error(f"{arguments.dumps} has only {len(dumps)} .xml.bz2 files")
    run_stages(dumps[:1])  # Numba compiles on the first run
    if arguments.peer:
        against_peer(arguments.peer.absolute(), dumps[: arguments.shards], arguments.repeats)
    else:
        scaling(dumps, arguments.scaling, arguments.repeats)


if __name__ == "__main__":
    main()
