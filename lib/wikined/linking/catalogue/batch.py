"""A text with its mentions and their candidates from a catalogue."""

import re
from collections.abc import Callable

import numpy as np

from wikined.linking.batch import Batch
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.matches import EntryMatches
from wikined.linking.documents import ListedCandidate, Span
from wikined.linking.ranking.groups import Groups
from wikined.linking.sections import Section
from wikined.linking.short_forms import defined_abbreviations
from wikined.linking.text import Text
from wikined.store.arrays import offsets_of

_LONGEST_MENTION = 1000
_ABBREVIATION = re.compile(r"\(\s*[\w.&/-]+\s*\)|[^\W_][\w.&/-]*")


class CatalogueBatch(Batch):
    """The rows of one section.

    `matches` describes each row. `surfaces` are the mentions with abbreviations spelt out.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        search: Callable[[str], EntryMatches],
        text: Text,
        section: Section,
    ) -> None:
        super().__init__(text, [section])
        self.catalogue, self.spans = catalogue, section.spans
        self.surfaces = spelt_out(self.text.strings[0], self.spans)
        found = list(map(search, self.surfaces))
        if section.candidates is not None:
            found = [
                _listed(catalogue, *pair) for pair in zip(found, section.candidates, strict=True)
            ]
        self.matches = EntryMatches(*map(np.concatenate, zip(*found, strict=True)))
        self.groups = Groups(offsets_of([len(own.entry) for own in found]))
        self.entities, self.slot = np.unique(self.matches.entry, return_inverse=True)
        self.titles = list(map(catalogue.entries.key, self.entities.tolist()))
        self.links = self.catalogue.label_totals(self.entities)[self.slot]
        # A share of the labels with the mention's words, or else of the names that it spells.
        weights = self.matches.labels + 0.01 * (self.matches.similarity == 1)
        self.prior = weights / np.maximum(self.groups.total(weights), 1e-9)


def _listed(
    catalogue: Catalogue, matches: EntryMatches, listed: list[ListedCandidate]
) -> EntryMatches:
    """Only the matches that a caller listed."""
    kept = np.isin(matches.entry, [catalogue.entries.find(one.title) for one in listed])
    return EntryMatches(*(column[kept] for column in matches))


def spelt_out(text: str, spans: list[Span]) -> list[str]:
    """The spans' words, with each defined abbreviation in full, or left out if in brackets."""
    full_forms = {short: text[slice(*span)] for short, span in defined_abbreviations(text).items()}

    def in_full(word: re.Match[str]) -> str:
        if word[0].startswith("("):
            return "" if word[0].strip("() ") in full_forms else word[0]
        head, hyphen, tail = word[0].partition("-")
        return full_forms.get(word[0]) or full_forms.get(head, head) + hyphen + tail

    surfaces = (text[start : min(end, start + _LONGEST_MENTION)] for start, end in spans)
    return [" ".join(_ABBREVIATION.sub(in_full, surface).split()) for surface in surfaces]
