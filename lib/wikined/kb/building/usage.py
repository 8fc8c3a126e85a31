"""Counting how each word is written, and which endings names take."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from wikined.kb.building.derived_names import without_qualifier
from wikined.kb.building.pages import KbShard, link_spans, unnest
from wikined.kb.usage import RATES, Ending
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array
from wikined.store.parallel.shards import map_light
from wikined.store.parts import write_part
from wikined.text import scripts, typography
from wikined.text.characters import Texts
from wikined.text.columns import column_of_lines, texts_of
from wikined.text.hashing import hash_spans
from wikined.text.surfaces import EXACT
from wikined.text.tokens import word_lines
from wikined.text.typography import Typography

_COUNTS = sorted({count for pair in RATES.values() for count in pair})
_PRIOR_USES = 1  # a rate of few uses leans this much towards that of all words
_LONGEST_ENDING, _LONGEST_REPLACED, _SHORTEST_STEM = 5, 2, 3
_WORD_PART = scripts.pattern(rf"(?:(?!\d){scripts.LETTER}|{scripts.MARK})+")
_MOST_ENDINGS = 100
_FEWEST_NAMES_WITH_ENDING = 3
_LEAST_SHARE_OF_ENDINGS = 0.002


class _Counted(NamedTuple):
    """A shard's distinct words with a row of counts each, and its endings by distinct names."""

    words: Array
    counts: Array
    endings: Counter[Ending]


def build_usage(shards: list[KbShard], model: Path) -> dict[str, Any]:
    """Write the part `usage`, and return its facts."""
    totals = np.zeros((len(Vocabulary(model)), len(_COUNTS)), np.int64)
    endings: Counter[Ending] = Counter()
    for counted in map_light(partial(_count, model.absolute()), shards, "word usage"):
        totals[counted.words] += counted.counts
        endings += counted.endings
    fewest = max(_FEWEST_NAMES_WITH_ENDING, _LEAST_SHARE_OF_ENDINGS * endings.total())
    common = [ending for ending, names in endings.most_common(_MOST_ENDINGS) if names >= fewest]

    facts = {"rates": list(RATES), "endings": common}
    counts = dict(zip(_COUNTS, totals.T, strict=True))
    rates = [_rate(counts[part], counts[whole]) for part, whole in RATES.values()]
    with write_part(model, "usage", ["words"], facts) as folder:
        np.save(folder / "rates.npy", np.stack(rates, axis=1))
    return facts


def _rate(part: Array, whole: Array) -> Array:
    seen = whole > 0
    typical = np.mean(part[seen] / whole[seen]) if seen.any() else 0
    rate = (part + _PRIOR_USES * typical) / (whole + _PRIOR_USES)
    return np.where(seen, rate, np.nan).astype(np.float16)


def _count(model: Path, shard: KbShard) -> _Counted:
    vocabulary, table = Vocabulary(model), shard.read("text", "links")
    texts, links = texts_of(table["text"]), unnest(table, "links")
    starts, ends = vocabulary.tokenizer.spans(texts)
    link_starts, link_ends = link_spans(links, texts.offsets)
    first, after = np.searchsorted(ends, link_starts, "right"), np.searchsorted(starts, link_ends)
    written = Typography.of(texts, starts, ends)
    is_name = first < after
    is_name[is_name] = written.shapes[first[is_name]] != typography.SMALL
    first, after, link_ends = first[is_name], after[is_name], link_ends[is_name]

    ids = _word_ids(vocabulary, texts, starts, ends)
    marks = _marks(written, first, after)
    counts = [np.bincount(ids[marks[name]] + 1, minlength=len(vocabulary) + 1) for name in _COUNTS]
    words = np.flatnonzero(counts[_COUNTS.index("uses")][1:])

    targets = links.items.field("target").filter(is_name)
    one_line = np.where(texts.codes == ord("\n"), np.uint32(ord(" ")), texts.codes)
    anchors = column_of_lines(word_lines(one_line, starts[first], ends[after - 1]))
    endings = _endings(anchors, targets, ends[after - 1] - link_ends)
    return _Counted(words, np.stack([count[words + 1] for count in counts], axis=1), endings)


def _word_ids(vocabulary: Vocabulary, texts: Texts, starts: Array, ends: Array) -> Array:
    """Each token's word or -1. Only one token of each spelling is spelt out."""
    spellings = pa.array(hash_spans(EXACT, texts.codes, starts, ends)).dictionary_encode()
    spelling = spellings.indices.to_numpy()
    examples = np.empty(len(spellings.dictionary), np.int64)
    examples[spelling] = np.arange(len(spelling))
    words = word_lines(texts.codes, starts[examples], ends[examples]).split("\n")[:-1]
    return vocabulary.ids(words)[spelling]


def _marks(written: Typography, first: Array, after: Array) -> dict[str, Array]:
    """For each count, the tokens that add to it. Names run from token `first` up to `after`."""
    shapes, gaps = written
    opened, closed = (np.bincount(edge, minlength=len(shapes) + 1) for edge in (first, after))
    begins, ends, in_name = opened[:-1] > 0, closed[1:] > 0, np.cumsum(opened - closed)[:-1] > 0

    prominent, capital = shapes != typography.SMALL, written.has_capital
    joined_left, joined_right = gaps[:-1] <= typography.HYPHEN, gaps[1:] <= typography.HYPHEN
    in_sentence = gaps[:-1] <= typography.COMMA
    name_on_right = prominent & joined_right & np.roll(in_name, -1)
    name_on_left = prominent & joined_left & np.roll(in_name, 1)
    return {
        "uses": np.ones(len(shapes), np.bool_),
        "prominent": prominent,
        "in_sentence": in_sentence,
        "capitalised_in_sentence": in_sentence & capital,
        "in_capitals": shapes == typography.CAPITALS,
        "before_dot": prominent & (gaps[1:] == typography.DOT),
        "in_name": prominent & in_name,
        "small_in_name": ~prominent & in_name & ~ends,
        "fills_name": begins & ends,
        "begins_name": begins,
        "ends_name": prominent & ends,
        "precedes_name": joined_right & np.roll(begins, -1),
        "follows_name": joined_left & np.roll(ends, 1),
        "before_capital": prominent & joined_right & np.roll(capital, -1),
        "after_capital": prominent & joined_left & np.roll(capital & in_sentence, 1),
        "name_on_right": name_on_right,
        "bound_right": name_on_right & in_name & ~ends,
        "name_on_left": name_on_left,
        "bound_left": name_on_left & in_name & ~begins,
    }


def _endings(anchors: pa.Array, targets: pa.Array, particles: Array) -> Counter[Ending]:
    """How many distinct names have each ending.

    `anchors` are whole words in lower case, of which the last `particles` letters were not linked.
    """
    titles = pc.utf8_lower(without_qualifier(targets))
    alike = pc.equal(*(pc.utf8_slice_codeunits(names, 0, 2) for names in (anchors, titles)))
    pairs = pa.table({"anchor": anchors, "title": titles, "particle": particles})
    pairs = pairs.filter(pc.and_(alike, pc.not_equal(anchors, titles)))
    distinct = pairs.group_by(pairs.column_names, use_threads=False).aggregate([])
    found = (_ending(**pair) for pair in distinct.to_pylist())
    return Counter(ending for ending in found if ending)


def _ending(anchor: str, title: str, particle: int) -> Ending | None:
    if particle > 0:
        fits = particle <= _LONGEST_ENDING and _WORD_PART.fullmatch(anchor[-particle:])
        return Ending(anchor[-particle:], "", True) if fits else None
    stem = Prefix.similarity(anchor, title)
    written, replaced = anchor[stem:], title[stem:]
    short = 0 < len(written) <= _LONGEST_ENDING and len(replaced) <= _LONGEST_REPLACED
    if short and stem >= _SHORTEST_STEM and _WORD_PART.fullmatch(written + replaced):
        return Ending(written, replaced, False)
    return None
