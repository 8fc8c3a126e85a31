"""What a wiki's template names stand for: a page of the dump, a rule, or a footnote."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from wikined.wiki import languages
from wikined.wiki.limits import LONGEST_TITLE
from wikined.wiki.markup.expansion.syntax import Braces, Nodes, parse
from wikined.wiki.markup.expansion.visible import is_block
from wikined.wiki.markup.markers import GAP, strip_controls
from wikined.wiki.markup.tags import strip_extensions
from wikined.wiki.markup.targets import Targets
from wikined.wiki.site import Site

# The wikitext of the template with this normalised name, if the dump has its page.
TemplateSource = Callable[[str], str | None]

_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.DOTALL)
_NOT_INCLUDED = re.compile(
    r"<noinclude\s*+/>|<noinclude\s*+>.*?(?:</noinclude\s*+>|\Z)|</?includeonly\s*+/?>",
    re.DOTALL | re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_WRAPPERS = 3  # how many templates may lie between a page and the word __DISAMBIG__


class Template(NamedTuple):
    """All that is known of one name. `definition` is None also for an infobox or another block."""

    name: str
    definition: "Nodes | None"
    rule: "Nodes | None"
    is_block: bool
    is_footnote: bool


def included_part(wikitext: str) -> str:
    """What other pages get of a template's page: not its documentation, for instance."""
    wikitext = _COMMENT.sub("", wikitext)
    if "<onlyinclude>" in wikitext:
        wikitext = "".join(_ONLY_INCLUDED.findall(wikitext))
    return _NOT_INCLUDED.sub("", wikitext)


class Library:
    """Looks templates up by their name as written, and remembers the recent ones."""

    def __init__(self, site: Site, targets: Targets, source: TemplateSource) -> None:
        self._targets, self._source = targets, source
        sections = languages.template_rules(site.language)
        self._disambiguation_names = languages.disambiguation_templates(site.language)
        self.disambiguation_words = languages.conventions_of(site).spellings("disambiguation")
        self.months: list[str] = sections[0].get("months", "").split()
        self._patterns = [
            (re.compile(names, re.IGNORECASE), words)
            for section in sections
            for names, words in [
                *([(section["footnotes"], None)] if "footnotes" in section else []),
                *section.get("words", {}).items(),
            ]
        ]
        self._any_pattern = re.compile(
            "|".join(names.pattern for names, _ in self._patterns), re.IGNORECASE
        )
        self._silenced = {
            names for names, words in sections[0].get("words", {}).items() if not words
        }
        self._by_name = lru_cache(1 << 14)(self._read)
        self.find = lru_cache(1 << 14)(self._find)
        self.marks_disambiguation = lru_cache(1 << 14)(self._marks_disambiguation)

    def may_exist(self, title: str) -> bool:
        """Whether a page exists. That is known only of templates; others are taken to."""
        if self._targets.namespace_of(title) != "template":
            return bool(title)
        return self._source(self._targets.template_name(title)) is not None

    def _find(self, written: str) -> Template:
        return self._by_name(self._targets.template_name(written[:LONGEST_TITLE]))

    def _read(self, name: str) -> Template:
        rule, lower = None, name.lower()
        if self._any_pattern.fullmatch(lower):
            names, words = next(pair for pair in self._patterns if pair[0].fullmatch(lower))
            if words is None:
                return Template(name, None, None, is_block=False, is_footnote=True)
            rule = _parse_rule(words)
            if names.pattern in self._silenced:
                return Template(name, None, rule, is_block=False, is_footnote=False)
        nodes = self._definition(name)
        block = any(isinstance(node, str) and is_block(node) for node in nodes or ())
        return Template(name, None if block else nodes, rule, block, is_footnote=False)

    def _definition(self, name: str) -> "Nodes | None":
        wikitext = self._source(name)
        if wikitext is None:
            return None
        # A template's own bold is layout, and must not pass for a name of the page's subject.
        return parse(strip_extensions(strip_controls(wikitext), []).replace("'''", GAP))

    def _marks_disambiguation(self, name: str, wrappers: int = _WRAPPERS) -> bool:
        """Whether it is listed, or always writes `__DISAMBIG__`, itself or through another."""
        if self._disambiguation_names.fullmatch(name.lower()):
            return True
        nodes = (self._definition(name) or ()) if wrappers else ()
        texts = [node for node in nodes if isinstance(node, str)]
        if any(word in text for text in texts for word in self.disambiguation_words):
            return True
        calls = (node for node in nodes if isinstance(node, Braces) and not node.is_parameter)
        titles = {title for call in calls for title in call.title[:1] if isinstance(title, str)}
        return any(self.marks_disambiguation(self.find(t).name, wrappers - 1) for t in titles)


_parse_rule = lru_cache(None)(parse)
