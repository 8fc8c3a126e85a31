"""The entities' Wikidata ids, from the `page_props` dump named on the command line."""

import sys
from pathlib import Path

from wikined.kb.building.wikidata import build_wikidata
from wikined.store.errors import short_errors
from wikined.store.params import read_params


def main() -> None:
    known = build_wikidata(Path(read_params()["page_props"][sys.argv[1]]), Path("model"))
    print(f"{known:,} Wikidata ids", file=sys.stderr)


if __name__ == "__main__":
    with short_errors():
        main()
