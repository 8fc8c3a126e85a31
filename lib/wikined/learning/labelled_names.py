"""Keeping the names that a set's labels give to entities which their candidates lack."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from wikined.kb.entities import EntityTable
from wikined.kb.stored import HashIndex
from wikined.learning.examples import Example
from wikined.learning.feature_table import FeatureTable
from wikined.linking.labelled_names import FOLDER
from wikined.text.surfaces import LOWER

_LEAST_SHARE = 0.6


def write_labelled_names(
    folder: Path, entities: EntityTable, documents: list[Example], table: FeatureTable
) -> None:
    """Store each name whose training labels agree on an entity that the ranker was never offered."""
    if any(one.own_names is not None or one.candidates is not None for one in documents):
        return  # a wiki's own pages feed no count, and given candidates are all there are
    gold_rows = np.flatnonzero(table.is_gold)
    offered = set(
        zip(table.document[gold_rows].tolist(), table.span[gold_rows].tolist(), strict=True)
    )
    labels: defaultdict[int, Counter[str | None]] = defaultdict(Counter)
    known = set()
    for number, one in enumerate(documents):
        pairs = zip(one.spans or (), one.entities or (), strict=True)
        for place, ((start, end), title) in enumerate(pairs if one.split == "train" else ()):
            labels[key := LOWER.hash(one.text[start:end])][title] += 1
            if (number, place) in offered:
                known.add((key, title))
    rows = []
    for key, titles in sorted(labels.items()):
        [(title, count)] = titles.most_common(1)
        share = count / (titles.total() + 0.5)
        if title and (key, title) not in known and share >= _LEAST_SHARE:
            rows.append((key, entities.find(title), share))
    named = np.array([row for row in rows if row[1] >= 0], "u8, i4, f4")
    HashIndex.build(named["f0"], named["f1"]).save(folder / FOLDER)
    np.save(folder / FOLDER / "shares.npy", named["f2"])
