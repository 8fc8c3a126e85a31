"""Where a name ends in a text, and whether it is only a part of something longer."""

import re

from wikined.kb.stored import rows_of
from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.names import (
    CODE,
    LEADING_SIGN,
    LONGEST_DIVISOR,
    NUMBER,
    TRAILING_SIGN,
    Kind,
    Name,
    is_unspaced,
    without_qualifier,
)
from wikined.linking.catalogue.words import TextWords
from wikined.linking.documents import Span
from wikined.store.arrays import Array
from wikined.text import scripts, typography
from wikined.text.conventions import CLEAR_LEGAL_FORMS, GREEK_LETTERS, REFERENCE_MARKS
from wikined.text.hashing import hash_strings
from wikined.text.stems import ROMAN
from wikined.text.surfaces import EXACT

_TRAILING_SIGN, _LEADING_SIGN = scripts.pattern(TRAILING_SIGN), scripts.pattern(LEADING_SIGN)
_CLOSING = re.compile(r"\w([.!?)\]]+)$")
_MODIFIER = re.compile(r"[a-z]+(?:ed|ing|ent|ant|ive|ic|ble)|like|free|null|only|rich|made|led")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Words that stand beside a name with a capital, and make no other name of it.
_TITLE = re.compile(
    r"mrs?|ms|miss|dr|prof(?:essor)?|sir|dear|herrn?|frau|mme|c[efiot]o|chief|chair(?:man)?|head"
    r"|president|director|manager|senior|junior|lead|\w+day|(?:jan|febr)uary|march|april|june|july"
    r"|(?:sept|nov|dec)ember|october"
)
_ROLE = re.compile(r"\w{3,}(?:[eo]r|ist|man|ant|ect|yst|ive)s?|boss|team")
_EDITIONS = frozenset(("pro", "max", "mini", "ultra", "lite", "xl"))
_GREEK = frozenset(GREEK_LETTERS.values())


def with_signs(words: TextWords, first: int, last: int) -> Span:
    """The characters of these words, with signs as of "C++" and ".NET", without a footnote mark."""
    start, end = int(words.starts[first]), int(words.ends[last])
    if start and _LEADING_SIGN.match(words.text, start - 1):
        start -= 1
    if sign := _TRAILING_SIGN.match(words.text, end):
        return start, sign.end()
    return start, end - len(words.written(last)) + len(REFERENCE_MARKS.sub("", words.written(last)))


def closed(text: str, end: int, name: str) -> int:
    """The end of a mention, after the dot or bracket that closes its name, if the text has it."""
    closing = _CLOSING.search(name[-5:])
    if closing and text[end - 1 : end + len(closing[1])].lower() == closing[0].lower():
        return end + len(closing[1])
    return end


def is_negated(words: TextWords, first: int) -> bool:
    """As in "non-Hodgkin"."""
    return words.gaps[first] <= typography.HYPHEN and words.spelt[first - 1] in ("non", "anti")


def is_in_code(words: TextWords, first: int, last: int, mention: Name) -> bool:
    """As "DB_PROD" is in "DB_PROD_OLD", "10.0.1.1" in "10.0.1.1.5", and "Node" in "Node.js"."""
    has_digit = any(word[0].isdigit() for word in mention.words)
    for inner, outer in ((first, first - 1), (last, last + 1)):
        if not 0 <= outer < len(words.spelt):
            continue
        gap, edge, other = words.gap(max(inner, outer)), words.spelt[inner], words.spelt[outer]
        left, right = (other, edge) if outer < inner else (edge, other)
        joins_numbers = left[-1].isdigit() and right[0].isdigit()
        if gap == "-":
            is_word = (outer > inner and _MODIFIER.fullmatch(other)) or is_unspaced(other)
            is_part = (has_digit and not is_word) or (outer > inner and _is_mark(words, outer))
        elif gap == ".":  # unless a space is missing after a sentence
            is_part = words.shapes[max(inner, outer)] != typography.CAPITALISED
        elif gap == "/" and outer > inner and mention.roles[-2:] == (NUMBER, CODE):
            is_part = other[0].isdigit() or len(other) <= LONGEST_DIVISOR  # "5 mg/5 ml", "5 mg/kg"
        else:
            is_port = gap == ":" and mention.written.count(".") == 3
            is_short_number = edge.isdigit() and len(edge) <= 3 and not is_port
            is_part = gap == "_" or (joins_numbers and is_short_number and gap in (",", ":", "/"))
        if is_part:
            return True
    return False


def is_in_longer_name(words: TextWords, first: int, last: int, name: int, kind: Kind) -> bool:
    """As in "Starhollow III", "Tab 5 Pro", "Siemens GmbH" and "Harrison Ford"."""
    after = last + 1
    if kind != Kind.TERM and (
        _is_hyphenated(words, first, first - 1) or _is_hyphenated(words, after, after)
    ):
        return True
    given = words.catalogue.names.written[name]
    if words.gaps[after] == typography.OPENING_BRACKET and without_qualifier(given) != given:
        return words.gap(after) == " ("  # another qualifier
    if after < len(words.spelt) and words.gap(after) in (" ", "\u00a0", ", "):
        is_legal_form = words.spelt[after] in CLEAR_LEGAL_FORMS and words.has_capital[after]
        if (is_legal_form and kind != Kind.TERM) or (
            words.gaps[after] == typography.SPACE and _goes_on(words, last, name, kind)
        ):
            return True
    # A maker's name before a product's makes no other thing, but a given name before a word does.
    is_word = words.classes[first] != WordClass.UNKNOWN or words.is_proper[first]
    if kind == Kind.TERM or first < last or not is_word:
        return False
    return follows_name(words, first) and not _describes(words, first - 1, name)


def _is_hyphenated(words: TextWords, gap: int, other: int) -> bool:
    """As in "Weber-Smith", but not "Ex-Qantas"."""
    if words.gaps[gap] != typography.HYPHEN or words.shapes[other] != typography.CAPITALISED:
        return False
    return bool(words.is_proper[other] or words.classes[other] == WordClass.UNKNOWN)


def follows_name(words: TextWords, place: int) -> bool:
    """Whether a word directly follows what may be a given name."""
    before = place - 1
    if before >= 0 and words.shapes[before] == typography.INITIAL and words.gap(place) == ". ":
        return True
    if before < 0 or words.gap(place) != " " or words.shapes[before] != typography.CAPITALISED:
        return False
    if words.is_proper[before]:
        return not _TITLE.fullmatch(words.spelt[before])
    is_unknown = words.classes[before] == WordClass.UNKNOWN
    is_known_language = words.catalogue.names.knows_language
    is_name = words.telling_capitals[before] or (is_unknown and is_known_language)
    return bool(is_name) and not (_TITLE.fullmatch(words.spelt[before]) or _is_role(words, before))


def _goes_on(words: TextWords, last: int, name: int, kind: Kind) -> bool:
    catalogue, after = words.catalogue, last + 1
    word = words.spelt[after]
    if kind == Kind.PERSON:
        return word in ("jr", "ii", "iii")
    if word[0].isdigit():
        # A dose, a count or a year may follow any name, unless the catalogue numbers such names.
        is_counting = after + 1 < len(words.spelt) and words.gaps[after + 1] <= typography.TIGHT_DOT
        is_counting = is_counting and words.classes[after + 1] < WordClass.VERB
        is_version = kind != Kind.TERM and not is_counting and not _YEAR.fullmatch(word)
        return is_version or _is_among(catalogue.index.before_number, words, last)
    if _is_mark(words, after) and word not in ("i", "a"):
        return kind != Kind.TERM or word in ROMAN or words.gaps[after + 1] != typography.DOT
    if kind == Kind.TERM:
        return False
    if words.telling_capitals[after] and catalogue.language.is_english:
        return not _is_role(words, after) and not _describes(words, after, name)
    if word in _EDITIONS:
        return True
    is_numbered = words.spelt[last][-1].isdigit() and words.classes[after] < WordClass.VERB
    is_unit = len(word) <= 2 or (len(word) == 3 and words.classes[after] == WordClass.UNKNOWN)
    return bool(is_numbered and (is_unit or _is_among(catalogue.index.after_number, words, after)))


def _is_among(hashes: Array, words: TextWords, place: int) -> bool:
    stems = words.catalogue.language.stems([words.spelt[place]])
    return bool(rows_of(hashes, hash_strings(EXACT, stems))[0] >= 0)


def _is_mark(words: TextWords, place: int) -> bool:
    word = words.atoms[place][0] if words.atoms[place] else ""
    is_numeral = word in ROMAN and words.has_capital[place]
    is_letter = words.shapes[place] == typography.INITIAL or word in _GREEK
    return bool(word.isdigit() or is_numeral or is_letter)


def _is_role(words: TextWords, place: int) -> bool:
    word = words.spelt[place]
    is_common = words.classes[place] != WordClass.UNKNOWN
    return bool(_TITLE.fullmatch(word) or (is_common and _ROLE.fullmatch(word)))


def _describes(words: TextWords, place: int, name: int) -> bool:
    catalogue = words.catalogue
    _, describing = catalogue.names.words_of_entries.joined(
        catalogue.names.entries[name : name + 1]
    )
    return catalogue.word_ids(catalogue.language.stems([words.spelt[place]]))[0] in describing
