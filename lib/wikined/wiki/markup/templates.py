"""Templates and tables: what stays in the prose, and what only lends its links."""

import re
from functools import lru_cache

from wikined.wiki.languages import marks_disambiguation
from wikined.wiki.limits import MAX_NESTING, SkippedPage
from wikined.wiki.markup.inline_templates import Arguments, format_number, renderer

_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_ARGUMENT_NAME = re.compile(r"([^=<\[]*+)=")
# Footnotes are left out, like the content of <ref>.
_FOOTNOTES = ("cite ", "citation", "sfn", "harv", "efn", "refn", "reflist", "#tag:ref")
_LONGEST_NAME = 255

_TABLE_EDGE = re.compile(r"\n[ \t:]*+(?:(\{\|)|\|\})")
_HTML_TABLE_EDGE = re.compile(r"<(?i:(table)|/table)\b[^<>]*+>")
# A template may have opened the row, too. But a sentence that speaks of "||" is none.
_TABLE_ROW = re.compile(
    r"(\n[ \t]*+(?:(?:[|!]|:*+\{\|)[^\n]*+|[^\n|]{0,80}+\|\|[^\n]*+(?<![.:?!])))"
)


def strip_templates(text: str, language: str, outside: list[str]) -> tuple[str, bool]:
    """The text without templates, and whether one of them marks a disambiguation page."""
    first, *openings = text.split("{{")
    kept = [first]
    open_at: list[int] = []
    disambiguation = False
    for opening in openings:
        if len(open_at) >= MAX_NESTING:
            raise SkippedPage(f"templates nest more than {MAX_NESTING} deep")
        open_at.append(len(kept))
        inside, *closings = opening.split("}}", len(open_at))
        kept.append(inside)
        for after in closings:
            start = open_at.pop()
            body = "".join(kept[start:])
            name = _name(body[:_LONGEST_NAME].partition("|")[0])
            disambiguation = disambiguation or marks_disambiguation(name)
            is_parameter = body.startswith("{")  # {{{1}}} has a third brace at each end
            words = _words(name, body, language, outside)
            kept[start:] = words, after.removeprefix("}") if is_parameter else after
    return "".join(kept), disambiguation


@lru_cache(maxsize=1 << 14)
def _name(written: str) -> str:
    return " ".join(written.replace("_", " ").lower().split()).removeprefix("template:")


def _words(name: str, body: str, language: str, outside: list[str]) -> str:
    if render := renderer(name):
        words = render(_arguments(body))
        # A template that repeats its argument would double a page at each level of nesting.
        return words if len(words) <= len(body) + _LONGEST_NAME else ""
    if name == "citation" and language == "fr":  # a quotation there, and a footnote elsewhere
        return _arguments(body).get("1", "")
    if name.startswith("formatnum:"):
        return format_number(body.partition(":")[2].partition("|")[0].strip(), language)
    if "[[" in body and not name.startswith(_FOOTNOTES):
        outside.append(body)
    return ""


def _arguments(body: str) -> Arguments:
    arguments = {}
    unnamed = 0
    for argument in _ARGUMENT.findall(body):
        if name := _ARGUMENT_NAME.match(argument):
            arguments[name[1].strip()] = argument[name.end() :].strip()
        else:
            unnamed += 1
            arguments[str(unnamed)] = argument.strip()
    return arguments


def strip_tables(text: str, outside: list[str]) -> str:
    """Move tables to `outside`. The text must begin with a line break."""
    for edge in (_TABLE_EDGE, _HTML_TABLE_EDGE):
        kept = []
        position = 0
        for start, end in _outermost_pairs(edge, text):
            kept.append(text[position:start])
            outside.append(text[start:end])
            position = end
        text = "\n".join([*kept, text[position:]])
    # Rows remain where a table is never closed, or a template opened it.
    parts = _TABLE_ROW.split(text)
    outside.extend(parts[1::2])
    return "".join(parts[::2])


def _outermost_pairs(edge: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    starts = []
    pairs: list[tuple[int, int]] = []
    for match in edge.finditer(text):
        if match[1]:
            starts.append(match.start())
        elif starts:
            start = starts.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, match.end()))
    return pairs
