"""A text with its mentions and their candidates, laid out as arrays for the features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any, Generic, Self, TypeVar

import numpy as np

from wikined.linking.candidates import CandidateSource
from wikined.linking.evidence import Evidence
from wikined.linking.groups import Groups
from wikined.linking.sections import Section
from wikined.store.arrays import Array, offsets_of
from wikined.text.tokens import Tokens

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

    `members` are the mentions' places among the document's spans, and `followers` for each those
    of its short forms. No label is held here, so no feature can see one.
    """

    surfaces: list[str]  # of each mention
    titles: list[str]  # of each slot, as a labelled set names it
    entities: Array  # of each slot
    groups: Groups
    slot: Array  # this and the rest of each row
    prior: Array
    links: Array

    def __init__(self, section: Section, followers: Mapping[int, list[int]]) -> None:
        self.text, self.spans, self.members = section.text, section.spans, section.members
        self.followers = [followers.get(member, []) for member in self.members]

    def of_mentions(self, values: Array | Sequence[float]) -> Array:
        """For each row, the value of its mention."""
        return np.asarray(values)[self.groups.mention]

    def highest_by_slot(self, values: Array) -> Array:
        """For each slot, the highest of its rows' values, which are not negative."""
        highest = np.zeros(len(self.titles))
        np.maximum.at(highest, self.slot, values)
        return highest

    @cached_property
    def surface_ids(self) -> Array:
        """A number for each mention, the same for those that are spelt alike."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(name.lower(), len(numbers)) for name in self.surfaces])


class Passage(Rows):
    """The rows of a wiki's entities."""

    def __init__(
        self, source: CandidateSource, section: Section, followers: Mapping[int, list[int]]
    ) -> None:
        super().__init__(section, followers)
        self.knowledge, self.source = source.knowledge, source
        self.readings = [source.read(self.text[start:end]) for start, end in self.spans]
        self.surfaces = [reading.name for reading in self.readings]
        if section.candidates is not None:
            self.candidates = [source.listed(listed) for listed in section.candidates]
        else:
            self.candidates = source.find(self.surfaces, lambda: self.from_fuller)
        rows = list(chain.from_iterable(self.candidates))
        distinct = sorted({row.title: row.entity for row in rows}.items())
        slots = {title: slot for slot, (title, _) in enumerate(distinct)}
        self.titles = list(slots)
        self.entities = np.array([entity for _, entity in distinct], np.int64)
        self.groups = Groups(offsets_of([len(own) for own in self.candidates]))
        self.slot = np.array([slots[row.title] for row in rows], np.int64)
        self.links = np.array([row.links for row in rows], np.float64)
        self._entity_lists = [[row.entity for row in own] for own in self.candidates]
        self.prior = self.shares([source.look_up.priors(name).of for name in self.surfaces], 0.0)

    def shares(self, by_mention: Sequence[dict[int, float]], missing: float = np.nan) -> Array:
        """For each row, the value that its mention's mapping holds for its entity."""
        pairs = zip(by_mention, self._entity_lists, strict=True)
        values = (map(of.get, entities, repeat(missing)) for of, entities in pairs)
        return np.fromiter(chain.from_iterable(values), np.float64, len(self.slot))

    def pairs(self, by_slot: Iterable[str], by_mention: Iterable[str]) -> list[tuple[str, str]]:
        """For each row, the strings of its slot and of its mention."""
        left, right = list(by_slot), list(by_mention)
        rows = zip(self.slot.tolist(), self.groups.mention.tolist(), strict=True)
        return [(left[slot], right[mention]) for slot, mention in rows]

    @cached_property
    def evidence(self) -> list[Evidence]:
        """What the dictionary holds for each mention."""
        return list(map(self.source.look_up.evidence, self.surfaces))

    @cached_property
    def from_fuller(self) -> dict[str, dict[int, float]]:
        """For each surface, the entities of its fuller forms in the text."""
        return self.source.from_fuller_names(list(dict.fromkeys(self.surfaces)))

    @cached_property
    def repeats(self) -> Array:
        """For each mention, how many are spelt like it, itself included."""
        return np.bincount(self.surface_ids)[self.surface_ids]

    @cached_property
    def tokens(self) -> Tokens:
        """The words of the text."""
        return self.knowledge.vocabulary.tokenizer.tokenize(self.text)

    @cached_property
    def word_ids(self) -> Array:
        """Each token's word, or -1."""
        return self.knowledge.vocabulary.ids(self.tokens.words)

    @cached_property
    def token_spans(self) -> tuple[Array, Array]:
        """Each mention's first token, and the one after its last."""
        spans = np.array(self.spans)
        starts, ends = spans[:, 0], spans[:, 1]
        first = np.searchsorted(self.tokens.ends, starts, side="right")
        return first, np.maximum(first, np.searchsorted(self.tokens.starts, ends))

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
