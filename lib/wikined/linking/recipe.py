"""The recipe of a ranker: each rule that it was trained with, by name and version.

Trees are only right under the rules that they learnt with. So a changed rule gets a new version,
and a ranker that names one which this code lacks is refused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar

from wikined.store.errors import InputError

Rule = TypeVar("Rule")


@dataclass(frozen=True)
class Recipe:
    """How a ranker gets its candidates and features, and how it was fitted."""

    features: str
    candidates: str
    readings: str  # whether names are respelt, and short forms follow their full form
    finder: str
    loss: str
    out_of_fold: bool  # whether step two learns from predictions made out of fold
    running_text: bool  # whether the wiki's pages are first made to look like running text
    max_candidates: int = 50
    vectors: bool = True  # whether it has the features that read a vector

    @classmethod
    def stored(cls, rules: Mapping[str, Any]) -> Self:
        """The recipe among a ranker's facts."""
        if strange := sorted(rules.keys() ^ {field.name for field in fields(cls)}):
            raise unknown_rule("the model", "recipe with or without", strange[0])
        return cls(**rules)

    def pick(self, rule: str, versions: Mapping[str, Rule]) -> Rule:
        """What does the work of this recipe's version of a rule."""
        if (version := getattr(self, rule)) not in versions:
            raise unknown_rule("the model", f"rule for {rule}", version)
        return versions[version]


# By `features.set`.
WIKI_RECIPES = {
    "paper": Recipe(
        features="paper/1",
        candidates="anchors/1",
        readings="as written",
        finder="learnt",
        loss="logistic",
        out_of_fold=False,
        running_text=False,
    ),
    "extended": Recipe(
        features="extended/3",
        candidates="wide/2",
        readings="respelt/1",
        finder="learnt",
        loss="softmax",
        out_of_fold=True,
        running_text=True,
    ),
}


def current_recipe(feature_set: str, max_candidates: int, vectors: bool = True) -> Recipe:
    """The recipe of a wiki's ranker with these parameters."""
    return replace(WIKI_RECIPES[feature_set], max_candidates=max_candidates, vectors=vectors)


def unknown_rule(ranker: str, kind: str, name: object) -> InputError:
    """The error for a model that a later version made."""
    return InputError(
        f"{ranker} needs the {kind} {name!r}, which this wikined does not know; upgrade wikined"
    )
