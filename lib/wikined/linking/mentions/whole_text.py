"""What every finder does around its own search: cleaning, blocks, and short forms."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from wikined.linking.cleaning import Knows, clean
from wikined.linking.documents import Span
from wikined.linking.short_forms import Shortened, with_short_forms
from wikined.store.batches import batched

_BLOCK_CHARACTERS = 50_000

# Mentions that do not overlap, and whether each is a name.
Found = dict[Span, bool]


def find_in_whole(
    texts: Sequence[str],
    find_in_blocks: Callable[[list[str]], Iterable[Found]],
    knows: Knows,
    shortened: Shortened,
) -> list[Found]:
    """The mentions of texts of any length, in order."""
    cleaned = [clean(text, knows) for text in texts]
    blocks = ((number, *block) for number, one in enumerate(cleaned) for block in _blocks(one.text))
    found: list[Found] = [{} for _ in texts]
    for batch in batched(blocks, _BLOCK_CHARACTERS, lambda block: len(block[2])):
        in_blocks = find_in_blocks([block for *_, block in batch])
        for (number, offset, _), own in zip(batch, in_blocks, strict=True):
            found[number] |= {(offset + a, offset + b): kind for (a, b), kind in own.items()}
    found = with_short_forms([one.text for one in cleaned], found, shortened)
    return [
        one.in_original(dict(sorted(own.items()))) for one, own in zip(cleaned, found, strict=True)
    ]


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
