"""The templates of a page: what stays in the prose, and what only lends its links."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from wikined.wiki import limits
from wikined.wiki.limits import LONGEST_TITLE, MAX_NESTING, SkippedPage
from wikined.wiki.markup.expansion.expander import Expander, OverLimit
from wikined.wiki.markup.expansion.functions import ERROR
from wikined.wiki.markup.expansion.library import Library, Template, TemplateSource
from wikined.wiki.markup.expansion.syntax import Nodes, parse
from wikined.wiki.markup.expansion.visible import inline_words
from wikined.wiki.markup.markers import DROPPED, DROPPED_END, GAP, UNKNOWN
from wikined.wiki.markup.targets import Targets
from wikined.wiki.site import Site

# A link may hold brackets, and an image's caption may hold links.
_WHOLE_LINK = r"\[\[(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+\]\]"
_ARGUMENT = re.compile(rf"\|((?:[^|\[]++|{_WHOLE_LINK}|\[)*+)")
_ARGUMENT_NAME = re.compile(r"([^=<\[]*+)=")
_BEFORE_MARKUP = re.compile(r"^[^<\[]++")
_LINK = re.compile(r"\[\[[^\[\]]*+\]\]")
_LINK_WITHOUT_TARGET = re.compile(r"\[\[ *+(?:\|([^\[\]]*+))?\]\]")
_WORDS_FOLLOW = re.compile(r"[ ,:;–—]{0,9}+[\w\['\"(]| ?[,;] ?\Z")
_MARK = re.compile(f"{DROPPED}([0-9]*+){DROPPED_END}?")
_PIECES_TO_LOOK_BACK = 8


@dataclass
class PageTemplates:
    """What one page's templates gave, and what they may still spend."""

    outside: list[str]
    steps: int
    growth: int
    disambiguation: bool = False
    dropped: list[str] = field(default_factory=list)  # by the numbers in their marks

    def unmark(self, text: str, counts: Counter[str]) -> str:
        """Remove the marks of dropped templates, and count their names."""
        pieces = _MARK.split(text)
        names = {str(number): name for number, name in enumerate(self.dropped)}
        counts.update(names[number] for number in pieces[1::2] if number in names)
        return "".join(pieces[::2]).replace(DROPPED_END, "")


class Templates:
    """Replaces each template by its words, from the innermost out."""

    def __init__(self, site: Site, targets: Targets, source: TemplateSource) -> None:
        self._targets = targets
        self._library = Library(site, targets, source)
        self._expander = Expander(site, self._library)
        self._look_up = lru_cache(1 << 14)(self._template_or_built_in)

    def replace(self, text: str, title: str, outside: list[str]) -> tuple[str, PageTemplates]:
        """The text with words for templates. One whose words are unknown leaves a mark."""
        steps = limits.STEPS_FOR_A_PAGE + limits.STEPS_FOR_A_CHARACTER * len(text)
        page = PageTemplates(outside, steps, limits.GROWTH_OF_A_PAGE + len(text))
        self._expander.page_title = title[:LONGEST_TITLE]
        first, *openings = text.split("{{")
        kept = [first]
        open_at: list[int] = []
        for opening in openings:
            if len(open_at) >= MAX_NESTING:
                raise SkippedPage(f"templates nest more than {MAX_NESTING} deep")
            open_at.append(len(kept))
            inside, *closings = opening.split("}}", len(open_at))
            kept.append(inside)
            for after in closings:
                start = open_at.pop()
                body = "".join(kept[start:])
                del kept[start:]
                if body.startswith("{"):  # {{{1}}} has a third brace at each end
                    kept += "", after.removeprefix("}")
                else:
                    stands_alone = not open_at and _stands_alone(kept, after)
                    words = self._words(body, stands_alone, page)
                    kept += _as_unnamed(words) if open_at else words, after
        text = "".join(kept)
        page.disambiguation |= any(word in text for word in self._library.disambiguation_words)
        return text, page

    def _template_or_built_in(self, title: str) -> tuple[Template | None, bool]:
        """The template, or None for a function or variable, and whether it marks disambiguation."""
        if self._expander.is_built_in(title):
            return None, False
        template = self._library.find(title)
        return template, self._library.marks_disambiguation(template.name)

    def _words(self, body: str, stands_alone: bool, page: PageTemplates) -> str:
        title = body[:LONGEST_TITLE].partition("|")[0]
        template, marks_disambiguation = self._look_up(title)
        page.disambiguation |= marks_disambiguation
        if template is None:
            if title.strip().lower() == "#tag:ref":
                return ""
            name = title.partition(":")[0].strip()
            words = self._by_rule(parse("{{" + body + "}}"), {}, body, is_rule=False)
        elif template.is_footnote:
            return ""
        else:
            name, words = template.name, None
            if not marks_disambiguation:
                words = self._expand(template, title, body, stands_alone, page)
        if "[[" in body:
            if not words:
                page.outside.append(body)
            else:
                shown = set(_LINK.findall(words))
                page.outside += (link for link in _LINK.findall(body) if link not in shown)
        if words is not None and words.strip() != UNKNOWN:
            return words.replace(UNKNOWN, "")
        mark = "" if stands_alone else f"{DROPPED}{len(page.dropped)}{DROPPED_END}"
        page.dropped.append(name)
        return mark

    def _expand(
        self, template: Template, title: str, body: str, stands_alone: bool, page: PageTemplates
    ) -> str | None:
        words = None
        # Alone and without arguments, it is a notice that reads the same on every page.
        if template.definition is not None and (not stands_alone or "|" in body):
            arguments = _arguments(body)
            words = self._by_definition(template.definition, arguments, body, page)
            if words and stands_alone and words.lstrip().startswith(":"):  # "See also: ..."
                return None
            if words and stands_alone and not _shows_an_argument(words, arguments):
                words = None  # such as "Show the map"
        if template.rule is not None and (words is None or UNKNOWN in words):
            arguments = {name: value.strip() for name, value in _arguments(body).items()}
            arguments["0"] = title.strip().replace("_", " ")
            return self._by_rule(template.rule, arguments, body, is_rule=True)
        return words

    def _by_definition(
        self, definition: Nodes, arguments: dict[str, str], body: str, page: PageTemplates
    ) -> str | None:
        steps = min(limits.STEPS_FOR_A_CALL, page.steps)
        self._expander.allow(steps, 2 * len(body) + limits.GROWTH_OF_A_CALL)
        try:
            words = inline_words(self._expander.expand(definition, arguments), self._targets)
        except OverLimit:
            return None
        finally:
            page.steps -= steps - self._expander.steps
        if words is None or len(words) - len(body) > page.growth:
            return None
        page.growth -= max(len(words) - len(body), 0)
        # What is left around a result of Lua is debris, unless the page's own words are in it.
        return words if UNKNOWN not in words or _shows_an_argument(words, arguments) else None

    def _by_rule(
        self, rule: Nodes, arguments: dict[str, str], body: str, is_rule: bool
    ) -> str | None:
        # A rule that repeats its argument would double a page at each level of nesting.
        self._expander.allow(limits.STEPS_FOR_A_CALL + len(body), len(body) + 2 * LONGEST_TITLE)
        try:
            words = self._expander.expand(rule, arguments, is_rule)
        except OverLimit:
            return None
        return _LINK_WITHOUT_TARGET.sub(r"\1", words).replace(ERROR, "")


def _stands_alone(before: list[str], after: str) -> bool:
    """Whether a template opens its line, and no words follow it."""
    for piece in reversed(before[-_PIECES_TO_LOOK_BACK:]):
        if end := piece[-LONGEST_TITLE:].rstrip(f" \t{GAP}"):
            if not end.endswith("\n"):
                return False
            break
    return not _WORDS_FOLLOW.match(after)


def _shows_an_argument(words: str, arguments: dict[str, str]) -> bool:
    return any(len(value) > 2 and value in words for value in map(str.strip, arguments.values()))


def _as_unnamed(words: str) -> str:
    """An "=" that a template gives does not name an argument of the template around it."""
    if "=" not in words:
        return words
    return _BEFORE_MARKUP.sub(lambda plain: plain[0].replace("=", "&#61;"), words)


def _arguments(body: str) -> dict[str, str]:
    """Named arguments, and unnamed ones under "1", "2" and so on, which keep their spaces."""
    arguments = {}
    unnamed = 0
    for argument in _ARGUMENT.findall(body):
        if name := _ARGUMENT_NAME.match(argument):
            arguments[name[1].strip()] = argument[name.end() :].strip()
        else:
            unnamed += 1
            arguments[str(unnamed)] = argument
    return arguments
