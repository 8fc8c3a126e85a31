"""The levels at which a mention is the same as a name. A better level beats a worse one."""

from enum import IntEnum

from wikined.linking.catalogue.names import (
    CODE,
    COMMA,
    DIRECTION,
    FILLER,
    HYPHEN,
    LEGAL_FORM,
    NEGATIONS,
    NUMBER,
    SIGN,
    Kind,
    Name,
    is_unspaced,
    read_name,
    without_qualifier,
)
from wikined.text.surfaces import cased_key

_MOST_PERSONAL_WORDS = 5


class Level(IntEnum):
    """How a mention differs from a name."""

    NEAR = 0  # in anything else: `alignment` then says in what
    SLIP = 1  # by a typing error or an ending
    SHORTENED = 2  # by a legal form, a qualifier in brackets, initials or middle names
    WORDS = 3  # by the plural, or the order of its words
    SPELT = 4  # by case, spacing and conventions of spelling
    WRITTEN = 5  # not at all


def level_of(mention: Name, name: Name, kind: Kind, is_english: bool) -> Level:
    """The level of a mention, as it is written, for a name of an entry of this kind."""
    if mention.spelling == name.spelling:
        is_written_alike = cased_key(mention.written) == cased_key(name.written)
        return Level.WRITTEN if is_written_alike else Level.SPELT
    if kind == Kind.PERSON:
        return _as_person(mention, read_name(without_qualifier(name.written), is_english))
    if _have_same_words(mention, name):
        return Level.WORDS
    short = read_name(without_qualifier(name.written), is_english)
    if kind == Kind.COMPANY or (kind == Kind.THING and mention.roles[-1:] == (LEGAL_FORM,)):
        (mention, said), (short, given) = mention.without_legal_form(), short.without_legal_form()
        if said and given and said.isdisjoint(given):
            return Level.NEAR
    is_same = mention.spelling == short.spelling or mention.telling == short.telling
    return Level.SHORTENED if is_same and mention.telling else Level.NEAR


def personal_names(name: Name) -> list[str]:
    """A person's given names and then the family's, even if that stands first with a comma."""
    parts: list[str] = []
    comma = 0
    for word, role, joint in zip(name.words, name.roles, name.joints, strict=True):
        if role == SIGN and parts:  # "Jr."
            continue
        if joint == COMMA:
            comma = len(parts)
        if joint <= HYPHEN and len(word) > 1 and parts and len(parts[-1]) > 1:
            parts[-1] += word
        else:
            parts.append(word)
    return parts[comma:] + parts[:comma]


def _as_person(mention: Name, name: Name) -> Level:
    said, given = personal_names(mention), personal_names(name)
    if mention.with_role(SIGN) != name.with_role(SIGN):
        return Level.NEAR
    if said == given:
        return Level.WORDS
    if not all(1 < len(parts) <= _MOST_PERSONAL_WORDS for parts in (said, given)):
        return Level.NEAR
    middles = zip(said[1:-1], given[1:-1], strict=False)
    agrees = said[-1] == given[-1] and _agree(said[0], given[0])
    return Level.SHORTENED if agrees and all(_agree(*pair) for pair in middles) else Level.NEAR


def _agree(said: str, given: str) -> bool:
    return said in (given, given[0]) or given == said[0]


def _have_same_words(mention: Name, name: Name) -> bool:
    said, given = mention.telling, name.telling
    if said == given or sorted(said) != sorted(given):
        return said == given and bool(said)
    # Order tells a "boat house" from a "house boat", "10 x 20" from "20 x 10", and "Plan A" from
    # "a plan". It does not tell "colon cancer" from "cancer of the colon".
    is_marked = any(FILLER in side.roles or COMMA in side.joints for side in (mention, name))
    return (
        (is_marked or (len(said) > 2 and _is_turned(said, given)))
        and mention.with_role(NUMBER) == name.with_role(NUMBER)
        and _bound_pairs(mention) == _bound_pairs(name)
        and DIRECTION not in name.roles
        and not any(map(is_unspaced, said))
    )


def _is_turned(said: list[str], given: list[str]) -> bool:
    """Whether the last words have moved to the front."""
    return any(said[cut:] + said[:cut] == given for cut in range(len(said)))


def _bound_pairs(name: Name) -> set[tuple[str, str]]:
    """Each code and sign with the term before it. A negation has the one after it."""
    terms, pairs = ("", *name.stems, ""), set()
    for place, (term, role) in enumerate(zip(name.stems, name.roles, strict=True)):
        if role in (CODE, SIGN):
            pairs.add((term, terms[place + 2] if term in NEGATIONS else terms[place]))
    return pairs
