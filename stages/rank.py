"""The ranker of one data set."""

import sys
from pathlib import Path

from wikined.learning.feature_params import FeatureParams
from wikined.learning.feature_table import ranker_documents, read_features
from wikined.learning.rank_params import RankParams
from wikined.learning.training import train_ranker
from wikined.linking.featurizer import Featurizer
from wikined.store.errors import short_errors


def main(name: str) -> None:
    features, params = FeatureParams.load(), RankParams.load()
    featurize = Featurizer(Path("model"), features.set, features.max_candidates)
    documents = ranker_documents(Path(f"artifacts/documents/{name}.parquet"), featurize)
    table = read_features(Path(f"artifacts/features/{name}.parquet"))
    train_ranker(name, featurize, documents, table, params)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
