"""The features by which a catalogue's finder judges a span. Its trees store their names."""

import numpy as np

from wikined.linking.catalogue.entry_names import WordClass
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
    full_forms = defined_abbreviations(words.text)
    defined = {
        short.lower(): (words.ends.searchsorted(end, "right") - 1)
        for short, (_, end) in full_forms.items()
    }
    written = (
        words.text[words.starts[a] : words.ends[b]] for a, b in zip(first, last, strict=True)
    )
    full_form_end = np.array([defined.get(one.lower(), -1) for one in written], np.int64)
    classes = np.append(words.classes, np.nan)
    return {
        "rule": by_rule(words, spans),
        "words": size,
        "characters": words.ends[last] - words.starts[first],
        "name_source": np.where(is_name, catalogue.names.sources[spans.name], np.nan),
        "is_spelt_alike": spans.is_spelt_alike,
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
        "before_begins": begins[first - 1],
        "after_ends": ends[last + 1],
        "is_defined": full_form_end >= 0,
        "full_form_ends": ends[full_form_end],
        "defines": np.isin(last, list(defined.values())),
    } | {
        f"{place}_{name}": values[places]
        for place, places in (
            ("first", first),
            ("last", last),
            ("before", first - 1),
            ("after", last + 1),
        )
        for name, values in (("marked", inside), ("class", classes))
    }
