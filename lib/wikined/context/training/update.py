"""One step of training: the loss of a batch of anchors, its gradients, and the update.

The loss has three parts. A softmax sets each anchor's entity against those of the whole batch. A
logistic loss sets it against a *rival*, another sense of the same name. And the softmax's
normaliser is held near 1, so that scores can be compared between contexts.
"""

from typing import NamedTuple

import numpy as np

from wikined.context.windows import (
    INPUTS,
    NEAR,
    REACH,
    WIDTH,
    InputRows,
    Windows,
    far_weights,
    fill_inputs,
)
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

RIVAL_WEIGHT, NORMALISER_WEIGHT = 3.0, 0.1
DENSE_RATE, INPUT_RATE, ENTITY_RATE = 2e-3, 0.1, 0.05
MOMENTUM, MEMORY = 0.9, 0.99  # Adam's β1 and β2


class Dense(NamedTuple):
    """A matrix that every batch changes, with Adam's two moments."""

    values: Array
    means: Array
    squares: Array


class SparseRows(NamedTuple):
    """Rows of which a batch changes few, with AdaGrad's sum of squares for each."""

    values: Array
    squares: Array


class Network(NamedTuple):
    """All that is learnt, and the fixed `weights` of the terms."""

    near: SparseRows
    marks: SparseRows
    far: SparseRows
    weights: Array
    hidden: Dense  # (INPUTS, HIDDEN)
    output: Dense  # (HIDDEN, OUTPUTS)
    entity_map: Dense  # (the embedding's dim, OUTPUTS)
    entity_rows: SparseRows


class Examples(NamedTuple):
    """A batch. The entities' arrays have the anchors' own first, and then the rivals."""

    windows: Windows
    entities: Array
    entity_inputs: Array
    entity_rows: Array
    rivalled: Array  # the anchor of each rival
    head_starts: Array  # the log-odds of that anchor's entity against the rival, by name alone


@compiled(fastmath=True)
def entity_vectors(network: Network, inputs: Array, rows: Array) -> Array:
    """The vectors of entities with these inputs and rows."""
    vectors = inputs @ network.entity_map.values
    for place in range(len(rows)):
        for row in rows[place]:
            vectors[place] += network.entity_rows.values[row]
    return vectors


@compiled(fastmath=True)
def update(network: Network, batch: Examples, rate: float) -> tuple[float, float]:
    """Learn at this share of the full rates. Return the first two parts of the loss."""
    size = len(batch.windows.terms)
    inputs = np.empty((size, INPUTS), np.float32)
    rows = InputRows(network.near.values, network.marks.values, network.far.values, network.weights)
    fill_inputs(batch.windows, rows, inputs)
    hidden = np.maximum(inputs @ network.hidden.values, np.float32(0))
    contexts = hidden @ network.output.values
    entities = entity_vectors(network, batch.entity_inputs, batch.entity_rows)

    scores = contexts @ entities[:size].T
    softmax_loss = _to_softmax_gradients(scores, batch.entities[:size])
    by_context, by_entity = scores @ entities[:size], np.empty_like(entities)
    by_entity[:size] = scores.T @ contexts
    rival_loss = _add_rival_gradients(batch, contexts, entities, by_context, by_entity)

    by_hidden = (by_context @ network.output.values.T) * (hidden > 0)
    _update_inputs(network, batch.windows, by_hidden @ network.hidden.values.T, rate * INPUT_RATE)
    _adam(network.hidden, inputs.T @ by_hidden, rate * DENSE_RATE)
    _adam(network.output, hidden.T @ by_context, rate * DENSE_RATE)
    _adam(network.entity_map, batch.entity_inputs.T @ by_entity, rate * DENSE_RATE / 4)
    for place in range(len(entities)):
        for row in batch.entity_rows[place]:
            _adagrad(network.entity_rows, row, by_entity[place], 1.0, rate * ENTITY_RATE)
    return softmax_loss, rival_loss


@compiled(fastmath=True)
def _to_softmax_gradients(scores: Array, entities: Array) -> float:
    """Turn the scores into their gradients. Another anchor of the same entity is no negative."""
    loss = 0.0
    for anchor in range(len(scores)):
        row, highest, total = scores[anchor], scores[anchor].max(), np.float32(1e-30)
        right = row[anchor]
        for other in range(len(row)):
            counts = other == anchor or entities[other] != entities[anchor]
            row[other] = np.exp(row[other] - highest) if counts else 0
            total += row[other]
        log_total = np.log(total) + highest
        normaliser = log_total - np.log(len(row))
        row *= np.float32((1 + 2 * NORMALISER_WEIGHT * normaliser) / total)
        row[anchor] -= 1
        loss += log_total - right
    return loss


@compiled(fastmath=True)
def _add_rival_gradients(
    batch: Examples, contexts: Array, entities: Array, by_context: Array, by_entity: Array
) -> float:
    loss = 0.0
    for place, anchor in enumerate(batch.rivalled):
        rival = len(contexts) + place
        difference = entities[anchor] - entities[rival]
        lead = float((contexts[anchor] * difference).sum() + batch.head_starts[place])
        lead = min(max(lead, -30.0), 30.0)
        slope = np.float32(-RIVAL_WEIGHT / (1 + np.exp(lead)))
        for k in range(len(difference)):
            by_context[anchor, k] += slope * difference[k]
            by_entity[anchor, k] += slope * contexts[anchor, k]
            by_entity[rival, k] = -slope * contexts[anchor, k]
        loss += np.log1p(np.exp(-lead))
    return loss


@compiled(fastmath=True)
def _update_inputs(network: Network, windows: Windows, by_input: Array, rate: float) -> None:
    for name in range(len(by_input)):
        terms, by_total = windows.terms[name], by_input[name, INPUTS - WIDTH :]
        shares = far_weights(terms, network.weights)
        for side in range(2):
            for step in range(NEAR):
                start = (side * NEAR + step) * WIDTH
                gradient = by_input[name, start : start + WIDTH]
                _adagrad(network.near, terms[side, step], gradient, 1.0, rate)
                _adagrad(network.marks, windows.marks[name, side, step], gradient, 1.0, rate)
            for step in range(REACH):
                _adagrad(network.far, terms[side, step], by_total, shares[side, step], rate)


@compiled(fastmath=True, inline="always")
def _adagrad(table: SparseRows, row: int, gradient: Array, scale: float, rate: float) -> None:
    squares = np.float32(0)
    for k in range(len(gradient)):
        squares += gradient[k] * gradient[k]
    table.squares[row] += scale * scale * squares / len(gradient)
    values, step = table.values[row], np.float32(rate * scale / np.sqrt(table.squares[row]))
    for k in range(len(gradient)):
        values[k] -= step * gradient[k]


@compiled(fastmath=True)
def _adam(matrix: Dense, gradients: Array, rate: float) -> None:
    """Without the correction of the first steps, which the rate's slow start makes small."""
    for row in range(len(gradients)):
        values, means, squares = matrix.values[row], matrix.means[row], matrix.squares[row]
        for k in range(len(values)):
            gradient = gradients[row, k]
            means[k] += np.float32(1 - MOMENTUM) * (gradient - means[k])
            squares[k] += np.float32(1 - MEMORY) * (gradient * gradient - squares[k])
            values[k] -= np.float32(rate) * means[k] / np.sqrt(squares[k] + np.float32(1e-8))
