"""The shorter names that can be read off a title."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.store.arrays import Array
from wikined.text.titles import AFTER_COMMA, BRACKETED

_CAPITALISED_WORDS = r"^\p{Lu}[^ ]*( [^ ]+){0,2} \p{Lu}[^ ]*$"


def without_qualifier(titles: pa.Array) -> pa.Array:
    """Turn "Mercury (planet)" into "Mercury"."""
    return pc.utf8_rtrim_whitespace(pc.replace_substring_regex(titles, BRACKETED, r"\1"))


def short_titles(titles: pa.Array) -> Iterator[tuple[Array, pa.Array]]:
    """Rows of `titles` and their names: without the qualifier, and also without a ", place"."""
    rows = _where(pc.match_substring_regex(titles, "[)）]$|, "))
    titles = titles.take(rows)
    bare = without_qualifier(titles)
    for longer, shorter in (
        (titles, bare),
        (bare, pc.replace_substring_regex(bare, AFTER_COMMA, "")),
    ):
        changed = _where(pc.not_equal(longer, shorter))
        yield rows[changed], shorter.take(changed)


def name_words(titles: pa.Array) -> Iterator[tuple[Array, pa.Array]]:
    """Rows of capitalised titles of two to four words, with the first, the last or the acronym."""
    bare = without_qualifier(titles)
    rows = _where(pc.match_substring_regex(bare, _CAPITALISED_WORDS))
    names = bare.take(rows)
    yield rows, pc.replace_substring_regex(names, " .*", "")
    yield rows, pc.replace_substring_regex(names, ".* ", "")
    yield rows, pc.replace_substring_regex(names, r"(?:(\p{Lu})|[^ ])[^ ]* ?", r"\1")


def _where(mask: pa.Array) -> Array:
    return np.flatnonzero(mask.to_numpy(zero_copy_only=False))
