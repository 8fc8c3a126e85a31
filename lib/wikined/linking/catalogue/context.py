"""The words around mentions, against the descriptions of their candidates."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wikined.embedding.word_sums import unit
from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.names import read_name
from wikined.linking.text import Text
from wikined.store.arrays import Array
from wikined.text import typography

_REACH = 150  # words on each side
_HALF_DISTANCE = 12
_SURPRISE = 0.3
_SENTENCE_DISTANCE = 12  # what the end of a sentence adds, in words


class Surroundings:
    """A text's words, weighted by how near to a mention they stand."""

    def __init__(self, catalogue: Catalogue, text: Text) -> None:
        self._catalogue, self._text = catalogue, text
        self._starts, self._ends, self._words = text.starts, text.ends, text.spelt
        self._places = np.cumsum(1 + _SENTENCE_DISTANCE * (text.gaps[:-1] >= typography.DOT))
        self._informs = catalogue.language.classes(self._words) != WordClass.FUNCTION

    def nearness(self, start: int, end: int, inside: bool = False) -> tuple[slice, Array]:
        """The words around a span, and their weights. Those `inside` it count only if asked for."""
        first, last = self._ends.searchsorted(start, "right"), self._starts.searchsorted(end)
        if first >= last:
            return slice(0), np.zeros(0)
        opening, closing = self._text.first_words[self._text.text_numbers[first] :][:2]
        around = slice(max(first - _REACH, opening), min(last + _REACH, closing))
        places = self._places[around]
        distances = np.maximum(self._places[first] - places, places - self._places[last - 1])
        weights = 1 / (1 + (np.maximum(distances, 0) / _HALF_DISTANCE) ** 2)
        return around, weights * (inside | (distances > 0)) * self._informs[around]

    def direction(self, start: int, end: int) -> Array:
        """The mean vector of the words around a span."""
        around, weights = self.nearness(start, end)
        return unit(weights @ self._catalogue.language.directions(self._words[around]))

    def overlaps(self, start: int, end: int, entries: Array, name: Sequence[str] = ()) -> Array:
        """For each entry, the weight of its describing words around a span.

        Given the stems of the `name`, the span's other words count too, as in "Acme Ltd, Cork".
        """
        around, weights = self.nearness(start, end, inside=bool(name))
        if name:
            weights *= ~np.isin(self._word_ids[around], self._catalogue.word_ids(name))
        owners, words = self._catalogue.names.words_of_entries.joined(entries)
        shared = np.isin(words, self._word_ids[around])
        owners, words = owners[shared], words[shared]
        nearest = ((words[:, None] == self._word_ids[around]) * weights).max(axis=1, initial=0)
        weights = nearest * self._catalogue.description_weights(words)
        return np.log1p(np.bincount(owners, weights, len(entries)))

    @cached_property
    def _word_ids(self) -> Array:
        return self._catalogue.word_ids(self._catalogue.language.stems(self._words))


def description_direction(catalogue: Catalogue, entry: int) -> Array:
    """The mean vector of an entry's describing words; zeros if it has none."""
    _, words = catalogue.names.words_of_entries.joined(np.array([entry]))
    vectors = catalogue.language.directions(list(map(catalogue.word, words.tolist())))
    return unit(catalogue.description_weights(words) @ vectors)


class Context:
    """Descriptions only decide between namesakes: a mention's rows with its most similar name."""

    def __init__(self, batch: CatalogueBatch) -> None:
        self._batch, groups, matches = batch, batch.groups, batch.matches
        fit = matches["level"] + matches["similarity"] - matches["disagrees"]
        is_best = fit >= groups.best(fit) - 0.1
        is_described = batch.catalogue.names.words_of_entries.sizes(matches["entry"]) > 0
        rows = np.flatnonzero(is_best & is_described & (groups.total(is_best * 1) > 1))
        mentions, starts = np.unique(groups.mention[rows], return_index=True)
        spans = np.array([span for section in batch.sections for span in section.spans])
        spans += batch.text.characters.offsets[batch.section, None]
        self._contests = list(
            zip(spans[mentions].tolist(), np.split(rows, starts[1:]), strict=False)
        )

    def overlap(self) -> Array:
        """For each row, the weight of the describing words that the text has."""
        values, entries = np.zeros(len(self._batch.slot)), self._batch.matches["entry"]
        catalogue, names = self._batch.catalogue, self._batch.matches["name"]
        for (start, end), rows in self._contests:
            written = catalogue.names.written[names[rows[0]]]
            name = read_name(written, catalogue.language.is_english).stems
            # The more namesakes there are, the more it says that one of them fits.
            surprise = 1 + _SURPRISE * np.log(max(len(rows) / 2, 1))
            values[rows] = surprise * self._surroundings.overlaps(start, end, entries[rows], name)
        return values

    def fit(self) -> Array:
        """For each row, the cosine between its description and the words around."""
        values, entries = np.zeros(len(self._batch.slot)), self._batch.matches["entry"]
        catalogue = self._batch.catalogue
        for span, rows in self._contests if catalogue.language.has_vectors else ():
            described = [description_direction(catalogue, entry) for entry in entries[rows]]
            values[rows] = np.array(described) @ self._surroundings.direction(*span)
        return values

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._batch.catalogue, self._batch.text)
