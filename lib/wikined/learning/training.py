"""Training a data set's ranker: step one, step two, and the confidence."""

from dataclasses import asdict, replace

import numpy as np

from wikined.learning.boosting import fit_confidence, fit_step
from wikined.learning.examples import Example
from wikined.learning.feature_table import FeatureTable, document_shards
from wikined.learning.rank_params import RankParams
from wikined.learning.thinning import passages_of
from wikined.linking.features.sets import feature_rows, is_stepwise
from wikined.linking.knowledge import PARTS
from wikined.linking.passage_reader import PassageReader
from wikined.linking.ranking.ranker import DEFAULT_RANKER, FORESTS, winner_rows
from wikined.store.arrays import Array
from wikined.store.errors import InputError
from wikined.store.parallel.shards import map_shards
from wikined.store.parts import write_part


def train_ranker(
    name: str,
    reader: PassageReader,
    documents: list[Example],
    table: FeatureTable,
    params: RankParams,
) -> None:
    """Write the part `rankers/NAME`. Test documents, which come last, take no part."""
    part = f"rankers/{name}"
    if not documents and name != DEFAULT_RANKER:
        with write_part(reader.model, part, facts={"same_as": DEFAULT_RANKER}):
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

    recipe = reader.recipe
    step_one, _ = fit_step(table, train, params, recipe.loss, "step one")
    scores = step_one.score(table.rows)
    if recipe.out_of_fold:
        _score_out_of_fold(table, train, params, recipe.loss, scores)
    table = step_two_table(reader, documents, table, scores)
    step_two, gains = fit_step(table, train, params, recipe.loss, "step two")

    judged = (held_out if (held_out & table.is_resolved).any() else train) & table.is_resolved
    groups, rows = table.subset(judged), table.rows[judged]
    scores = step_two.score(rows)
    correct = table.is_gold[judged][groups.winners(scores)]
    confidence = fit_confidence(winner_rows(groups, rows, scores), correct, params.seed)

    facts = {
        "recipe": asdict(recipe),
        "features": dict(zip(table.columns, (gains / (gains.sum() or 1)).tolist(), strict=True)),
    }
    forests = step_one.forest, step_two.forest, confidence
    with write_part(reader.model, part, [*PARTS, "usage", "types", "finder"], facts) as folder:
        for forest_name, forest in zip(FORESTS, forests, strict=True):
            forest.save(folder / forest_name)


def step_two_table(
    reader: PassageReader, documents: list[Example], table: FeatureTable, scores: Array
) -> FeatureTable:
    """The table, with the coherence that follows from step one's scores."""
    stepwise = [name for name in table.columns if is_stepwise(name)]
    shards = []
    for shard in document_shards(documents):
        start, end = np.searchsorted(table.document, [shard[0][0], shard[-1][0] + 1])
        shards.append((reader, [document for _, document in shard], stepwise, scores[start:end]))
    blocks = [block for shard in map_shards(_coherence, shards, "coherence") for block in shard]
    rows = table.rows.copy()
    rows[:, [table.columns.index(name) for name in stepwise]] = np.concatenate(blocks)
    return replace(table, rows=rows)


def _coherence(shard: tuple[PassageReader, list[Example], list[str], Array]) -> list[Array]:
    reader, documents, columns, scores = shard
    blocks = []
    for document in documents:
        for passage in passages_of(reader, document):
            own, scores = np.split(scores, [len(passage.slot)])
            blocks.append(feature_rows(passage, columns, own))
    return blocks


def _score_out_of_fold(
    table: FeatureTable, train: Array, params: RankParams, loss: str, scores: Array
) -> None:
    """Rescore each half of the training rows by the other, so that step two meets real errors."""
    fold = table.document % 2 == 1
    for scored, learnt in ((train & fold, train & ~fold), (train & ~fold, train & fold)):
        if scored.any() and table.is_gold[learnt].any():
            scorer, _ = fit_step(table, learnt, params, loss, "out of fold")
            scores[scored] = scorer.score(table.rows[scored])
