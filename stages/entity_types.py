"""Each entity's type: person, organization, place or other."""

import sys
from pathlib import Path

from wikined.kb.building.pages import read_kb_shards
from wikined.kb.corpus import Corpus
from wikined.learning.types.build_types import build_types
from wikined.store.errors import short_errors


def main() -> None:
    shards = read_kb_shards(Path("artifacts/articles"), Path("artifacts/pages.parquet"))
    counts = build_types(shards, Corpus.open(Path("artifacts/corpus")), Path("model"))
    if any(counts.values()):
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()), file=sys.stderr)
    else:
        print("The pages give too few clues to types, so every type is null.", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
