"""The features by which a catalogue's finder judges a span. Its trees store their names."""

import numpy as np

from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.rules import by_rule
from wikined.linking.catalogue.spans import Spans
from wikined.linking.catalogue.tallies import Tally
from wikined.linking.catalogue.words import TextWords
from wikined.linking.short_forms import defined_abbreviations
from wikined.store.arrays import Array


def span_features(words: TextWords, spans: Spans) -> dict[str, Array]:
    """A value for each span, by feature. `rule` is the log-odds that hold without labels."""
    catalogue, first, last = words.catalogue, spans.first, spans.last
    is_name, size = spans.name >= 0, last - first + 1

    def total(values: Array) -> Array:
        sums = np.append(0, np.cumsum(values))
        return np.asarray(sums[last + 1] - sums[first])

    marked, seen = (
        catalogue.tallies.get(n, spans.bags) for n in (Tally.BAG_MARKED, Tally.BAG_SEEN)
    )
    inside, begins, ends = (
        np.append(np.where(words.seen > 0, words.rate(tally), np.nan), np.nan)
        for tally in (Tally.WORD_MARKED, Tally.WORD_FIRST, Tally.WORD_LAST)
    )
    reach = np.full(len(words.starts) + 1, -1)
    np.maximum.at(reach, first[is_name], last[is_name])
    reach_from_before = np.append(-1, np.maximum.accumulate(reach))[first]
    full_form_end, defining = _definitions(words, spans)
    classes = np.append(words.classes, np.nan)
    text = words.analysed  # the last value stands for the word beyond either end of a text
    before = np.where(np.isin(first, text.first_words), -1, first - 1)
    after = np.where(np.isin(last + 1, text.first_words), -1, last + 1)
    return {
        "rule": by_rule(words, spans),
        "words": size,
        "characters": words.ends[last] - words.starts[first],
        "name_source": np.where(is_name, catalogue.names.sources[spans.name * is_name], np.nan),
        "is_spelt_alike": spans.level >= Level.SPELT,
        "respelt_words": total(words.is_respelt),
        "within_name": (reach_from_before >= last) | (reach[first] > last),
        "marked": marked,
        "marked_share": np.where(seen > 0, np.minimum(marked / (seen + 0.5), 1), np.nan),
        "mean_word_marked": total(np.nan_to_num(inside[:-1])) / size,
        "function_words": total(words.classes == WordClass.FUNCTION),
        "first_shape": words.shapes[first],
        "gap_before": words.gaps[first],
        "gap_after": words.gaps[last + 1],
        "first_begins": begins[first],
        "last_ends": ends[last],
        "before_begins": begins[before],
        "after_ends": ends[after],
        "is_defined": full_form_end >= 0,
        "full_form_ends": ends[full_form_end],
        "defines": np.isin(last, defining),
    } | {
        f"{place}_{name}": values[places]
        for place, places in (
            ("first", first),
            ("last", last),
            ("before", before),
            ("after", after),
        )
        for name, values in (("marked", inside), ("class", classes))
    }


def _definitions(words: TextWords, spans: Spans) -> tuple[Array, list[int]]:
    """For each span the last word of the full form that it is short for, or -1; and all such."""
    text = words.analysed
    defined = {
        (number, short.lower()): int(words.ends.searchsorted(origin + end, "right")) - 1
        for number, origin in enumerate(text.characters.offsets[:-1].tolist())
        for short, (_, end) in defined_abbreviations(text.strings[number]).items()
    }
    places = zip(text.text_numbers[spans.first].tolist(), spans.starts, spans.ends, strict=True)
    ends = [defined.get((number, words.text[a:b].lower()), -1) for number, a, b in places]
    return np.array(ends, np.int64), list(defined.values())
