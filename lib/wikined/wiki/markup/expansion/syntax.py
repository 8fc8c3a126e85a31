"""The tree of a template's definition: text, `{{calls}}` and `{{{parameters}}}`."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

Nodes: TypeAlias = "tuple[str | Braces, ...]"

_TOKEN = re.compile(r"(\{{2,}+|\}{2,}+|\[\[|\]\]|[|=])")


class Part(NamedTuple):
    """What stands between two bars. `name` is what comes before its first `=`, if it has one."""

    name: "Nodes | None"
    value: Nodes

    def whole(self) -> Nodes:
        """The part with its `=` as plain text."""
        return self.value if self.name is None else (*self.name, "=", *self.value)


class Braces(NamedTuple):
    """A call of a template or function, or a parameter, whose default is its first part."""

    is_parameter: bool
    title: Nodes
    parts: tuple[Part, ...]


@dataclass
class _Open:
    """A run of opening braces, and the parts read since."""

    braces: int
    parts: list[Part] = field(default_factory=list)
    name: "Nodes | None" = None
    nodes: "list[str | Braces]" = field(default_factory=list)
    open_links: int = 0  # a bar within a link divides nothing

    def end_part(self) -> None:
        self.parts.append(Part(self.name, tuple(self.nodes)))
        self.name, self.nodes = None, []


def parse(wikitext: str) -> Nodes:
    """Pair braces as MediaWiki does: from the inside, three at a time where both sides have three.

    Text with braces that are never closed is no usable definition, and gives no nodes.
    """
    stack = [_Open(0)]
    for token in filter(None, _TOKEN.split(wikitext)):
        inner = stack[-1]
        divides = inner.braces and not inner.open_links
        if token.startswith("{{"):
            stack.append(_Open(len(token)))
        elif token.startswith("}}"):
            _close(stack, len(token))
        elif token == "|" and divides:
            inner.end_part()
        elif token == "=" and divides and inner.parts and inner.name is None:
            inner.name, inner.nodes = tuple(inner.nodes), []
        else:
            inner.open_links = max(inner.open_links + (token == "[[") - (token == "]]"), 0)
            _add_text(inner.nodes, token)
    return tuple(stack[0].nodes) if len(stack) == 1 else ()


def _close(stack: list[_Open], braces: int) -> None:
    while braces >= 2 and len(stack) > 1:
        inner = stack.pop()
        inner.end_part()
        paired = min(braces, inner.braces, 3)
        braces, left = braces - paired, inner.braces - paired
        if left >= 2:
            stack.append(_Open(left))
        elif left:
            _add_text(stack[-1].nodes, "{")
        title, *parts = inner.parts
        stack[-1].nodes.append(Braces(paired == 3, title.value, tuple(parts)))
    if braces:
        _add_text(stack[-1].nodes, "}" * braces)


def _add_text(nodes: "list[str | Braces]", text: str) -> None:
    # Short pieces are joined, to save steps later. Joining all would take quadratic time.
    if nodes and isinstance(last := nodes[-1], str) and len(last) < 1000:
        nodes[-1] = last + text
    else:
        nodes.append(text)
