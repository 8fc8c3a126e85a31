"""The recipes of earlier rankers, in terms of the rules that serve them today."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from wikined.linking.old_formats.features import FEATURES
from wikined.linking.recipe import WIKI_RECIPES, unknown_rule

# Format 1 stored only `features.set`. Its models lack the parts that respell and find names.
_OF_FORMAT_1 = {"readings": "as written", "finder": "link probability"}
_RECIPES_OF_FORMAT_1 = {
    "paper": asdict(WIKI_RECIPES["paper"]) | _OF_FORMAT_1,
    "extended": asdict(WIKI_RECIPES["extended"]) | _OF_FORMAT_1 | {"features": "extended/1"},
}
FEATURE_SETS = {"extended/1": FEATURES, "extended/2": FEATURES}


def upgraded(facts: Mapping[str, Any]) -> dict[str, Any]:
    """The rules of a ranker with these facts."""
    if "recipe" not in facts:
        if facts["feature_set"] not in _RECIPES_OF_FORMAT_1:
            raise unknown_rule("the model", "feature set", facts["feature_set"])
        rules = _RECIPES_OF_FORMAT_1[facts["feature_set"]]
        return rules | {"max_candidates": facts["max_candidates"]}
    rules = {rule: version for rule, version in facts["recipe"].items() if rule != "qualifiers"}
    if rules.get("candidates") == "trigrams/1":
        rules["candidates"] = "levels/1"
    return rules
