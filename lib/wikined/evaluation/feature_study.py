"""The feature study (Table 4): accuracy as each group of features is added.

Trees alone do not decide an answer: labelled names and reviews overrule them. So each step is
scored through the public linker, with that step's trees in place of the stored ones.
"""

from pathlib import Path

import numpy as np

from wikined.evaluation.scores import Scores, accuracies
from wikined.learning.feature_table import FeatureTable
from wikined.learning.rank_params import RankParams
from wikined.learning.reader import Example
from wikined.learning.study import growing_rankers
from wikined.linking.documents import Document
from wikined.linking.linker import Linker, engines_of
from wikined.linking.ranking.ranker import ranker_part
from wikined.store.arrays import Array

Study = dict[str, dict[str, Scores]]  # by step, then by split


def study_features(
    model: Path, name: str, examples: list[Example], table: FeatureTable, params: RankParams
) -> Study:
    """The accuracy of each step, on the dev and test splits of the set `name`."""
    linker = Linker(model, ranker=name)
    [engine] = engines_of(linker)
    labelled = [example for example in examples if any(example.entities or ())]
    splits = {
        split: documents
        for split in ("dev", "test")
        if (documents := [example for example in labelled if example.split == split])
    }
    if not splits:
        return {}
    part, train = ranker_part(model, name), table.in_split(examples, "train")
    study: Study = {}
    for step, ranker in growing_rankers(part, engine.backend, table, train, params):
        engine.ranker = ranker
        study[step] = {
            split: accuracies([_is_right(linker, document) for document in documents])
            for split, documents in splits.items()
        }
    return study


def _is_right(linker: Linker, document: Document) -> Array:
    """For each mention that has a gold entity, whether that is its best candidate."""
    spans, listed = document.spans or [], document.candidates
    mentions = linker.link(document.text, spans, candidates=listed, threshold=0)
    labelled = zip(mentions, document.entities or [], strict=True)
    return np.array([mention.entity == gold for mention, gold in labelled if gold], bool)
