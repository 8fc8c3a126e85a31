"""The catalogue's rows, after those of the base."""

import sys
from pathlib import Path

from wikined.learning.catalogue.base import language_of
from wikined.learning.catalogue.entries import build_entries
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.rows import describe_ignored, read_entries
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.wiki.sources import source_files


def main() -> None:
    model, earlier = Path("model"), Path("artifacts/documents/base")
    language = CatalogueParams.load().language or language_of(model, earlier) or "en"
    columns: set[str] = set()
    rows = read_entries(source_files(Path(read_params()["dump"])), columns)
    print(f"{build_entries(rows, language, model, earlier):,} entries", file=sys.stderr)
    if ignored := describe_ignored(columns):
        print(ignored, file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
