"""The feature study (Table 4): accuracy as each group of features is added."""

import numpy as np

from wikined.learning.boosting import fit_step
from wikined.learning.feature_table import FeatureTable
from wikined.learning.rank_params import RankParams
from wikined.learning.reader import Example
from wikined.learning.thinning import WikiReader
from wikined.learning.training import step_two_table
from wikined.linking.ranking.features import GROUPS
from wikined.linking.ranking.ranker import Ranker
from wikined.store.arrays import Array

Accuracies = dict[str, dict[str, float]]


def study_features(
    ranker: Ranker,
    reader: WikiReader,
    documents: list[Example],
    table: FeatureTable,
    params: RankParams,
) -> dict[str, Accuracies]:
    """Micro and macro accuracy by step and split. The last two steps are the stored ranker's."""
    train = table.in_split(documents, "train")
    steps: dict[str, Accuracies] = {}
    added: list[str] = []
    for group in list(GROUPS)[:-1]:
        if names := [name for name in table.columns if ranker.features[name].group == group]:
            step = f"+{group}" if added else group
            added = added + names
            narrow = table.with_columns(added)
            scorer, _ = fit_step(narrow, train, params, reader.backend.loss, step)
            steps[step] = accuracies(documents, table, scorer.score(narrow.rows))
    first = ranker.step_one.score(table.rows)
    steps["+coherence"] = accuracies(documents, table, first)
    rows = step_two_table(reader, documents, table, first).rows
    steps["two-step"] = accuracies(documents, table, ranker.step_two.score(rows))
    return steps


def accuracies(documents: list[Example], table: FeatureTable, scores: Array) -> Accuracies:
    """The accuracy of these scores. A mention without candidates counts as an error."""
    winners = table.groups.winners(scores)
    right = np.bincount(table.document[winners], table.right_answers[winners], len(documents))
    counts = np.array(
        [sum(gold is not None for gold in document.entities or ()) for document in documents]
    )
    results = {}
    for split in ("dev", "test"):
        chosen = np.array([document.split == split for document in documents]) & (counts > 0)
        if chosen.any():
            results[split] = {
                "micro": float(right[chosen].sum() / counts[chosen].sum()),
                "macro": float((right[chosen] / counts[chosen]).mean()),
            }
    return results
