"""A text with its mentions and their candidates from a catalogue."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.matches import Matches, match
from wikined.linking.documents import ListedCandidate, Span
from wikined.linking.passage import Rows
from wikined.linking.passage_reader import Reader
from wikined.linking.ranking.groups import Groups
from wikined.linking.recipe import Recipe
from wikined.linking.sections import Section
from wikined.linking.short_forms import Shortening, defined_abbreviations
from wikined.store.arrays import offsets_of
from wikined.store.remembered import CACHED_SURFACES

_LONGEST_MENTION = 1000
_ABBREVIATION = re.compile(r"\(\s*[\w.&/-]+\s*\)|[^\W_][\w.&/-]*")
_PEOPLE = frozenset(("person", "people", "employee", "author", "contact", "per"))


class CataloguePassage(Rows):
    """The rows of one section.

    `matches` describes each row. `surfaces` are the mentions with abbreviations spelt out.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        search: Callable[[str], Matches],
        section: Section,
    ) -> None:
        super().__init__([section])
        self.catalogue, self.text, self.spans = catalogue, section.text, section.spans
        self.surfaces = spelt_out(self.text, self.spans)
        found = list(map(search, self.surfaces))
        if section.candidates is not None:
            found = [
                _listed(catalogue, *pair) for pair in zip(found, section.candidates, strict=True)
            ]
        self.matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
        self.groups = Groups(offsets_of([len(own.entry) for own in found]))
        self.entities, self.slot = np.unique(self.matches.entry, return_inverse=True)
        self.titles = list(map(catalogue.entries.key, self.entities.tolist()))
        self.links = self.catalogue.label_totals(self.entities)[self.slot]
        # A share of the labels with the mention's words, or else of the names that it spells.
        weights = self.matches.labels + 0.01 * (self.matches.similarity == 1)
        self.prior = weights / np.maximum(self.groups.total(weights), 1e-9)


def _listed(catalogue: Catalogue, matches: Matches, listed: list[ListedCandidate]) -> Matches:
    """Only the matches that a caller listed."""
    kept = np.isin(matches.entry, [catalogue.entries.find(one.title) for one in listed])
    return Matches(*(column[kept] for column in matches))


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


class CatalogueReader(Reader[CataloguePassage]):
    """Gives mentions their candidates from the catalogue.

    Training hides the labels of one `fold`, or with `unseen` the alias that a mention spells.
    """

    def __init__(
        self, model: Path, recipe: Recipe, fold: int | None = None, unseen: bool = False
    ) -> None:
        super().__init__(model, recipe)
        self.catalogue = Catalogue(model).without_fold(fold)
        search = partial(match, self.catalogue, limit=recipe.max_candidates, is_unseen=unseen)
        self._search = lru_cache(CACHED_SURFACES)(search)

    def shortened(self, pairs: Iterable[Shortening]) -> set[Shortening]:
        """The last words of a person's name stand for it."""
        return {pair for pair in pairs if self._shortens(*pair)}

    def _shortens(self, full_name: str, part: str) -> bool:
        entries = self.catalogue.entries
        if _PEOPLE.isdisjoint(map(str.lower, entries.type_names)) or not full_name.endswith(part):
            return False
        matches = self._search(full_name)
        types = (entries.get(one, "type") or "" for one in matches.entry[matches.similarity == 1])
        return part[0].isupper() and not _PEOPLE.isdisjoint(map(str.lower, types))

    def _passages(self, sections: Iterable[Section]) -> Iterator[CataloguePassage]:
        return map(partial(CataloguePassage, self.catalogue, self._search), sections)
