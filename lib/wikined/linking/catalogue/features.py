"""How well a mention and its context fit an entry of a catalogue."""

from collections.abc import Sequence

import numpy as np

from wikined.linking.batch import Step
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.context import Context
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.matches import RIVALRY
from wikined.linking.catalogue.names import read_name
from wikined.linking.ranking.features import Features
from wikined.linking.ranking.losses import Loss
from wikined.store.arrays import Array

# The share that other features have in `match_score`, for which explanations credit them.
DESCRIPTION_WEIGHTS = {"description_overlap": 4, "description_fit": 10}

_SCORE_PER_LEVEL = 8  # more than trees or a description give
_QUALITY_OF_LEVEL = np.array([np.nan, 0.85, 0.93, 0.93, 0.96, 0.97])
_QUALITY_OF_ANOTHER, _MOST_CONFIDENCE = 0.1, 0.99
_WHOLE = 2.5  # the log-odds of a near miss that leaves no term out

FEATURES = Features(usual_set="catalogue")
feature = FEATURES.declare


class SoftmaxFromMatch(Loss):
    """A softmax over a mention's candidates, which starts from what needs no training."""

    is_softmax = True

    def initial_parts(self, rows: Array, columns: Sequence[str]) -> dict[str, Array]:
        parts = {
            name: weight * rows[:, columns.index(name)].astype(np.float64)
            for name, weight in DESCRIPTION_WEIGHTS.items()
        }
        return parts | {"match_score": rows[:, columns.index("match_score")] - sum(parts.values())}

    def initial_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        likely = winners[:, -1] * winners[:, columns.index("match_quality")]
        return np.asarray(np.log(likely / (1 - likely)))

    def most_confidence(self, winners: Array, columns: Sequence[str]) -> Array:
        """No tree can make another thing of a name whose identifying parts disagree."""
        disagrees = winners[:, columns.index("numbers_differ")] > 0
        return np.where(disagrees, _QUALITY_OF_ANOTHER, _MOST_CONFIDENCE)


@feature("string")
def match_score(batch: CatalogueBatch) -> Array:
    """The score that needs no training: by the level, the names, the labels and the description."""
    matches = batch.matches
    is_near = matches["level"] == Level.NEAR
    is_title = (matches["source"] == Source.TITLE) & ~is_near
    names = 20 * matches["similarity"] + _SCORE_PER_LEVEL * matches["level"] + 0.5 * is_title
    names += np.where(is_near, batch.once(_near_log_odds) - _WHOLE, 0)
    context = sum(
        DESCRIPTION_WEIGHTS[part.__name__] * batch.once(part)
        for part in (description_overlap, description_fit)
    )
    return np.asarray(names + np.log1p(2 * matches["labels"]) + context)


@feature("string")
def match_quality(batch: CatalogueBatch) -> Array:
    """How likely it is, by spelling alone, that the mention is one of the entry's names."""
    levels, near = batch.matches["level"], 1 / (1 + np.exp(-batch.once(_near_log_odds)))
    return np.where(levels == Level.NEAR, near, _QUALITY_OF_LEVEL[levels])


def _near_log_odds(batch: CatalogueBatch) -> Array:
    """A word that one side adds casts doubt. One that stands in another's place casts more."""
    matches = batch.matches
    said, given = matches["mention_left"], matches["name_left"]
    return np.asarray(
        _WHOLE
        - 3 * (said + given)
        - 2 * ((said > 0.05) & (given > 0.05))
        - 1.5 * (matches["left_to_rival"] > 0)
        - 1.5 * (matches["name_marks_left"] > 0)
        - 0.5 * (matches["is_reordered"] + matches["slips"])
        - 4 * matches["disagrees"]
    )


@feature("base")
def labels_of_name(batch: CatalogueBatch) -> Array:
    """How many labelled mentions with these words mean the entry."""
    return batch.matches["labels"]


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


@feature("string", gap=True)
def name_similarity(batch: CatalogueBatch) -> Array:
    """How like the mention the entry's nearest name is, by letters and by words."""
    return batch.matches["similarity"]


@feature("string", gap=True)
def title_similarity(batch: CatalogueBatch) -> Array:
    """How like the mention the entry's title is; 0 if it is not among the nearest names."""
    return batch.matches["title_similarity"]


@feature("string", gap=True)
def trigram_cosine(batch: CatalogueBatch) -> Array:
    """The cosine between the trigrams of the mention and of the nearest name."""
    return batch.matches["trigram_cosine"]


@feature("string")
def exactness(batch: CatalogueBatch) -> Array:
    """A point each for having the same words, the same letters and the very same writing."""
    return np.maximum(batch.matches["level"] - Level.SHORTENED, 0)


@feature("names", gap=True)
def name_vector_cosine(batch: CatalogueBatch) -> Array:
    """The cosine between the word vectors of the mention and of the nearest name."""
    return batch.matches["vector_cosine"]


@feature("names", gap=True)
def mention_covered(batch: CatalogueBatch) -> Array:
    """The share of the mention's words that the nearest name has; rare words count more."""
    return batch.matches["mention_covered"]


@feature("names", gap=True)
def mention_covered_by_any(batch: CatalogueBatch) -> Array:
    """The share of the mention's words that any of the entry's near names has."""
    return batch.matches["covered_by_any"]


@feature("names", gap=True)
def name_covered(batch: CatalogueBatch) -> Array:
    """The share of the nearest name's words that the mention has; rare words count more."""
    return batch.matches["name_covered"]


@feature("names")
def last_word_covered(batch: CatalogueBatch) -> Array:
    """How well the nearest name has the mention's last word."""
    return batch.matches["head_covered"]


@feature("names")
def numbers_differ(batch: CatalogueBatch) -> Array:
    """Whether the mention and the nearest name disagree in a number, code, sign or given name."""
    return batch.matches["disagrees"]


@feature("names", gap=True)
def mention_left(batch: CatalogueBatch) -> Array:
    """The share of the mention's words that the nearest name lacks, even in short."""
    return batch.matches["mention_left"]


@feature("names", gap=True)
def name_left(batch: CatalogueBatch) -> Array:
    """The share of the nearest name's words that the mention lacks, even in short."""
    return batch.matches["name_left"]


@feature("names")
def left_to_rival(batch: CatalogueBatch) -> Array:
    """The share of the mention's words that this entry lacks and a rival has."""
    return batch.matches["left_to_rival"]


@feature("names")
def mention_marks_left(batch: CatalogueBatch) -> Array:
    """How many of the mention's numbers, codes and signs the nearest name lacks."""
    return batch.matches["mention_marks_left"]


@feature("names")
def name_marks_left(batch: CatalogueBatch) -> Array:
    """How many of the nearest name's numbers, codes and signs the mention lacks."""
    return batch.matches["name_marks_left"]


@feature("names")
def lookalike(batch: CatalogueBatch) -> Array:
    """How alike two words are of which only the mention has one, and only the name the other."""
    return batch.matches["lookalike"]


@feature("names")
def is_reordered(batch: CatalogueBatch) -> Array:
    """Whether the mention has the name's words in another order."""
    return batch.matches["is_reordered"]


@feature("names")
def slips(batch: CatalogueBatch) -> Array:
    """How many of the mention's words were read as slips of spelling."""
    return batch.matches["slips"]


@feature("names")
def rivals(batch: CatalogueBatch) -> Array:
    """How many entries have a name that is almost as near as the nearest."""
    similarity, groups = batch.matches["similarity"], batch.groups
    return groups.total(1.0 * (similarity >= groups.best(similarity) - RIVALRY))


@feature("names")
def extra_words(batch: CatalogueBatch) -> Array:
    """How many more words the nearest name has than the mention."""
    return np.asarray(batch.matches["name_terms"] - batch.once(mention_words))


@feature("names")
def mention_words(batch: CatalogueBatch) -> Array:
    """The mention's length in words."""
    is_english = batch.catalogue.language.is_english
    return batch.of_mentions([len(read_name(name, is_english).words) for name in batch.surfaces])


@feature("names")
def mention_in_capitals(batch: CatalogueBatch) -> Array:
    """Whether the mention is all in capitals, as an abbreviation is."""
    return batch.of_mentions([name.isupper() for name in batch.surfaces])


@feature("names")
def name_source(batch: CatalogueBatch) -> Array:
    """Whether the nearest name is the title (0), an alias (1) or a labelled mention (2)."""
    return batch.matches["source"]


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
