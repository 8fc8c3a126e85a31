"""`Embeddings` on the toy model, and its exports as gensim and pyarrow read them."""

import multiprocessing
import pickle
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest

from toy_wiki import NOUNS, SENSES
from wikined.embedding.export import export
from wikined.embedding.lookup import Embeddings, Entity, nearest_rows
from wikined.embedding.training.write_vectors import write_vectors
from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.store.errors import InputError
from wikined.store.parts import write_part

ELEMENT, WORD = SENSES["Mercury"]["chemistry"], NOUNS["chemistry"][0]


@pytest.fixture(scope="module")
def model(toy_model, tmp_path_factory):
    """The toy model, as if training had never met the entity Venus."""
    model = shutil.copytree(toy_model, tmp_path_factory.mktemp("vectors") / "model")
    vectors = Vectors(toy_model)
    matrix = np.concatenate([vectors.words, vectors.entities])
    matrix[len(vectors.words) + EntityTable(model).find("Venus")] = 0
    write_vectors(model, matrix, len(vectors.words))
    shutil.rmtree(model / "wikidata", ignore_errors=True)
    with write_part(model, "wikidata", ["entities"]) as folder:
        is_element = np.arange(len(vectors.entities)) == EntityTable(model).find(ELEMENT)
        np.save(folder / "items.npy", (925 * is_element).astype(np.int32))
    return model


@pytest.fixture(scope="module")
def embeddings(model):
    return Embeddings(str(model))


def key(title):
    return "ENTITY/" + title.replace(" ", "_")


def test_look_ups_forgive_case_underscores_and_redirects(embeddings):
    vector = embeddings.vector(Entity(ELEMENT))
    for title in (ELEMENT.upper(), ELEMENT.replace(" ", "_"), "quicksilver"):
        np.testing.assert_array_equal(embeddings.vector(Entity(title)), vector)
    assert embeddings.similarity(WORD, f" {WORD.upper()} ") == pytest.approx(1)


def test_an_entity_lies_near_its_topics_words(embeddings):
    for topic, title in SENSES["Mercury"].items():
        nearness = {
            name: np.mean([embeddings.similarity(Entity(title), word) for word in words])
            for name, words in NOUNS.items()
        }
        assert max(nearness, key=nearness.get) == topic


def test_neighbouring_entities_carry_their_page_but_omit_the_query(embeddings, model):
    table = EntityTable(model)
    found = embeddings.nearest_entities(Entity("Quicksilver"), count=10**6)
    assert {ELEMENT, "Venus"}.isdisjoint(neighbor.name for neighbor in found)
    planet = next(n for n in found if n.name == SENSES["Mercury"]["sky"])
    assert planet.page_id == table.page_id(table.find(planet.name)) > 0
    assert planet.url.startswith("https://toy.example.org/wiki/Mercury_")
    cosine = embeddings.similarity(Entity(ELEMENT), Entity(planet.name))
    assert planet.similarity == pytest.approx(cosine, abs=1e-5)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (Entity(ELEMENT.replace("u", "", 1)), "did you mean .*Mercury"),
        (Entity("Venus"), "'Venus' has no vector"),
        (Entity(""), "no entity has the title"),
        ("zzyzx", "'zzyzx' is not a word"),
        ("", "is not a word"),
        (ELEMENT, "there is an entity of that title"),
        (Entity(page_id=10**30), "no entity has the page id"),
        (Entity(page_id=-1), "a page id is a whole number"),
        (Entity(page_id="12"), "a page id is a whole number"),
        (Entity(wikidata_id="Q99999999999"), "no entity has the Wikidata id"),
        (Entity(wikidata_id="Q0"), "looks like 'Q42'"),
        (None, "not this NoneType"),
        (7, "not this int"),
        (b"acid", "not this bytes"),
        ([WORD, WORD], "not this list"),
        ([[1.0], [1.0, 2.0]], "not this list"),
        (np.ones(3), r"not an array of the shape \(3,\)"),
    ],
)
def test_a_miss_says_why(embeddings, query, message):
    with pytest.raises(InputError, match=message):
        embeddings.nearest_words(query)


def test_the_wikidata_ids_of_a_base_are_found(embeddings, model, tmp_path):
    shutil.copytree(model, tmp_path / "base")
    found = Embeddings(tmp_path).vector(Entity(wikidata_id="Q925"))
    assert (found == embeddings.vector(Entity(ELEMENT))).all()


def test_an_entity_is_found_by_its_page_id_or_wikidata_id(embeddings, model):
    table = EntityTable(model)
    for query in (Entity(page_id=table.page_id(table.find(ELEMENT))), Entity(wikidata_id="q925")):
        assert embeddings.nearest_entities(query) == embeddings.nearest_entities(Entity(ELEMENT))
    with pytest.raises(InputError, match="only one of"):
        Entity(ELEMENT, page_id=1)
    with pytest.raises(InputError, match="goes in page_id="):
        Entity(12)


def test_a_vector_stands_for_a_word_which_is_then_its_own_neighbour(embeddings):
    vector = embeddings.vector(WORD)
    for query in (vector, 2 * vector.astype(np.float64), vector.tolist()):
        first, *others = [found.name for found in embeddings.nearest_words(query, count=6)]
        assert first == WORD
        assert others == [found.name for found in embeddings.nearest_words(WORD, count=5)]
        assert embeddings.similarity(query, WORD) == pytest.approx(1)
    for value in (0, np.nan, 1e200):
        with pytest.raises(InputError, match="finite length above 0"):
            embeddings.nearest_entities(np.full(len(vector), value))


def test_in_and_len_count_only_what_has_a_vector(embeddings):
    queries = [WORD, Entity("quicksilver"), "zzyzx", Entity("Venus"), Entity(page_id=10**9)]
    assert [query in embeddings for query in queries] == [True, True, False, False, False]
    (words, word_rows), (titles, entity_rows) = embeddings.word_matrix(), embeddings.entity_matrix()
    assert len(embeddings) == sum(query in embeddings for query in [*words, *map(Entity, titles)])
    np.testing.assert_array_equal(word_rows[words.index(WORD)], embeddings.vector(WORD))
    element = embeddings.vector(Entity(ELEMENT))
    np.testing.assert_array_equal(entity_rows[titles.index(ELEMENT)], element)
    assert not entity_rows[titles.index("Venus")].any()


def test_other_processes_can_use_the_embeddings(model, monkeypatch):
    monkeypatch.chdir(model.parent)
    embeddings = Embeddings(model.name)
    monkeypatch.chdir(model)
    assert len(pickle.dumps(embeddings)) < 1000
    queries = [WORD, Entity(ELEMENT)]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        found = pool.map_async(embeddings.nearest_words, queries).get(timeout=120)
    assert found == list(map(embeddings.nearest_words, queries))


@pytest.mark.parametrize("count", [1, 5, 100, 6000])
def test_nearest_rows_are_exact(count):
    matrix = np.random.default_rng(count).normal(size=(5000, 8)).astype(np.float32)
    matrix[::3] = 0
    norms = np.linalg.norm(matrix, axis=1)
    cosines = {row: matrix[row] @ matrix[64] / norms[row] / norms[64] for row in norms.nonzero()[0]}
    del cosines[64]
    rows, found = zip(*nearest_rows(matrix, norms, matrix[64], count, without=[64]), strict=True)
    assert found == pytest.approx(sorted(cosines.values(), reverse=True)[:count], abs=1e-6)
    assert found == pytest.approx([cosines[row] for row in rows], abs=1e-6)
    for wrong in (0, 2.0, "2", None):
        with pytest.raises(InputError, match="at least 1"):
            nearest_rows(matrix, norms, matrix[64], wrong)


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_gensim_loads_the_export_and_finds_the_same_neighbours(embeddings, model, tmp_path, format):
    gensim = pytest.importorskip("gensim.models", reason="gensim has no wheel for this Python")
    export(model, format, tmp_path / "out")
    loaded = gensim.KeyedVectors.load_word2vec_format(
        tmp_path / "out", binary=format.endswith("binary")
    )
    assert key("Venus") not in loaded
    for title in (ELEMENT, "São Tomé", '"Heroes" (album)'):
        np.testing.assert_array_equal(loaded[key(title)], embeddings.vector(Entity(title)))
    for query, name in ((WORD, WORD), (Entity(ELEMENT), key(ELEMENT))):
        theirs = [name for name, _ in loaded.most_similar(name, topn=len(loaded))]
        words = [name for name in theirs if not name.startswith("ENTITY/")]
        entities = [name for name in theirs if name.startswith("ENTITY/")]
        assert [found.name for found in embeddings.nearest_words(query)] == words[:10]
        assert [key(found.name) for found in embeddings.nearest_entities(query)] == entities[:10]

    planet, star = Entity(SENSES["Mercury"]["sky"]), NOUNS["sky"][0]
    for first, second, third in ((Entity(ELEMENT), WORD, planet), (WORD, Entity(ELEMENT), star)):
        start, end, other = (
            key(one.title) if isinstance(one, Entity) else one for one in (first, second, third)
        )
        ranked = loaded.most_similar([end, other], [start], topn=len(loaded))
        is_entity = isinstance(second, Entity)
        theirs = [cosine for name, cosine in ranked if name.startswith("ENTITY/") == is_entity]
        ours = [found.similarity for found in embeddings.analogy(first, second, third)]
        assert ours == pytest.approx(theirs[:10], abs=1e-5)


def test_parquet_export_holds_every_trained_vector(embeddings, model, tmp_path):
    export(model, "parquet", tmp_path / "out.parquet")
    rows = pq.read_table(tmp_path / "out.parquet").to_pylist()
    table = {(row["kind"], row["name"]): row["vector"] for row in rows}
    vectors = Vectors(model)
    assert len(table) == (vectors.word_norms > 0).sum() + (vectors.entity_norms > 0).sum()
    assert table["word", WORD] == embeddings.vector(WORD).tolist()
    assert table["entity", ELEMENT] == embeddings.vector(Entity(ELEMENT)).tolist()


def test_a_refused_export_writes_nothing(model, tmp_path):
    with pytest.raises(InputError, match="there are: word2vec"):
        export(model, "glove", tmp_path / "out")
    assert not list(tmp_path.iterdir())
