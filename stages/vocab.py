"""The words with their counts, and the pages as word ids with anchors."""

import sys
from pathlib import Path

from wikined.kb.building.pages import read_kb_shards
from wikined.kb.building.params import VocabParams
from wikined.kb.building.vocabulary import build_vocabulary
from wikined.store.errors import short_errors


def main() -> None:
    facts = build_vocabulary(
        read_kb_shards(Path("artifacts/articles"), Path("artifacts/pages.parquet")),
        VocabParams.load(),
        model=Path("model"),
        corpus=Path("artifacts/corpus"),
        work=Path(".work/vocab"),
    )
    print(
        "{words:,} words, {tokens:,} tokens, {anchors:,} anchors".format(**facts), file=sys.stderr
    )


if __name__ == "__main__":
    with short_errors():
        main()
