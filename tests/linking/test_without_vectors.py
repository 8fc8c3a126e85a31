"""`features.vectors=false` leaves out exactly the features that other vectors would change."""

from dataclasses import replace

import numpy as np
import pytest

from toy_wiki import NOUNS
from wikined.linking.documents import Document
from wikined.linking.features.sets import feature_rows, features_of
from wikined.linking.passage_reader import PassageReader
from wikined.linking.recipe import current_recipe

NAMES = ["Mercury", "Saturn", "Venus", "Saturn Motors"]


def features(model, feature_set, seed):
    # Respelling needs a part that the frozen model lacks.
    reader = PassageReader(model, replace(current_recipe(feature_set, 50), readings="as written"))
    vectors, random = reader.knowledge.vectors, np.random.default_rng(seed)
    vectors.words = random.normal(size=vectors.words.shape).astype(np.float32)
    vectors.entities = random.normal(size=vectors.entities.shape).astype(np.float32)
    vectors.projection = random.normal(size=(6 * vectors.dim + 1, vectors.dim)).astype(np.float32)
    text = " and the ".join([*NAMES, *NOUNS["sky"], *NOUNS["chemistry"]])
    spans = [(text.index(name), text.index(name) + len(name)) for name in NAMES]
    [passage] = reader.passages([Document("", text, spans)])
    names = features_of(reader.recipe.features)
    return dict(zip(names, feature_rows(passage, names).T, strict=True))


@pytest.mark.parametrize("feature_set", ["paper", "extended"])
def test_exactly_the_features_that_other_vectors_change_are_left_out(toy_model, feature_set):
    first, *others = (features(toy_model, feature_set, seed) for seed in range(5))
    changed = {
        name
        for name, values in first.items()
        if not all(np.array_equal(values, other[name], equal_nan=True) for other in others)
    }
    same = [name for name in first if name.removesuffix("_gap") not in changed]
    recipe = current_recipe(feature_set, 50, vectors=False)
    assert same == features_of(recipe.features, recipe.vectors)
