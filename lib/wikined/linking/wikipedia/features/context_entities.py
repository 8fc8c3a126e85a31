"""The likeliest entities of each section, and how much each mention listens to each of them."""

from typing import NamedTuple

import numpy as np

from wikined.linking.batch import Step
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.blocks import (
    Blocks,
    Columns,
    strongest,
    values_of,
    weighted_sums,
    weights_of,
)
from wikined.linking.wikipedia.features.relatedness import Relation
from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled
from wikined.store.lists import Lists

_MAX_CONTEXT_ENTITIES = 150
_STEPS = 2
_HALF_DISTANCE = 8  # tokens
SMOOTHING = np.float32(1e-3)


class Voters(NamedTuple):
    """For each mention, its spelling and its first token. Mentions vote for each other."""

    surface_ids: Array
    positions: Array

    @classmethod
    def of(cls, batch: WikiBatch) -> "Voters":
        """The mentions of a batch."""
        return cls(batch.surface_ids, batch.token_spans[0])


@compiled(inline="always")
def votes_of(voters: Voters, voter: int, mention: int) -> tuple[np.float32, np.float32]:
    """1 if two mentions are spelt differently, so that none votes for itself; and the same,
    falling with their distance."""
    vote = np.float32(voters.surface_ids[voter] != voters.surface_ids[mention])
    gap = np.float32(voters.positions[voter] - voters.positions[mention]) / np.float32(
        _HALF_DISTANCE
    )
    return vote, vote / (np.float32(1) + gap * gap)


def probabilities(step: Step[WikiBatch]) -> Array:
    """Each row's probability so far: by the priors in step one, and by its scores in step two."""
    batch, groups = step.batch, step.batch.groups
    if step.scores is not None:
        return groups.softmax(step.scores)
    return np.asarray(_by_priors(groups.offsets, batch.prior, batch.links))


@compiled()
def _by_priors(offsets: Array, prior: Array, links: Array) -> Array:
    likely = np.empty(len(prior))
    for mention in range(len(offsets) - 1):
        first, end = offsets[mention], offsets[mention + 1]
        all_links, total = links[first:end].sum() + end - first, prior[first:end].sum() + 0.1
        for row in range(first, end):
            likely[row] = (prior[row] + 0.1 * (links[row] + 1) / all_links) / total
    return likely


class _Relations:
    """The columns of a batch's context entities, whose values step two takes from step one."""

    def __init__(self, batch: WikiBatch) -> None:
        self._batch, firsts = batch, batch.first_referents
        self._room = np.minimum(firsts[1:] - firsts[:-1], _STEPS * _MAX_CONTEXT_ENTITIES)
        self.blocks = Blocks.of(batch, self._room)
        self._clear()

    def _clear(self) -> None:
        starts = offsets_of(self._room)
        self.slots = Lists(np.zeros(starts[-1], np.int64), starts[:-1], starts[:-1].copy())
        self._column = np.full(len(self.blocks.slot), -1)  # of each referent
        self._none = self._sizes = np.zeros(len(self._room), np.int64)  # columns of each section
        self._values: dict[Relation, tuple[Array, Array]] = {}

    def choose(self, likely: Array) -> Array:
        """Give the likeliest referents a column, and return that of each row's, or -1."""
        highest = self._batch.highest_by_referent(likely)
        while True:
            columns = _choose(
                self.blocks, highest, _MAX_CONTEXT_ENTITIES, self._room, self.slots, self._column
            )
            if len(columns):
                if (sizes := self.slots.sizes).tobytes() != self._sizes.tobytes():
                    self._sizes = sizes
                return np.asarray(columns)
            self._clear()  # a batch that is ranked again has used up the room

    def values(self, relation: Relation) -> Array:
        """Every referent against each column. It has 0 against itself, and where none can vote."""
        values, done = self._values.get(relation) or (self.blocks.zero_values(), self._none)
        if done is not self._sizes and self._batch.has_neighbours:
            relation(self._batch, self.blocks, Columns(self.slots, done), values)
            _clear_own_columns(self.blocks, self._column, values)
        self._values[relation] = values, self._sizes
        return values


@compiled()
def _choose(
    blocks: Blocks, likely: Array, most: int, room: Array, slots: Lists, column: Array
) -> Array:
    """`_Relations.choose`, or an empty array if a section has no room left."""
    chosen = np.full(len(column), -1)
    for section in range(len(room)):
        first, end = blocks.first_referents[section], blocks.first_referents[section + 1]
        for referent in _highest(likely[first:end], most):
            if column[first + referent] < 0:
                if slots.ends[section] - slots.starts[section] == room[section]:
                    return chosen[:0]
                column[first + referent] = slots.ends[section] - slots.starts[section]
                slots.items[slots.ends[section]] = blocks.slot[first + referent]
                slots.ends[section] += 1
            chosen[first + referent] = column[first + referent]
    return chosen[blocks.referent]


@compiled()
def _highest(values: Array, count: int) -> Array:
    """The places of the `count` highest values. Of equal ones, the earlier count."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argsort(-values, kind="mergesort")[:count]


@compiled(_nrt=False)
def _clear_own_columns(blocks: Blocks, column: Array, values: Array) -> None:
    for section in range(len(blocks.widths)):
        for referent in range(blocks.first_referents[section], blocks.first_referents[section + 1]):
            if column[referent] >= 0:
                values_of(blocks, values, section, referent)[column[referent]] = 0


class ContextEntities:
    """The likeliest referents of each section in one step, and matrices of weights over them.

    `weights` count the other mentions that mean an entity, up to 1, and `shares` sum to 1. In
    `near_shares`, near mentions count most. `own_votes` is that count for each row's own entity.
    """

    def __init__(self, step: Step[WikiBatch]) -> None:
        batch, likely = step.batch, step.once(probabilities)
        relations = batch.once(_Relations)
        column = relations.choose(likely)
        self.blocks, self.columns, self.values = relations.blocks, relations.slots, relations.values
        votes = _votes(self.blocks, Voters.of(batch), column, likely)
        self.weights, self.shares, self.near_shares, self.own_votes = votes

    def summed(self, relation: Relation, weights: Array) -> Array:
        """For each row, its relation to each context entity times that one's weight, summed."""
        return np.asarray(weighted_sums(self.blocks, self.columns, self.values(relation), weights))

    def mean_of_best(self, relation: Relation, count: int) -> Array:
        """For each row, the mean of its `count` strongest relations."""
        values = self.values(relation)
        return np.asarray(strongest(self.blocks, self.columns, values, self.weights, count))


@compiled()
def _votes(blocks: Blocks, voters: Voters, column: Array, likely: Array) -> tuple[Array, ...]:
    """The four arrays of `ContextEntities`."""
    size, own_votes = blocks.first_weights[-1], np.zeros(len(likely), np.float32)
    weights, shares, near_shares = np.zeros((3, size), np.float32)
    _count_votes(blocks, voters, column, likely.astype(np.float32), weights, near_shares)
    _share_out(blocks, column, weights, shares, near_shares, own_votes)
    return weights, shares, near_shares, own_votes


@compiled(_nrt=False)
def _count_votes(
    blocks: Blocks, voters: Voters, column: Array, likely: Array, votes: Array, near_votes: Array
) -> None:
    for section in range(len(blocks.widths)):
        first, last = blocks.first_mentions[section], blocks.first_mentions[section + 1]
        for mention in range(first, last):
            received = weights_of(blocks, votes, section, mention)
            own_near = weights_of(blocks, near_votes, section, mention)
            for voter in range(first, last):
                vote, near_vote = votes_of(voters, voter, mention)
                for row in range(blocks.first_rows[voter], blocks.first_rows[voter + 1]):
                    if column[row] >= 0:
                        received[np.uint64(column[row])] += vote * likely[row]
                        own_near[np.uint64(column[row])] += near_vote * likely[row]


@compiled(fastmath=True, _nrt=False)
def _share_out(
    blocks: Blocks, column: Array, votes: Array, shares: Array, near_votes: Array, own_votes: Array
) -> None:
    """Turn `votes` into weights and `near_votes` into shares, and fill the other two."""
    for section in range(len(blocks.widths)):
        for mention in range(blocks.first_mentions[section], blocks.first_mentions[section + 1]):
            received = weights_of(blocks, votes, section, mention)
            own_shares = weights_of(blocks, shares, section, mention)
            own_near = weights_of(blocks, near_votes, section, mention)
            for row in range(blocks.first_rows[mention], blocks.first_rows[mention + 1]):
                own_votes[row] = received[column[row]] if column[row] >= 0 else 0
            total = near_total = SMOOTHING
            for k in range(len(received)):
                received[k] = min(received[k], np.float32(1))
                total, near_total = total + received[k], near_total + own_near[k]
            for k in range(len(received)):
                own_shares[k], own_near[k] = received[k] / total, own_near[k] / near_total
