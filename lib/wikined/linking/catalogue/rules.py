"""Whether a span that spells a name means it, as far as that can be told without labels."""

import numpy as np

from wikined.linking.catalogue.edges import is_in_longer_name
from wikined.linking.catalogue.entry_names import Source, WordClass
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.names import SIGN, Kind, Name, read_name
from wikined.linking.catalogue.spans import NEW, OTHER_PERSON, Spans
from wikined.linking.catalogue.words import TextWords
from wikined.store.arrays import Array
from wikined.text import typography

_LONGEST_ACRONYM = 4
_SHORTEST_NUMBER = 5  # digits, of a name that is nothing else
_DESCRIBED = 0.3  # the overlap with a description that vouches for a common word
_SURE, _DOUBTFUL, _NEW = 2.0, -2.0, -3.0  # log-odds
_STRANGER = 1.0  # so that an entry's own name wins over it


def by_rule(words: TextWords, spans: Spans) -> Array:
    """The log-odds that each span is a mention."""
    log_odds = np.select([spans.name == NEW, spans.name == OTHER_PERSON], [_NEW, _STRANGER], _SURE)
    for row in np.flatnonzero(spans.name >= 0).tolist():
        first, last, start, end, name, level = (int(column[row]) for column in spans[:6])
        mention = read_name(words.text[start:end], words.catalogue.language.is_english)
        kind = words.catalogue.index.kinds[words.catalogue.names.entries[name]]
        if is_in_longer_name(words, first, last, name, kind) or not _is_name(
            words, first, last, mention, name, level, kind
        ):
            log_odds[row] = _DOUBTFUL
    return log_odds


def _is_name(
    words: TextWords, first: int, last: int, mention: Name, name: int, level: int, kind: Kind
) -> bool:
    given = words.catalogue.names.written[name]
    is_cashtag = words.gap(first).endswith("$") and mention.written.isupper()
    if is_cashtag or not all(map(str.isalpha, mention.with_role(SIGN))):
        return True
    telling = first + np.flatnonzero(words.hashes[first : last + 1])
    if len(telling) == 1:
        return _is_name_alone(words, int(telling[0]), name, kind)
    if given.isupper() and len(given) <= _LONGEST_ACRONYM:  # "AT&T", not "at t"
        return mention.written.isupper() or mention.written.upper() == given
    span = slice(first, last + 1)
    if level == Level.WRITTEN or (words.classes[span] == WordClass.UNKNOWN).any():
        return True
    # From here on the span is all ordinary words, which may only happen to meet.
    terms = read_name(given, words.catalogue.language.is_english)
    goes_on = words.gaps[last + 1] == typography.SPACE and words.classes[last + 1] < WordClass.VERB
    is_verb = words.is_small[first] and words.classes[first] != WordClass.NOUN
    is_letter = len(words.spelt[last]) == 1 and words.spelt[last].isalpha()
    if goes_on and is_letter and (is_verb or words.written(last) == "a"):  # "plan a trip"
        return False
    if words.has_capital[first + 1 : last + 1].any() or not mention.spelling.isalpha():
        return True
    if level == Level.SPELT and len(mention.words) > len(terms.words):  # "a void" is not "Avoid"
        return bool(words.gaps[last] != typography.SPACE)
    is_loose = mention.stems != terms.stems and len(telling) <= last - first
    return kind == Kind.TERM or not (is_loose or level == Level.SHORTENED)


def _is_name_alone(words: TextWords, place: int, name: int, kind: Kind) -> bool:
    """Whether one word means a name, and not the common word that is spelt like it."""
    names, word, word_class = words.catalogue.names, words.spelt[place], words.classes[place]
    given, is_title = names.written[name], names.sources[name] == Source.TITLE
    if word.isdigit():
        return len(word) >= _SHORTEST_NUMBER
    if words.shapes[place] == typography.CASELESS or not "".join(words.atoms[place]).isalpha():
        return len(word) > 1
    if len(word) == 1:
        return is_title and words.written(place) == given and _is_letter_alone(words, place)
    if given.isupper() and len(given) <= _LONGEST_ACRONYM:
        is_common = word_class != WordClass.UNKNOWN and not _is_only_capitals(words, place)
        return words.written(place).removesuffix("s") == given and not is_common
    if words.telling_capitals[place]:
        return bool(word_class != WordClass.FUNCTION)
    if word_class == WordClass.UNKNOWN:
        # Where the language's words are not known, only the text can show that one is common.
        if names.knows_language or kind == Kind.TERM or given.islower():
            return True
        return not words.is_written_elsewhere(place, words.is_small)
    if kind == Kind.TERM:
        return bool(word_class == WordClass.NOUN)
    if not words.has_capital[place] or word_class == WordClass.FUNCTION:
        return False
    if words.catalogue.has_wiki and (not is_title or " " in given):
        return True  # the sentence will decide
    before_verb = WordClass.VERB in words.classes[place + 1 : place + 2]
    span, entry = (words.starts[place], words.ends[place]), names.entries[name : name + 1]
    if words.surroundings.overlaps(*span, entry)[0] >= _DESCRIBED:
        return True
    return is_title and (before_verb or words.is_written_elsewhere(place, words.telling_capitals))


def _is_only_capitals(words: TextWords, place: int) -> bool:
    """Whether a word's capitals are its own, and not those of a shout such as "ORDER NOW"."""
    for gap, other in ((place, place - 1), (place + 1, place + 1)):
        is_joined = words.gaps[gap] == typography.SPACE
        if is_joined and words.shapes[other] == typography.CAPITALS and words.classes[other] >= 0:
            return False
    return bool(words.telling_capitals[place])


def _is_letter_alone(words: TextWords, place: int) -> bool:
    """As in "written in C" and "Skills: C, Java", but not "vitamin C", "20 °C" or "C. Smith"."""
    before, after = words.gaps[place], words.gaps[place + 1]
    if words.classes[place] == WordClass.FUNCTION or words.gap(place).endswith("°"):
        return False
    if before == typography.SPACE and words.classes[place - 1] <= WordClass.NOUN:
        return False
    is_initial = after == typography.DOT and words.classes[place + 1] <= WordClass.NOUN
    is_label = after == typography.CLOSING_BRACKET or after == typography.COLON
    is_joined = typography.HYPHEN <= before <= typography.TIGHT_DOT
    is_joined |= typography.HYPHEN <= after <= typography.TIGHT_DOT
    return not (is_initial or is_label or is_joined)
