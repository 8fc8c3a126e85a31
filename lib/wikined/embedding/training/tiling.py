"""Grouping the pairs of the three objectives into tiles, by their output.

Text: the outputs are a few words in a row. The inputs are their neighbours (Eq. 1) and the
entities whose anchors have them in their context (Eq. 6).
Graph: the output is a page, and the inputs are some of the entities that it links to (Eq. 4).

The functions return the arrays of `kernel.Tiles`, with the negatives still to be drawn.
"""

from typing import NamedTuple

import numpy as np

from wikined.embedding.training.sampling import random_below
from wikined.store.arrays import Array
from wikined.store.compiled import compiled

# More words to a tile train faster, but the shared negatives weigh more and add noise. At most 8.
WORDS_PER_TILE = 4
LINKS_PER_TILE = 16  # of the graph
# Lists hold one word or entity again and again. Its steps would add up within a tile, past what
# clipping its gradient prevents, so further repeats go into a new tile with the same outputs.
MOST_REPEATS = 4
_BUCKETS = 1024  # in which the repeats are counted

TileArrays = tuple[Array, Array, Array, Array]


class Rules(NamedTuple):
    """What decides the tiles. The matrix holds V's words, V's entities, then U in that order."""

    word_count: int
    first_output: int
    window: int
    shrink_window: bool
    word_pairs: bool
    negatives: int


class Text(NamedTuple):
    """Pages laid end to end: where each one's words and anchors begin, and the anchors' spans."""

    words: Array
    page_offsets: Array
    anchor_offsets: Array
    anchor_starts: Array
    anchor_ends: Array
    anchor_entities: Array


@compiled()
def subsample(text: Text, pages: Array, chances: Array, state: Array) -> Text:
    """Some pages, with frequent words dropped at random. An anchor stays even if its words go."""
    size = anchors = 0
    for page in pages:
        size += text.page_offsets[page + 1] - text.page_offsets[page]
        anchors += text.anchor_offsets[page + 1] - text.anchor_offsets[page]
    words, kept_before = np.empty(size, np.int32), np.empty(size + 1, np.int64)
    page_offsets = np.zeros(len(pages) + 1, np.int64)
    anchor_offsets = np.zeros(len(pages) + 1, np.int64)
    starts, ends = np.empty(anchors, np.int64), np.empty(anchors, np.int64)
    entities = np.empty(anchors, np.int32)

    kept = anchors = 0
    for index, page in enumerate(pages):
        first = text.page_offsets[page]
        kept_before[0] = kept
        for position in range(text.page_offsets[page + 1] - first):
            word = words[kept] = text.words[first + position]
            kept += random_below(state, 2**24) < chances[word] * np.float32(2**24)
            kept_before[position + 1] = kept
        for anchor in range(text.anchor_offsets[page], text.anchor_offsets[page + 1]):
            starts[anchors] = kept_before[text.anchor_starts[anchor] - first]
            ends[anchors] = kept_before[text.anchor_ends[anchor] - first]
            entities[anchors] = text.anchor_entities[anchor]
            anchors += 1
        page_offsets[index + 1], anchor_offsets[index + 1] = kept, anchors
    return Text(words[:kept], page_offsets, anchor_offsets, starts, ends, entities)


@compiled()
def text_tiles(text: Text, rules: Rules, state: Array) -> TileArrays:
    """The tiles of Eq. 1 and Eq. 6. No window reaches into another page."""
    words, page_offsets, anchor_offsets, starts, ends, entities = text
    size, window = WORDS_PER_TILE, rules.window
    runs = len(words) // size + len(page_offsets)
    room = runs * (size + 2 * window) + len(entities) * 2 * (window // size + 2)
    most = runs + room // MOST_REPEATS
    last_tile, repeats = np.full(_BUCKETS, -1), np.zeros(_BUCKETS, np.int64)
    offsets = np.zeros(most + 1, np.int64)
    inputs, pairs = np.empty(room, np.int32), np.empty(room, np.uint8)
    outputs = np.empty((most, size + rules.negatives), np.int32)
    reach = np.zeros(size, np.int64)
    count = filled = 0

    for page in range(len(page_offsets) - 1):
        start, end = page_offsets[page], page_offsets[page + 1]
        first_anchor, last_anchor = anchor_offsets[page], anchor_offsets[page + 1]
        for first in range(start, end, size):
            for j in range(size):
                outputs[count, j] = rules.first_output + words[min(first + j, end - 1)]
                reach[j] = 1 + random_below(state, window) if rules.shrink_window else window
            real = (1 << min(size, end - first)) - 1  # a page's last tile may be short

            # An input is always written, and kept only if it has a pair: a branch would be slow.
            if rules.word_pairs:
                for position in range(max(first - window, start), min(first + size + window, end)):
                    bits = 0
                    for j in range(size):
                        distance = abs(first + j - position)
                        bits |= ((distance > 0) & (distance <= reach[j])) << j
                    row, is_kept = words[position], bits & real != 0
                    if _is_repeated(row, is_kept, count, last_tile, repeats):
                        count = _split_tile(offsets, outputs, count, filled)
                    inputs[filled], pairs[filled] = row, bits & real
                    filled += is_kept

            # Anchors are scarce, so their windows never shrink.
            while first_anchor < last_anchor and ends[first_anchor] + window <= first:
                first_anchor += 1
            for anchor in range(first_anchor, last_anchor):
                if starts[anchor] - window >= first + size:
                    break
                bits = 0
                for j in range(size):
                    before, after = starts[anchor] - (first + j), first + j - ends[anchor]
                    bits |= (0 < before <= window or 0 <= after < window) << j
                row, is_kept = rules.word_count + entities[anchor], bits & real != 0
                if _is_repeated(row, is_kept, count, last_tile, repeats):
                    count = _split_tile(offsets, outputs, count, filled)
                inputs[filled], pairs[filled] = row, bits & real
                filled += is_kept

            if filled > offsets[count]:
                count += 1
                offsets[count] = filled
    return offsets[: count + 1], inputs[:filled], pairs[:filled], outputs[:count]


@compiled(inline="always")
def _is_repeated(row: int, is_kept: bool, tile: int, last_tile: Array, repeats: Array) -> bool:
    """Count an input of a tile. One too many is counted for the next tile instead."""
    bucket = row % _BUCKETS
    count = repeats[bucket] * (last_tile[bucket] == tile) + is_kept
    is_too_many = count > MOST_REPEATS
    repeats[bucket], last_tile[bucket] = 1 if is_too_many else count, tile + is_too_many
    return bool(is_too_many)


@compiled(inline="always")
def _split_tile(offsets: Array, outputs: Array, tile: int, filled: int) -> int:
    """End a tile, and return the number of a new one with the same outputs."""
    offsets[tile + 1] = filled
    for j in range(WORDS_PER_TILE):
        outputs[tile + 1, j] = outputs[tile, j]
    return tile + 1


@compiled()
def graph_tiles(sources: Array, link_offsets: Array, links: Array, rules: Rules) -> TileArrays:
    """The tiles of Eq. 4, in which the entities that each of `sources` links to predict it."""
    total = 0
    for source in sources:
        total += link_offsets[source + 1] - link_offsets[source]
    most = total // LINKS_PER_TILE + len(sources)
    offsets = np.zeros(most + 1, np.int64)
    inputs, pairs = np.empty(total, np.int32), np.empty(total, np.uint8)
    outputs = np.empty((most, 1 + rules.negatives), np.int32)
    count = filled = 0
    for source in sources:
        end = link_offsets[source + 1]
        for first in range(link_offsets[source], end, LINKS_PER_TILE):
            for link in range(first, min(first + LINKS_PER_TILE, end)):
                inputs[filled], pairs[filled] = rules.word_count + links[link], 1
                filled += 1
            outputs[count, 0] = rules.first_output + rules.word_count + source
            count += 1
            offsets[count] = filled
    return offsets[: count + 1], inputs, pairs, outputs[:count]
