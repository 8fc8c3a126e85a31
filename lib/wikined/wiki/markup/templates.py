"""The templates of a page: what stays in the prose, and what only lends its links."""

import re
from functools import lru_cache

from wikined.wiki import limits
from wikined.wiki.limits import LONGEST_TITLE, MAX_NESTING, SkippedPage
from wikined.wiki.markup.expansion.expander import Expander, OverLimit
from wikined.wiki.markup.expansion.functions import ERROR
from wikined.wiki.markup.expansion.library import Library, Template, TemplateSource
from wikined.wiki.markup.expansion.syntax import Nodes, parse
from wikined.wiki.markup.expansion.visible import has_image, inline_words
from wikined.wiki.markup.markers import DROPPED, DROPPED_END, GAP, UNKNOWN
from wikined.wiki.markup.page_templates import Budget, PageTemplates
from wikined.wiki.markup.targets import Targets
from wikined.wiki.markup.template_links import (
    LINK,
    mark_flagged,
    shows_an_argument,
    without_boilerplate,
)
from wikined.wiki.site import Site

# A link may hold brackets, and an image's caption may hold links.
_WHOLE_LINK = r"\[\[(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+\]\]"
_ARGUMENT = re.compile(rf"\|((?:[^|\[]++|{_WHOLE_LINK}|\[)*+)")
_ARGUMENT_NAME = re.compile(r"([^=<\[]*+)=")
_BEFORE_MARKUP = re.compile(r"^[^<\[]++")
_BOLD_FIRST_ARGUMENT = re.compile(r"[^|]*+\|\s*+('{3,5}+[^|\n=\[]+?'{3,5}+)\s*+(?:\||\Z)")
_LINK_WITHOUT_TARGET = re.compile(r"\[\[ *+(?:\|([^\[\]]*+))?\]\]")
_ONLY_A_SPACER = re.compile(rf"(?:&nbsp;|&#(?:160|32);|[ \xa0])[\s{GAP}]*+")
_WORDS_FOLLOW = re.compile(r"[ ,:;–—]{0,9}+[\w\['\"(]| ?[,;] ?\Z")
_PIECES_TO_LOOK_BACK = 8


class Templates:
    """Replaces each template by its words, from the innermost out."""

    def __init__(self, site: Site, targets: Targets, source: TemplateSource) -> None:
        self._targets = targets
        self._library = Library(site, targets, source)
        self._expander = Expander(site, self._library)
        self._look_up = lru_cache(limits.CACHED_TEMPLATES)(self._template_or_built_in)
        self._known_calls: dict[str, tuple[str | None, int]] = {}  # their words and steps

    def replace(self, text: str, title: str, outside: list[str]) -> tuple[str, PageTemplates]:
        """The text with words for templates. One whose words are unknown leaves a mark."""
        page = PageTemplates(outside, len(text))
        self._expander.page_title = title[:LONGEST_TITLE]
        first, *openings = text.split("{{")
        kept = [first]
        open_at: list[int] = []
        for opening in openings:
            if not open_at:
                page.pass_over(kept[-1])
            elif "\n" in kept[-1]:  # a field of a box
                page.kind_of_line = "table"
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
        return self._library.find(title), self._library.marks_disambiguation(title)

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
            page.set_index |= template.is_set_index
            if not (marks_disambiguation or template.is_set_index):
                words = self._expand(template, title, body, stands_alone, page)
        if not stands_alone and (words is None or words.strip() == UNKNOWN):
            words = _bold_name(body)
        if "[[" in body:
            if not words:
                page.outside.append(body)
            else:
                shown = set(LINK.findall(words))
                page.outside += (link for link in LINK.findall(body) if link not in shown)
        if words is not None and words.strip() != UNKNOWN:
            # The mark keeps a link from being made of half a target or half a label.
            return words.replace(UNKNOWN, DROPPED + DROPPED_END)
        mark = "" if stands_alone else f"{DROPPED}{len(page.dropped)}{DROPPED_END}"
        page.dropped.append(name)
        return mark

    def _expand(
        self, template: Template, title: str, body: str, stands_alone: bool, page: PageTemplates
    ) -> str | None:
        words = None
        # Alone and without arguments, it is a notice that reads the same on every page.
        defined_by = template.defined_by if not stands_alone or "|" in body else None
        if defined_by is None and template.rule is None:
            return None
        arguments = _arguments(body)
        if defined_by is not None:
            words = self._by_definition(defined_by, arguments, body, page)
            if words and stands_alone and words.lstrip().startswith(":"):  # "See also: ..."
                return None
            if words and stands_alone and not shows_an_argument(words, arguments):
                words = None  # such as "Show the map"
            if words and template.is_flag and _ONLY_A_SPACER.fullmatch(words):
                words = None  # the name that should follow the icon did not come through
        if template.rule is not None and (words is None or UNKNOWN in words):
            arguments = {name: value.strip() for name, value in arguments.items()}
            arguments["0"] = template.rule_name or title.strip().replace("_", " ")
            words = self._by_rule(template.rule, arguments, body, is_rule=True)
        return mark_flagged(words, body) if words and template.is_flag else words

    def _by_definition(
        self, defined_by: str, arguments: dict[str, str], body: str, page: PageTemplates
    ) -> str | None:
        budget = page.budget()
        words = page.expanded.get(body)
        if words is None:
            words = self._within_budget(defined_by, arguments, body, budget)
        if words is None or len(words) - len(body) > budget.growth:
            return None
        page.expanded[body] = words
        budget.growth -= max(len(words) - len(body), 0)
        # What is left around a result of Lua is debris, unless the page's own words are in it.
        return words if UNKNOWN not in words or shows_an_argument(words, arguments) else None

    def _within_budget(
        self, defined_by: str, arguments: dict[str, str], body: str, budget: Budget
    ) -> str | None:
        """A call known from another page costs the same steps, so no page's text depends on it."""
        allowed = min(limits.STEPS_FOR_A_CALL, budget.steps)
        words, steps = self._known_calls.get(body, (None, allowed))
        if steps >= allowed:
            self._expander.allow(allowed, 2 * len(body) + limits.GROWTH_OF_A_CALL)
            words = self._visible_words(self._library.definition(defined_by), arguments, body)
            steps = allowed - self._expander.steps
            if steps < allowed and len(body) <= LONGEST_TITLE and not self._expander.used_title:
                if len(self._known_calls) >= limits.CACHED_CALLS:
                    self._known_calls.clear()
                self._known_calls[body] = words, steps
        budget.steps -= steps
        return words

    def _visible_words(self, definition: Nodes, arguments: dict[str, str], body: str) -> str | None:
        try:
            wikitext = self._expander.expand(definition, arguments)
        except OverLimit:
            return None
        words = inline_words(wikitext, self._targets)
        if not words or "[[" not in words:
            return words
        words = without_boilerplate(words, body, arguments)
        return mark_flagged(words, body) if has_image(wikitext, self._targets) else words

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


def _bold_name(body: str) -> str | None:
    """Whatever else a template within a line does, a bold first argument is there to be shown."""
    bold = _BOLD_FIRST_ARGUMENT.match(body)
    return bold[1] if bold else None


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
