"""What a match is worth before a catalogue's own trees have learnt anything.

The weights of a near miss are those of two logistic regressions on development data: mostly the
renamed titles of Auto-FuzzyJoin, with some products, diseases and occupations (docs/results.md).
"""

import numpy as np

from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.names import Kind
from wikined.store.arrays import Array

QUALITY_OF_ANOTHER = 0.1  # the most, where identifying parts disagree
_QUALITY_OF_SIBLING = 0.3  # the most for "sulfide" as "sulfate", or "Tab 5 Pro" as "Tab 5"
_LEAST_LOOKALIKE = 0.33
_MOST_DOUBT = 1.6  # log-odds

# By `Level`. The steps are more than trees or a description give. But a term in the plural is the
# same term, so between such names the trees have a say.
_SCORES = np.array([[0, 28, 36, 44, 52, 60], [0, 28, 36, 50.5, 52, 60]])
_QUALITIES = np.array([np.nan, 0.85, 0.93, 0.93, 0.96, 0.97])


def name_scores(matches: Array, kinds: Array) -> Array:
    """For ranking the matches of one mention. `kinds` has the `Kind` of every entry."""
    is_term = (kinds[matches["entry"]] == Kind.TERM).astype(np.int64)
    # Labels are counted by a name's words, and then say more than its case or its plural.
    is_labelled = (matches["labels"] > 0) & (matches["level"] >= Level.WORDS)
    levels = np.where(is_labelled, Level.WRITTEN, matches["level"])
    of_level = _SCORES[is_term, levels] + 0.5 * (matches["source"] == Source.TITLE)
    return np.where(matches["level"] == Level.NEAR, _near_scores(matches), of_level)


def qualities(matches: Array) -> Array:
    """How likely each match is to be right, if it has no rival."""
    log_odds = (
        0.5 * _near_scores(matches)
        + 1.4 * np.log(matches["mention_terms"])
        + 2.6 * matches["mention_left"]
        + 1.2 * (matches["mention_terms_left"] == 0)
        - 3.3 * matches["left_to_rival"]
        - 1.6 * matches["name_telling_left"]
        - 0.9 * (matches["name_marks_left"] > 0)
        - 7.3
    )
    differs_in_one_word = (matches["mention_terms_left"] == 1) & (matches["name_terms_left"] == 1)
    is_lookalike = differs_in_one_word & (matches["lookalike"] >= _LEAST_LOOKALIKE)
    is_swapped = (matches["is_reordered"] > 0) & (matches["mention_terms"] == 2)
    most = np.select(
        [matches["disagrees"] > 0, is_lookalike | is_swapped | (matches["is_extended"] > 0)],
        [QUALITY_OF_ANOTHER, _QUALITY_OF_SIBLING],
        _QUALITIES[Level.WORDS],
    )
    # A wrong link is worse than none, so what is in doubt falls below the threshold.
    log_odds -= np.minimum(5 / (1 + np.exp(log_odds)), _MOST_DOUBT)
    near = np.minimum(1 / (1 + np.exp(-log_odds)), most)
    return np.where(matches["level"] == Level.NEAR, near, _QUALITIES[matches["level"]])


def _near_scores(matches: Array) -> Array:
    # Words that are left still count for as much as they are covered, so the shares that are left
    # only soften what the lines below take for them.
    return np.asarray(
        5.2 * matches["trigram_cosine"]
        + 1.3 * matches["jaro_winkler"]
        + 6.4 * matches["mention_covered"]
        + 3.6 * matches["name_covered"]
        + 3.0 * matches["mention_left"]
        + 3.3 * matches["name_left"]
        + 0.5 * np.log(matches["near_names"])
        - 1.4 * matches["mention_telling_left"]
        - 0.9 * matches["name_telling_left"]
        - 0.4 * matches["name_terms_left"]
        - 0.3 * matches["name_first_left"]
        - 0.7 * ((matches["mention_terms_left"] > 0) & (matches["name_terms_left"] > 0))
        - 0.5 * (matches["mention_marks_left"] > 0)
        - 0.4 * (matches["name_marks_left"] > 0)
        - 0.6 * np.log1p(matches["siblings"])
        - 1.6 * matches["disagrees"],
        np.float64,
    )
