"""MediaWiki's common parser functions, such as `#if`, `#switch` and `lc`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from urllib.parse import quote_plus

from wikined.wiki.markup.expansion.arithmetic import calculate
from wikined.wiki.markup.expansion.syntax import Nodes, Part
from wikined.wiki.markup.markers import GAP, UNKNOWN, protect
from wikined.wiki.markup.tags import shows_content, strip_html

SPACE = " \t\n\r"  # what MediaWiki trims: a no-break space stays
ERROR = '<strong class="error"></strong>'

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}+\.?[0-9]{0,30}+|\.[0-9]{1,30}+)")
_TO_GROUP = re.compile(r"([-+−]?)([1-9][0-9]{0,30})(\.[0-9]+)?")
_NAMESPACES = {"6": "File", "10": "Template", "14": "Category"}
_LONGEST_PADDING = 500  # MediaWiki's own


@dataclass(slots=True)
class Call:
    """`{{name:first|parts}}`. A part is expanded only if the function asks for it."""

    first: str
    parts: tuple[Part, ...]
    expand: Callable[[Nodes], str]
    language: str
    default_words: frozenset[str]  # the local spellings of `#default`

    def __getitem__(self, number: int) -> str:
        """The trimmed text of a part, counted from 1, or nothing."""
        return self.text(self.parts[number - 1].whole()) if number <= len(self.parts) else ""

    def text(self, nodes: Nodes) -> str:
        """The trimmed text of some nodes."""
        return self.expand(nodes).strip(SPACE)


def _equal(left: str, right: str) -> bool:
    if left == right:
        return True
    return bool(_NUMBER.fullmatch(left) and _NUMBER.fullmatch(right)) and float(left) == float(
        right
    )


def _whole_number(text: str) -> int:
    return int(float(text)) if _NUMBER.fullmatch(text) else 0


def _either(one: str, other: str) -> str:
    """An unknown condition does not matter if it chooses only how the words look."""
    words = {strip_html(branch).replace("''", "").replace(GAP, "") for branch in (one, other)}
    return other if len(words) == 1 else UNKNOWN


def _if(call: Call) -> str:
    if call.first and not call.first.strip(UNKNOWN):
        return _either(call[1], call[2])
    return call[1 if call.first else 2]


def _if_equal(call: Call) -> str:
    other = call[1]
    if UNKNOWN in call.first + other:
        return _either(call[2], call[3])
    return call[2 if _equal(call.first, other) else 3]


def _switch(call: Call) -> str:
    """Cases without a value fall through to the next one, and a last one is the default."""
    default: Nodes = ()
    case, found, default_is_next = "", False, False
    for part in call.parts:
        case = call.text(part.value if part.name is None else part.name)
        found = found or _equal(case, call.first)
        default_is_next = default_is_next or case.lower() in call.default_words
        if part.name is not None:
            if found:
                return call.text(part.value)
            if default_is_next:
                default, default_is_next = part.value, False
    return case if call.parts and call.parts[-1].name is None else call.text(default)


def _expression(call: Call) -> str:
    if not call.first:
        return ""
    value = calculate(call.first)
    return ERROR if value is None else f"{value:.14G}"


def _if_expression(call: Call) -> str:
    value = calculate(call.first or "0")
    return ERROR if value is None else call[1 if value else 2]


def _if_error(call: Call) -> str:
    if 'class="error' in call.first:
        return call[1]
    return call[2] if len(call.parts) > 1 else call.first


def _tag(call: Call) -> str:
    name = call.first.lower()
    if name == "nowiki":
        return protect(call[1])
    return call[1] if shows_content(name) else GAP


def _title_parts(call: Call) -> str:
    count, start = _whole_number(call[1]), _whole_number(call[2])
    return "/".join(call.first.split("/")[start - (start > 0) :][: count or None])


def _format_number(call: Call) -> str:
    """Outside English the digits stay as they are, since a space would split the number."""
    if call.language != "en":
        return call.first
    if call[1] == "R":
        return call.first.replace(",", "")
    match = _TO_GROUP.fullmatch(call.first)
    return f"{match[1]}{int(match[2]):,}{match[3] or ''}" if match else call.first


def _padding(call: Call) -> str:
    missing = min(_whole_number(call[1]), _LONGEST_PADDING) - len(call.first)
    return "".join(islice(cycle(call[2] if len(call.parts) > 1 else "0"), max(missing, 0)))


CONDITIONS = ("#if", "#ifeq")  # the others are called only if their first argument is known
FUNCTIONS: dict[str, Callable[[Call], str]] = {
    "#if": _if,
    "#ifeq": _if_equal,
    "#switch": _switch,
    "#expr": _expression,
    "#ifexpr": _if_expression,
    "#iferror": _if_error,
    "#tag": _tag,
    "#titleparts": _title_parts,
    "lc": lambda call: call.first.lower(),
    "uc": lambda call: call.first.upper(),
    "lcfirst": lambda call: call.first[:1].lower() + call.first[1:],
    "ucfirst": lambda call: call.first[:1].upper() + call.first[1:],
    "formatnum": _format_number,
    "padleft": lambda call: _padding(call) + call.first,
    "padright": lambda call: call.first + _padding(call),
    "plural": lambda call: call[1 if _equal(call.first, "1") else min(len(call.parts), 2) or 1],
    "grammar": lambda call: call[1],
    "urlencode": lambda call: quote_plus(call.first),
    "anchorencode": lambda call: call.first.replace(" ", "_"),
    "fullurl": lambda call: f"//wiki/{quote_plus(call.first)}",
    "ns": lambda call: "" if call.first in ("", "0") else _NAMESPACES.get(call.first, call.first),
    # Lua that only files the page under a category, at the end of many simple templates.
    "#invoke": lambda call: "" if call.first.lower().startswith("check for ") else UNKNOWN,
    **dict.fromkeys(("defaultsort", "displaytitle", "#coordinates"), lambda _: ""),
}
