"""The entities, and each page's role: kb, train, dev or test."""

import json
import sys
from pathlib import Path

from wikined.kb.building.entities import build_entities
from wikined.kb.building.params import EntitiesParams, SplitParams
from wikined.store.errors import short_errors
from wikined.wiki.site import Site


def main() -> None:
    facts = build_entities(
        Path("artifacts/articles"),
        Path("artifacts/redirects"),
        Site.from_json(json.loads(Path("artifacts/site.json").read_bytes())),
        EntitiesParams.load(),
        SplitParams.load(),
        model=Path("model"),
        pages=Path("artifacts/pages.parquet"),
        work=Path(".work/entities"),
    )
    pages = ", ".join(f"{count:,} {role}" for role, count in facts["pages"].items())
    print(f"{facts['entities']:,} entities; pages: {pages}", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
