"""The first sentence of a text, in any language."""

import re
from collections.abc import Sequence
from itertools import filterfalse, islice

LONGEST_SENTENCE = 300

_LINES_TO_TRY = 4
_OPENING = "([（「『《【"
_BRACKET = re.compile(rf"([{re.escape(_OPENING)}])|[)\]）」』》】]")
_UNSPACED_STOPS = "。！？"
_STOP = re.compile(rf"[{_UNSPACED_STOPS}]|(?<!\.)[.!?।۔؟։።][\"”»’]?(?= )")
_LAST_WORD = re.compile(r"\w*$")
_LONGEST_WORD = 30
_HEADING = re.compile(r"(?:\S{1,20} ){0,2}\S{1,20}\.")
_ABBREVIATION = re.compile(
    r"\d{1,2}|"  # many languages write an ordinal so: "am 3. Mai"
    r"mrs|prof|rev|hon|gen|col|maj|capt|sgt|adm|gov|sen|bros|inc|ltd|corp|ste|sta|vol|vs|ca|fl|"
    r"approx|lit|syn|var|subsp|av|apr|env|bzw|geb|gest|hl|sv|św|ur|zm|им|гг|род|ум|англ|лат",
    re.IGNORECASE,
)
# These begin a sentence even after an abbreviation: "made by Acorn Ltd. It has".
_PRONOUN = re.compile(r"(?:It|Its|He|His|She|Her|They|This|Il|Elle|Er|Sie|Es|Он|Она) ")
_LONGEST_EXCLAIMED_NAME = 25  # "Panic! At the Disco is"


def first_sentence(text: str, names: Sequence[str] = ()) -> str:
    """The first sentence, cut with an ellipsis if it is longer than `LONGEST_SENTENCE`.

    A note or a heading may stand above it. If an early line has one of the subject's `names`, the
    sentence is that line's first.
    """
    line = _lead_line(text, names)
    return _shortened(line[: _sentence_end(line)])


def _lead_line(text: str, names: Sequence[str]) -> str:
    lines = []
    for spaced in islice(filter(str.strip, text.splitlines()), _LINES_TO_TRY):
        lines.append(line := " ".join(spaced.split()))
        if any(name in line for name in names):
            return line
    return next(filterfalse(_HEADING.fullmatch, lines), lines[0] if lines else "")


def _sentence_end(line: str) -> int:
    bracketed = _bracketed(line)
    for stop in _STOP.finditer(line):
        if not any(stop.start() in span for span in bracketed) and _ends_sentence(line, stop):
            return stop.end()
    return len(line)


def _bracketed(line: str) -> list[range]:
    """What each pair of brackets holds. One that is never closed holds nothing."""
    starts, spans = [], []
    for bracket in _BRACKET.finditer(line):
        if bracket[1]:
            starts.append(bracket.start())
        elif starts:
            spans.append(range(starts.pop(), bracket.end()))
    return spans


def _ends_sentence(line: str, stop: re.Match[str]) -> bool:
    sign, following = stop[0][0], stop.end() + 1
    if sign in _UNSPACED_STOPS or _PRONOUN.match(line, following):
        return True
    if line[following].islower() or line[following] in _OPENING + "-–—,;:&":
        return False
    if sign in "!?":
        return stop.end() > _LONGEST_EXCLAIMED_NAME
    word = _LAST_WORD.findall(line, max(stop.start() - _LONGEST_WORD, 0), stop.start())[0]
    return sign != "." or not _is_abbreviation(word)


def _is_abbreviation(word: str) -> bool:
    """An initial, a word like "St", or one of the list."""
    is_initial = len(word) == 1 and word.lower() != word.upper()
    return is_initial or (len(word) == 2 and word.istitle()) or bool(_ABBREVIATION.fullmatch(word))


def _shortened(sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    kept = sentence[: LONGEST_SENTENCE - 1]
    whole_words = kept.rpartition(" ")[0]
    if len(whole_words) > LONGEST_SENTENCE - _LONGEST_WORD:
        kept = whole_words
    return kept.rstrip(",;: ") + "…"
