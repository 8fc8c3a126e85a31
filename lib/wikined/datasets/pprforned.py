"""The candidate lists for AIDA of Pershina et al. 2015 (PPRforNED).

The files leak the answer in three ways, none of which gets past this reader: gold is listed
first, `text:` is an expanded name, and `links:` was gathered for each document.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wikined.linking.documents import Document, ListedCandidate
from wikined.store.errors import InputError
from wikined.store.lines import fault, numbered_lines
from wikined.wiki.addresses import title_from_url

FOLDER = "AIDA_candidates"

_ENTITY = re.compile(r"ENTITY\t.*\borigText:([^\t]*)\t.*?\burl:([^\t]+)")
_CANDIDATE = re.compile(r"CANDIDATE\t.*?inCount:([0-9]{1,12})\t.*\burl:([^\t]+)")


class _Listing(NamedTuple):
    line: int
    surface: str
    gold: str | None
    candidates: list[ListedCandidate]


def with_candidates(documents: list[Document], folder: Path) -> list[Document]:
    """AIDA's documents with only the mentions that the lists give an entity, as in the paper."""
    files = {path.name: path for path in folder.glob("*/*")}
    listed = []
    for document in documents:
        number = str(document.id).partition("test")[0]
        if number not in files:
            raise InputError(f"{folder} lacks the file PART_*/{number} for document {document.id}")
        listed.append(_attach(document, files[number]))
    return listed


def _attach(document: Document, path: Path) -> Document:
    """The listings are an ordered subsequence of the document's mentions."""
    remaining = ((_unspaced(document.text[a:b]), (a, b)) for a, b in document.spans or [])
    spans, entities, candidates = [], list[str | None](), []
    for listing in _read_listings(path):
        wanted = _unspaced(listing.surface)
        span = next((span for surface, span in remaining if surface == wanted), None)
        if span is None:
            cause = f"document {document.id} has no further mention {listing.surface!r}"
            raise fault(path, listing.line, cause)
        if listing.gold is not None:
            spans.append(span)
            entities.append(listing.gold)
            candidates.append(sorted(listing.candidates))
    return replace(document, spans=spans, entities=entities, candidates=candidates)


def _unspaced(surface: str) -> str:
    """The lists write "People's Daily" where the tokens give "People 's Daily"."""
    return "".join(surface.split())


def _read_listings(path: Path) -> list[_Listing]:
    listings: list[_Listing] = []
    for number, line in numbered_lines(path):
        if listings and (match := _CANDIDATE.match(line)) and (title := title_from_url(match[2])):
            listings[-1].candidates.append(ListedCandidate(title, int(match[1])))
        elif match := _ENTITY.match(line):
            listings.append(_Listing(number, match[1], title_from_url(match[2]), []))
        elif line.strip():
            expected = "ENTITY with origText: and url:, then CANDIDATE with inCount: and url:"
            raise fault(path, number, f"expected {expected}")
    return listings
