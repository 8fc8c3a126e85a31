"""Training a data set's ranker: step one, step two, and the confidence."""

import numpy as np

from wikined.learning.boosting import fit_confidence, fit_step
from wikined.learning.feature_table import FeatureTable, document_shards
from wikined.learning.rank_params import RankParams
from wikined.linking.documents import Document
from wikined.linking.features.sets import as_matrix
from wikined.linking.featurizer import Featurizer
from wikined.linking.knowledge import PARTS
from wikined.linking.ranking.forest import Forest
from wikined.linking.ranking.ranker import DEFAULT_RANKER, FORESTS, score, winner_rows
from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.store.parallel.shards import map_shards
from wikined.store.parts import write_part


def train_ranker(
    name: str,
    featurize: Featurizer,
    documents: list[Document],
    table: FeatureTable,
    params: RankParams,
) -> None:
    """Write the part `rankers/NAME`. Test documents, which come last, take no part."""
    part = f"rankers/{name}"
    if not documents and name != DEFAULT_RANKER:
        with write_part(featurize.model, part, facts={"same_as": DEFAULT_RANKER}):
            return
    documents = [document for document in documents if document.split != "test"]
    table = table.first_rows(int(np.searchsorted(table.document, len(documents))))
    train = table.in_split(documents, "train")
    if not table.is_gold[train].any():
        raise InputError(
            f"cannot train the ranker '{name}': no training mention has its entity among its "
            "candidates. The pages need more links to entities that other pages name too"
        )
    held_out = ~train
    if not held_out.any():
        # Without a development split, every tenth document teaches the confidence instead.
        held_out = table.document % 10 == 9
        train = ~held_out if table.is_gold[~held_out].any() else train

    listwise = featurize.extended
    step_one = Forest.from_lightgbm(
        fit_step(table, table.rows, train, params, listwise, "step one")
    )
    scores = score(step_one, table.rows, listwise)
    if listwise:
        _score_out_of_fold(table, train, params, scores)
    rows = step_two_rows(featurize, documents, table, scores)
    booster = fit_step(table, rows, train, params, listwise, "step two")
    step_two = Forest.from_lightgbm(booster)

    judged = held_out if held_out.any() else train
    groups, scores = table.subset(judged), score(step_two, rows[judged], listwise)
    correct = table.is_gold[judged][groups.winners(scores)]
    confidence = fit_confidence(winner_rows(groups, rows[judged], scores), correct, params.seed)

    gains = booster.feature_importance("gain")
    facts = {
        "feature_set": featurize.feature_set,
        "max_candidates": featurize.max_candidates,
        "features": dict(zip(table.columns, (gains / (gains.sum() or 1)).tolist(), strict=True)),
    }
    forests = step_one, step_two, Forest.from_lightgbm(confidence)
    with write_part(featurize.model, part, PARTS, facts) as folder:
        for forest_name, forest in zip(FORESTS, forests, strict=True):
            forest.save(folder / forest_name)


def step_two_rows(
    featurize: Featurizer, documents: list[Document], table: FeatureTable, scores: Array
) -> Array:
    """The table's rows, with the coherence that follows from step one's scores."""
    shards = []
    for shard in document_shards(documents):
        start, end = np.searchsorted(table.document, [shard[0][0], shard[-1][0] + 1])
        shards.append((featurize, [document for _, document in shard], scores[start:end]))
    blocks = [block for shard in map_shards(_coherence, shards, "coherence") for block in shard]
    rows = table.rows.copy()
    rows[:, -len(table.feature_groups["coherence"]) :] = np.concatenate(blocks)
    return rows


def _coherence(shard: tuple[Featurizer, list[Document], Array]) -> list[Array]:
    featurize, documents, scores = shard
    blocks = []
    for document in documents:
        for _, features in featurize(document):
            own, scores = np.split(scores, [len(features.passage.slot)])
            columns = features.coherence(own)
            blocks.append(as_matrix(columns, list(columns)))
    return blocks


def _score_out_of_fold(
    table: FeatureTable, train: Array, params: RankParams, scores: Array
) -> None:
    """Rescore each half of the training rows by the other, so that step two meets real errors."""
    fold = table.document % 2 == 1
    for scored, learnt in ((train & fold, train & ~fold), (train & ~fold, train & fold)):
        if scored.any() and table.is_gold[learnt].any():
            booster = fit_step(table, table.rows, learnt, params, True, "out of fold")
            scores[scored] = score(Forest.from_lightgbm(booster), table.rows[scored], True)
