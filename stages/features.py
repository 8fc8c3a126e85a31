"""The feature table of one data set."""

import sys
from pathlib import Path

from wikined.learning.feature_params import FeatureParams
from wikined.learning.feature_table import ranker_documents, write_features
from wikined.linking.passage_reader import PassageReader
from wikined.store.errors import short_errors


def main(name: str) -> None:
    params = FeatureParams.load()
    reader = PassageReader(Path("model"), params.recipe())
    documents = ranker_documents(Path(f"artifacts/documents/{name}.parquet"), reader.recipe)
    write_features(Path(f"artifacts/features/{name}.parquet"), reader, documents)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
