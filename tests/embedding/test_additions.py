"""What follows training: output vectors, whitening, titles, own pages, and co-links."""

import numpy as np
import pytest
from planted import settings

from wikined.embedding.training.finishing import add_co_links, add_outputs, add_own_words, whiten
from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.word_sums import unit
from wikined.kb.corpus import Corpus, EntityText


def corpus_of(pages, anchors=()):
    """An anchor is (position, entity), and one word long."""
    starts, entities = np.array(anchors, np.int64).reshape(-1, 2).T
    offsets = np.cumsum([0, *map(len, pages)])
    return Corpus(np.concatenate(pages).astype(np.int32), offsets, starts, starts + 1, entities)


def test_output_vectors_are_added_only_to_trained_words():
    matrix = np.array([[1, 0], [0, 0], [0, 1], *[[4, 4]] * 3], np.float32)
    add_outputs(matrix, words=2)
    assert matrix[:3].tolist() == [[3, 2], [0, 0], [0, 1]]


def test_whitening_shrinks_the_words_strongest_axis_in_entities_too():
    words = [[1, 0, 0, 0]] * 6 + [[0, 1, 0, 0], [0, 0, 1, 0]]
    vectors = np.array([*words, [1, 1, 1, 1]], np.float32)
    whiten(vectors, len(words))
    np.testing.assert_allclose(vectors[-1], [3**-0.25, 1, 1, 1], atol=1e-6)
    np.testing.assert_allclose(vectors[0], [3**-0.25, 0, 0, 0], atol=1e-6)


def entities_with(**switches):
    """Word w lies along axis w. Entity 0 was trained along axis 3, and has 20 anchors and a title.

    Entity 1 has only a page, of 30 times word 1 and then as many of word 2. Entity 2 has nothing.
    """
    vectors = np.zeros((6, 4), np.float32)
    vectors[:4] = 5 * np.eye(4)
    corpus = corpus_of([[1] * 30 + [2] * 30, [2] * 20], [(60 + n, 0) for n in range(20)])
    text = EntityText(np.array([0], np.int32), np.array([0, 1, 1, 1]), np.array([1, 0, -1]))
    add_own_words(vectors, np.full(3, 30), corpus, text, settings(**switches))
    np.testing.assert_array_equal(vectors[:3], 5 * np.eye(4)[:3])
    return vectors[3:]


def test_a_title_and_a_page_are_added_each_by_its_own_switch():
    nothing = np.zeros(4)
    page = unit(np.array([0, 1 + 0.5**0.5, 0.5**0.5, 0]))
    for switches, first, second in [
        ({}, [0, 0, 0, 5], nothing),
        ({"titles": True}, unit(np.array([0.5, 0, 0, 1])), nothing),
        ({"own_pages": True}, unit(np.array([0, 0, 0.5, 1])), page),
        ({"titles": True, "own_pages": True}, unit(np.array([0.5, 0, 0.5, 1])), page),
    ]:
        np.testing.assert_allclose(entities_with(**switches), [first, second, nothing], atol=1e-6)


def with_co_links(entities, pages, anchors=()):
    """Entity p links to those of `pages[p]`. The one word lies before the entities in V."""
    vectors = np.array([[7] * len(entities[0]), *entities], np.float32)
    sizes = [*map(len, pages), *[0] * (len(entities) - len(pages))]
    links = np.array([target for page in pages for target in page], np.int32)
    corpus = corpus_of([[0]], [(0, entity) for entity in anchors])
    add_co_links(vectors, TrainingData(corpus, np.ones(1), np.cumsum([0, *sizes]), links))
    assert (vectors[0] == 7).all()
    return vectors[1:]


@pytest.mark.parametrize(("anchors", "weight"), [(0, 0.5), (10, 0.25), (990, 0.005)])
def test_an_entity_moves_to_its_pages_topic_the_less_the_more_anchors_it_has(anchors, weight):
    axes = np.eye(5)
    moved = with_co_links(3 * axes, [[1, 2], [3, 4]], [1] * anchors)
    own_topic, other_topic = unit(axes[1] + axes[2]), unit(axes[3] + axes[4])
    expected = unit(axes[1] + weight * (own_topic - (own_topic + other_topic) / 2))
    np.testing.assert_allclose(moved[:2], [axes[0], expected], atol=1e-6)


def test_a_page_with_few_links_counts_more_than_a_long_list():
    """Entity 2 has no vector. One page links it among 4 entities, and another among 31."""
    axes = np.eye(3)
    entities = [[0, 0, 0]] * 3 + [axes[0]] * 3 + [axes[1]] * 30 + [axes[2]]
    pages = [range(2, 6), [2, *range(6, 36)], [36]]
    moved = with_co_links(entities, pages)
    votes = np.array([1 / 3, 1 / 6])
    expected = unit(votes @ (axes[:2] - axes.mean(axis=0)))
    np.testing.assert_allclose(moved[2], expected, atol=0.01)  # the second sees the first's change


def test_co_links_give_a_vector_only_to_an_entity_beside_one_that_has_one():
    entities = [[0, 0], [1, 0], [0, 0], [0, 1], [0, 0]]
    moved = with_co_links(entities, [[1, 2], [3], [4]])
    assert moved.any(axis=1).tolist() == [False, True, True, True, False]
    assert moved[2] @ moved[1] > 0 > moved[2] @ moved[3]


def test_co_links_weigh_the_same_however_many_pages_link_an_entity():
    """Pages 0 and 1 link entity 4 to entities along axis 1. Only page 0 links entity 5 to them."""
    axes = np.eye(3)
    entities = [[0, 0, 0]] * 4 + [axes[0]] * 2 + [axes[1]] * 500 + [axes[2]]
    alike = list(range(6, 506))
    moved = with_co_links(entities, [[4, 5, *alike], [4, *alike], [506], [506]], alike * 1000)
    assert moved[4] @ axes[1] > 0.2
    np.testing.assert_allclose(moved[4], moved[5], atol=0.01)


@pytest.mark.parametrize("pages", [[], [[1, 2]]])
def test_co_links_turn_no_entity_in_a_wiki_with_fewer_than_two_linking_pages(pages):
    np.testing.assert_allclose(with_co_links(2 * np.eye(3), pages), np.eye(3), atol=1e-6)
