"""`wikined pack`, and the commands on a packed model."""

import json

import numpy as np
import pytest

import catalogues
from command import wikined
from toy_wiki import SENSES, sentence_about
from wikined import Embeddings, Entity, Linker
from wikined.embedding.packed import PackedRows, pack_rows
from wikined.embedding.word_sums import unit

TEXTS = [sentence_about(name, topic) for name in SENSES for topic in SENSES[name]]


def entities(model, texts):
    return [[one.entity for one in mentions] for mentions in Linker(model).link_many(texts)]


@pytest.fixture(scope="module")
def packed(toy_model, tmp_path_factory):
    out = tmp_path_factory.mktemp("packed") / "model"
    wikined("pack", "--model", toy_model, out)
    return out


@pytest.mark.parametrize("dim", [1, 31, 32, 300])
def test_rows_keep_their_length_and_nearly_their_direction(dim):
    rows = np.random.default_rng(0).normal(size=(50, dim)).astype(np.float32)
    rows[7] = 0
    matrix = PackedRows(*pack_rows(rows), dim)
    np.testing.assert_allclose(*np.linalg.norm([matrix[:], rows], axis=2), rtol=1e-5)
    assert np.delete(np.vecdot(unit(matrix[:]), unit(rows)), 7).min() > 0.997
    assert matrix[-1].tolist() == matrix[np.array([49])][0].tolist() == matrix[::7][7].tolist()
    np.testing.assert_allclose(matrix @ rows[0], matrix[:] @ rows[0], atol=1e-4)


def test_a_packed_model_is_smaller_and_answers_alike(toy_model, packed, tmp_path):
    codes, vectors = packed / "vectors/codes.npy", toy_model / "vectors/vectors.npy"
    assert codes.stat().st_size < vectors.stat().st_size / 5
    assert not (packed / "vectors/vectors.npy").exists()
    assert entities(packed, TEXTS) == entities(toy_model, TEXTS)
    small, whole = Embeddings(packed), Embeddings(toy_model)
    assert small.similarity(Entity("Venus"), whole.vector(Entity("Venus"))) > 0.997
    assert small.nearest_entities(whole.vector(Entity("Venus")))[0].name == "Venus"
    assert small.word_matrix()[1].shape == whole.word_matrix()[1].shape
    assert json.loads(wikined("info", "--model", packed, "--json").stdout)["dim"] == 32
    wikined("export", "--model", packed, tmp_path / "vectors.txt")
    assert len((tmp_path / "vectors.txt").read_text().splitlines()) == 1 + len(whole)


@pytest.mark.slow
@pytest.mark.parametrize("with_entities", [True, False])
def test_a_packed_base_and_a_packed_catalogue(packed, tmp_path, with_entities):
    base = {"model": str(packed), "digest": "any", "entities": with_entities}
    model = catalogues.build(tmp_path / "things", catalogues.THINGS, base=base)
    wikined("pack", "--model", model, tmp_path / "again")
    texts = [*TEXTS, "Orla Fenwick restarted DB_PROD_01."]
    assert entities(tmp_path / "again", texts) == entities(model, texts)
    assert entities(model, texts)[-1] == ["Orla Fenwick", "DB_PROD_01"]


def test_nothing_is_overwritten(toy_model, packed):
    for model, out, cause in [
        (toy_model, packed, "exists already"),
        (packed, packed / "inner", "inside the model"),
        (packed.parent, packed.parent.parent / "new", "not a whole model"),
    ]:
        assert cause in wikined("pack", "--model", model, out, check=False).stderr
