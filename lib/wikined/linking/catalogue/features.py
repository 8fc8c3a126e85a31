"""How well a mention and its context fit an entry of a catalogue."""

from collections.abc import Sequence

import numpy as np

from wikined.linking.batch import Step
from wikined.linking.catalogue import untrained
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.context import Context
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.match_features import FEATURES
from wikined.linking.catalogue.matches import RIVALRY
from wikined.linking.ranking.losses import Loss
from wikined.store.arrays import Array

# The share that other features have in `match_score`, for which explanations credit them.
DESCRIPTION_WEIGHTS = {"description_overlap": 4, "description_fit": 10}

__all__ = ["FEATURES", "SoftmaxFromMatch"]

_MOST_CONFIDENCE = 0.99

feature = FEATURES.declare


class SoftmaxFromMatch(Loss):
    """A softmax over a mention's candidates, which starts from what needs no training.

    `caution` lowers the log-odds of a near miss, the more as it is in doubt already.
    """

    is_softmax = True

    def __init__(self, caution: float) -> None:
        self._caution = caution

    def initial_parts(self, rows: Array, columns: Sequence[str]) -> dict[str, Array]:
        parts = {
            name: weight * rows[:, columns.index(name)].astype(np.float64)
            for name, weight in DESCRIPTION_WEIGHTS.items()
        }
        return parts | {"match_score": rows[:, columns.index("match_score")] - sum(parts.values())}

    def initial_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        quality = winners[:, columns.index("match_quality")].astype(np.float64)
        is_near = winners[:, columns.index("name_similarity")] < 1
        doubt = (1 - quality) * np.exp(self._caution * (1 - quality) * is_near)
        likely = winners[:, -1] * quality / (quality + doubt)
        return np.asarray(np.log(likely / (1 - likely)))

    def most_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        """No tree can make another thing of a name whose identifying parts disagree."""
        disagrees = winners[:, columns.index("numbers_differ")] > 0
        return np.where(disagrees, untrained.QUALITY_OF_ANOTHER, _MOST_CONFIDENCE)


@feature("string")
def match_score(batch: CatalogueBatch) -> Array:
    """The score that needs no training: by the level, the names, the labels and the description."""
    names = untrained.name_scores(batch.matches, batch.catalogue.index.kinds)
    context = sum(
        DESCRIPTION_WEIGHTS[part.__name__] * batch.once(part)
        for part in (description_overlap, description_fit)
    )
    return np.asarray(names + np.log1p(2 * batch.matches["labels"]) + context)


@feature("string")
def match_quality(batch: CatalogueBatch) -> Array:
    """How likely it is, by spelling alone, that the mention is one of the entry's names."""
    return untrained.qualities(batch.matches)


@feature("base")
def share_of_name(batch: CatalogueBatch) -> Array:
    """The entry's share of the labelled mentions with these words, or else of the exact names."""
    return batch.prior


@feature("base", gap=True)
def labels_of_entry(batch: CatalogueBatch) -> Array:
    """The logarithm of the number of labelled mentions that mean the entry."""
    return np.log1p(batch.links)


@feature("base", gap=True)
def names_of_entry(batch: CatalogueBatch) -> Array:
    """The logarithm of the entry's number of names. Well-known entries have many."""
    return np.log(batch.catalogue.names.name_counts[batch.matches["entry"]])


@feature("string")
def exactness(batch: CatalogueBatch) -> Array:
    """A point each for having the same words, the same letters and the very same writing."""
    return np.maximum(batch.matches["level"] - Level.SHORTENED, 0)


@feature("names")
def rivals(batch: CatalogueBatch) -> Array:
    """How many entries have a name that is almost as near as the nearest."""
    similarity, groups = batch.matches["similarity"], batch.groups
    return groups.total(1.0 * (similarity >= groups.best(similarity) - RIVALRY))


@feature("names")
def extra_words(batch: CatalogueBatch) -> Array:
    """How many more words the nearest name has than the mention."""
    return np.asarray(batch.matches["name_terms"] - batch.matches["mention_terms"])


@feature("names")
def mention_in_capitals(batch: CatalogueBatch) -> Array:
    """Whether the mention is all in capitals, as an abbreviation is."""
    return batch.of_mentions([name.isupper() for name in batch.surfaces])


@feature("names", gap=True)
def near_names(batch: CatalogueBatch) -> Array:
    """The logarithm of how many of the entry's names are among the nearest."""
    return np.log(batch.matches["near_names"])


@feature("context", gap=True)
def description_overlap(batch: CatalogueBatch) -> Array:
    """How many words of the description the text has; rare words and near ones count more."""
    return batch.once(Context).overlap()


@feature("context", gap=True)
def description_fit(batch: CatalogueBatch) -> Array:
    """The cosine between the word vectors of the description and of the words around."""
    return batch.once(Context).fit()


@feature("coherence", gap=True)
def meant_elsewhere(step: Step[CatalogueBatch]) -> Array:
    """How likely the entry is at the likeliest mention with another spelling."""
    batch = step.batch
    scores = batch.once(match_score) if step.scores is None else step.scores
    likely = batch.groups.softmax(scores) * batch.once(match_quality)
    spelling = batch.of_mentions(batch.surface_ids)
    entries = batch.of_mentions(batch.section) << 32 | batch.slot
    order = np.lexsort((-likely, entries))
    _, starts, runs = np.unique(entries[order], return_index=True, return_inverse=True)
    likely, is_like_best = likely[order], spelling[order] == spelling[order][starts][runs]
    second = np.maximum.reduceat(likely * ~is_like_best, starts)
    values = np.empty(len(order))
    values[order] = np.where(is_like_best, second[runs], likely[starts][runs])
    return values
