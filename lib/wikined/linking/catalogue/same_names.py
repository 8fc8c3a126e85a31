"""The names that a mention is, at any level above a near miss. Finder and ranker share this."""

from collections import Counter
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.keys import person_keys, phrase_keys
from wikined.linking.catalogue.levels import Level, level_of, personal_names
from wikined.linking.catalogue.names import WORD, Kind, Name, atoms, read_name, without_qualifier
from wikined.store.arrays import Array
from wikined.store.remembered import CACHED_SURFACES
from wikined.text import scripts
from wikined.text.conventions import folded

_WORD = scripts.pattern(r"[\p{L}\p{M}]++")


class Sameness(NamedTuple):
    """A mention as it is `written` and as it is `respelt`, and `names` with their `levels`.

    `slips` are the words that were read as slips, each with what it was read as.
    """

    written: Name
    respelt: Name
    slips: frozenset[tuple[str, str]]
    names: Array
    levels: Array


def same_names(catalogue: Catalogue, surfaces: list[str]) -> list[Sameness]:
    """What each of these mentions is."""
    is_english = catalogue.language.is_english
    written = [read_name(surface, is_english) for surface in surfaces]
    readings = _respelt(catalogue, written)
    owners, names = _by_keys(catalogue, written, [respelt for respelt, _ in readings])
    kinds = catalogue.index.kinds[catalogue.names.entries[names]]
    levels = np.array(
        [
            _level(written[at], *readings[at], catalogue.names.written[name], kind, is_english)
            for at, name, kind in zip(owners.tolist(), names.tolist(), kinds.tolist(), strict=True)
        ],
        np.int8,
    )
    is_same = (levels > Level.NEAR) & ~have_other_legal_form(catalogue, written, owners, names)
    is_same[is_same] = ~_vary_shared_title(catalogue, owners[is_same], names[is_same])
    owners, names, levels = (column[is_same] for column in (owners, names, levels))
    cuts = owners.searchsorted(np.arange(len(surfaces) + 1)).tolist()
    return [
        Sameness(mention, *reading, names[start:end], levels[start:end])
        for mention, reading, start, end in zip(written, readings, cuts, cuts[1:], strict=False)
    ]


def changes_given_name(respelt: Name, slips: frozenset[tuple[str, str]]) -> bool:
    """Whether a person's given name was respelt by more than a swap: Martina is not Martin."""
    given = personal_names(respelt)[0]
    return any(read == given and sorted(said) != sorted(read) for said, read in slips)


def have_other_legal_form(
    catalogue: Catalogue, mentions: list[Name], owners: Array, names: Array
) -> Array:
    """Whether each of these names is a company's whose legal form is not its mention's.

    An alias that has none has the title's: "Norrby" of Norrby AB is no name for Norrby GmbH.
    """
    said = [mention.without_legal_form()[1] for mention in mentions]
    entries, is_english = catalogue.names.entries[names], catalogue.language.is_english
    differs = np.array(list(map(bool, said)), np.bool_)[owners]
    differs &= catalogue.index.kinds[entries] == Kind.COMPANY
    for at in np.flatnonzero(differs).tolist():
        of_name, of_title = (
            read_name(without_qualifier(written), is_english).without_legal_form()[1]
            for written in (
                catalogue.names.written[names[at]],
                catalogue.entries.title(entries[at]),
            )
        )
        given = of_name or of_title
        differs[at] = bool(given) and given.isdisjoint(said[owners[at]])
    return np.asarray(differs)


def _vary_shared_title(catalogue: Catalogue, owners: Array, names: Array) -> Array:
    """Which of these names are labels of a mention that is also a title of several entries.

    Such a label chose between namesakes by its context, so it counts, but is no better name.
    """
    sources, entries = catalogue.names.sources[names], catalogue.names.entries[names]
    is_label = sources == Source.LABEL
    if not is_label.any():
        return np.asarray(is_label)
    is_title = (sources == Source.TITLE) & np.isin(owners, owners[is_label])
    pairs = owners << 32 | entries
    titles = [
        (owners[at], catalogue.names.written[names[at]]) for at in np.flatnonzero(is_title).tolist()
    ]
    bearers = Counter(titles)
    is_shared = np.array([bearers[title] > 1 for title in titles], np.bool_)
    return np.asarray(is_label & np.isin(pairs, pairs[is_title][is_shared]))


def _respelt(
    catalogue: Catalogue, mentions: list[Name]
) -> list[tuple[Name, frozenset[tuple[str, str]]]]:
    accented = list(map(_accented_words, mentions))
    words = [word for of_mention in accented for word in of_mention.values()]
    respellings = dict(zip(words, catalogue.respeller.of_words(words), strict=True))
    readings = []
    for mention, of_mention in zip(mentions, accented, strict=True):
        is_code = len(mention.words) == 1 and mention.written.isupper()
        words, stems, slips = list(mention.words), list(mention.stems), set()
        for place, word in of_mention.items():
            if (near := respellings[word]) and not (near.is_slip and is_code):
                if near.is_slip:
                    slips.add((words[place], near.stem))
                words[place] = stems[place] = near.stem
        readings.append((mention._replace(words=(*words,), stems=(*stems,)), frozenset(slips)))
    return readings


def _accented_words(mention: Name) -> dict[int, str]:
    """The terms that may be respelt, by their place."""
    written = () if mention.written.isascii() else _WORD.findall(mention.written.lower())
    with_accents = {folded(word): word for word in written}
    return {
        place: with_accents.get(word, word)
        for place, word in enumerate(mention.words)
        if mention.roles[place] == WORD
    }


def _by_keys(catalogue: Catalogue, written: list[Name], respelt: list[Name]) -> tuple[Array, Array]:
    """Distinct pairs of a mention's place and a name with which it shares a key, in order."""
    forms, owners, people, persons = [], [], [], []
    for place, versions in enumerate(zip(written, respelt, strict=True)):
        spellings = [(v.words, v.without_legal_form()[0].words) for v in dict.fromkeys(versions)]
        for words in dict.fromkeys(chain.from_iterable(spellings)):
            forms.append(atoms(" ".join(words)))
            owners.append(place)
        if catalogue.index.has_people and len(parts := personal_names(versions[1])) > 1:
            people.append((parts[0], parts[-1]))
            persons.append(place)
    each = np.arange(len(forms))
    keys = [*phrase_keys(forms, each, each, catalogue.language.is_english), person_keys(people)]
    rows, names = catalogue.index.by_key.find(np.concatenate(keys))
    pairs = np.array(owners + owners + persons, np.int64)[rows] << 32 | names
    pairs = np.unique(pairs[catalogue.has_name(names)])
    return pairs >> 32, pairs & 0xFFFFFFFF


@lru_cache(CACHED_SURFACES)  # for thousands of namesakes
def _level(
    written: Name,
    respelt: Name,
    slips: frozenset[tuple[str, str]],
    given: str,
    kind: Kind,
    is_english: bool,
) -> Level:
    name = read_name(given, is_english)
    level = level_of(written, name, kind, is_english)
    if level or respelt == written or (kind == Kind.PERSON and changes_given_name(respelt, slips)):
        return level
    return min(level_of(respelt, name, kind, is_english), Level.SLIP if slips else Level.SPELT)
