"""Names as people write them: from a mention's words to the name under which the wiki knows it."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wikined.linking.evidence import CACHED_SURFACES
from wikined.linking.knowledge import Knowledge
from wikined.text import scripts
from wikined.text.hashing import hash_strings
from wikined.text.surfaces import LOOSE, one_edit_from
from wikined.text.titles import split_title

_LINE_BREAK = scripts.pattern(r"(?<=\p{L})[-‐\u00ad][ \t]*+\r?\n\s*+(?=\p{Ll})")
_CLITIC = scripts.pattern(r"(?<=\S) ?['’]\p{Ll}{0,4}$")  # "Obama's", "Ankara'da"
_FIRST_WORD = scripts.pattern(r"(\p{L}++)(?: |['’] ?)(?=\S)")
_ENDS_WITH_HYPHENATED = scripts.pattern(r"(?<=\p{Lu}.*)-\p{Ll}++$")  # "London-based"
_SIGNS = " #@\"“”„«»‘’'()[]{},;:"
_FUNCTION_WORDS = 30  # the commonest words, among which are a language's articles
_LONGEST_NAME = 255
_TYPO_LENGTHS = range(7, 40)
_LINKS_TO_MISSPELL = 3


class Change(IntEnum):
    """How far a reading is from what was written. Each is less safe than the one before."""

    NONE = 0
    CASE = 1
    SPELLING = 2  # accents, dots, spaces
    TRIMMED = 3  # an article, a possessive
    ENDING = 4
    TYPO = 5


class Reading(NamedTuple):
    """The name to look up for a mention."""

    name: str
    change: Change = Change.NONE


class NameReader:
    """Reads a mention as the nearest name that the dictionary has, or else as it stands."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._dictionary = knowledge, knowledge.dictionary
        self.read = lru_cache(CACHED_SURFACES)(self._read)

    def _read(self, surface: str) -> Reading:
        if len(surface) > _LONGEST_NAME:
            return Reading(surface)
        whole = " ".join(_LINE_BREAK.sub("", surface).split()) or surface
        trimmed = list(self._trimmed(whole))
        links = [self._links(name) for name in (whole, *trimmed)]
        # "McDonald's" is a name, whereas "Obama's" was only linked by a careless editor.
        if links[0] is not None and all(20 * (links[0] + 1) > (other or 0) for other in links[1:]):
            return self._in_usual_case(whole)
        for name, count in zip(trimmed, links[1:], strict=True):
            if count is not None:
                return Reading(self._in_usual_case(name).name, Change.TRIMMED)
        for name in (whole, *trimmed):
            if known := self._respelt([name]):
                return Reading(known, Change.SPELLING if name == whole else Change.TRIMMED)
        bare = _CLITIC.sub("", whole.strip(_SIGNS)) or whole
        if known := self._respelt(self._stems(bare)):
            return Reading(known, Change.ENDING)
        if known := self._respelt(self._typos(bare), _LINKS_TO_MISSPELL):
            return Reading(known, Change.TYPO)
        return Reading(bare)

    def _links(self, name: str) -> int | None:
        """How many links have this name in any case; None if it is no name."""
        entities, counts = self._dictionary.surfaces.lookup(name)
        return int(counts.sum()) if len(entities) else None

    def _trimmed(self, name: str) -> Iterator[str]:
        """The name without what a tagger or a reader may have taken in with it."""
        bare = name.strip(_SIGNS)
        forms = [bare, _CLITIC.sub("", bare), _ENDS_WITH_HYPHENATED.sub("", bare)]
        opening = _FIRST_WORD.match(bare)
        if (
            opening
            and 0 <= self._knowledge.vocabulary.ids([opening[1].lower()])[0] < _FUNCTION_WORDS
        ):
            forms += [form[opening.end() :] for form in forms]
        return (form for form in dict.fromkeys(forms) if form and form != name)

    def _in_usual_case(self, name: str) -> Reading:
        """A name from a headline or a query, with the capitals that editors give it."""
        if name.isupper() or name.islower():
            own, usual = (
                self._dictionary.cased.lookup(one)[1].sum() for one in (name, name.title())
            )
            if usual > 20 * own:
                return Reading(name.title(), Change.CASE)
        return Reading(name)

    def _respelt(self, spellings: list[str], fewest_links: int = 0) -> str | None:
        """The likeliest of these that the dictionary has in the loose form, as its entity's title
        spells it."""
        hashes = hash_strings(LOOSE, spellings)
        entities, links = self._dictionary.most_frequent(hashes)
        known = np.flatnonzero((entities >= 0) & (links >= fewest_links))
        if not len(known):
            return None
        best = known[links[known].argmax()]
        title = split_title(self._knowledge.title(int(entities[best])))[0]
        return title if LOOSE.hash(title) == hashes[best] else spellings[best]

    def _stems(self, name: str) -> list[str]:
        endings = self._knowledge.usage.endings_of(name.split()[-1].lower()) if name.strip() else []
        return [name[: -len(ending.written)] + ending.replaced for ending in endings]

    def _typos(self, name: str) -> list[str]:
        """Spellings one slip away, if the name has a word that the wiki does not know."""
        vocabulary = self._knowledge.vocabulary
        if len(name) not in _TYPO_LENGTHS:
            return []
        tokens = vocabulary.tokenizer.tokenize(name)
        unknown = np.flatnonzero(vocabulary.ids(tokens.words) < 0)
        if len(unknown) != 1:
            return []
        start, end = tokens.starts[unknown[0]] + 1, tokens.ends[unknown[0]]
        return [name[:start] + edit + name[end:] for edit in one_edit_from(name[start:end])]
