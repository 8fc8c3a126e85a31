"""The recipe of a ranker: each rule that it was trained with, by name and version.

Trees are only right under the rules that they learnt with. So a changed rule gets a new version,
the old one stays, and a ranker that names one which this code lacks is refused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from wikined.store.errors import InputError
from wikined.text.titles import QUALIFIER_RULES


@dataclass(frozen=True)
class Recipe:
    """How a ranker gets its candidates and features, and how it was fitted."""

    features: str
    candidates: str
    qualifiers: str
    readings: str  # whether names are respelt, and short forms follow their full form
    finder: str
    loss: str  # logistic for each candidate, or a softmax over a mention's, which starts at P(e|m)
    out_of_fold: bool  # whether step two learns from predictions made out of fold
    running_text: bool  # whether the wiki's pages are first made to look like running text
    max_candidates: int = 50
    vectors: bool = True  # whether it has the features that read a vector


_KNOWN = {
    "features": ("paper/1", "extended/1", "extended/2", "catalogue/1"),
    "candidates": ("anchors/1", "wide/1", "wide/2", "trigrams/1"),
    "qualifiers": tuple(QUALIFIER_RULES),
    "readings": ("as written", "respelt/1"),
    "finder": ("link probability", "learnt"),
    "loss": ("logistic", "softmax", "softmax from match"),
}

# By `features.set`: what format version 1 meant by it, and what a build makes today.
_PAPER = Recipe(
    features="paper/1",
    candidates="anchors/1",
    qualifiers="qualifiers/1",
    readings="as written",
    finder="link probability",
    loss="logistic",
    out_of_fold=False,
    running_text=False,
)
_EXTENDED = replace(
    _PAPER,
    features="extended/1",
    candidates="wide/1",
    loss="softmax",
    out_of_fold=True,
    running_text=True,
)
_OF_VERSION_1 = {"paper": _PAPER, "extended": _EXTENDED}
_CURRENT = {
    "paper": replace(_PAPER, qualifiers="qualifiers/2", finder="learnt"),
    "extended": replace(
        _EXTENDED,
        features="extended/2",
        candidates="wide/2",
        qualifiers="qualifiers/2",
        readings="respelt/1",
        finder="learnt",
    ),
    "catalogue": replace(
        _EXTENDED,
        features="catalogue/1",
        candidates="trigrams/1",
        readings="respelt/1",
        finder="learnt",
        loss="softmax from match",
        out_of_fold=False,
        running_text=False,
    ),
}


def current_recipe(feature_set: str, max_candidates: int, vectors: bool = True) -> Recipe:
    """The recipe for these parameters."""
    return replace(_CURRENT[feature_set], max_candidates=max_candidates, vectors=vectors)


def stored_recipe(facts: Mapping[str, Any], ranker: str) -> Recipe:
    """The recipe among a stored ranker's facts."""
    if "recipe" not in facts:
        if facts["feature_set"] not in _OF_VERSION_1:
            raise unknown_rule(ranker, "feature set", facts["feature_set"])
        return replace(_OF_VERSION_1[facts["feature_set"]], max_candidates=facts["max_candidates"])
    stored = {"vectors": True} | facts["recipe"]
    for rule in sorted(stored.keys() ^ {field.name for field in fields(Recipe)}):
        raise unknown_rule(ranker, "recipe with or without", rule)
    for rule, versions in _KNOWN.items():
        if stored[rule] not in versions:
            raise unknown_rule(ranker, f"rule for {rule}", stored[rule])
    return Recipe(**stored)


def unknown_rule(ranker: str, kind: str, name: object) -> InputError:
    """The error for a model that a later version made."""
    return InputError(
        f"{ranker} needs the {kind} {name!r}, which this wikined does not know; upgrade wikined"
    )
