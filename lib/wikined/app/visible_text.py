"""What a reader sees of an HTML page, and where each character of it stands in the source."""

import html
import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from html.parser import HTMLParser

from wikined.linking.documents import Span
from wikined.store.errors import InputError


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNSEEN = _tags("script style title template noscript iframe datalist desc metadata rp rt")
_VOID = _tags("area base br col embed hr img input link meta source track wbr")
# Elements that need no end tag, by the tags that end them, and the elements that shield them.
_ENDS = {
    "li": _tags("li"),
    "option": _tags("option"),
    "tr": _tags("tr td th"),
    **dict.fromkeys(("dt", "dd"), _tags("dt dd")),
    **dict.fromkeys(("td", "th"), _tags("td th")),
}
_SHIELDS = _tags("table ul ol dl select button template")
_DEEPEST_IMPLIED_END = 30  # so that unclosed tags cost linear time
_BLOCKS = _tags(
    "p li dt dd td th tr option "
    "address article aside blockquote body br button caption details div dl fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend main nav ol pre section select summary "
    "table textarea ul"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WHITE_SPACE = " \t\r\n\f"
_PIECE = re.compile(rf"&#?\w{{1,32}};?|[{_WHITE_SPACE}]+|[^&{_WHITE_SPACE}]+|&")
_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)


def is_page(text: str) -> bool:
    """Whether a text declares itself to be HTML."""
    return _PAGE_START.match(text) is not None


class VisibleText:
    """`text` has a line for each block, and single spaces within it."""

    def __init__(self, source: str) -> None:
        reader = _Reader(source)
        self.text = "".join(reader.pieces)
        self._starts, self._ends = reader.starts, reader.ends

    def in_source(self, span: Span) -> Span:
        """Where a span of `text` stands in the source."""
        return self._starts[span[0]], self._ends[span[1] - 1]

    def from_source(self, span: Span) -> Span:
        """The span of `text` that a span of the source shows."""
        start, end = bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1])
        shown = self.text[start:end]
        if not shown.strip():
            raise InputError(f"the span {list(span)} holds no visible text")
        return end - len(shown.lstrip()), start + len(shown.rstrip())


class _Reader(HTMLParser):
    """Gathers the visible characters. The one at `i` comes from `source[starts[i]:ends[i]]`."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.starts, self.ends = array("q"), array("q")
        self._source = source
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._open: list[tuple[str, bool]] = []  # each open element, and whether it is hidden
        self._open_counts = Counter[str]()
        self._gap = ""  # the white space that is due before the next character
        self.feed(_masked(source))
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS and tag not in ("br", "button", "select", "textarea"):
            self._end_implied(_ENDS.get(tag, frozenset()) | {"p"})
        values = dict(attrs)
        hides = tag in _UNSEEN or "hidden" in values
        hidden = self._hidden or hides or bool(_HIDING_STYLE.search(values.get("style") or ""))
        if tag in _BLOCKS and not hidden:
            self._gap = "\n"
        if tag not in _VOID:
            self._open.append((tag, hidden))
            self._open_counts[tag] += 1

    def _end_implied(self, ended: frozenset[str]) -> None:
        for name, _ in self._open[: -_DEEPEST_IMPLIED_END - 1 : -1]:
            if name in _SHIELDS:
                break
            if name in ended:
                self.handle_endtag(name)

    def handle_endtag(self, tag: str) -> None:
        while self._open_counts[tag]:
            closed, hidden = self._open.pop()
            self._open_counts[closed] -= 1
            if closed in _BLOCKS and not hidden:
                self._gap = "\n"
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        for piece in _PIECE.finditer(self._source, start, start + len(data)):
            if piece[0][0] in _WHITE_SPACE:
                self._gap = self._gap or " "
            elif shown := html.unescape(piece[0]):
                self._add(shown, *piece.span())

    @property
    def _hidden(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def _add(self, shown: str, start: int, end: int) -> None:
        if self._gap and self.pieces:
            self.pieces.append(self._gap)
            self.starts.append(start)
            self.ends.append(start)
        self._gap = ""
        self.pieces.append(shown)
        if len(shown) == end - start:
            self.starts.extend(range(start, end))
            self.ends.extend(range(start + 1, end + 1))
        else:  # a character reference
            self.starts.extend([start] * len(shown))
            self.ends.extend([end] * len(shown))


def _masked(source: str) -> str:
    """The source, at the same length, without what would trouble the parser.

    It would decode `&` and so lose the offsets, fail on an unknown `<![`, and search the rest of
    the page again for each `<` that is never closed.
    """
    closed, mark, rest = source.replace("&", "_").replace("<![", "<!_").rpartition(">")
    return closed + mark + rest.replace("<", "_")
