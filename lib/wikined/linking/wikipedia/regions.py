"""A place with its region: "Paris, Texas", "Boston (Lincolnshire)" and "Portland, ME"."""

from collections.abc import Callable

import numpy as np

from wikined.linking.batch import Batch
from wikined.linking.wikipedia.evidence import Shares
from wikined.store.lists import Lists
from wikined.text import typography
from wikined.text.surfaces import loose_key

_WORDS_READ = 3
_LONGEST_ABBREVIATION = 5
_ABBREVIATED, _IN_FULL = 1.0, 2.0


def with_region(batch: Batch, namesakes: Lists, titles: Callable[[list[int]], list[str]]) -> Shares:
    """For each mention, those of its `namesakes` whose title has the region that follows it."""
    text, after, limits = batch.text, batch.token_spans[1], batch.token_limits[1]
    may_have_one = (after < limits) & (text.gaps[after] <= typography.DASH) & (namesakes.sizes > 0)
    mentions = np.flatnonzero(may_have_one)
    # A region has a capital, unless the name has none either.
    mentions = mentions[text.has_capital[after[mentions]] >= text.has_capital[after[mentions] - 1]]
    ends = text.ends[np.minimum(after + _WORDS_READ, limits)[mentions] - 1]
    found: list[dict[int, float]] = [{} for _ in after]
    columns = mentions.tolist(), text.starts[after[mentions]].tolist(), ends.tolist()
    for mention, start, end, entities in zip(
        *columns, namesakes.take(mentions).tolist(), strict=True
    ):
        for entity, title in zip(entities, titles(entities), strict=True):
            if ", " in title and (how := _how_written(title, text.joined[start:end])):
                found[mention][entity] = how
    return Shares.of_dicts(found)


def _how_written(title: str, following: str) -> float:
    """Whether these words begin with the title's region, or with some of its letters."""
    region, written = loose_key(title.rpartition(", ")[2]).split(), loose_key(following).split()
    if not region or not written or written[0][0] != region[0][0]:
        return 0
    if written[: len(region)] == region:
        return _IN_FULL
    short, letters = written[0], iter("".join(region))
    has_dot = following[0].isupper() and "." in following[: len(short) + 1]
    if not (following[:2].isupper() or has_dot) or not 2 <= len(short) <= _LONGEST_ABBREVIATION:
        return 0
    if len(short) == len(region):
        return _ABBREVIATED if short == "".join(word[0] for word in region) else 0
    return _ABBREVIATED if all(letter in letters for letter in short) else 0
