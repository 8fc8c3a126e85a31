"""The examples of one data set, and their feature table."""

import sys
from pathlib import Path

from wikined.learning.examples import make_examples, write_examples
from wikined.learning.feature_params import FeatureParams
from wikined.learning.feature_table import write_features
from wikined.learning.stored_documents import read_documents
from wikined.learning.thinning import wiki_reader
from wikined.store.errors import short_errors


def main(name: str) -> None:
    params = FeatureParams.load()
    reader = wiki_reader(Path("model"), params.recipe())
    examples = make_examples(read_documents(Path(f"artifacts/documents/{name}.parquet")), reader)
    write_examples(Path(f"artifacts/examples/{name}.parquet"), examples)
    write_features(Path(f"artifacts/features/{name}.parquet"), reader, examples)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
