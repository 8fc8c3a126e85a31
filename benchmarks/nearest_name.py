"""The baseline for a catalogue: each given span takes the entry of the nearest name.

    python benchmarks/nearest_name.py CATALOGUE.jsonl TEST.jsonl [--labels TRAIN.jsonl ...]

Names are compared by TF-IDF over their character 2- and 3-grams. Labelled mentions count as names.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from wikined.learning.catalogue.rows import read_entries
from wikined.store.records import read_records


def mentions(path: Path) -> list[tuple[str, str]]:
    """The words and the gold id of each span."""
    return [
        (record["text"][start:end], gold)
        for record, *_ in read_records(path, ["text"])
        for (start, end), gold in zip(record["spans"], record["entities"], strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--labels", type=Path, nargs="+", default=[])
    args = parser.parse_args()

    named = [pair for path in args.labels for pair in mentions(path)]
    for row in read_entries([args.catalogue]):
        named += [(name, row["id"]) for name in (row["title"], *row["aliases"])]
    names, entries = zip(*named, strict=True)
    asked, gold = zip(*mentions(args.test), strict=True)
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3))
    columns = grams.fit_transform(names).T.tocsr()
    nearest = [(row @ columns).toarray().argmax() for row in grams.transform(asked)]
    print(f"{np.mean(np.array(entries)[nearest] == gold):.1%} of {len(gold):,} mentions")


if __name__ == "__main__":
    main()
