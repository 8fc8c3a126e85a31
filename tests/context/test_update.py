"""One step of training against a plain NumPy version, and the batches that it gets."""

import copy

import numpy as np
import pytest
from scipy.special import expit, logsumexp, softmax

from wikined.context.training import update as kernel
from wikined.context.training.anchors import Anchors
from wikined.context.training.batches import Batches
from wikined.context.training.entity_side import EntitySide
from wikined.context.training.trainer import _initial_network
from wikined.context.windows import FIRST_WORD, MARKS, NEAR, REACH, WIDTH, windows_around
from wikined.text import typography

WORDS, ENTITIES, DIM, RATE = 40, 6, 8, 0.5
TERMS = FIRST_WORD + WORDS


@pytest.fixture
def side():
    random = np.random.default_rng(0)
    vectors, words = (random.standard_normal((n, DIM), np.float32) for n in (ENTITIES, WORDS))
    titles = np.arange(ENTITIES, dtype=np.int32), np.arange(ENTITIES + 1)
    rows = random.integers(12, size=(ENTITIES, 3), dtype=np.int32)
    is_frequent = np.arange(ENTITIES) % 2 == 0
    return EntitySide(vectors, words, np.ones(WORDS, np.float32), *titles, is_frequent, rows)


def anchors_of(names, entities):
    random, count = np.random.default_rng(1), len(names)
    return Anchors(
        random.integers(TERMS, size=(count, 2, REACH), dtype=np.uint16),
        random.integers(MARKS, size=(count, 2, NEAR), dtype=np.uint8),
        random.integers(REACH, size=(count, 2), dtype=np.uint8),
        np.array(names, np.uint64),
        np.array(entities, np.int32),
    )


def plain_adagrad(table, row, gradient, rate):
    table.squares[row] += np.mean(gradient**2)
    table.values[row] -= rate * gradient / np.sqrt(table.squares[row])


def plain_adam(matrix, gradient, rate):
    matrix.means[:] = kernel.MOMENTUM * matrix.means + (1 - kernel.MOMENTUM) * gradient
    matrix.squares[:] = kernel.MEMORY * matrix.squares + (1 - kernel.MEMORY) * gradient**2
    matrix.values[:] -= rate * matrix.means / np.sqrt(matrix.squares + 1e-8)


def plain_update(net, batch, rate):
    terms, marks = batch.windows
    size, rivalled = len(terms), batch.rivalled
    shares = net.weights[terms] * 8 / (8 + np.arange(REACH))
    shares /= np.sqrt(1 + (shares**2).sum(axis=(1, 2), keepdims=True))
    near = net.near.values[terms[:, :, :NEAR]] + net.marks.values[marks]
    far = np.einsum("nsr,nsrw->nw", shares, net.far.values[terms])
    inputs = np.hstack([near.reshape(size, -1), far])
    hidden = np.maximum(inputs @ net.hidden.values, 0)
    contexts = hidden @ net.output.values
    entities = batch.entity_inputs @ net.entity_map.values
    entities += net.entity_rows.values[batch.entity_rows].sum(axis=1)
    right, rivals = entities[:size], entities[size:]

    is_twin = (batch.entities[:size, None] == batch.entities[:size]) & ~np.eye(size, dtype=bool)
    scores = np.where(is_twin, -np.inf, contexts @ right.T)
    normalisers = logsumexp(scores, axis=1, keepdims=True) - np.log(size)
    by_score = softmax(scores, axis=1) * (1 + 2 * kernel.NORMALISER_WEIGHT * normalisers)
    by_score -= np.eye(size)
    leads = np.vecdot(contexts[rivalled], right[rivalled] - rivals) + batch.head_starts
    slopes = -kernel.RIVAL_WEIGHT * expit(-leads)[:, None]
    by_context = by_score @ right
    by_context[rivalled] += slopes * (right[rivalled] - rivals)
    by_entity = np.vstack([by_score.T @ contexts, -slopes * contexts[rivalled]])
    by_entity[rivalled] += slopes * contexts[rivalled]
    by_hidden = by_context @ net.output.values.T * (hidden > 0)
    by_input = (by_hidden @ net.hidden.values.T).reshape(size, -1, WIDTH)

    input_rate, dense_rate = rate * kernel.INPUT_RATE, rate * kernel.DENSE_RATE
    for name, side, step in np.ndindex(terms.shape):
        term = terms[name, side, step]
        plain_adagrad(net.far, term, shares[name, side, step] * by_input[name, -1], input_rate)
        if step < NEAR:
            gradient = by_input[name, side * NEAR + step]
            plain_adagrad(net.near, term, gradient, input_rate)
            plain_adagrad(net.marks, marks[name, side, step], gradient, input_rate)
    for place, column in np.ndindex(batch.entity_rows.shape):
        row = batch.entity_rows[place, column]
        plain_adagrad(net.entity_rows, row, by_entity[place], rate * kernel.ENTITY_RATE)
    plain_adam(net.hidden, inputs.T @ by_hidden, dense_rate)
    plain_adam(net.output, hidden.T @ by_context, dense_rate)
    plain_adam(net.entity_map, batch.entity_inputs.T @ by_entity, dense_rate / 4)
    return (logsumexp(scores, axis=1) - scores.diagonal()).sum(), -np.log(expit(leads)).sum()


def test_the_update_is_that_of_its_plain_twin(side):
    anchors = anchors_of([1, 1, 1, 1, 2, 2, 3, 3, 3], [0, 0, 0, 1, 2, 2, 3, 4, 5])
    batch = Batches(anchors, side).examples(np.arange(9), np.random.default_rng(2))
    network = _initial_network(side, np.arange(WORDS, 0, -1), TERMS, seed=3)
    twin, before = copy.deepcopy(network), copy.deepcopy(network)
    for _ in range(2):
        losses = kernel.update(network, batch, RATE)
        assert losses == pytest.approx(plain_update(twin, batch, RATE), rel=1e-3)
    for name in set(network._fields) - {"weights"}:
        ours, plain, start = (getattr(net, name).values for net in (network, twin, before))
        assert np.abs(plain - start).max() > 1e-4, name
        np.testing.assert_allclose(ours, plain, atol=3e-5, err_msg=name)


def test_a_rival_is_another_sense_of_the_name_and_is_drawn_by_its_share(side):
    anchors = anchors_of([1] * 10 + [2], [0] * 6 + [1] * 3 + [2] + [3])
    chosen = np.array([0] * 2000 + [10])
    batch = Batches(anchors, side).examples(chosen, np.random.default_rng(0))
    rivals = batch.entities[len(chosen) :]
    assert batch.rivalled.tolist() == list(range(2000))
    assert np.bincount(rivals) / 2000 == pytest.approx([0, 3 / 4, 1 / 4], abs=0.03)
    np.testing.assert_allclose(
        batch.head_starts, np.log(np.where(rivals == 1, 7, 9) / 4), rtol=1e-6
    )


def test_a_window_leaves_out_the_name_and_stays_in_its_text():
    terms, shapes = np.arange(10, 17, dtype=np.uint16), np.zeros(7, np.int8)
    gaps = np.full(8, typography.SPACE, np.int8)
    gaps[5] = typography.COMMA
    name, text = (np.array([3]), np.array([5])), (np.array([1]), np.array([6]))
    [found], [marks] = windows_around(terms, shapes, gaps, name, text)
    assert found[:, :3].tolist() == [[12, 11, 0], [15, 0, 0]]
    assert marks[0, 0] == marks[0, 1] != marks[1, 0] and not marks[1, 1]
