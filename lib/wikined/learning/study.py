"""The feature study (Table 4): accuracy as each group of features is added."""

import numpy as np

from wikined.learning.boosting import fit_step
from wikined.learning.feature_table import FeatureTable
from wikined.learning.rank_params import RankParams
from wikined.learning.training import step_two_rows
from wikined.linking.documents import Document
from wikined.linking.featurizer import Featurizer
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.ranker import Ranker, score
from wikined.store.arrays import Array

Accuracies = dict[str, dict[str, float]]


def study_features(
    ranker: Ranker,
    featurize: Featurizer,
    documents: list[Document],
    table: FeatureTable,
    params: RankParams,
) -> dict[str, Accuracies]:
    """Micro and macro accuracy by step and split. The last two steps are the stored ranker's."""
    train, listwise = table.in_split(documents, "train"), featurize.extended
    steps, width = {}, 0
    for group, names in list(table.feature_groups.items())[:-1]:
        step = f"+{group}" if width else group
        width += len(names)
        rows = table.rows[:, :width]
        forest = Forest.from_lightgbm(fit_step(table, rows, train, params, listwise, step))
        steps[step] = accuracies(documents, table, score(forest, rows, listwise))
    first = score(ranker.step_one, table.rows, listwise)
    steps["+coherence"] = accuracies(documents, table, first)
    rows = step_two_rows(featurize, documents, table, first)
    steps["two-step"] = accuracies(documents, table, score(ranker.step_two, rows, listwise))
    return steps


def accuracies(documents: list[Document], table: FeatureTable, scores: Array) -> Accuracies:
    """The accuracy of these scores. A mention without candidates counts as an error."""
    winners = table.groups.winners(scores)
    right = np.bincount(table.document[winners], table.is_gold[winners], len(documents))
    counts = np.array([sum(gold is not None for gold in one.entities or ()) for one in documents])
    results = {}
    for split in ("dev", "test"):
        chosen = np.array([one.split == split for one in documents]) & (counts > 0)
        if chosen.any():
            results[split] = {
                "micro": float(right[chosen].sum() / counts[chosen].sum()),
                "macro": float((right[chosen] / counts[chosen]).mean()),
            }
    return results
