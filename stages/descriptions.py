"""The first sentence of each entity's page."""

import sys
from pathlib import Path

from wikined.kb.building.descriptions import build_descriptions, given_fields
from wikined.store.errors import short_errors
from wikined.store.params import read_params
from wikined.wiki.sources import source_files


def main() -> None:
    articles, pages = Path("artifacts/articles"), Path("artifacts/pages.parquet")
    given = given_fields(source_files(Path(read_params()["dump"])))
    print(
        f"{build_descriptions(articles, pages, Path('model'), given):,} descriptions",
        file=sys.stderr,
    )


if __name__ == "__main__":
    with short_errors():
        main()
