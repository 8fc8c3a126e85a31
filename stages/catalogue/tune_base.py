"""What one set's labels add to the finder and the ranker of the base's wiki."""

import sys
from pathlib import Path

from wikined.learning.rank_params import RankParams
from wikined.learning.stored_documents import read_documents
from wikined.learning.tuning import tune_base
from wikined.store.errors import short_errors


def main(name: str) -> None:
    documents = read_documents(Path(f"artifacts/documents/{name}.parquet"), "train", "dev")
    tune_base(name, Path("model"), documents, RankParams.load())


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
