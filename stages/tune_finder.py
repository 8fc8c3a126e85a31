"""What the spans of one data set add to the finder."""

import sys
from pathlib import Path

from wikined.learning.finder_training import tune_finder
from wikined.learning.stored_documents import read_documents
from wikined.store.errors import short_errors


def main(name: str) -> None:
    documents = read_documents(Path(f"artifacts/documents/{name}.parquet"), "train")
    tune_finder(name, Path("model"), documents)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
