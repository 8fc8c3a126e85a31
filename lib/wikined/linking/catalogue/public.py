"""An entry as a base sees it: its names and its type there, and its claim to a name."""

import re

from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.names import LEGAL_FORM, Kind, read_name, without_qualifier
from wikined.linking.catalogue.same_names import Sameness
from wikined.linking.contests import Claim
from wikined.text.conventions import LEGAL_FORMS

_TYPES = {Kind.PERSON: "person", Kind.COMPANY: "organization"}
_LONGEST_ACRONYM = 4
_MOST_NAMES = 10
_LEGAL_ENDING = re.compile(rf"(?:[ ,&]+(?:{'|'.join(LEGAL_FORMS)})\b\.?)+$", re.IGNORECASE)


def type_of(catalogue: Catalogue, entry: int) -> str | None:
    """The type that a wiki would give an entry, if that is known."""
    is_place = (catalogue.entries.get(entry, "type") or "").lower() in ("place", "location", "city")
    return "place" if is_place else _TYPES.get(catalogue.index.kinds[entry])


def names(catalogue: Catalogue, entry: int) -> list[tuple[str, bool]]:
    """Its names but for acronyms, then their short forms; and whether each has a legal form."""
    first, end = catalogue.names.entries.searchsorted([entry, entry + 1]).tolist()
    given = [catalogue.names.written[name] for name in range(first, min(end, first + _MOST_NAMES))]
    given = [name for name in given if not (name.isupper() and len(name) <= _LONGEST_ACRONYM)]
    forms = [name.removeprefix("The ") for name in map(without_qualifier, given)]
    if catalogue.index.kinds[entry] == Kind.COMPANY:
        forms += [_LEGAL_ENDING.sub("", name) for name in forms]
    return [
        (name, LEGAL_FORM in read_name(name, catalogue.language.is_english).roles)
        for name in dict.fromkeys(given + forms)
    ]


def claim(catalogue: Catalogue, mention: Sameness, entry: int) -> Claim:
    """How a mention names an entry."""
    is_own = catalogue.names.entries[mention.names] == entry
    if not is_own.any():
        return Claim.NONE
    own, levels, written = mention.names[is_own], mention.levels[is_own], mention.written
    words = [word for word in written.words if word != "the"]
    is_word = len(words) == 1 and catalogue.language.are_common(words)[0]
    is_name = catalogue.index.kinds[entry] != Kind.TERM and Level.WRITTEN not in levels
    # "Cat" is not "CAT", and neither "visa" nor "Visas" is Visa.
    given = catalogue.names.written[own[levels.argmax()]]
    is_acronym = given.isupper() and len(given) <= _LONGEST_ACRONYM
    if is_name and ((is_word and written.written.islower()) or (is_acronym and len(words) == 1)):
        return Claim.NONE
    if ((catalogue.names.sources[own] != Source.ALIAS) & (levels >= Level.WORDS)).any():
        return Claim.TITLE
    if not is_word and len(written.spelling) > 1:
        return Claim.ALIAS
    return Claim.SHOUT if written.written.isupper() else Claim.WORD
