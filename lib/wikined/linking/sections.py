"""Cutting a document into sections. Coherence is quadratic in one, so linear in a long text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wikined.linking.documents import Document, ListedCandidate, Span
from wikined.linking.text import Stretch

MAX_MENTIONS = 500
MAX_CHARACTERS = 100_000


class Section(NamedTuple):
    """A stretch of a document's text, and its mentions.

    `members` are their places in the document's spans, and `followers` for each those of its short
    forms. A full form that is not one of the spans has a place after theirs.
    """

    stretch: Stretch
    spans: list[Span]
    candidates: list[list[ListedCandidate]] | None
    members: list[int]
    followers: list[list[int]]


def sections(number: int, document: Document, follows: Mapping[int, Span]) -> Iterator[Section]:
    """The mentions of document `number` in reading order. Most documents are one section.

    A short form is in no section, but `follows` the span of its full form.
    """
    spans, listed = list(document.spans or []), document.candidates
    followers: defaultdict[int, list[int]] = defaultdict(list)
    places = {span: place for place, span in reversed(list(enumerate(spans)))} if follows else {}
    for short, full in follows.items():
        if full not in places:
            places[full] = len(spans)
            spans.append(full)
        followers[places[full]].append(short)

    runs = _runs(spans, [index for index in range(len(spans)) if index not in follows])
    firsts = [spans[run[0]][0] for run in runs]
    lasts = [max([spans[index][1] for index in run]) for run in runs]
    for place, run in enumerate(runs):
        # A section takes the text up to its neighbours' mentions as context.
        before = lasts[place - 1] if place else 0
        after = firsts[place + 1] if place + 1 < len(runs) else len(document.text)
        start = max(min(before, firsts[place]), firsts[place] - MAX_CHARACTERS)
        end = min(max(after, lasts[place]), lasts[place] + MAX_CHARACTERS)
        yield Section(
            stretch=Stretch(number, start, end),
            spans=[(spans[index][0] - start, spans[index][1] - start) for index in run],
            candidates=None if listed is None else [listed[index] for index in run],
            members=run,
            followers=[followers[index] for index in run],
        )


def _runs(spans: list[Span], kept: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in sorted(kept, key=spans.__getitem__):
        if (
            not runs
            or len(runs[-1]) == MAX_MENTIONS
            or spans[index][0] - spans[runs[-1][0]][0] > MAX_CHARACTERS
        ):
            runs.append([])
        runs[-1].append(index)
    return runs
