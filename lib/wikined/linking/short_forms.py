"""One document, one reading: surnames, defined abbreviations and "S. aureus" follow a full form."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from wikined.linking.documents import Document, Span
from wikined.text.surfaces import loose_key

_IN_BRACKETS = re.compile(r"[(（]\s?([^\W_][\w.&/-]{1,11})\s?[)）]")
_INITIAL_AND_WORD = re.compile(r"(?<![\w.])(\w)\.\s?(\w{2,40})\b")
_AFTER_INITIAL = re.compile(r"\.(?<=(?<![\w.])\w\.)\s?\w\w")  # its leading literal makes it quick
_WORD = re.compile(r"[^\W_]+")
# No short form is in plain lower case, so such words are passed over within the search.
_COMPOUND = re.compile(r"(?:[a-z ,]*[ ,]|[\W_]++|[a-z]++[.]?+(?![\w.&/-]))*+([^\W_][\w.&/-]*)?")
_LONGEST_FULL_FORM = 150  # characters
_MAX_NAME_WORDS = 5

# A full name, and its first word or its last words.
Shortening = tuple[str, str]
# Those of the pairs whose part stands for the full name, in a text that has both.
Shortened = Callable[[Iterable[Shortening]], set[Shortening]]


def defined_abbreviations(text: str) -> dict[str, Span]:
    """Each abbreviation that the text puts in brackets, and the full form before them."""
    defined: dict[str, Span] = {}
    for match in _IN_BRACKETS.finditer(text):
        short, end = match[1], match.start() - text[match.start() - 1 : match.start()].isspace()
        if short not in defined and sum(map(str.isupper, short)) >= 2:
            start = _start_of_full_form(text, end, short)
            if start is not None:
                defined[short] = start, end
    return defined


def _start_of_full_form(text: str, end: int, short: str) -> int | None:
    """After Schwartz and Hearst (2003): the shortest stretch before `end` that has the letters of
    `short` in order, the first at the start of a word. Initials, in any order, are tried first."""
    letters = [letter for letter in short.casefold() if letter.isalnum()]
    begin = max(end - _LONGEST_FULL_FORM, 0)
    begin = max(begin, *(text.rfind(mark, begin, end) + 1 for mark in ("(", ")", "\n\n", ". ")))
    words = list(_WORD.finditer(text, begin, end))[-min(len(letters) + 5, 2 * len(letters)) :]
    by_initials = [word[0][0] for word in words]
    # "myotonic dystrophy (DM)" has the initials in the order of another language.
    if sorted("".join(by_initials[-len(letters) :]).casefold()) == sorted(letters):
        return words[-len(letters)].start()
    # With dots, as in "U.S.", each letter is an initial.
    for parts in [by_initials] + [[word[0] for word in words]] * ("." not in short):
        for first in reversed(range(len(words))):
            spelt = "".join(parts[first:]).casefold()
            rest = iter(spelt[1:])
            fits = spelt[0] == letters[0] and all(letter in rest for letter in letters[1:])
            if fits and end - words[first].start() > len(short) + 1:
                return words[first].start()
    return None


def uses_of_short_forms(
    texts: Sequence[str], found: Sequence[dict[Span, bool]], shortened: Shortened
) -> list[dict[Span, bool]]:
    """Each use of a found mention's surname, defined abbreviation or form like "S. aureus"."""
    scanned = list(map(_scan, texts, found))
    accepted = shortened(chain.from_iterable(scan.pairs for scan in scanned))
    return list(map(partial(_uses, accepted), texts, found, scanned))


class _Scan(NamedTuple):
    """Where a text has each word that may be a short form, and which names those may shorten."""

    places: dict[str, list[Span]]
    abbreviations: set[str]
    pairs: set[Shortening]


def _scan(text: str, found: dict[Span, bool]) -> _Scan:
    names = Counter(text[start:end] for (start, end), is_name in found.items() if is_name)
    pairs = [(n, words[-1]) for n in names if 1 < len(words := n.split()) <= _MAX_NAME_WORDS]
    defined = defined_abbreviations(text)
    ends = {end for _, end in found} if defined else ()
    abbreviations = {short for short, (_, end) in defined.items() if end in ends}
    shorts = abbreviations.union(*((last, last.upper()) for _, last in pairs))
    places: defaultdict[str, list[Span]] = defaultdict(list)
    for match in _COMPOUND.finditer(text) if shorts else ():
        word = match[1] or ""
        for short in shorts.intersection((word, word.rstrip("."), word.partition("-")[0])):
            places[short].append((match.start(1), match.start(1) + len(short)))
    # A last word that stands only in its own name is not worth judging.
    repeated = {
        (name, last)
        for name, last in pairs
        if len({*places[last], *places[last.upper()]}) > names[name]
    }
    return _Scan(places, abbreviations, repeated)


def _uses(
    accepted: set[Shortening], text: str, found: dict[Span, bool], scan: _Scan
) -> dict[Span, bool]:
    shorts = scan.abbreviations.union(*((last, last.upper()) for _, last in scan.pairs & accepted))
    added = {span: True for short in shorts for span in scan.places[short]}
    if initial := _AFTER_INITIAL.search(text):
        initialled = {_initialled(text[start:end]): kind for (start, end), kind in found.items()}
        for match in _INITIAL_AND_WORD.finditer(text, initial.start() - 1):
            if (key := f"{match[1]} {match[2]}".lower()) in initialled:
                added[match.span()] = initialled[key]
    return added


def antecedents(documents: Sequence[Document], shortened: Shortened) -> list[dict[int, Span]]:
    """For each short form among a document's spans, by its position, the span of its full form.

    That is the nearest before it, or else the first after it. It need not be one of the spans.
    """
    surfaces = list(map(_surfaces, documents))
    parts = {surface: _parts(surface) for surface in set(chain.from_iterable(surfaces))}
    keys = {surface: _key(surface) for surface in parts}
    # Only a part that some mention spells is worth judging.
    pairs = {(surface, part): loose_key(part) for surface in parts for part in parts[surface]}
    spelt = set(keys.values())
    forms = {surface: [_initialled(surface)] for surface in parts if parts[surface]}
    for pair in shortened(pair for pair, key in pairs.items() if key in spelt):
        forms[pair[0]].append(pairs[pair])
    return list(map(partial(_antecedents, forms, keys), documents, surfaces))


def _surfaces(document: Document) -> list[str]:
    """A mention that comes with its own candidates follows no other."""
    text, spans = document.text, document.spans or ()
    if document.candidates is not None:
        return [""] * len(spans)
    return [text[start:end] if end - start <= _LONGEST_FULL_FORM else "" for start, end in spans]


def _antecedents(
    forms: dict[str, list[str]], keys: dict[str, str], document: Document, surfaces: list[str]
) -> dict[int, Span]:
    """`forms` are the keys of the short forms of a surface, and `keys` its own key as one."""
    spans, defined = document.spans or [], defined_abbreviations(document.text)
    ending_at = {end: (start, end) for start, end in sorted(spans, reverse=True)} if defined else {}
    full_forms: defaultdict[str, list[Span]] = defaultdict(list)
    for span, surface in sorted(zip(spans, surfaces, strict=True)):
        for short in filter(None, forms.get(surface, ())):
            full_forms[short].append(span)

    followed = {}
    for position, (span, surface) in enumerate(zip(spans, surfaces, strict=True)):
        if surface in defined:
            followed[position] = ending_at.get(defined[surface][1], defined[surface])
        elif full := full_forms.get(keys[surface]):
            followed[position] = full[max(bisect_left(full, span) - 1, 0)]
    # "Del Toro" may follow a fuller name in its turn. A full form is longer, so each chain ends.
    fuller = {
        spans[at]: full for at, full in followed.items() if _length(full) > _length(spans[at])
    }
    return {at: _last(span, fuller) for at, span in enumerate(spans) if span in fuller}


def _length(span: Span) -> int:
    return span[1] - span[0]


def _last(span: Span, fuller: dict[Span, Span]) -> Span:
    while span in fuller:
        span = fuller[span]
    return span


def _key(surface: str) -> str:
    """A mention as a short form. One in lower case is a common word, such as "brown"."""
    if match := _INITIAL_AND_WORD.fullmatch(surface):
        return f"{match[1]} {match[2]}".lower()
    return "" if surface.islower() else loose_key(surface)


def _initialled(surface: str) -> str:
    words = surface.lower().split()
    return f"{words[0][0]} {words[-1]}" if len(words) == 2 and words[0].isalpha() else ""


def _parts(surface: str) -> set[str]:
    """The first word and the last words, if the name may be a full form."""
    words = surface.split()
    if not 2 <= len(words) <= _MAX_NAME_WORDS or _INITIAL_AND_WORD.fullmatch(surface):
        return set()
    return {words[0], words[-1], " ".join(words[1:]), " ".join(words[-2:])} - {" ".join(words)}
