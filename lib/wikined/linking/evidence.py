"""What the tables of the dictionary hold for a name."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from wikined.linking.knowledge import Knowledge
from wikined.store.arrays import Array
from wikined.text.surfaces import loose_key, surface_key

CACHED_SURFACES = 20_000
MAX_NAME_WORDS = 8
_READ_ENTRIES = 200
_SIMILAR_TITLES = 4
_MIN_SIMILARITY = 85  # of 100


class Shares(NamedTuple):
    """The entities of one dictionary entry, most linked first, with their share of its count."""

    of: dict[int, float]
    total: int

    def best(self, count: int) -> list[int]:
        """The first entities."""
        return list(self.of)[:count]


_NOTHING = Shares({}, 0)


class Evidence(NamedTuple):
    """What each table of the dictionary holds for a surface."""

    anchors: Shares
    cased: Shares
    spelling: Shares
    names: Shares
    words: Shares
    similar: Shares


class NameLookUp:
    """Looks names up, and remembers the recent ones."""

    def __init__(
        self, knowledge: Knowledge, plain_name: Callable[[str], tuple[str, int]], as_english: bool
    ) -> None:
        self._as_english = as_english
        self._knowledge, self._plain_name = knowledge, plain_name
        self.priors = lru_cache(CACHED_SURFACES)(self._priors)
        self.evidence = lru_cache(CACHED_SURFACES)(self._evidence)

    def _priors(self, surface: str) -> Shares:
        """P(e|m)."""
        return _shares(self._knowledge.dictionary.surfaces.lookup(surface_key(surface)), None)

    def _evidence(self, surface: str) -> Evidence:
        dictionary = self._knowledge.dictionary
        key = loose_key(surface)
        spelling = _shares(dictionary.loose.lookup(key))
        for variant in _english_variants(key) if self._as_english and not spelling.of else ():
            spelling = _shares(dictionary.loose.lookup(variant))
            if spelling.of:
                break
        return Evidence(
            anchors=self.priors(surface),
            cased=_shares(dictionary.cased.lookup(surface)),
            spelling=spelling,
            names=_shares(dictionary.names.lookup(key)),
            words=_shares(dictionary.name_words.lookup(key)),
            similar=Shares({} if spelling.total > 2 else self._similar(key.split()), 0),
        )

    def _similar(self, words: list[str]) -> dict[int, float]:
        """For a rare name of several words: near spellings of it, and its longest known part."""
        if not 2 <= len(words) <= MAX_NAME_WORDS:
            return {}
        knowledge, key = self._knowledge, " ".join(words)
        found = {}
        for word in (words[0], words[-1]):
            entities = knowledge.dictionary.name_words.lookup(word)[0].tolist()
            titles = [self._plain_name(knowledge.title(entity))[0] for entity in entities]
            for title, similarity, place in process.extract_iter(
                key, titles, scorer=fuzz.token_set_ratio, score_cutoff=_MIN_SIMILARITY
            ):
                found[entities[place]] = (similarity + fuzz.ratio(key, title)) / 200
        for part in (words[:-1], words[1:]) if len(words) > 2 else ():
            for entity in knowledge.dictionary.loose.lookup(" ".join(part))[0][:1].tolist():
                found.setdefault(entity, len(part) / len(words) / 2)
        return dict(sorted(found.items(), key=lambda pair: -pair[1])[:_SIMILAR_TITLES])


def _shares(entry: tuple[Array, Array], limit: int | None = _READ_ENTRIES) -> Shares:
    entities, counts = entry
    if not len(entities):
        return _NOTHING
    numbers = counts.tolist()  # most entries are too short for NumPy to pay
    total = sum(numbers)
    pairs = zip(entities[:limit].tolist(), numbers[:limit], strict=True)
    return Shares({entity: count / (total or 1) for entity, count in pairs}, total)


def _english_variants(key: str) -> list[str]:
    """Spellings to try for an unknown key: without an article, a plural or a possessive."""
    variants = [key.removeprefix("the "), key.removesuffix("s").rstrip(), "the " + key, key + "s"]
    return [variant for variant in variants if len(variant) > 3 and variant != key]
