"""The first sentence of each entity's page."""

import sys
from pathlib import Path

from wikined.kb.build_descriptions import build_descriptions
from wikined.store.errors import short_errors


def main() -> None:
    articles, pages = Path("artifacts/articles"), Path("artifacts/pages.parquet")
    print(f"{build_descriptions(articles, pages, Path('model')):,} descriptions", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
