"""The baseline for a catalogue: each given span takes the entry of the nearest name.

Names are compared by TF-IDF over their character 2- and 3-grams. Labelled mentions count as names.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from wikined.learning.catalogue.rows import read_entries
from wikined.store.batches import batched
from wikined.store.records import read_records


def mentions(path: Path) -> list[tuple[str, str]]:
    """The words and the gold id of each span that has one."""
    return [
        (record["text"][start:end], gold)
        for record, *_ in read_records(path, ["text"])
        for (start, end), gold in zip(record["spans"], record["entities"], strict=True)
        if gold
    ]


def nearest_name_accuracy(catalogue: Path, test: Path, labels: Iterable[Path] = ()) -> float:
    """The share of the mentions in `test` whose nearest name is their entry's."""
    named = [pair for path in labels for pair in mentions(path)]
    for row in read_entries([catalogue]):
        named += [(name, row["id"]) for name in (row["title"], *row["aliases"])]
    names, entries = zip(*named, strict=True)
    asked, gold = zip(*mentions(test), strict=True)
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), dtype=np.float32)
    columns = grams.fit_transform(names).T.tocsr()
    nearest = [
        (grams.transform(some) @ columns).toarray().argmax(axis=1) for some in batched(asked, 256)
    ]
    return float(np.mean(np.array(entries)[np.concatenate(nearest)] == gold))
