"""The feature that reads the stored projection."""

from dataclasses import replace

import numpy as np

from toy_wiki import NOUNS
from wikined.embedding.word_sums import unit
from wikined.linking.documents import Document
from wikined.linking.features.sets import feature_rows
from wikined.linking.passage_reader import PassageReader
from wikined.linking.recipe import current_recipe


def test_the_projection_sees_the_known_word_before_a_mention_and_may_be_absent(toy_model):
    reader = PassageReader(toy_model, replace(current_recipe("extended", 9), readings="as written"))
    vectors, word = reader.knowledge.vectors, NOUNS["sky"][0]
    text = f"{NOUNS['chemistry'][0]} {word} zzyzx Mercury"
    document = Document("", text, [(len(text) - len("Mercury"), len(text))])

    vectors.projection = None
    [passage] = reader.passages([document])
    assert np.isnan(feature_rows(passage, ["projected_fit", "projected_fit_gap"])).all()

    del reader.knowledge.projection_rows  # which has remembered that there is none
    vectors.projection = np.eye(6 * vectors.dim + 1, vectors.dim, dtype=np.float32)
    [passage] = reader.passages([document])
    [before] = unit(vectors.words[reader.knowledge.vocabulary.ids([word])])
    cosines = unit(vectors.entities[passage.entities[passage.slot]]) @ before
    assert len(cosines) > 1
    np.testing.assert_allclose(feature_rows(passage, ["projected_fit"])[:, 0], cosines, atol=1e-5)
