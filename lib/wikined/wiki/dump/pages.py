"""From a page's XML to the wikitext of an article or a template, or to a redirect."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from wikined.wiki.articles import Page, Redirect, Skipped, TemplatePage, Wikitext
from wikined.wiki.dump.files import read_chunks
from wikined.wiki.dump.header import Header
from wikined.wiki.dump.page_splitter import RawPage, split_pages
from wikined.wiki.limits import LONGEST_DEFINITION, SkippedPage
from wikined.wiki.markup.expansion.library import included_part
from wikined.wiki.markup.parser import Markup

_TITLE = re.compile(rb"title>([^<]{0,1000})")
_OTHER_NAMESPACE = re.compile(rb"<ns>(?!10<)-?[1-9]")
_TEMPLATE_NAMESPACE = b"<ns>10<"
_TEXT = re.compile(rb"<(?:\w+:)?text\b([^<>]*+)>([^<]?)")
_PLACE_OF_TEXT = re.compile(rb" (?:id|location)=")


def read_range(path: Path, header: Header, start: int, end: int) -> Iterator[Page]:
    """The pages that begin within a range of a file's bytes."""
    return read_pages(header, split_pages(read_chunks(path, start, end), end))


def read_pages(header: Header, raw_pages: Iterable[RawPage]) -> Iterator[Page]:
    """One result for each page. A page that fails is reported, and stops nothing."""
    markup = Markup(header.site, header.namespaces)
    parser = etree.XMLParser(huge_tree=True, remove_comments=True)
    for raw in raw_pages:
        try:
            if _OTHER_NAMESPACE.search(raw.head):
                yield None
            elif raw.fault:
                yield _skipped(raw, raw.fault)
            else:
                xml = b"<page%b>%b<revision>%b</revision></page>"
                page = etree.fromstring(xml % (header.xmlns, raw.head, raw.revision), parser)
                yield _read_page(page, markup)
        except SkippedPage as error:
            yield _skipped(raw, str(error))
        except etree.XMLSyntaxError as error:
            yield _skipped(raw, f"broken XML: {error.msg.partition(', line')[0].strip()}")


def are_stubs(raw_pages: Iterable[RawPage]) -> bool:
    """Whether no page has text, and some say where theirs is stored instead."""
    texts = [text for raw in raw_pages if (text := _TEXT.search(raw.revision))]
    has_text = any(text[2] and not text[1].endswith(b"/") for text in texts)
    return not has_text and any(_PLACE_OF_TEXT.search(text[1]) for text in texts)


def _skipped(raw: RawPage, cause: str) -> Skipped | None:
    if _TEMPLATE_NAMESPACE in raw.head:
        return None
    title = _TITLE.search(raw.head)
    return Skipped(html.unescape(title[1].decode(errors="replace")) if title else "", cause)


def _read_page(page: etree._Element, markup: Markup) -> Page:
    head = _children(page)
    revision = _children(head["revision"])
    title = markup.site.normalize(_text(head, "title"))
    if not title:
        raise SkippedPage("it has no title")
    number = _text(head, "ns").strip()
    kind = markup.targets.namespace_of(title)  # old dumps give no number
    is_article, is_template = (
        (number == "0", number == "10") if number else (not kind, kind == "template")
    )
    if not (is_article or is_template):
        return None
    if "model" in revision and _text(revision, "model") != "wikitext":
        return None
    text, wikitext, flag = revision.get("text"), _text(revision, "text"), head.get("redirect")
    written = None if flag is None else flag.get("title")
    written = written or markup.redirect(wikitext, flagged=flag is not None)
    if is_template:
        return _template(title, wikitext, written, markup)
    if written:
        target = markup.targets.resolve(written)
        return Redirect(title, target) if isinstance(target, str) else None
    if not wikitext and (text is None or "deleted" in text.attrib or text.get("bytes", "0") != "0"):
        raise SkippedPage("its revision has no text")
    if flag is not None or not wikitext.strip():
        return None
    page_id = _text(head, "id").strip()
    has_id = page_id.isdecimal() and len(page_id) < 19
    return Wikitext(int(page_id) if has_id else None, title, wikitext)


def _children(element: etree._Element) -> dict[str, etree._Element]:
    """The first child of each name, in any namespace. One pass is quicker than `find` for each."""
    children = element.iterchildren(etree.Element, reversed=True)
    return {str(child.tag).rpartition("}")[2]: child for child in children}


def _text(children: dict[str, etree._Element], name: str) -> str:
    return children[name].text or "" if name in children else ""


def _template(title: str, wikitext: str, redirect: str | None, markup: Markup) -> Page:
    name = markup.site.normalize(title.partition(":")[2])
    if redirect:
        return TemplatePage(name, "", markup.targets.template_name(redirect.lstrip(" :")))
    included = included_part(wikitext)
    is_usable = len(included) <= LONGEST_DEFINITION and not name.endswith("/doc")
    return TemplatePage(name, included, None) if is_usable else None
