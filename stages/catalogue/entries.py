"""The catalogue's rows, after those of the base."""

import sys
from pathlib import Path

from wikined.learning.catalogue.base import language_of
from wikined.learning.catalogue.entries import build_entries, join_rows
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.rows import describe_others, read_entries
from wikined.learning.catalogue.traits import write_traits
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.store.tables import write_table
from wikined.wiki.sources import source_files


def main() -> None:
    model, earlier = Path("model"), Path("artifacts/documents/base")
    params = CatalogueParams.load()
    language = params.language or language_of(model, earlier) or "en"
    columns: set[str] = set()
    paths = source_files(Path(read_params()["dump"]))
    rows = read_entries(paths, columns, params.columns)
    table, replaced = join_rows(rows, earlier)
    write_table(Path("artifacts/entries.parquet"), table)
    build_entries(table, language, model)
    write_traits(model, table, paths, params.columns)
    print(f"{len(table):,} entries", file=sys.stderr)
    if replaced:
        print(f"Rows of the base that were replaced by id: {replaced:,}", file=sys.stderr)
    if others := describe_others(columns):
        print(others, file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
