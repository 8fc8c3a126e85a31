"""The index of a catalogue's names, and its finder and ranker."""

import sys
from pathlib import Path

import pyarrow.parquet as pq

from wikined.learning.catalogue.build import build_catalogue
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.rank_params import RankParams
from wikined.learning.stored_documents import read_documents
from wikined.store.errors import short_errors
from wikined.store.params import read_params


def main() -> None:
    paths = [Path(f"artifacts/documents/{name}.parquet") for name in read_params()["datasets"]]
    documents = [one for path in paths for one in read_documents(path)]
    earlier = Path("artifacts/documents/base")
    rows = pq.ParquetFile("artifacts/entries.parquet").read()
    notes = build_catalogue(
        Path("model"), rows, earlier, documents, CatalogueParams.load(), RankParams.load()
    )
    print(*notes, sep="\n", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
