"""Writing a `NameIndex`. It needs only what a model holds, so that a stored one can get a new."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from wikined.kb.stored import HashIndex, Strings
from wikined.linking.catalogue.entry_names import StoredLists
from wikined.linking.catalogue.index import USUALLY_TELLING, Postings, gram_squares
from wikined.linking.catalogue.keys import person_keys, phrase_keys
from wikined.linking.catalogue.levels import personal_names
from wikined.linking.catalogue.names import (
    NUMBER,
    Kind,
    Name,
    atoms,
    read_name,
    without_qualifier,
)
from wikined.linking.catalogue.respelling import SHORTEST_ROOT
from wikined.store.arrays import Array, offsets_of
from wikined.text.conventions import transcribed, without_british_spelling
from wikined.text.hashing import hash_strings
from wikined.text.stems import bag_hashes, grams, stem_hashes
from wikined.text.surfaces import EXACT

_NAMES_PER_BATCH = 50_000


def write_index(
    folder: Path,
    written: Strings,
    entries: Array,
    kinds: Array,
    is_english: bool,
    proper_nouns: Collection[str] = (),
) -> None:
    """Index these names. `entries` has each one's entry, and `kinds` each entry's `Kind`."""
    ids: dict[str, int] = {}
    variants: dict[str, int] = {}
    before_number, after_number = set(), set()
    terms, sizes, roles, joints, keys = array("i"), array("i"), array("b"), array("b"), []
    for first in range(0, len(written), _NAMES_PER_BATCH):
        numbers = np.arange(first, min(first + _NAMES_PER_BATCH, len(written)))
        names = [read_name(written[number], is_english) for number in numbers.tolist()]
        for name in names:
            terms.extend(ids.setdefault(term, len(ids)) for term in name.stems)
            sizes.append(len(name.stems))
            roles.extend(name.roles)
            joints.extend(name.joints)
            if NUMBER in name.roles:
                for place in range(1, len(name.roles)):
                    if name.roles[place] == NUMBER:
                        before_number.add(name.stems[place - 1])
                    elif name.roles[place - 1] == NUMBER and place + 1 == len(name.roles):
                        after_number.add(name.stems[place])
            if not name.written.isascii():
                spelt_out = read_name(transcribed(name.written), is_english).stems
                pairs = zip(spelt_out, name.stems, strict=False)
                variants |= {other: ids[term] for other, term in pairs if other != term}
        keys.append(_keys(names, numbers, kinds[entries[numbers]], is_english))

    of_names = StoredLists(offsets_of(np.asarray(sizes)), np.asarray(terms, np.int32))
    by_trigram, trigram_norms = _index_trigrams(of_names, list(ids))
    borne = np.unique(np.repeat(entries.astype(np.int64), sizes) << 32 | of_names.items)
    words = {term: number for term, number in ids.items() if term.isalpha()}
    if is_english:
        variants |= {without_british_spelling(term): number for term, number in words.items()}

    folder.mkdir(exist_ok=True)
    for file, values in {
        "kinds": kinds.astype(np.int8),
        "roles": np.asarray(roles, np.int8),
        "joints": np.asarray(joints, np.int8),
        "trigram_norms": trigram_norms,
        "before_number": np.unique(hash_strings(EXACT, list(before_number))),
        "after_number": np.unique(hash_strings(EXACT, list(after_number))),
        "telling": _telling(of_names, entries, list(ids)),
        "entries_with_term": np.bincount(borne & 0xFFFFFFFF, minlength=len(ids)).astype(np.int32),
    }.items():
        np.save(folder / f"{file}.npy", values)
    of_names.save(folder / "terms_of_names")
    save_strings(folder / "terms", list(ids))
    Postings.build(*map(np.concatenate, zip(*keys, strict=True))).save(folder / "keys")
    by_trigram.save(folder / "trigrams")
    roots = {term[:-1]: number for term, number in words.items() if len(term) > SHORTEST_ROOT}
    proper = dict.fromkeys(sorted(proper_nouns), 0)
    for file, table in {"by_term": ids, "variants": variants, "roots": roots}.items():
        hash_index(table).save(folder / file)
    hash_index(proper).save(folder / "proper")


def hash_index(numbers: Mapping[str, int]) -> HashIndex:
    """These strings' numbers, by the hashes of the strings."""
    values = np.fromiter(numbers.values(), np.int32, len(numbers))
    return HashIndex.build(hash_strings(EXACT, list(numbers)), values)


def save_strings(folder: Path, strings: Sequence[str]) -> None:
    """Write what `Strings` opens."""
    encoded = [string.encode() for string in strings]
    utf8 = np.frombuffer(b"".join(encoded), np.uint8)
    Strings.save(folder, utf8, offsets_of(list(map(len, encoded))))


def _keys(names: list[Name], numbers: Array, kinds: Array, is_english: bool) -> tuple[Array, Array]:
    """Pairs of a key and a name: of the whole, and of what is left where it is shortened."""
    forms: list[tuple[str, ...]] = []
    owners, people, persons = [], [], []
    for name, number, kind in zip(names, numbers.tolist(), kinds.tolist(), strict=True):
        short = read_name(without_qualifier(name.written), is_english)
        spellings = {name.written, " ".join(name.words), short.written}
        if kind == Kind.COMPANY:
            spellings.add(" ".join(short.without_legal_form()[0].words))
        if kind == Kind.PERSON and len(parts := personal_names(short)) > 1:
            people += [(parts[0], parts[-1]), ("", parts[-1])]
            persons += [number, number]
        distinct = {tuple(atoms(spelling)) for spelling in spellings}
        forms += distinct
        owners += [number] * len(distinct)
    each = np.arange(len(forms))
    keys = [*phrase_keys(forms, each, each, is_english), person_keys(people)]
    return np.concatenate(keys), np.array(owners + owners + persons, np.int32)


def _telling(terms_of_names: StoredLists, entries: Array, terms: list[str]) -> Array:
    """For each term, how often it is all that tells a name from another entry's.

    That is often so for "Pro" and "Women's", and seldom for "season", which every sibling has.
    """
    offsets, items = terms_of_names
    hashes, sizes = stem_hashes(terms)[items], np.diff(offsets)
    bags = bag_hashes(hashes, offsets[:-1], offsets[1:])
    rests = np.repeat(bags, sizes) - hashes
    distinct, groups = np.unique(np.append(rests, bags), return_inverse=True)
    owners = np.append(np.repeat(entries, sizes), entries)
    lowest, highest = np.full(len(distinct), len(entries)), np.full(len(distinct), -1)
    np.minimum.at(lowest, groups, owners)
    np.maximum.at(highest, groups, owners)
    tells = (lowest < highest)[groups[: len(items)]] & (hashes != 0)
    uses = np.bincount(items, minlength=len(terms))
    return np.asarray((np.bincount(items, tells, len(terms)) + USUALLY_TELLING) / (uses + 1), "f4")


def _index_trigrams(terms_of_names: StoredLists, terms: list[str]) -> tuple[Postings, Array]:
    """The names of each trigram, and the length of each name's vector of their rarities."""
    owners, hashes = grams(terms)
    of_terms = StoredLists(owners.searchsorted(np.arange(len(terms) + 1)), hashes)
    uses, hashes = of_terms.joined(terms_of_names.items)
    sizes = np.diff(terms_of_names.offsets)
    postings = Postings.build(hashes, np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[uses])
    bearers = np.diff(postings.names.offsets)
    squares = np.repeat(gram_squares(postings.keys, bearers, len(sizes)), bearers)
    return postings, np.sqrt(np.bincount(postings.names.items, squares, len(sizes)), dtype="f4")
