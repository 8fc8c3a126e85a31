"""Whether malformed pages take time in proportion to their size.

    python benchmarks/malformed_pages.py [--size CHARACTERS]

For each pattern it prints the CPU time of a page, and its ratio to that of a quarter of the page:
about 4 for linear time, 16 for quadratic.
"""

import argparse
import sys
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from malformed_markup import PATTERNS, malformed_page
from wikined.wiki.limits import SkippedPage
from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site


def seconds(page: str) -> float:
    markup = Markup(Site(), {})
    start = time.process_time()
    with suppress(SkippedPage):
        markup.parse(page)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2_000_000)
    size = parser.parse_args().size
    seconds("The first page compiles the patterns.")
    results = []
    for pattern in PATTERNS:
        quarter, whole = (seconds(malformed_page(pattern, size // part)) for part in (4, 1))
        results.append((whole, whole / quarter))
        shown = " ".join(repr(part[:20]) for part in pattern if part)
        print(f"{shown:60} {whole:7.3f} s {whole / quarter:5.1f}x", flush=True)
    times, ratios = zip(*results, strict=True)
    print(f"slowest {max(times):.2f} s, largest ratio {max(ratios):.1f}")


if __name__ == "__main__":
    main()
