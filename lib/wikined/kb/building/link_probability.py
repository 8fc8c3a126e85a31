"""How likely a name is to be a link, for each way of writing it.

Editors link a name once a page, so pages are counted, not occurrences.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikined.kb.building.derived_names import without_qualifier
from wikined.kb.building.pages import KbShard, link_spans, unnest
from wikined.kb.building.spill import distinct, run_starts, sum_by_key
from wikined.kb.stored import rows_of
from wikined.store.arrays import Array, ArrayWriter
from wikined.store.parallel.shards import in_groups, map_light
from wikined.text.columns import hash_column, texts_of
from wikined.text.matching import CASINGS, LOWER_CASE, PhraseSet
from wikined.text.surfaces import LOWER
from wikined.text.tokens import Tokenizer

_PRIOR = 0.2  # for a name that occurs on no page
_UNLINKED_TITLE = 0.25
_MOST_LOWER_CASE_IN_A_NAME = 0.1
_ROWS_PER_BATCH = 250_000


def write_link_probabilities(
    path: Path,
    shards: list[KbShard],
    phrases: Path,
    is_title: Array,
    language: str,
    smoothing: float,
) -> None:
    """A row for each phrase of the set saved at `phrases`, and a column for each casing."""
    occurring, linking = np.zeros((2, len(is_title), len(CASINGS)), np.int32)
    count = partial(_count_group, phrases, language)
    for counted in map_light(count, in_groups(shards), "link probabilities"):
        for total, (cells, pages) in zip((occurring, linking), counted, strict=True):
            total.ravel()[cells] += pages
    with ArrayWriter(path, np.float16, (len(CASINGS),)) as table:
        for first in range(0, len(is_title), _ROWS_PER_BATCH):
            rows = slice(first, first + _ROWS_PER_BATCH)
            table.append(_estimate(occurring[rows], linking[rows], is_title[rows], smoothing))


def _estimate(occurring: Array, linking: Array, is_title: Array, smoothing: float) -> Array:
    """Each casing leans on the name's overall rate, so "barack obama" is found and "us" is not."""
    pages, links = occurring.sum(axis=1), linking.sum(axis=1)
    overall = (links + smoothing * _PRIOR) / (pages + smoothing)
    estimates = (linking + smoothing * overall[:, None]) / (occurring + smoothing)
    # A proper name that only its own page vouches for: its editors may just not make links.
    is_proper = occurring[:, LOWER_CASE] <= _MOST_LOWER_CASE_IN_A_NAME * pages
    floor = np.where(is_title & is_proper & (links <= 1), _UNLINKED_TITLE, 0)
    return np.asarray(np.maximum(estimates, floor[:, None]))


def _count_group(
    folder: Path, language: str, shards: Sequence[KbShard]
) -> list[tuple[Array, Array]]:
    counted = map(partial(_count_pages, PhraseSet.open(folder), language), shards)
    return [_added_up(batches) for batches in zip(*counted, strict=True)]


def _added_up(batches: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    if len(batches) == 1:
        return batches[0]
    cells, pages = sum_by_key(*map(np.concatenate, zip(*batches, strict=True)))
    return cells, pages.astype(np.int32)


def _count_pages(phrases: PhraseSet, language: str, shard: KbShard) -> list[tuple[Array, Array]]:
    """Cells of the table with their numbers of pages: where a phrase occurs, and is linked."""
    table = shard.read("title", "text", "links", "aliases")
    texts = texts_of(table["text"])
    found = phrases.find(texts, *Tokenizer(language).spans(texts))
    matches_per_page = np.diff(np.searchsorted(found.starts, texts.offsets))
    pages = np.repeat(np.arange(len(table)), matches_per_page)
    cells = found.rows.astype(np.int64) * len(CASINGS) + found.casings
    occurrences = cells << 32 | pages

    starts, ends = link_spans(unnest(table, "links"), texts.offsets)
    anchors = rows_of(found.starts.astype(np.int64) << 32 | found.ends, starts << 32 | ends)
    occurring = distinct(occurrences)
    self_links = _own_names(table, shard, phrases)
    self_links = self_links[rows_of(occurring, self_links) >= 0]
    linking = np.append(occurrences[anchors[anchors >= 0]], self_links)
    return [_pages_per_cell(occurring), _pages_per_cell(distinct(linking))]


def _own_names(table: pa.Table, shard: KbShard, phrases: PhraseSet) -> Array:
    """Each article's title and aliases, in all casings. It means itself by them, without a link."""
    aliases = unnest(table, "aliases")
    names = pa.concat_arrays([without_qualifier(table["title"].combine_chunks()), aliases.items])
    pages = np.append(np.arange(len(table)), aliases.pages)
    rows = rows_of(phrases.keys, hash_column(LOWER, names))
    kept = (rows >= 0) & (shard.entities[pages] >= 0)
    cells = rows[kept, None] * len(CASINGS) + np.array(CASINGS)
    return np.ravel(cells << 32 | pages[kept, None])


def _pages_per_cell(occurrences: Array) -> tuple[Array, Array]:
    cells = occurrences >> 32
    starts = run_starts(cells)
    return cells[starts], np.diff(starts, append=len(cells)).astype(np.int32)
