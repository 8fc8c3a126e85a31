"""Sections of texts with their mentions and candidates, laid out as arrays for the features."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Generic, Self, TypeVar

import numpy as np

from wikined.linking.ranking.groups import Groups
from wikined.linking.sections import Section
from wikined.linking.wikipedia.candidates import CandidateSource, from_fuller_names
from wikined.linking.wikipedia.evidence import Evidence, Shares
from wikined.linking.wikipedia.readings import Reading
from wikined.store.arrays import Array, offsets_of
from wikined.text.characters import Texts

Result = TypeVar("Result")


class _Memo:
    """Lets features share their work, without any order among them."""

    def once(self, compute: Callable[[Self], Result]) -> Result:
        """`compute(self)`, which is kept for the next caller."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: Result = self._results[compute]
        return result

    def forget(self) -> None:
        """Free what was kept. It refers back to this object, so it would wait for a collection."""
        self._results.clear()

    @cached_property
    def _results(self) -> dict[object, Any]:
        return {}


class Rows(_Memo):
    """Each pair of a mention and a candidate is a *row*; each distinct candidate has a *slot*.

    A passage holds sections of many documents, so that each step works on long arrays. What a
    section gets never depends on the others. No label is held here, so no feature can see one.
    """

    surfaces: list[str]  # of each mention
    titles: list[str]  # of each slot, as a labelled set names it
    entities: Array  # of each slot
    groups: Groups
    slot: Array  # this and the rest of each row
    prior: Array
    links: Array

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self.members = list(chain.from_iterable(one.members for one in sections))
        self.followers = list(chain.from_iterable(one.followers for one in sections))
        sizes = [len(one.spans) for one in sections]
        self.first_mentions = offsets_of(sizes)  # of each section
        self.section = np.repeat(np.arange(len(sections)), sizes)  # of each mention

    def of_mentions(self, values: Array | Sequence[float]) -> Array:
        """For each row, the value of its mention."""
        return np.asarray(values)[self.groups.mention]

    def of_sections(self, values: Array) -> Array:
        """For each row, the value of its section."""
        return self.of_mentions(values[self.section])

    @cached_property
    def surface_ids(self) -> Array:
        """A number for each mention, the same for those of a section that are spelt alike."""
        numbers: dict[tuple[int, str], int] = {}
        keys = zip(self.section.tolist(), map(str.lower, self.surfaces), strict=True)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


class Passage(Rows):
    """The rows of a wiki's entities.

    Each distinct surface is a *name*. Each distinct candidate of a section is a *referent*.
    """

    def __init__(
        self,
        source: CandidateSource,
        read: Callable[[list[str]], list[Reading]],
        sections: Sequence[Section],
    ) -> None:
        super().__init__(sections)
        self.knowledge, self.source = source.knowledge, source
        self.readings = read([one.text[start:end] for one in sections for start, end in one.spans])
        self.surfaces = [reading.name for reading in self.readings]
        numbers: dict[str, int] = {}
        self.name = np.array([numbers.setdefault(one, len(numbers)) for one in self.surfaces])
        self.names = list(numbers)
        self.evidence = Evidence(source.look_up, self.names)
        if sections[0].candidates is None:
            found = source.find(self.evidence, self.name, lambda: self.from_fuller)
        else:
            found = source.listed([own for one in sections for own in one.candidates or ()])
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
        highest = np.zeros(len(self.referent_slots))
        np.maximum.at(highest, self.referent, values.astype(np.float64))
        return highest

    @cached_property
    def referent(self) -> Array:
        """Each row's referent. They are numbered by section, and then by title."""
        return self._referents[1]

    @cached_property
    def referent_slots(self) -> Array:
        """Each referent's slot."""
        return self._referents[0] & 0xFFFFFFFF

    @cached_property
    def first_referents(self) -> Array:
        """Each section's first referent, and the end of the last section's."""
        return self._referents[0].searchsorted(np.arange(len(self.sections) + 1) << 32)

    @cached_property
    def _referents(self) -> tuple[Array, Array]:
        return np.unique(self.of_mentions(self.section) << 32 | self.slot, return_inverse=True)

    @cached_property
    def from_fuller(self) -> Shares:
        """For each mention, the entities of its fuller forms in its section."""
        names, firsts = self.name.tolist(), self.first_mentions.tolist()
        return from_fuller_names(self.evidence, [names[a:b] for a, b in pairwise(firsts)])

    @cached_property
    def repeats(self) -> Array:
        """For each mention, how many are spelt like it, itself included."""
        return np.bincount(self.surface_ids)[self.surface_ids]

    @cached_property
    def texts(self) -> Texts:
        """The text of each section."""
        return Texts.of_many([one.text for one in self.sections])

    @cached_property
    def tokens(self) -> tuple[Array, Array]:
        """Where each word of the `texts` starts and ends."""
        return self.knowledge.vocabulary.tokenizer.spans(self.texts)

    @cached_property
    def word_ids(self) -> Array:
        """Each token's word, or -1."""
        return self.knowledge.vocabulary.ids_at(self.texts.codes, *self.tokens)

    @cached_property
    def first_tokens(self) -> Array:
        """Each section's first token, and the end of the last section's."""
        return self.tokens[0].searchsorted(self.texts.offsets)

    @cached_property
    def token_limits(self) -> tuple[Array, Array]:
        """For each mention, its section's first token and the one after its last."""
        return self.first_tokens[self.section], self.first_tokens[self.section + 1]

    @cached_property
    def token_spans(self) -> tuple[Array, Array]:
        """Each mention's first token, and the one after its last."""
        spans = np.array([span for one in self.sections for span in one.spans])
        starts, ends = spans.T + self.texts.offsets[self.section]
        first = np.searchsorted(self.tokens[1], starts, side="right")
        return first, np.maximum(first, np.searchsorted(self.tokens[0], ends))

    @cached_property
    def types(self) -> Array:
        """Each slot's type, as its place in `TYPES`, or -1."""
        return np.where(self.entities >= 0, self.knowledge.types.codes[self.entities], -1)

    @cached_property
    def has_vector(self) -> Array:
        """Which slots have a trained vector."""
        return (self.entities >= 0) & (self.knowledge.vectors.entity_norms[self.entities] > 0)

    @cached_property
    def vectors(self) -> Array:
        """Each slot's vector, or zeros."""
        vectors = self.knowledge.vectors.entities[self.entities]
        vectors[~self.has_vector] = 0
        return vectors


AnyPassage = TypeVar("AnyPassage", bound=Rows)


class Step(_Memo, Generic[AnyPassage]):
    """A passage in one of the ranker's two steps. In the second, `scores` are the first one's."""

    def __init__(self, passage: AnyPassage, scores: Array | None) -> None:
        self.passage, self.scores = passage, scores
