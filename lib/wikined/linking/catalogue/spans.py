"""The spans of some texts that may name an entry."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wikined.linking.catalogue import edges
from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.keys import person_keys, phrase_keys
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.names import COMMA, FILLER, Kind, Name, read_name
from wikined.linking.catalogue.same_names import Sameness
from wikined.linking.catalogue.tallies import Tally
from wikined.linking.catalogue.words import TextWords
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography
from wikined.text.conventions import LEGAL_FORMS
from wikined.text.stems import bag_hashes

NEW, OTHER_PERSON = -1, -2  # in place of a name
_MAX_NEW_WORDS = 6  # of a span that is no name, but ends as labelled mentions do
_MAX_PERSONAL_WORDS = 5
_LEAST_ENDING_RATE = 0.15
_NAMES_TRIED = 20

SameNames = Callable[[list[str]], list[Sameness]]


class Spans(NamedTuple):
    """Ranges of words and of characters, and the best name that each is, with its level."""

    first: Array
    last: Array
    starts: Array
    ends: Array
    name: Array
    level: Array
    bags: Array


def propose(words: TextWords, same_names: SameNames) -> Spans:
    """The spans that are a name, and those that end as labelled mentions do.

    A stranger who shares a surname with an entry is proposed too, so that it follows him.
    """
    first, last = words.runs()
    is_trim = (words.hashes[first] != 0) & (words.hashes[last] != 0)
    joints = offsets_of(words.gaps[1:-1] > typography.SIGN)
    is_new = is_trim & (last - first < _MAX_NEW_WORDS) & (joints[first] == joints[last])
    is_new &= words.rate(Tally.WORD_LAST)[last] >= _LEAST_ENDING_RATE
    spans: dict[tuple[int, int], tuple[int, int, int, int]] = {
        (a, b): (words.starts[a], words.ends[b], NEW, Level.NEAR)
        for a, b in zip(first[is_new].tolist(), last[is_new].tolist(), strict=True)
    }
    for place in _surnames(words):
        if edges.follows_name(words, place):
            spans[place - 1, place] = (*edges.with_signs(words, place - 1, place), OTHER_PERSON, 0)

    has_key = _have_keys(words, first, last)
    runs = list(zip(first[has_key].tolist(), last[has_key].tolist(), strict=True))
    places = [edges.with_signs(words, *run) for run in runs]
    mentions = same_names([words.text[start:end] for start, end in places])
    for run, (start, end), mention in zip(runs, places, mentions, strict=True):
        if len(mention.names) and (
            edges.is_negated(words, run[0]) or edges.is_in_code(words, *run, mention.written)
        ):
            spans.pop(run, None)
            continue
        for name, level in _best_first(words, mention):
            given = words.catalogue.names.written[name]
            if _stands_whole(words, *run, mention.respelt, name, level):
                spans[run] = start, edges.closed(words.text, end, given), name, level
                break
    rows = np.array([(*run, *spans[run]) for run in sorted(spans)], np.int64).reshape(-1, 6)
    return Spans._make([*rows.T.copy(), bag_hashes(words.hashes, rows[:, 0], rows[:, 1] + 1)])


def _have_keys(words: TextWords, first: Array, last: Array) -> Array:
    catalogue = words.catalogue
    has_key = np.zeros(len(first), np.bool_)
    for atoms in (words.atoms, words.respelt_atoms)[: 1 + words.is_respelt.any()]:
        for keys in phrase_keys(atoms, first, last, catalogue.language.is_english):
            has_key |= catalogue.index.by_key.has(keys)
    if surnames := _surnames(words):
        is_short = (first < last) & (last - first < _MAX_PERSONAL_WORDS)
        is_written_so = words.has_capital[first] & words.has_capital[last]
        has_surname = np.isin([first, last - 1, last], surnames).any(axis=0)  # "Jr." may follow it
        has_key |= is_short & is_written_so & has_surname
    return has_key


def _surnames(words: TextWords) -> list[int]:
    """The places of words that end the name of a person."""
    if not words.catalogue.index.has_people:
        return []
    places = np.flatnonzero(words.has_capital)
    keys = person_keys([("", "".join(words.respelt_atoms[place])) for place in places.tolist()])
    return list(places[words.catalogue.index.by_key.has(keys)].tolist())


def _best_first(words: TextWords, mention: Sameness) -> Iterator[tuple[int, int]]:
    sources = words.catalogue.names.sources[mention.names]
    order = np.lexsort((sources, -mention.levels))[:_NAMES_TRIED]
    return zip(mention.names[order].tolist(), mention.levels[order].tolist(), strict=True)


def _stands_whole(
    words: TextWords, first: int, last: int, mention: Name, name: int, level: int
) -> bool:
    """Whether a span has no more than the name, and is not put together from two phrases."""
    catalogue = words.catalogue
    given = read_name(catalogue.names.written[name], catalogue.language.is_english)
    for edge in (0, -1):
        if mention.roles[edge] == FILLER and mention.words[edge] != given.words[edge]:
            return False
    if level == Level.WRITTEN:
        return True
    kind = catalogue.index.kinds[catalogue.names.entries[name]]
    if kind in (Kind.COMPANY, Kind.THING):
        if mention.words[-1] in LEGAL_FORMS and words.shapes[last] == typography.SMALL:
            is_phrase = words.classes[last] != WordClass.UNKNOWN and words.has_capital[first]
            if is_phrase and words.spelt[last] not in ("plc", "inc", "ltd"):
                return False
        mention, _ = mention.without_legal_form()
    if (
        kind == Kind.PERSON
        and (words.classes[first + 1 : last] >= WordClass.VERB)[
            words.shapes[first + 1 : last] != typography.INITIAL
        ].any()
    ):
        return False
    # Lines may be the items of a list, so only a name's very spelling runs on over their end.
    if words.wraps[first:last].any() and mention.spelling != given.spelling:
        return False
    if mention.breaks <= given.breaks:
        return True
    # "diabetes, type 2" is a name turned round, but only if no other words join it.
    commas = [place for place, joint in enumerate(mention.joints) if joint >= COMMA]
    is_turned = mention.joints[commas[0]] == COMMA and mention.stems[0] != given.stems[0]
    return is_turned and len(commas) == 1 and _is_set_off(words, first, last, kind)


def _is_set_off(words: TextWords, first: int, last: int, kind: Kind) -> bool:
    def joins(gap: int, place: int) -> bool:
        if words.gaps[gap] > typography.HYPHEN:
            return False
        is_content = words.classes[place] < WordClass.VERB
        return bool(words.telling_capitals[place] if kind == Kind.PERSON else is_content)

    return not joins(first, first - 1) and not joins(last + 1, last + 1)
