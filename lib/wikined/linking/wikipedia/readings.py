"""Names as people write them: from a mention's words to the name under which the wiki knows it."""

from bisect import bisect_right
from enum import IntEnum
from functools import partial
from itertools import accumulate, chain, compress, islice
from typing import NamedTuple

import numpy as np

from wikined.kb.renown import HARDLY_KNOWN
from wikined.kb.usage import may_be_personal
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.variants import spellings, with_other_legal_forms, without_legal_form
from wikined.store.remembered import CACHED_SURFACES, Remembered
from wikined.text import scripts
from wikined.text.characters import Texts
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
_LINKS_TO_MISSPELL = 3  # and more in a large wiki
_NO_NAME = -1  # in place of a number of links


class Change(IntEnum):
    """How far a reading is from what was written."""

    NONE = 0
    CASE = 1
    SPELLING = 2  # accents, dots, spaces, numerals
    TRIMMED = 3  # an article, a possessive
    ENDING = 4
    TYPO = 5
    LEGAL_FORM = 6


class Reading(NamedTuple):
    """The name to look up for a mention."""

    name: str
    change: Change = Change.NONE


class NameReader:
    """Reads mentions as the nearest names that the dictionary has, or else as they stand."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._dictionary = knowledge, knowledge.dictionary
        self.read = Remembered(self._read, CACHED_SURFACES)
        self._links_to_misspell = max(_LINKS_TO_MISSPELL, knowledge.links_at(HARDLY_KNOWN))
        vocabulary = knowledge.vocabulary
        self._function_words = set(
            map(vocabulary.word, range(min(_FUNCTION_WORDS, len(vocabulary))))
        )

    def _read(self, surfaces: list[str]) -> list[Reading]:
        """Each way of reading takes all the surfaces that the safer ways before it have left."""
        forms = {name: self._forms(name) for name in surfaces if len(name) <= _LONGEST_NAME}
        readings = self._in_usual_case(self._known_forms(forms))
        left = {surface: alike for surface, alike in forms.items() if surface not in readings}
        respelt = iter(
            self._respelt([spellings(form) for alike in left.values() for form in alike])
        )
        for surface, alike in left.items():
            for place, known in reversed(list(enumerate(islice(respelt, len(alike))))):
                if known:
                    readings[surface] = Reading(known, Change.TRIMMED if place else Change.SPELLING)
        bare = {s: _CLITIC.sub("", alike[0].strip(_SIGNS)) or alike[0] for s, alike in left.items()}
        for change, variants, fewest_links in (
            (Change.LEGAL_FORM, partial(map, with_other_legal_forms), 1),
            (Change.LEGAL_FORM, partial(map, without_legal_form), 0),
            (Change.ENDING, self._stems, 0),
            (Change.TYPO, self._typos, self._links_to_misspell),
        ):
            bare = {surface: name for surface, name in bare.items() if surface not in readings}
            if not bare:
                break
            found = self._respelt(list(variants(list(bare.values()))), fewest_links)
            pairs = zip(bare, found, strict=True)
            readings |= {surface: Reading(known, change) for surface, known in pairs if known}
        return [
            readings.get(surface) or Reading(bare.get(surface, surface)) for surface in surfaces
        ]

    def _forms(self, surface: str) -> list[str]:
        """The whole name, then the name without what a tagger or a reader may have taken in."""
        whole = " ".join((_LINE_BREAK.sub("", surface) if "\n" in surface else surface).split())
        whole = whole or surface
        bare = whole.strip(_SIGNS)
        forms = [bare]
        if "'" in bare or "’" in bare or "-" in bare:
            forms += [_CLITIC.sub("", bare), _ENDS_WITH_HYPHENATED.sub("", bare)]
        opening = None if bare.isalnum() else _FIRST_WORD.match(bare)
        if opening and opening[1].lower() in self._function_words:
            forms += [form[opening.end() :] for form in forms]
        return list(dict.fromkeys([whole, *filter(None, forms)]))

    def _known_forms(self, forms: dict[str, list[str]]) -> dict[str, Reading]:
        """The surfaces of which some form is a name in any case."""
        senses = self._dictionary.surfaces.senses(list(chain.from_iterable(forms.values())))
        counts = iter(np.where(senses.entities.sizes > 0, senses.totals, _NO_NAME).tolist())
        readings = {}
        for surface, (whole, *trimmed) in forms.items():
            links, *others = islice(counts, 1 + len(trimmed))
            # "McDonald's" is a name, whereas "Obama's" was only linked by a careless editor.
            if links != _NO_NAME and 20 * (links + 1) > max(others, default=0):
                readings[surface] = Reading(whole)
            elif known := [form for form, n in zip(trimmed, others, strict=True) if n != _NO_NAME]:
                readings[surface] = Reading(known[0], Change.TRIMMED)
        return readings

    def _in_usual_case(self, readings: dict[str, Reading]) -> dict[str, Reading]:
        """With the capitals that editors give them, for names from a headline or a query."""
        caseless = {
            surface: r for surface, r in readings.items() if r.name.isupper() or r.name.islower()
        }
        if not caseless:
            return readings
        names = [form for name, _ in caseless.values() for form in (name, name.title())]
        as_written, usual = self._dictionary.cased.senses(names).totals.reshape(-1, 2).T
        return readings | {
            surface: Reading(name.title(), change or Change.CASE)
            for surface, (name, change) in compress(caseless.items(), usual > 20 * as_written)
        }

    def _respelt(self, lists: list[list[str]], fewest_links: int = 0) -> list[str | None]:
        """Of each list, the likeliest that the dictionary has in the loose form, as its entity's
        title spells it."""
        tried = list(chain.from_iterable(lists))
        respelt: list[str | None] = [None] * len(lists)
        if not tried:
            return respelt
        hashes = hash_strings(LOOSE, tried)
        table = self._dictionary.loose if fewest_links else self._dictionary  # it alone has links
        entities, links = table.most_frequent(hashes)
        known = ((entities >= 0) & (links >= fewest_links)).nonzero()[0]
        if not len(known):
            return respelt
        known = known[(-links[known]).argsort(kind="stable")]
        has_one_sense = self._dictionary.loose.senses_of(hashes[known]).entities.sizes == 1
        ends = list(accumulate(map(len, lists)))
        for best, is_clear in zip(known.tolist(), has_one_sense.tolist(), strict=True):
            if respelt[owner := bisect_right(ends, best)] is None:
                title = self._knowledge.title(int(entities[best]))
                name = split_title(title)[0]
                # The spelling of a redirect is not stored, so its entity's title stands for it.
                other = title if is_clear else tried[best]
                respelt[owner] = name if LOOSE.hash(name) == hashes[best] else other
        return respelt

    def _stems(self, names: list[str]) -> list[list[str]]:
        """Each name without each ending that it may have. "Ann Parking" is no form of Ann Park."""
        stems: list[list[str]] = [[] for _ in names]
        tried = [
            (owner, name[: -len(ending.written)] + ending.replaced, ending)
            for owner, name in enumerate(names)
            if name.strip()
            for ending in self._knowledge.usage.endings_of(name.split()[-1].lower())
        ]
        is_personal = self._are_personal([stem for _, stem, _ in tried]) if tried else []
        for (owner, stem, ending), of_person in zip(tried, is_personal, strict=True):
            if not of_person or ending in self._knowledge.usage.personal_endings:
                stems[owner].append(stem)
        return stems

    def _are_personal(self, names: list[str]) -> list[bool]:
        entities, _ = self._dictionary.most_frequent(hash_strings(LOOSE, names))
        words = [name.split() for name in names]
        sizes = np.array(list(map(len, words)))
        looks_like_name = np.array([not parts[-1].islower() for parts in words], np.bool_)
        types = self._knowledge.types.codes[entities]
        return list((entities >= 0) & may_be_personal(types, sizes, looks_like_name))

    def _typos(self, names: list[str]) -> list[list[str]]:
        """Spellings one slip away, for each name with one word that the wiki does not know."""
        typos: list[list[str]] = [[] for _ in names]
        vocabulary, texts = self._knowledge.vocabulary, Texts.of_many(names)
        starts, ends = vocabulary.tokenizer.spans(texts)
        unknown = np.flatnonzero(vocabulary.ids_at(texts.codes, starts, ends) < 0)
        owners = texts.offsets.searchsorted(starts[unknown], "right") - 1
        is_alone = np.bincount(owners)[owners] == 1
        for owner, word in zip(owners[is_alone].tolist(), unknown[is_alone].tolist(), strict=True):
            name, offset = names[owner], texts.offsets[owner]
            if len(name) in _TYPO_LENGTHS:
                start, end = starts[word] + 1 - offset, ends[word] - offset
                head, tail = name[:start], name[end:]
                typos[owner] = [head + edit + tail for edit in one_edit_from(name[start:end])]
        return typos
