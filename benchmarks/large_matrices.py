"""Train on a generated corpus whose V and U each pass 2**31 numbers, and check the last rows.

The text and the links have planted topics, and mention only the very last entities. The defaults
are the paper's size. They hold 15 GB in memory if 17 GB are available, and else on disk, and the
saved vectors take 14 GB of disk.
"""

import argparse
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import hardware

from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.training.params import EmbedParams
from wikined.embedding.training.trainer import train
from wikined.embedding.training.write_vectors import write_vectors
from wikined.embedding.vectors import Vectors
from wikined.kb.corpus import Corpus
from wikined.store.arrays import Array
from wikined.store.parts import write_part

TOPICS, WORDS, USED_ENTITIES, PAGE_LENGTH, LINKS = 10, 2000, 1000, 200, 16


def generate(entities: int, pages: int) -> TrainingData:
    """A word's topic is its id modulo TOPICS, and so is an entity's among the used ones."""
    random, unused = np.random.default_rng(0), entities - USED_ENTITIES

    def of_topic(topics: Array, count: int) -> Array:
        return (random.integers(count // TOPICS, size=len(topics)) * TOPICS + topics).astype("i4")

    topics = np.repeat(np.arange(pages) % TOPICS, PAGE_LENGTH)
    tokens, starts = of_topic(topics, WORDS), np.arange(0, len(topics), 20)
    link_topics = np.repeat(np.arange(USED_ENTITIES) % TOPICS, LINKS)
    corpus = Corpus(
        tokens=tokens,
        page_offsets=np.arange(pages + 1) * PAGE_LENGTH,
        anchor_starts=starts,
        anchor_ends=starts + 1,
        anchor_entities=unused + of_topic(topics[starts], USED_ENTITIES),
    )
    return TrainingData(
        corpus=corpus,
        word_counts=np.bincount(tokens, minlength=WORDS),
        link_offsets=np.maximum(np.arange(entities + 1) - unused, 0) * LINKS,
        links=unused + of_topic(link_topics, USED_ENTITIES),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=7_100_000)
    parser.add_argument("--dim", type=int, default=500)
    parser.add_argument("--bits", type=int, choices=[16, 32], default=16)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--scratch", type=Path, help="a folder on a disk with room")
    args = parser.parse_args()
    sizes = {
        "dim": args.dim,
        "window": 5,
        "negatives": 5,
        "epochs": 3,
        "bits": args.bits,
        "seed": 1,
    }
    switches = {"shrink_window": True, "words": True, "graph": True, "anchors": True}
    later_steps = ["add_outputs", "whiten", "titles", "own_pages", "co_links"]
    switches |= dict.fromkeys(later_steps, False)
    params = EmbedParams(**sizes, **switches, learning_rate=0.025, subsample=0, center=True)
    data = generate(args.entities, args.pages)
    numbers = data.rows * args.dim
    print(f"{hardware()}\nV and U hold {numbers:,} numbers each: {numbers / 2**31:.3f} x 2**31")

    with TemporaryDirectory(dir=args.scratch) as name:
        model, started = Path(name), time.perf_counter()
        for source in ("words", "entities"):  # the vectors only name these parts
            with write_part(model, source):
                pass
        write_vectors(model, train(data, params, model / "work").vectors, WORDS)
        saved = time.perf_counter()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        vectors = Vectors(model)
        print(f"trained and saved in {saved - started:.0f} s, with at most {peak / 1e9:.1f} GB")
        print(f"opened in {(time.perf_counter() - saved) * 1000:.1f} ms")

        last = vectors.entities[-USED_ENTITIES:]
        nearest = (last @ vectors.words.T / vectors.word_norms).argmax(axis=1)
        right = np.mean(nearest % TOPICS == np.arange(USED_ENTITIES) % TOPICS)
        stray = np.count_nonzero(vectors.entity_norms[:-USED_ENTITIES])
    print(f"{right:.1%} of the last {USED_ENTITIES} entities lie nearest a word of their topic")
    print(f"{stray} other rows changed")
    if right < 0.99 or stray:
        raise SystemExit("the last rows are wrong")


if __name__ == "__main__":
    main()
