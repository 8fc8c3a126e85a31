"""From names to entities with counts, and each name's link probability."""

import sys
from pathlib import Path

from wikined.kb.building.dictionary import build_dictionary
from wikined.kb.building.params import DictionaryParams
from wikined.store.errors import short_errors


def main() -> None:
    facts = build_dictionary(
        Path("artifacts/articles"),
        Path("artifacts/pages.parquet"),
        Path("artifacts/redirects"),
        DictionaryParams.load(),
        model=Path("model"),
        work=Path(".work/dictionary"),
    )
    print(f"{facts['surfaces']:,} surfaces, {facts['anchors']:,} anchors", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
