"""Keeping the names that a set's labels give to entities which their candidates lack."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from wikined.kb.entities import EntityTable
from wikined.learning.feature_table import FeatureTable
from wikined.learning.reader import Example
from wikined.linking.overrides import LABELLED_NAMES, MEANING, phrases_of
from wikined.text.surfaces import LOWER, surface_key

_LEAST_SHARE = 0.6


def write_labelled_names(
    folder: Path, entities: EntityTable, documents: list[Example], table: FeatureTable
) -> None:
    """Store each name whose training labels agree on an entity that was never a candidate."""
    if any(
        document.own_names is not None or document.candidates is not None for document in documents
    ):
        return  # a wiki's own pages feed no count, and given candidates are all there are
    gold_rows = np.flatnonzero(table.is_gold)
    offered = set(
        zip(table.document[gold_rows].tolist(), table.span[gold_rows].tolist(), strict=True)
    )
    labels: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    known, in_lower_case = set(), set()
    for number, document in enumerate(documents):
        pairs = zip(document.spans or (), document.entities or (), strict=True)
        for place, ((start, end), title) in enumerate(pairs if document.split == "train" else ()):
            labels[key := surface_key(document.text[start:end])][title] += 1
            if document.text[start:end].islower():
                in_lower_case.add(key)
            if (number, place) in offered:
                known.add((key, title))
    meanings = {}
    for key, titles in labels.items():
        [(title, count)] = titles.most_common(1)
        share = count / (titles.total() + 0.5)
        is_new = title and (key, title) not in known and share >= _LEAST_SHARE
        if is_new and (entity := entities.find(title or "")) >= 0:
            meanings[key] = entity, share, key in in_lower_case
    if meanings:
        phrases_of(list(meanings)).save(folder / LABELLED_NAMES)
        rows = [meanings[key] for key in sorted(meanings, key=LOWER.hash)]
        np.save(folder / LABELLED_NAMES / "meanings.npy", np.array(rows, MEANING))
