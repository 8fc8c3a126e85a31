"""The feature table of one data set."""

import sys
from pathlib import Path

from wikined.learning.feature_params import FeatureParams
from wikined.learning.feature_table import ranker_documents, write_features
from wikined.linking.featurizer import Featurizer
from wikined.store.errors import short_errors


def main(name: str) -> None:
    params = FeatureParams.load()
    featurize = Featurizer(Path("model"), params.set, params.max_candidates)
    documents = ranker_documents(Path(f"artifacts/documents/{name}.parquet"), featurize)
    write_features(Path(f"artifacts/features/{name}.parquet"), featurize, documents)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
