"""`features.vectors=false` leaves out exactly the features that other vectors would change."""

import numpy as np
import pytest

from linking.batches import backend_of, batch_of
from toy_wiki import NOUNS
from wikined.linking.documents import Document
from wikined.linking.recipe import current_recipe
from wikined.linking.wikipedia.features import FEATURES

NAMES = ["Mercury", "Saturn", "Venus", "Saturn Motors"]


def features(model, feature_set, seed):
    reader = backend_of(model, feature_set)
    vectors, random = reader.knowledge.vectors, np.random.default_rng(seed)
    vectors.words = random.normal(size=vectors.words.shape).astype(np.float32)
    vectors.entities = random.normal(size=vectors.entities.shape).astype(np.float32)
    context = reader.knowledge.context
    context._rows = context._rows._replace(
        near=random.normal(size=context._rows.near.shape).astype(np.float32)
    )
    text = " and the ".join([*NAMES, *NOUNS["sky"], *NOUNS["chemistry"]])
    spans = [(text.index(name), text.index(name) + len(name)) for name in NAMES]
    batch = batch_of(reader, Document("", text, spans))
    names = FEATURES.of_set(reader.recipe.features)
    return dict(zip(names, FEATURES.rows(batch, names).T, strict=True))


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
    assert same == FEATURES.of_set(recipe.features, recipe.vectors)
