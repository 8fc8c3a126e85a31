"""From raw text to mentions that do not overlap: clean, propose, score, resolve."""

from collections.abc import Iterator, Sequence

import numpy as np

from wikined.linking.backend import Finder
from wikined.linking.cleaning import clean
from wikined.linking.documents import Span
from wikined.linking.short_forms import uses_of_short_forms
from wikined.linking.text import Stretch, Text
from wikined.store.arrays import Array
from wikined.store.batches import batched
from wikined.store.compiled import compiled

_BLOCK_CHARACTERS = 50_000

# A text's mentions in order, and whether each is a name.
Found = dict[Span, bool]


def find_mentions(finder: Finder, text: Text, concepts: bool) -> list[Found]:
    """The mentions of each text, which may have any length."""
    cleaned = [clean(string, finder.knows) for string in text.strings]
    strings = [version.text for version in cleaned]
    if strings != text.strings:
        text = Text(strings, text.vocabulary)
    found: list[Found] = [{} for _ in strings]
    for blocks in batched(_blocks(strings), _BLOCK_CHARACTERS, lambda part: part.end - part.start):
        for number, span, is_name in _find_in_blocks(finder, text, blocks, concepts):
            found[number][span] = is_name
    if finder.shortened:
        found = list(map(merged, found, uses_of_short_forms(strings, found, finder.shortened)))
    return [version.in_original(spans) for version, spans in zip(cleaned, found, strict=True)]


def merged(found: Found, added: Found) -> Found:
    """Both. Of two spans that overlap, the one that starts first stays, or else the longer."""
    if not added:
        return found
    every = added | found
    spans = sorted(every, key=lambda span: (span[0], -span[1]))
    return {span: every[span] for span in resolve_spans(spans)}


def resolve_spans(
    spans: Sequence[Span], yields: Sequence[bool] = (), displaces: Sequence[bool] = ()
) -> list[Span]:
    """`resolve` for spans of characters. By default, none yields."""
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T.copy()
    flags = (np.array(given or [False] * len(spans), np.bool_) for given in (yields, displaces))
    return [spans[place] for place in resolve(starts, ends, *flags).tolist()]


@compiled()
def resolve(starts: Array, ends: Array, yields: Array, displaces: Array) -> Array:
    """Of spans that come the best first, the places of those that stay, in reading order.

    A span stays if no better one overlaps it. But one that `yields` gives way to a longer one
    around it that `displaces`, as "Parkinson" does to "Parkinson's disease".
    """
    owners = np.full(ends.max() if len(ends) else 0, -1, np.int32)
    stays = np.zeros(len(starts), np.bool_)
    for span in range(len(starts)):
        held, has_room, is_blocked = owners[starts[span] : ends[span]], False, False
        for rival in held:
            if rival < 0:
                has_room = True
            else:
                is_inside = starts[span] <= starts[rival] and ends[rival] <= ends[span]
                is_blocked |= not (is_inside and yields[rival] and displaces[span])
        if has_room and not is_blocked:
            for rival in held:
                if rival >= 0:
                    stays[rival] = False
            held[:], stays[span] = span, True
    kept, count = np.empty(stays.sum(), np.int64), 0
    for position, owner in enumerate(owners):
        if owner >= 0 and starts[owner] == position:
            kept[count] = owner
            count += 1
    return kept


def _find_in_blocks(
    finder: Finder, text: Text, blocks: list[Stretch], concepts: bool
) -> Iterator[tuple[int, Span, bool]]:
    """Each mention's text, its span there, and whether it is a name."""
    part = text.part(blocks)
    spans = finder.likely_spans(part, concepts)
    kept = resolve(spans.first, spans.last + 1, spans.is_name, ~spans.is_name)
    owners, origins = part.text_numbers[spans.first[kept]], part.characters.offsets.tolist()
    columns = owners, spans.starts[kept], spans.ends[kept], spans.is_name[kept]
    for owner, start, end, is_name in zip(*map(np.ndarray.tolist, columns), strict=True):
        shift = blocks[owner].start - origins[owner]
        yield blocks[owner].number, (start + shift, end + shift), is_name


def _blocks(strings: Sequence[str]) -> Iterator[Stretch]:
    """Stretches of bounded size, cut after a line or a sentence if possible."""
    for number, string in enumerate(strings):
        start = 0
        while start < len(string):
            end = min(start + _BLOCK_CHARACTERS, len(string))
            if end < len(string):
                earliest = end - _BLOCK_CHARACTERS // 2
                cuts = (string.rfind(mark, earliest, end) for mark in ("\n", ". ", " "))
                end = next((cut + 1 for cut in cuts if cut >= 0), end)
            yield Stretch(number, start, end)
            start = end
