"""The recipes of earlier rankers, in terms of the rules that serve them today."""

from collections.abc import Mapping
from copy import copy
from dataclasses import asdict
from typing import Any

from wikined.linking.recipe import WIKI_RECIPES, unknown_rule
from wikined.linking.wikipedia.features import FEATURES

# Format 1 stored only `features.set`. Its models lack the parts that respell and find names.
_OF_FORMAT_1 = {"readings": "as written", "finder": "link probability"}
_RECIPES_OF_FORMAT_1 = {
    "paper": asdict(WIKI_RECIPES["paper"]) | _OF_FORMAT_1,
    "extended": asdict(WIKI_RECIPES["extended"]) | _OF_FORMAT_1 | {"features": "extended/1"},
}
_SUCCESSORS = {
    "company_fit": "coherence_fit",
    "company_near_fit": "coherence_near_fit",
    "company_best_fit": "coherence_best_fit",
    "title_company": "title_coherence",
    "title_company_near": "title_coherence_near",
    "repeated_belief": "repeated_probability",
    "shared_links": "common_links",
    "shared_links_near": "common_links_near",
    "shared_links_best": "common_links_best",
    "direct_links": "links_between",
}

_FEATURES = copy(FEATURES)
_FEATURES.update(
    (stored + ending, FEATURES[successor + ending])
    for stored, successor in _SUCCESSORS.items()
    for ending in ("", "_gap")
    if successor + ending in FEATURES
)
FEATURE_SETS = {"extended/1": _FEATURES}


def upgraded(facts: Mapping[str, Any]) -> dict[str, Any]:
    """The rules of a ranker with these facts."""
    if "recipe" not in facts:
        if facts["feature_set"] not in _RECIPES_OF_FORMAT_1:
            raise unknown_rule("the model", "feature set", facts["feature_set"])
        rules = _RECIPES_OF_FORMAT_1[facts["feature_set"]]
        return rules | {"max_candidates": facts["max_candidates"]}
    rules = {rule: version for rule, version in facts["recipe"].items() if rule != "qualifiers"}
    if rules.get("features") == "catalogue/1":  # each of its features has kept its name and sense
        rules |= {"features": "catalogue/2", "candidates": "levels/1"}
    return rules
