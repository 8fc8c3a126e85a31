"""What training in 16 bits costs against 32: speed, and Spearman's correlation on word pairs.

PROJECT is a folder made by `wikined build DUMP --out PROJECT --until link_graph`. Both sides train
all three objectives with the project's parameters. Compilation is not timed.
"""

import argparse
import statistics
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import compare, seconds
from training import correlation, first_pages

from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.training.params import EmbedParams
from wikined.embedding.training.trainer import train
from wikined.kb.corpus import Corpus
from wikined.kb.graph import LinkGraph
from wikined.kb.vocabulary import Vocabulary
from wikined.store.params import read_params

_WARM_UP_TOKENS = 10_000


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("pairs", type=Path, help="a file of word pairs, such as MEN")
    parser.add_argument("--epochs", type=int, help="instead of the project's")
    parser.add_argument("--repeats", type=int, default=3)
    return parser.parse_args()


def main() -> None:
    args = parse()
    params = EmbedParams.load(read_params(args.project / "params.yaml"))
    if args.epochs:
        params = params.model_copy(update={"epochs": args.epochs})
    vocabulary, graph = Vocabulary(args.project / "model"), LinkGraph(args.project / "model")
    corpus = Corpus.open(args.project / "artifacts/corpus")
    data = TrainingData(corpus, vocabulary.counts, graph.out_offsets, graph.out_links)
    words = list(map(vocabulary.word, range(len(vocabulary.counts))))
    scores = defaultdict(list)

    with TemporaryDirectory() as work:

        def run(bits: int) -> float:
            own, results = params.model_copy(update={"bits": bits}), []
            taken = seconds(lambda: results.append(train(data, own, Path(work))))
            scores[bits].append(correlation(results[0].vectors[: len(words)], words, args.pairs))
            return taken

        few, _ = first_pages(corpus, _WARM_UP_TOKENS)
        for bits in (16, 32):
            train(few, params.model_copy(update={"bits": bits}), Path(work))
        sides = {f"{bits} bits": partial(run, bits) for bits in (16, 32)}
        compare(sides, args.repeats, len(corpus.tokens) * params.epochs, "tokens")
    for bits, values in scores.items():
        print(f"{bits} bits{statistics.median(values):21.3f} on {args.pairs.name}")


if __name__ == "__main__":
    main()
