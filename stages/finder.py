"""The finder: which spans of raw text are mentions."""

import sys
from pathlib import Path

from wikined.learning.finder_training import train_finder
from wikined.learning.stored_documents import read_documents
from wikined.store.errors import short_errors


def main(pages: str) -> None:
    train_finder(Path("model"), read_documents(Path(pages), "train"))


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
