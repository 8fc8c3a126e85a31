"""WNED's layout (Guo and Barbosa), in which MSNBC, AQUAINT and ACE2004 are passed around."""

import html
import re
from pathlib import Path
from typing import Any

from wikined.datasets.offsets import nearest_occurrence
from wikined.datasets.titles import gold_title, unescaped
from wikined.datasets.xmlfile import elements, required
from wikined.linking.documents import Document, Span
from wikined.store.errors import InputError
from wikined.store.lines import fault
from wikined.store.records import OnFault
from wikined.store.textfile import read_text

TEXTS = "RawText"


def read_wned(path: Path, split: str, on_bad_mention: OnFault) -> list[Document]:
    """An XML file of annotations, with the texts in `RawText/` beside it."""
    texts = {file.name: file for file in (path.parent / TEXTS).glob("*")}
    documents = []
    for element in elements(path, "document"):
        name = required(path, element, "docName")
        if name not in texts:
            raise fault(path, element.sourceline, f"{path.parent / TEXTS} has no file {name!r}")
        text = read_text(texts[name])
        spans, entities = [], []
        for annotation in element.findall("annotation"):
            title = annotation.findtext("wikiName") or ""
            try:
                spans.append(_span(path, annotation, text))
                entities.append(gold_title(unescaped(title.strip())))
            except InputError as error:
                on_bad_mention(error)
        documents.append(Document(name, text, spans, entities, split=split))
    return documents


def _span(path: Path, annotation: Any, text: str) -> Span:
    mention, offset = required(path, annotation, "mention"), required(path, annotation, "offset")
    if not re.fullmatch(r"[0-9]{1,12}", offset):
        raise fault(path, annotation.sourceline, f"the offset {offset!r} is not a whole number")
    # WNED-WIKI's texts spell "&" as "&amp;" in some places.
    spellings = {mention, html.escape(mention, quote=False), unescaped(mention)}
    spans = [span for one in spellings if (span := nearest_occurrence(text, one, int(offset)))]
    if not spans:
        raise fault(path, annotation.sourceline, f"the mention {mention!r} is not in the text")
    return min(spans, key=lambda span: (abs(span[0] - int(offset)), -span[1]))
