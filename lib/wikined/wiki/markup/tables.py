"""Tables, which lend their links but stay out of the prose."""

import re

_TABLE_EDGE = re.compile(r"\n[ \t:]*+(?:(\{\|)|\|\})")
_HTML_TABLE_EDGE = re.compile(r"<(?i:(table)|/table)\b[^<>]*+>")
# A template may have opened the row, too. But a sentence that speaks of "||" is none.
_TABLE_ROW = re.compile(
    r"(\n[ \t]*+(?:(?:[|!]|:*+\{\|)[^\n]*+|[^\n|]{0,80}+\|\|[^\n]*+(?<![.:?!])))"
)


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
