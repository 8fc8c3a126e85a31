"""The feature that reads the stored projection."""

import numpy as np

from linking.batches import backend_of, batch_of
from toy_wiki import NOUNS
from wikined.embedding.word_sums import unit
from wikined.linking.documents import Document
from wikined.linking.wikipedia.features import FEATURES


def test_the_projection_sees_the_known_word_before_a_mention_and_may_be_absent(toy_model):
    reader = backend_of(toy_model, readings="as written")
    vectors, word = reader.knowledge.vectors, NOUNS["sky"][0]
    text = f"{NOUNS['chemistry'][0]} {word} zzyzx Mercury"
    document = Document("", text, [(len(text) - len("Mercury"), len(text))])

    vectors.projection = None
    batch = batch_of(reader, document)
    assert np.isnan(FEATURES.rows(batch, ["projected_fit", "projected_fit_gap"])).all()

    del reader.knowledge.projection_rows  # which has remembered that there is none
    vectors.projection = np.eye(6 * vectors.dim + 1, vectors.dim, dtype=np.float32)
    batch = batch_of(reader, document)
    [before] = unit(vectors.words[reader.knowledge.vocabulary.ids([word])])
    cosines = unit(vectors.entities[batch.entities[batch.slot]]) @ before
    assert len(cosines) > 1
    np.testing.assert_allclose(FEATURES.rows(batch, ["projected_fit"])[:, 0], cosines, atol=1e-5)
