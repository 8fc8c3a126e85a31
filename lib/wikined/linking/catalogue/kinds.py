"""Telling people, companies and terms from other entries, by their types and their titles."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.names import Kind, read_name, without_qualifier
from wikined.store.arrays import Array
from wikined.text.conventions import CLEAR_LEGAL_FORMS
from wikined.text.stems import stem

_PEOPLE = "person people per employee staff author contact member patient student player speaker"
_COMPANIES = "company organization organisation org firm supplier vendor business manufacturer"
_KIND_OF_TYPE = dict.fromkeys(_PEOPLE.split(), Kind.PERSON)
_KIND_OF_TYPE |= dict.fromkeys(_COMPANIES.split(), Kind.COMPANY)
# The share of a type's titles that must look like a kind, for all of them to be taken as one.
_LEAST_SHARES = {Kind.COMPANY: 0.2, Kind.PERSON: 0.5, Kind.TERM: 0.3}


def kind_of_type(type_name: str | None) -> Kind | None:
    """The kind that a type's own name gives."""
    return _KIND_OF_TYPE.get(stem(type_name or "", True))


def entry_kinds(
    entries: Entries,
    are_terms: bool,
    may_have_terms: bool,
    proper_nouns: Collection[str] = (),
    common_words: Collection[str] = (),
) -> Array:
    """The `Kind` of each entry. Unless all `are_terms`, those of some types may be."""
    types = [entries.get(entry, "type") for entry in range(len(entries))]
    titles = map(entries.title, range(len(entries)))
    looks = [_look(title, proper_nouns, common_words) for title in titles]
    sizes, alike = Counter(types), Counter(zip(types, looks, strict=True))

    def of_type(name: str | None) -> Kind:
        if are_terms:
            return Kind.TERM
        for kind, share in _LEAST_SHARES.items():
            is_allowed = kind != Kind.TERM or (may_have_terms and name is not None)
            if is_allowed and alike[name, kind] >= max(share * sizes[name], 2):
                return kind
        return Kind.THING

    usual = {name: kind_of_type(name) or of_type(name) for name in sizes}
    kinds = np.array([usual[name] for name in types], np.int8)
    kinds[(np.array(looks) == Kind.COMPANY) & (kinds != Kind.TERM)] = Kind.COMPANY
    return kinds


def _look(title: str, proper_nouns: Collection[str], common_words: Collection[str]) -> Kind:
    title = without_qualifier(title)
    words, written = read_name(title, False).words, title.split()
    if len(written) < 2 or not words:
        return Kind.THING
    if words[-1] in CLEAR_LEGAL_FORMS:
        return Kind.COMPANY
    if written[-1].isalpha() and written[-1].islower():
        return Kind.TERM
    is_personal = len(words) <= 4 and all(map(str.isalpha, words)) and words[0] in proper_nouns
    return Kind.PERSON if is_personal and words[-1] not in common_words else Kind.THING
