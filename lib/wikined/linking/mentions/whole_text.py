"""What every finder does around its own search: cleaning, blocks, and short forms."""

from collections.abc import Callable, Iterator

from wikined.linking.documents import Span
from wikined.linking.mentions.cleaning import Knows, clean
from wikined.linking.mentions.short_forms import Shortens, with_short_forms

_BLOCK_CHARACTERS = 50_000

# Mentions that do not overlap, and whether each is a name.
Found = dict[Span, bool]


def find_in_whole(
    text: str, find_in_block: Callable[[str], Found], knows: Knows, shortens: Shortens
) -> Found:
    """The mentions of a text of any length, in order."""
    cleaned, origins = clean(text, knows)
    found = {
        (offset + start, offset + end): is_name
        for offset, block in _blocks(cleaned)
        for (start, end), is_name in find_in_block(block).items()
    }
    return {
        (int(origins[start]), int(origins[end - 1]) + 1): is_name
        for (start, end), is_name in sorted(with_short_forms(cleaned, found, shortens).items())
    }


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Stretches of bounded size with their offsets, cut after a line or a sentence if possible."""
    start = 0
    while start < len(text):
        end = start + _BLOCK_CHARACTERS
        if end < len(text):
            cuts = (
                text.rfind(mark, end - _BLOCK_CHARACTERS // 2, end) for mark in ("\n", ". ", " ")
            )
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, text[start:end]
        start = end
