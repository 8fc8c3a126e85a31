"""Telling which names can be shortened to one word, as those of people can."""

from collections.abc import Callable
from functools import lru_cache

from wikined.kb.entity_types import TYPES
from wikined.linking.evidence import CACHED_SURFACES
from wikined.linking.knowledge import Knowledge
from wikined.linking.readings import Reading

_PERSON = TYPES.index("person")
_LINKS_OF_OWN_SENSE = 5


class People:
    """Goes by the type of a name's most frequent entity, and for an unknown name by its words."""

    def __init__(self, knowledge: Knowledge, read: Callable[[str], Reading]) -> None:
        self._knowledge, self._read = knowledge, read
        self.may_shorten = lru_cache(CACHED_SURFACES)(self._may_shorten)

    def _may_shorten(self, full_name: str, part: str) -> bool:
        """Whether the first word or the last words of a name stand for it, in a text with both."""
        words = full_name.split()
        if not (words[0][0].isupper() and words[-1][0].isupper()) or len(part) < 3:
            return False
        is_surname = full_name.endswith(part)
        kind, _ = self._sense(full_name)
        if kind is None:
            # "Mr Obama" and "Northern Bavaria" are unknown as a whole, but not in their parts.
            first = self._knowledge.usage.rates(self._knowledge.vocabulary.ids([words[0].lower()]))
            if first["capitalised"][0] < 0.9 or first["binds_right"][0] < 0.7:
                return False
            return (
                is_surname and is_given_name(self._knowledge, words[0])
            ) or not self._has_own_sense(part, 1)
        if kind == _PERSON and is_surname:
            return True
        return kind in (_PERSON, -1) and not self._has_own_sense(part)

    def _sense(self, name: str) -> tuple[int | None, int]:
        """The type of a name's most frequent entity, and its links; None for an unknown name."""
        dictionary, known = self._knowledge.dictionary, self._read(name).name
        for table in (dictionary.loose, dictionary.names):
            entities, counts = table.lookup(known)
            if len(entities):
                return int(self._knowledge.types.codes[entities[0]]), int(counts[0])
        return None, 0

    def _has_own_sense(self, word: str, fewest_links: int = _LINKS_OF_OWN_SENSE) -> bool:
        kind, links = self._sense(word)
        return kind != _PERSON and links >= fewest_links


def is_given_name(knowledge: Knowledge, word: str) -> bool:
    """Whether most of the titles that begin or end with this word are those of people."""
    bearers, _ = knowledge.dictionary.name_words.lookup(word)
    return bool(2 * (knowledge.types.codes[bearers] == _PERSON).sum() > len(bearers))
