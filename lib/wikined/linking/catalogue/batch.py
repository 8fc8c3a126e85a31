"""Texts with their mentions and their candidates from a catalogue."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from wikined.linking.batch import Batch
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.matches import MATCH
from wikined.linking.documents import ListedCandidate, Span
from wikined.linking.ranking.groups import Groups
from wikined.linking.sections import Section
from wikined.linking.short_forms import defined_abbreviations
from wikined.linking.text import Text
from wikined.store.arrays import Array, offsets_of

_LONGEST_MENTION = 1000
_ABBREVIATION = re.compile(r"\(\s*[\w.&/-]+\s*\)|[^\W_][\w.&/-]*")


class CatalogueBatch(Batch):
    """`matches` has a `MATCH` for each row. `surfaces` have abbreviations spelt out."""

    def __init__(
        self,
        catalogue: Catalogue,
        search: Callable[[list[str]], list[Array]],
        text: Text,
        sections: Sequence[Section],
    ) -> None:
        super().__init__(text, sections)
        self.catalogue, self.surfaces = catalogue, []
        for string, section in zip(self.text.strings, sections, strict=True):
            self.surfaces += spelt_out(string, section.spans)
        found = search(self.surfaces)
        if sections[0].candidates is not None:
            listed = chain.from_iterable(section.candidates or () for section in sections)
            found = [_listed(catalogue, *pair) for pair in zip(found, listed, strict=True)]
        self.matches = np.concatenate([rows.view(np.int32) for rows in found]).view(MATCH)
        self.groups = Groups(offsets_of(list(map(len, found))))
        self.entities, self.slot = np.unique(self.matches["entry"], return_inverse=True)
        self.titles = list(map(catalogue.entries.key, self.entities.tolist()))
        self.links = self.catalogue.label_totals(self.entities)[self.slot]
        # A share of the labels with the mention's words, or else of the names that it spells.
        weights = self.matches["labels"] + 0.01 * (self.matches["level"] > Level.NEAR)
        self.prior = weights / np.maximum(self.groups.total(weights), 1e-9)


def _listed(catalogue: Catalogue, matches: Array, listed: list[ListedCandidate]) -> Array:
    """Only the matches that a caller listed."""
    entries = [catalogue.entries.find(candidate.title) for candidate in listed]
    return np.asarray(matches[np.isin(matches["entry"], entries)])


def spelt_out(text: str, spans: list[Span]) -> list[str]:
    """The spans' words, with each defined abbreviation in full, or left out if in brackets."""
    full_forms = {short: text[slice(*span)] for short, span in defined_abbreviations(text).items()}

    def in_full(word: re.Match[str]) -> str:
        if word[0].startswith("("):
            return "" if word[0].strip("() ") in full_forms else word[0]
        head, hyphen, tail = word[0].partition("-")
        return full_forms.get(word[0]) or full_forms.get(head, head) + hyphen + tail

    surfaces = (text[start : min(end, start + _LONGEST_MENTION)] for start, end in spans)
    if full_forms:
        surfaces = (_ABBREVIATION.sub(in_full, surface) for surface in surfaces)
    return [" ".join(surface.split()) for surface in surfaces]
