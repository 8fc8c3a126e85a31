"""The mentions of some sections with their candidates from a wiki."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from wikined.linking.batch import Batch
from wikined.linking.lazy import lazy
from wikined.linking.ranking.groups import Groups
from wikined.linking.sections import Section
from wikined.linking.text import Text
from wikined.linking.wikipedia.candidates import CandidateSource, from_fuller_names
from wikined.linking.wikipedia.evidence import Shares
from wikined.linking.wikipedia.readings import Reading
from wikined.linking.wikipedia.regions import with_region
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.lists import Lists
from wikined.store.numbering import highest_by_number, numbered, places_by_number


class WikiBatch(Batch):
    """Each distinct surface is a *name*. Each distinct candidate of a section is a *referent*."""

    def __init__(
        self,
        source: CandidateSource,
        read: Callable[[list[str]], list[Reading]],
        text: Text,
        sections: Sequence[Section],
    ) -> None:
        super().__init__(text, sections)
        self.knowledge = source.knowledge
        self.readings = read(self.written)
        self.surfaces = [reading.name for reading in self.readings]
        numbers: dict[str, int] = {}
        self.name = np.array([numbers.setdefault(name, len(numbers)) for name in self.surfaces])
        self.names = list(numbers)
        self.evidence = source.evidence(self.names)
        if sections[0].candidates is None:
            found = source.find(self.evidence, self.name, self._from_text)
        else:
            found = source.listed([titles for part in sections for titles in part.candidates or ()])
        self.groups, self.slot, self.links = Groups(found.offsets), found.slot, found.links
        self.titles, self.entities = found.titles, found.entities
        self.row_names, self.row_entities = self.of_mentions(self.name), self.entities[self.slot]
        self.prior = self.shares(self.evidence.anchors, 0.0)

    def of_names(self, values: Array | Sequence[float]) -> Array:
        """For each row, the value of its mention's name."""
        return np.asarray(values)[self.row_names]

    def shares(self, by_name: Shares, missing: float = np.nan) -> Array:
        """For each row, the value that its name has for its entity."""
        return by_name.get(self.row_names, self.row_entities, missing)

    def highest_by_referent(self, values: Array) -> Array:
        """For each referent, the highest of its rows' values, which are not negative."""
        values = values.astype(np.float64, copy=False)
        return np.asarray(highest_by_number(self.referent, values, len(self.referent_slots)))

    @lazy
    def referent(self) -> Array:
        """Each row's referent. They are numbered by section, and then by title."""
        return self._referents[0]

    @lazy
    def referent_slots(self) -> Array:
        """Each referent's slot."""
        return self._referents[1]

    @lazy
    def first_referents(self) -> Array:
        """Each section's first referent, and the end of the last section's."""
        return self._referents[2]

    @lazy
    def _referents(self) -> tuple[Array, Array, Array]:
        found: tuple[Array, Array, Array] = _referents(
            self.of_mentions(self.section), self.slot, len(self.sections), len(self.titles)
        )
        return found

    @lazy
    def from_fuller(self) -> Shares:
        """For each mention, the entities of its fuller forms in its section."""
        names, firsts = self.name.tolist(), self.first_mentions.tolist()
        return from_fuller_names(self.evidence, [names[a:b] for a, b in pairwise(firsts)])

    @lazy
    def with_region(self) -> Shares:
        """For each mention, the places whose title has the region that follows it."""
        namesakes = self.evidence.names.entities.take(self.name)
        return with_region(self, namesakes, self.knowledge.entities.titles)

    def _from_text(self) -> list[Lists]:
        return [self.with_region.entities, self.from_fuller.entities]

    @lazy
    def repeats(self) -> Array:
        """For each mention, how many are spelt like it, itself included."""
        return np.bincount(self.surface_ids)[self.surface_ids]

    @lazy
    def spelling_and_slot(self) -> Array:
        """A number for each row, the same for one candidate of mentions that are spelt alike."""
        return np.asarray(numbered(self.of_mentions(self.surface_ids) << 32 | self.slot))

    @lazy
    def types(self) -> Array:
        """Each slot's type, as its place in `TYPES`, or -1."""
        return np.where(self.entities >= 0, self.knowledge.types.codes[self.entities], -1)

    @lazy
    def has_vector(self) -> Array:
        """Which slots have a trained vector."""
        return (self.entities >= 0) & (self.knowledge.vectors.entity_norms[self.entities] > 0)

    @lazy
    def vectors(self) -> Array:
        """Each slot's vector, or zeros."""
        vectors = self.knowledge.vectors.entities[self.entities]
        vectors[~self.has_vector] = 0
        return vectors


@compiled()
def _referents(section: Array, slot: Array, sections: int, slots: int) -> tuple[Array, ...]:
    """Each row's referent, each referent's slot, and each section's first referent."""
    by_slot, _ = places_by_number(slot, slots)
    order, first_rows = places_by_number(section[by_slot], sections)
    referent, their_slots = np.empty_like(slot), np.empty_like(slot)
    firsts, count = np.zeros(sections + 1, np.int64), 0
    for number in range(sections):
        for place in order[first_rows[number] : first_rows[number + 1]]:
            row = by_slot[place]
            if count == firsts[number] or their_slots[count - 1] != slot[row]:
                their_slots[count] = slot[row]
                count += 1
            referent[row] = count - 1
        firsts[number + 1] = count
    return referent, their_slots[:count], firsts
