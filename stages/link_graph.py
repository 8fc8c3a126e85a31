"""Each entity's distinct out-links and in-links."""

import sys
from pathlib import Path

from wikined.kb.building.graph import build_graph
from wikined.kb.building.pages import read_kb_shards
from wikined.store.errors import short_errors


def main() -> None:
    shards = read_kb_shards(Path("artifacts/articles"), Path("artifacts/pages.parquet"))
    links = build_graph(shards, Path("model"))
    print(f"{links:,} links between entities", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
