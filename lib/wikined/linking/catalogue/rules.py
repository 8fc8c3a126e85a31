"""Whether a span that spells a name means it, as far as that can be told without labels."""

import numpy as np

from wikined.linking.catalogue.entry_names import Source, WordClass
from wikined.linking.catalogue.spans import Spans
from wikined.linking.catalogue.words import TextWords
from wikined.store.arrays import Array
from wikined.text import typography

_LONGEST_ACRONYM = 4
_DESCRIBED = 0.3  # the overlap with a description that vouches for a common word
_SURE, _DOUBTFUL, _NEW = 2.0, -2.0, -3.0  # log-odds


def by_rule(words: TextWords, spans: Spans) -> Array:
    """The log-odds that each span is a mention."""
    small = {word for word, shape in zip(words.spelt, words.shapes, strict=True) if not shape}
    telling = {words.spelt[place] for place in np.flatnonzero(words.telling_capitals)}
    log_odds = np.full(len(spans.name), _NEW)
    for row in np.flatnonzero(spans.name >= 0).tolist():
        first, last, name = int(spans.first[row]), int(spans.last[row]), int(spans.name[row])
        given = words.catalogue.names.written[name]
        if words.has_signs_of(first, last, given):
            is_sure = True
        elif first < last and given.isupper() and len(given) <= _LONGEST_ACRONYM:  # "AT&T", "at t"
            written = words.text[words.starts[first] : words.ends[last]]
            is_sure = written.isupper() or written.upper() == given
        elif np.count_nonzero(words.hashes[first : last + 1]) > 1:
            is_sure = spans.is_spelt_alike[row] or not (
                _cuts_a_name(words, first, last) or _is_plain_phrase(words, first, last)
            )
        else:
            word = first + int(np.argmax(words.hashes[first : last + 1] != 0))
            is_sure = _is_name_alone(words, word, name, small, telling)
        log_odds[row] = _SURE if is_sure else _DOUBTFUL
    return log_odds


def _cuts_a_name(words: TextWords, first: int, last: int) -> bool:
    """Whether a span like "Smith, John" takes its words from "Mary Smith, John Doe"."""
    if not (words.gaps[first + 1 : last + 1] > typography.SIGN).any():
        return False
    capitals = np.append(words.telling_capitals, False)
    before = capitals[first - 1] and words.gaps[first] <= typography.HYPHEN
    after = capitals[last + 1] and words.gaps[last + 1] <= typography.HYPHEN
    return bool(before or after or words.catalogue.names.are_terms)


def _is_plain_phrase(words: TextWords, first: int, last: int) -> bool:
    """Whether a name's words only happen to meet, as in "send the customer the data platform"."""
    span = slice(first, last + 1)
    is_loose = (words.hashes[span] == 0).any() and not words.has_capital[span].any()
    return bool(is_loose and not words.catalogue.names.are_terms)


def _is_name_alone(
    words: TextWords, place: int, name: int, small: set[str], telling: set[str]
) -> bool:
    """Whether one word means a name, and not the common word that is spelt like it."""
    index, word, word_class = words.catalogue.names, words.spelt[place], words.classes[place]
    given = index.written[name]
    if words.shapes[place] == typography.CASELESS or not word.isalpha():
        return len(word) > 1 and not word.isdigit()
    if given.isupper() and len(given) <= _LONGEST_ACRONYM:
        written = words.text[words.starts[place] : words.ends[place]]
        is_common = word_class != WordClass.UNKNOWN and not words.telling_capitals[place]
        return written.removesuffix("s") == given and len(given) > 1 and not is_common
    if words.telling_capitals[place]:
        return len(word) > 1 and word_class != WordClass.FUNCTION
    if word_class == WordClass.UNKNOWN:
        # Where the language's words are not known, only the text can show that one is common.
        is_common = not index.knows_language and word in small
        return index.are_terms or given.islower() or not is_common
    is_title = index.sources[name] == Source.TITLE
    if index.are_terms:
        return bool(word_class == WordClass.NOUN)
    if not words.has_capital[place] or word_class == WordClass.FUNCTION:
        return False
    before_verb = WordClass.VERB in words.classes[place + 1 : place + 2]
    span, entry = (words.starts[place], words.ends[place]), index.entries[name : name + 1]
    is_described = words.surroundings.overlaps(*span, entry)[0] >= _DESCRIBED
    return bool(is_described or (is_title and (before_verb or word in telling)))
