"""How well a candidate fits the other entities of the text, each weighted by how likely it is."""

import numpy as np

from wikined.linking.features.loops import paired_dots, shared_items, strongest
from wikined.linking.features.space import Space
from wikined.linking.passage import Columns, Passage
from wikined.store.arrays import Array, offsets_of

_MAX_COMPANY = 150
# Only the in-links from the lowest page ids are compared: the same sample for every entity.
_MAX_IN_LINKS = 1000
_HALF_DISTANCE = 8  # tokens


class Company:
    """Coherence by vectors, links and titles. It keeps what the two steps have in common."""

    def __init__(self, space: Space) -> None:
        self._space, passage = space, space.passage
        ids, first = passage.surface_ids, passage.token_spans[0]
        mention = passage.groups.mention
        # A mention never votes for its own spelling.
        self._others = (ids != ids[:, np.newaxis]).astype(np.float32)
        gaps = np.abs(first - first[:, np.newaxis]).astype(np.float32)
        self._nearness = self._others / (1 + (gaps / _HALF_DISTANCE) ** 2)
        repeats = np.bincount(ids)[ids]
        self._other_repeats = np.where(repeats > 1, repeats - 1, np.nan)[mention]
        self._surface_and_slot = ids[mention] * len(passage.titles) + passage.slot
        self._distinct_words, self._word = np.unique(space.other_words[0], return_inverse=True)
        # By vectors, shared links and direct links; a slot's column is filled when it is needed.
        self._related = np.full(len(passage.titles), -1)
        self._relations = np.zeros((3, len(passage.titles), 0), np.float32)

    def columns(self, belief: Array) -> Columns:
        """The features, if `belief` is each row's probability so far."""
        passage = self._space.passage
        slot, mention = passage.slot, passage.groups.mention

        # The company is the likeliest entities.
        likeliest = np.zeros(len(passage.titles))
        np.maximum.at(likeliest, slot, belief)
        members = np.sort(np.argsort(-likeliest, kind="stable")[:_MAX_COMPANY])
        place = np.full(len(passage.titles), -1)
        place[members] = np.arange(len(members))
        column = place[slot]
        is_member = column >= 0
        beliefs = np.zeros((len(passage.spans), len(members)), np.float32)
        beliefs[mention[is_member], column[is_member]] = belief[is_member]
        votes = self._others @ beliefs
        weights, near = np.minimum(votes, 1), self._nearness @ beliefs
        weight_shares, near_shares = _shares(weights), _shares(near)

        similarity, shared, linked = self._relations_to(members)
        same = np.bincount(self._surface_and_slot, belief)[self._surface_and_slot]
        return {
            "company_fit": paired_dots(similarity, slot, weight_shares, mention),
            "company_near_fit": paired_dots(similarity, slot, near_shares, mention),
            "company_best_fit": strongest(similarity, weights, slot, mention, 3),
            "shared_links": paired_dots(shared, slot, weight_shares, mention),
            "shared_links_near": paired_dots(shared, slot, near_shares, mention),
            "shared_links_best": strongest(shared, weights, slot, mention, 2),
            "direct_links": paired_dots(linked, slot, weights, mention),
            "named_elsewhere": np.where(is_member, votes[mention, column], 0),
            "repeated_belief": (same - belief) / self._other_repeats,
        } | self._by_titles(belief)

    def _by_titles(self, belief: Array) -> Columns:
        """Whether other mentions stand for titles with the same other words, as teams do."""
        space = self._space
        row = space.other_word_rows
        cells = space.passage.groups.mention[row], self._word
        used = np.zeros((len(self._others), len(self._distinct_words)), np.float32)
        np.add.at(used, cells, belief[row].astype(np.float32))
        return {
            "title_company": space.other_words_mean((_shares(self._others) @ used)[cells]),
            "title_company_near": space.other_words_mean((_shares(self._nearness) @ used)[cells]),
        }

    def _relations_to(self, members: Array) -> Array:
        """Each slot against each member; 0 for itself."""
        space, new = self._space, members[self._related[members] < 0]
        if len(new):
            similarity = space.entities @ space.entities[new].T
            added = np.stack([similarity, *_link_relations(space.passage, new)])
            added[:, new, np.arange(len(new))] = 0
            self._related[new] = self._relations.shape[2] + np.arange(len(new))
            self._relations = np.concatenate([self._relations, added], axis=2)
        return self._relations.take(self._related[members], axis=2)


def _shares(weights: Array) -> Array:
    return weights / (weights.sum(axis=1, keepdims=True) + np.float32(1e-3))


def _link_relations(passage: Passage, members: Array) -> tuple[Array, Array]:
    """For slots and members: the cosine of their in-links, and whether one links to the other."""
    graph, entities = passage.knowledge.graph, passage.entities
    starts = graph.in_offsets[entities] * (entities >= 0)
    sizes = np.minimum(graph.in_offsets[entities + 1] - starts, _MAX_IN_LINKS) * (entities >= 0)

    def overlap(keys: Array, owners: Array) -> Array:
        index = keys.astype(np.int64), owners, len(members)
        return shared_items(graph.in_links, starts, starts + sizes, *index)

    owners = np.repeat(np.arange(len(members)), sizes[members])
    places = np.arange(len(owners)) + (starts[members] - offsets_of(sizes[members])[:-1])[owners]
    lengths = np.sqrt(sizes + 1, dtype=np.float32)
    shared = overlap(graph.in_links[places], owners) / np.outer(lengths, lengths[members])

    out_starts = graph.out_offsets[entities] * (entities >= 0)
    out_ends = graph.out_offsets[entities + 1] * (entities >= 0)
    themselves = entities[members], np.arange(len(members))
    linked = shared_items(graph.out_links, out_starts, out_ends, *themselves, len(members))
    return shared, linked + overlap(*themselves)
