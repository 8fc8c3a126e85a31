"""Sections of texts with their mentions and candidates, laid out as arrays for the features."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, Generic, Self, TypeVar

import numpy as np

from wikined.linking.backend import Backend
from wikined.linking.documents import Document
from wikined.linking.lazy import lazy
from wikined.linking.ranking.groups import Groups
from wikined.linking.sections import Section, sections
from wikined.linking.text import Text
from wikined.store.arrays import Array, offsets_of

Result = TypeVar("Result")


class _Memo:
    """Lets features share their work, without any order among them."""

    def __init__(self) -> None:
        self._results: dict[object, Any] = {}

    def once(self, compute: Callable[[Self], Result]) -> Result:
        """`compute(self)`, which is kept for the next caller."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: Result = self._results[compute]
        return result

    def forget(self) -> None:
        """Free what was kept. It refers back to this object, so it would wait for a collection."""
        self._results.clear()


class Batch(_Memo):
    """Each pair of a mention and a candidate is a *row*; each distinct candidate has a *slot*.

    A batch holds sections of many documents, so that each step works on long arrays. What a
    section gets never depends on the others. No label is held here, so no feature can see one.
    """

    surfaces: list[str]  # of each mention, as it is looked up
    titles: list[str]  # of each slot, as a labelled set names it
    entities: Array  # of each slot
    groups: Groups
    slot: Array  # this and the rest of each row
    prior: Array
    links: Array

    def __init__(self, text: Text, sections: Sequence[Section]) -> None:
        super().__init__()
        self.sections = sections
        self.text = text.part([section.stretch for section in sections])
        self.members = list(chain.from_iterable(section.members for section in sections))
        self.followers = list(chain.from_iterable(section.followers for section in sections))
        self.written = [  # each mention's words
            string[start:end]
            for string, section in zip(self.text.strings, sections, strict=True)
            for start, end in section.spans
        ]
        sizes = [len(section.spans) for section in sections]
        self.first_mentions = offsets_of(sizes)  # of each section
        self.section = np.arange(len(sections)).repeat(sizes)  # of each mention

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.slot)

    @property
    def has_neighbours(self) -> bool:
        """Whether some section has more than one mention."""
        return len(self.members) > len(self.sections)

    def of_mentions(self, values: Array | Sequence[float]) -> Array:
        """For each row, the value of its mention."""
        return np.asarray(values)[self.groups.mention]

    def of_sections(self, values: Array) -> Array:
        """For each row, the value of its section."""
        return self.of_mentions(values[self.section])

    @lazy
    def surface_ids(self) -> Array:
        """A number for each mention, the same for those of a section that are spelt alike."""
        numbers: dict[tuple[int, str], int] = {}
        keys = zip(self.section.tolist(), map(str.lower, self.surfaces), strict=True)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    @lazy
    def token_limits(self) -> tuple[Array, Array]:
        """For each mention, its section's first word and the one after its last."""
        return self.text.first_words[self.section], self.text.first_words[self.section + 1]

    @lazy
    def token_spans(self) -> tuple[Array, Array]:
        """Each mention's first word, and the one after its last."""
        spans = np.array([span for section in self.sections for span in section.spans])
        return self.text.words_within(self.section, spans)


AnyBatch = TypeVar("AnyBatch", bound=Batch)


class Step(_Memo, Generic[AnyBatch]):
    """A batch in one of the ranker's two steps. In the second, `scores` are the first one's."""

    def __init__(self, batch: AnyBatch, scores: Array | None) -> None:
        super().__init__()
        self.batch, self.scores = batch, scores

    def __len__(self) -> int:
        return len(self.batch)


def look_up(backend: Backend, text: Text, documents: Sequence[Document]) -> Iterator[Batch]:
    """The documents' mentions in order, with their candidates. Training and linking both use it."""
    full_forms = backend.full_forms(text, documents)
    every = chain.from_iterable(map(sections, range(len(documents)), documents, full_forms))
    for _, alike in groupby(every, lambda section: section.candidates is None):
        for batch in backend.batches(text, alike):
            if batch.titles:
                yield batch
                batch.forget()
