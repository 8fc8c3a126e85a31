"""The likeliest entities of each section, and how much each mention listens to each of them."""

from typing import NamedTuple

import numpy as np

from wikined.linking.batch import Step
from wikined.linking.wikipedia.batch import WikiBatch
from wikined.linking.wikipedia.features.blocks import Blocks, Columns, weights_of
from wikined.linking.wikipedia.features.relatedness import Relation
from wikined.store.arrays import Array, offsets_of
from wikined.store.compiled import compiled
from wikined.store.lists import Lists

_MAX_CONTEXT_ENTITIES = 150
_STEPS = 2
_HALF_DISTANCE = 8  # tokens
_SMOOTHING = np.float32(1e-3)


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
    weights = batch.prior + 0.1 * (batch.links + 1) / groups.total(batch.links + 1)
    return weights / groups.total(weights)


class _Relations:
    """The columns of a batch's context entities, whose values step two takes from step one."""

    def __init__(self, batch: WikiBatch) -> None:
        self._batch = batch
        sizes = np.diff(batch.first_referents)
        self.section = np.repeat(np.arange(len(sizes)), sizes)  # of each referent
        self._room = np.minimum(sizes, _STEPS * _MAX_CONTEXT_ENTITIES)
        self.blocks = Blocks.of(batch, self._room)
        self._clear()

    def _clear(self) -> None:
        starts = offsets_of(self._room)
        self.slots = Lists(np.zeros(starts[-1], np.int64), starts[:-1], starts[:-1].copy())
        self.column = np.full(len(self.section), -1)  # of each referent
        self._values: dict[Relation, tuple[Array, Array]] = {}

    def add(self, referents: Array) -> None:
        """Give a column to each of these sorted referents that has none."""
        new = referents[self.column[referents] < 0]
        section, slots = self.section[new], self.slots
        counts = np.bincount(section, minlength=len(self._room))
        if (slots.sizes + counts > self._room).any():  # a batch that is ranked again
            self._clear()
            self.add(referents)
            return
        self.column[new] = np.arange(len(new)) + (slots.sizes - offsets_of(counts)[:-1])[section]
        slots.items[slots.starts[section] + self.column[new]] = self.blocks.slot[new]
        slots.ends[:] += counts

    def values(self, relation: Relation) -> Array:
        """Every referent against each column. It has 0 against itself."""
        values, done = self._values.get(relation) or (self.blocks.zero_values(), 0 * self._room)
        if (done < self.slots.sizes).any():
            relation(self._batch, self.blocks, Columns(self.slots, done), values)
            referents, blocks = np.flatnonzero(self.column >= 0), self.blocks
            section = self.section[referents]
            rows = (referents - blocks.first_referents[section]) * blocks.widths[section]
            values[blocks.first_values[section] + rows + self.column[referents]] = 0
            self._values[relation] = values, self.slots.sizes
        return values


class ContextEntities:
    """The likeliest referents of each section in one step, and matrices of weights over them.

    `weights` count the other mentions that mean an entity, up to 1, and `shares` sum to 1. In
    `near_shares`, near mentions count most. `own_votes` is that count for each row's own entity.
    """

    def __init__(self, step: Step[WikiBatch]) -> None:
        batch, likely = step.batch, step.once(probabilities)
        relations = batch.once(_Relations)
        ranked = np.lexsort((-batch.highest_by_referent(likely), relations.section))
        is_chosen = np.empty(len(ranked), np.bool_)
        places = np.arange(len(ranked)) - batch.first_referents[relations.section]
        is_chosen[ranked] = places < _MAX_CONTEXT_ENTITIES
        relations.add(np.flatnonzero(is_chosen))

        self.blocks, self.columns, self.values = relations.blocks, relations.slots, relations.values
        self.weights, self.shares, self.near_shares = (self.blocks.zero_weights() for _ in range(3))
        self.own_votes = np.zeros(len(likely), np.float32)
        column = np.where(is_chosen, relations.column, -1)[batch.referent]
        sums = self.weights, self.near_shares
        _count_votes(self.blocks, Voters.of(batch), column, likely.astype(np.float32), *sums)
        _share_out(self.blocks, column, self.weights, self.shares, self.near_shares, self.own_votes)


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
            total = near_total = _SMOOTHING
            for k in range(len(received)):
                received[k] = min(received[k], np.float32(1))
                total, near_total = total + received[k], near_total + own_near[k]
            for k in range(len(received)):
                own_shares[k], own_near[k] = received[k] / total, own_near[k] / near_total


@compiled()
def word_votes(
    voters: Voters, first_mentions: Array, sections: Array, keys: Array, expected: Array
) -> Array:
    """For each sorted key `word << 32 | mention`, the mean `expected` of the word at the section's
    other mentions: in row 0 with all alike, and in row 1 with the near ones counting most."""
    totals = np.full((2, len(sections)), _SMOOTHING)
    for mention, section in enumerate(sections):
        for voter in range(first_mentions[section], first_mentions[section + 1]):
            vote, near_vote = votes_of(voters, voter, mention)
            totals[0, mention] += vote
            totals[1, mention] += near_vote
    means, start = np.zeros((2, len(keys)), np.float32), 0
    for cell, key in enumerate(keys):
        mention, word = key & 0xFFFFFFFF, key >> 32 << 32
        while keys[start] < word + first_mentions[sections[mention]]:
            start += 1
        other = start
        while other < len(keys) and keys[other] < word + first_mentions[sections[mention] + 1]:
            vote, near_vote = votes_of(voters, keys[other] & 0xFFFFFFFF, mention)
            means[0, cell] += vote / totals[0, mention] * expected[other]
            means[1, cell] += near_vote / totals[1, mention] * expected[other]
            other += 1
    return means
