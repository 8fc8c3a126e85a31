"""The catalogue's rows, after those of the base."""

import sys
from pathlib import Path

from wikined.learning.catalogue.base import language_of
from wikined.learning.catalogue.entries import build_entries, join_rows
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.rows import describe_ignored, read_entries
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.store.tables import write_table
from wikined.wiki.sources import source_files


def main() -> None:
    model, earlier = Path("model"), Path("artifacts/documents/base")
    language = CatalogueParams.load().language or language_of(model, earlier) or "en"
    columns: set[str] = set()
    rows = read_entries(source_files(Path(read_params()["dump"])), columns)
    table, replaced = join_rows(rows, earlier)
    write_table(Path("artifacts/entries.parquet"), table)
    build_entries(table, language, model)
    print(f"{len(table):,} entries", file=sys.stderr)
    if replaced:
        print(f"Rows of the base that were replaced by id: {replaced:,}", file=sys.stderr)
    if ignored := describe_ignored(columns):
        print(ignored, file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
