"""The finder of one data set: which spans of raw text are mentions."""

import sys
from pathlib import Path

from wikined.learning.finder_training import train_finder
from wikined.learning.stored_documents import read_documents
from wikined.store.errors import short_errors


def main(name: str) -> None:
    documents = read_documents(Path(f"artifacts/documents/{name}.parquet"), "train")
    train_finder(name, Path("model"), documents, seed=0)


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
