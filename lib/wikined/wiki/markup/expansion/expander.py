"""Expanding one call of a template, within limits of depth, size and steps.

Whatever cannot be worked out, such as Lua or today's date, becomes the character `UNKNOWN`. It does
no harm where it is never shown. Where it is, the template's rule takes over, if there is one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from wikined.wiki.languages import conventions_of
from wikined.wiki.limits import LONGEST_TITLE, MAX_EXPANSION_DEPTH
from wikined.wiki.markup.expansion.functions import CONDITIONS, FUNCTIONS, SPACE, Call
from wikined.wiki.markup.expansion.library import Library, Template
from wikined.wiki.markup.expansion.rule_functions import RULE_FUNCTIONS, RuleContext
from wikined.wiki.markup.expansion.syntax import Braces, Nodes, Part
from wikined.wiki.markup.markers import GAP, UNKNOWN, protect
from wikined.wiki.site import Site

_CHARACTERS_FOR_A_STEP = 256
_TITLES = ("PAGENAME", "FULLPAGENAME", "BASEPAGENAME", "SUBPAGENAME", "ROOTPAGENAME")
_CONSTANTS = {"!": "|", "=": protect("="), "NAMESPACE": "", "NAMESPACENUMBER": "0"}


class OverLimit(Exception):
    """A template goes too deep, grows too long or takes too many steps."""


@dataclass(slots=True)
class _Frame:
    """The arguments of one call. Each is expanded in the caller's frame when it is first used."""

    values: dict[str, str]
    is_rule: bool = False
    pending: dict[str, Part] = field(default_factory=dict)
    caller: "_Frame | None" = None


class Expander:
    """Before each use, `allow` sets the limits. `steps` then tells how many were left.

    `used_title` tells whether the result may differ on another page.
    """

    def __init__(self, site: Site, library: Library) -> None:
        self._language, self._library = site.language, library
        conventions = conventions_of(site)
        self._functions = {name: name for name in (*FUNCTIONS, "#ifexist")}
        self._variables = {name: name for name in (*_TITLES, *_CONSTANTS)}
        for written, word in conventions.magic_words.items():
            for mark in ("", "#"):
                if mark + word in FUNCTIONS:
                    self._functions[mark + written.lower()] = mark + word
            if word.upper() in self._variables:
                self._variables[written] = word.upper()
        self._default_words = frozenset(f"#{w.lower()}" for w in conventions.spellings("default"))
        self.page_title, self.used_title = "", False
        self.steps = self._longest = self._depth = 0

    def allow(self, steps: int, longest: int) -> None:
        """Set how many steps the next expansion may take, and the length of any text in it."""
        self.steps, self._longest, self._depth = steps, longest, 0
        self.used_title = False

    def is_built_in(self, title: str) -> bool:
        """Whether `{{title}}` is a function or a variable, and no template."""
        name, colon, _ = title.strip().partition(":")
        if colon:
            return name.startswith("#") or name.lower() in self._functions
        return name in self._variables

    def expand(self, nodes: Nodes, arguments: Mapping[str, str], is_rule: bool = False) -> str:
        """The wikitext of a definition or a rule with these arguments. Raises `OverLimit`."""
        return self._text(_Frame(dict(arguments), is_rule), nodes)

    def _text(self, frame: _Frame, nodes: Nodes) -> str:
        if len(nodes) == 1 and isinstance(nodes[0], str):
            self.steps -= 1 + len(nodes[0]) // _CHARACTERS_FOR_A_STEP
            return nodes[0]
        self._depth += 1
        pieces, length = [], 0
        for node in nodes:
            if self.steps < 0 or self._depth > MAX_EXPANSION_DEPTH:
                raise OverLimit
            if isinstance(node, str):
                piece = node
            elif node.is_parameter:
                piece = self._parameter(frame, node)
            else:
                piece = self._call(frame, node)
            pieces.append(piece)
            length += len(piece)
            self.steps -= 1 + len(piece) // _CHARACTERS_FOR_A_STEP
            if length > self._longest:
                raise OverLimit
        self._depth -= 1
        return "".join(pieces)

    def _parameter(self, frame: _Frame, node: Braces) -> str:
        value = self._argument(frame, self._text(frame, node.title).strip(SPACE))
        if value is not None:
            return value
        # MediaWiki shows the braces, so that a test for emptiness fails. So does this.
        return self._text(frame, node.parts[0].whole()) if node.parts else GAP

    def _argument(self, frame: _Frame, name: str) -> str | None:
        if name in frame.pending and frame.caller:
            part = frame.pending.pop(name)
            value = self._text(frame.caller, part.value)
            is_trimmed = frame.is_rule or part.name is not None
            frame.values[name] = value.strip(SPACE) if is_trimmed else value
        return frame.values.get(name)

    def _call(self, frame: _Frame, node: Braces) -> str:
        self.steps -= len(node.parts)
        title = self._text(frame, node.title).strip(SPACE)
        name, colon, rest = title.partition(":")
        if colon and name.lower() in ("safesubst", "subst"):
            title = rest.lstrip(SPACE)
            name, colon, rest = title.partition(":")
        if UNKNOWN in title and self._functions.get(name.lower()) not in CONDITIONS:
            return UNKNOWN
        if colon and (name.startswith("#") or name.lower() in self._functions):
            return self._function(frame, name.lower(), rest.strip(SPACE), node.parts)
        if title in self._variables:
            self.used_title |= self._variables[title] in _TITLES
            return _CONSTANTS.get(self._variables[title], self.page_title)
        return self._template(frame, title, node.parts)

    def _function(self, frame: _Frame, name: str, first: str, parts: tuple[Part, ...]) -> str:
        call = Call(first, parts, partial(self._text, frame), self._language, self._default_words)
        if frame.is_rule and name in RULE_FUNCTIONS:
            return RULE_FUNCTIONS[name](
                call, RuleContext(self._unnamed(frame), self._library.months)
            )
        name = self._functions.get(name, "")
        if name == "#ifexist":
            return call[1 if self._library.may_exist(first) else 2]
        if name == "#invoke" and (rule := self._library.module_rule(first, call[1])) is not None:
            return self._text(self._module_frame(frame, parts[1:]), rule)
        return FUNCTIONS[name](call) if name else UNKNOWN

    def _module_frame(self, caller: _Frame, parts: tuple[Part, ...]) -> _Frame:
        """A module that is given no unnamed arguments reads those of the template around it."""
        frame = self._frame(caller, parts, is_rule=True)
        if "1" not in frame.pending:
            for name in [*caller.values, *caller.pending]:
                frame.values[name] = (self._argument(caller, name) or "").strip(SPACE)
            self.steps -= len(frame.values)
        return frame

    def _unnamed(self, frame: _Frame) -> list[str]:
        numbers = range(1, len(frame.values) + len(frame.pending) + 1)
        return list(filter(None, (self._argument(frame, str(number)) for number in numbers)))

    def _template(self, caller: _Frame, title: str, parts: tuple[Part, ...]) -> str:
        template: Template = self._library.find(title[:LONGEST_TITLE])
        if template.is_footnote:
            return GAP
        text = "<div>" if template.is_block else UNKNOWN
        # A rule calls only rules, since it may use their names in its own way.
        if template.defined_by is not None and not caller.is_rule:
            definition = self._library.definition(template.defined_by)
            text = self._text(self._frame(caller, parts, is_rule=False), definition)
        if template.rule is not None and (UNKNOWN in text or template.is_block):
            frame = self._frame(caller, parts, is_rule=True)
            frame.values["0"] = template.rule_name or title.replace("_", " ")
            text = self._text(frame, template.rule)
        return text

    def _frame(self, caller: _Frame, parts: tuple[Part, ...], is_rule: bool) -> _Frame:
        pending, unnamed = {}, 0
        for part in parts:
            if part.name is None:
                unnamed += 1
                pending[str(unnamed)] = part
            else:
                pending[self._text(caller, part.name).strip(SPACE)] = part
        return _Frame({}, is_rule, pending, caller)
