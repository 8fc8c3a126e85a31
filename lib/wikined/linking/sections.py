"""Cutting a document into sections. Coherence is quadratic in one, so linear in a long text."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from wikined.linking.documents import Document, ListedCandidate, Span

MAX_MENTIONS = 500
MAX_CHARACTERS = 100_000


@dataclass(frozen=True)
class Section:
    """A stretch of text and its mentions. `members` are their places in the document's spans."""

    text: str
    spans: list[Span]
    candidates: list[list[ListedCandidate]] | None
    members: list[int]


def sections(document: Document, left_out: Container[int] = ()) -> Iterator[Section]:
    """The document's mentions in reading order. Most documents are one section."""
    spans, listed = document.spans or [], document.candidates
    runs: list[list[int]] = []
    kept = (index for index in range(len(spans)) if index not in left_out)
    for index in sorted(kept, key=spans.__getitem__):
        if (
            not runs
            or len(runs[-1]) == MAX_MENTIONS
            or spans[index][0] - spans[runs[-1][0]][0] > MAX_CHARACTERS
        ):
            runs.append([])
        runs[-1].append(index)

    firsts = [spans[run[0]][0] for run in runs]
    lasts = [max(spans[index][1] for index in run) for run in runs]
    for number, run in enumerate(runs):
        # A section takes the text up to its neighbours' mentions as context.
        before = lasts[number - 1] if number else 0
        after = firsts[number + 1] if number + 1 < len(runs) else len(document.text)
        start = max(min(before, firsts[number]), firsts[number] - MAX_CHARACTERS)
        end = min(max(after, lasts[number]), lasts[number] + MAX_CHARACTERS)
        yield Section(
            text=document.text[start:end],
            spans=[(spans[index][0] - start, spans[index][1] - start) for index in run],
            candidates=None if listed is None else [listed[index] for index in run],
            members=run,
        )
