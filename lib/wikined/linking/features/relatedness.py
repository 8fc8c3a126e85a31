"""How related the candidates of a passage are to each other: by vectors and by links."""

from typing import NamedTuple

import numpy as np

from wikined.linking.features.loops import shared_items
from wikined.linking.features.space import Space
from wikined.linking.passage import Passage
from wikined.store.arrays import Array, offsets_of

# Of each entity's in-links, only this many from the lowest page ids are compared.
_MAX_IN_LINKS = 1000


class Relations(NamedTuple):
    """Three float32 matrices, of every slot against some slots. A slot has 0 against itself."""

    cosines: Array
    shared_links: Array  # the cosine between the two sets of pages that link to them
    direct_links: Array  # 0, 1 or 2: in how many directions one links to the other


class Relatedness:
    """Computes a slot's column when it is first asked for, and keeps it for the second step."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._column_of = np.full(len(passage.titles), -1)
        self._columns = np.zeros((len(Relations._fields), len(passage.titles), 0), np.float32)

    def to(self, slots: Array) -> Relations:
        """Every slot against each of these."""
        new = slots[self._column_of[slots] < 0]
        if len(new):
            vectors = self._passage.once(Space).entities
            added = np.stack([vectors @ vectors[new].T, self._shared(new), self._direct(new)])
            added[:, new, np.arange(len(new))] = 0
            self._column_of[new] = self._columns.shape[2] + np.arange(len(new))
            self._columns = np.concatenate([self._columns, added], axis=2)
        return Relations(*self._columns.take(self._column_of[slots], axis=2))

    def _shared(self, slots: Array) -> Array:
        links = self._passage.knowledge.graph.in_links
        starts, ends = self._in_link_ranges()
        sizes = ends - starts
        owners, places = _joined_ranges(starts[slots], sizes[slots])
        pages = links[places].astype(np.int64)
        lengths = np.sqrt(sizes + 1, dtype=np.float32)
        counts = shared_items(links, starts, ends, pages, owners, len(slots))
        return counts / np.outer(lengths, lengths[slots])

    def _direct(self, slots: Array) -> Array:
        graph, entities = self._passage.knowledge.graph, self._passage.entities
        others, owners = entities[slots], np.arange(len(slots))
        starts, ends = _ranges(graph.out_offsets, entities)
        outward = shared_items(graph.out_links, starts, ends, others, owners, len(slots))
        starts, ends = self._in_link_ranges()
        return outward + shared_items(graph.in_links, starts, ends, others, owners, len(slots))

    def _in_link_ranges(self) -> tuple[Array, Array]:
        starts, ends = _ranges(self._passage.knowledge.graph.in_offsets, self._passage.entities)
        return starts, np.clip(ends, starts, starts + _MAX_IN_LINKS)  # even if they are damaged


def _ranges(offsets: Array, entities: Array) -> tuple[Array, Array]:
    """Where each entity's links start and end. The entity -1 has none."""
    known = entities >= 0
    return offsets[entities] * known, offsets[entities + 1] * known


def _joined_ranges(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """For ranges laid end to end: the number of each place's range, and the place."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - offsets_of(sizes)[:-1])[owners]
