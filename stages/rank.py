"""The ranker of one data set."""

import sys
from pathlib import Path

from wikined.learning.examples import read_examples
from wikined.learning.feature_params import FeatureParams
from wikined.learning.feature_table import read_features
from wikined.learning.rank_params import WikiRankParams
from wikined.learning.thinning import wiki_reader
from wikined.learning.training import train_ranker
from wikined.store.errors import short_errors


def main(name: str) -> None:
    features, params = FeatureParams.load(), WikiRankParams.load()
    reader = wiki_reader(Path("model"), features.recipe())
    examples = read_examples(Path(f"artifacts/examples/{name}.parquet"))
    table = read_features(Path(f"artifacts/features/{name}.parquet"))
    train_ranker(name, reader, examples, table, params)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
