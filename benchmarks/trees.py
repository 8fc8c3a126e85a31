"""Scoring boosted trees: `Forest.score` against LightGBM's `predict`, on one thread each."""

import argparse

import lightgbm
import numpy as np
from timing import compare, seconds

from wikined.linking.ranking.forest import Forest
from wikined.store.arrays import Array


def generate(count: int, features: int, seed: int) -> tuple[Array, Array]:
    """Noisy labels, so that late trees still grow to full depth. A tenth of the values is NaN."""
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, features)).astype(np.float32)
    labels = np.sin(rows * np.roll(rows, 1, axis=1)).sum(axis=1) + random.normal(size=count) > 0
    rows[random.random(rows.shape) < 0.1] = np.nan
    return rows, labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=10_000)
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--features", type=int, default=13)
    parser.add_argument("--rows", type=int, default=2_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()

    params = {"objective": "binary", "learning_rate": 0.02, "num_threads": 1, "verbose": -1}
    shape = {"max_depth": args.depth, "num_leaves": 2**args.depth}
    training = lightgbm.Dataset(*generate(5_000, args.features, seed=0))
    booster = lightgbm.train(params | shape, training, args.trees)
    forest = Forest.from_lightgbm(booster)
    rows, _ = generate(args.rows, args.features, seed=1)

    def ours() -> Array:
        return forest.score(rows)

    def theirs() -> Array:
        return np.asarray(booster.predict(rows, raw_score=True, num_threads=1))

    np.testing.assert_array_equal(ours(), theirs())
    leaves = len(forest.leaf_values) / booster.num_trees()
    print(f"{booster.num_trees():,} trees of {leaves:.1f} leaves; identical scores on one thread")
    runs = {"wikined": lambda: seconds(ours), "LightGBM": lambda: seconds(theirs)}
    compare(runs, args.repeats, args.rows, "rows")


if __name__ == "__main__":
    main()
