"""The spans of a text that may name an entry, and the features by which they are judged."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikined.kb.entry_names import Source, WordClass
from wikined.kb.tallies import Tally
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.context import Surroundings
from wikined.linking.mentions.short_forms import defined_abbreviations
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography
from wikined.text.characters import Texts
from wikined.text.hashing import hash_spans
from wikined.text.stems import bag_hashes, stem_hashes
from wikined.text.surfaces import LOOSE
from wikined.text.typography import Typography

MAX_WORDS = 12
_MAX_NEW_WORDS = 6  # of a span that is no name, but ends as labelled mentions do
_LEAST_ENDING_RATE = 0.15
_NAMES_READ = 20
_LONGEST_ACRONYM = 4
_DESCRIBED = 0.3  # the overlap with a description that vouches for a common word
_SURE, _DOUBTFUL, _NEW = 2.0, -2.0, -3.0  # log-odds


class Spans(NamedTuple):
    """Ranges of words. `name` is the best name that each spells, or -1."""

    first: Array
    last: Array
    bags: Array
    name: Array
    is_spelt_alike: Array


class TextWords:
    """The words of a text as the catalogue sees them. `gaps` has one more entry than the rest."""

    def __init__(self, catalogue: Catalogue, text: str) -> None:
        self.catalogue, self.text, self.texts = catalogue, text, Texts.of(text)
        self.starts, self.ends, self.spelt = catalogue.tokenizer.tokenize(text)
        written = Typography.of(self.texts, self.starts, self.ends)
        self.shapes, self.gaps, self.has_capital = *written, written.has_capital
        self.classes = catalogue.word_classes(self.spelt)
        stems = catalogue.stems(self.spelt)
        ids = catalogue.word_ids(stems)
        unknown = (self.classes == WordClass.UNKNOWN) & (catalogue.name_bearers(ids) == 0)
        self.is_respelt = np.zeros(len(stems), np.bool_)
        for place in np.flatnonzero(unknown).tolist():
            near = catalogue.respelt(stems[place]) if stems[place].isalpha() else stems[place]
            stems[place], self.is_respelt[place] = near, near != stems[place]
        self.hashes = stem_hashes(stems)

    def rate(self, tally: Tally) -> Array:
        """For each word, the share of its uses in the labelled text that are so counted."""
        return np.asarray(self.catalogue.tallies.get(tally, self.hashes) / (self.seen + 1))

    @cached_property
    def seen(self) -> Array:
        """How often the labelled text has each word."""
        return self.catalogue.tallies.get(Tally.WORD_SEEN, self.hashes)

    @cached_property
    def telling_capitals(self) -> Array:
        """Which words have a capital that neither a sentence's start nor a headline explains."""
        opens = self.gaps[:-1] >= typography.COLON
        sentences = np.cumsum(self.gaps[:-1] >= typography.DOT) - 1
        small = np.bincount(sentences, self.shapes == typography.SMALL)
        in_headline = ((small == 0) & (np.bincount(sentences) > 2))[sentences]
        is_plain = np.isin(self.shapes, (typography.CAPITALISED, typography.INITIAL))
        return np.asarray(self.has_capital & ~(opens & is_plain) & ~in_headline)

    @cached_property
    def surroundings(self) -> Surroundings:
        """The text as context."""
        return Surroundings(self.catalogue, self.text)

    def runs(self) -> tuple[Array, Array]:
        """The first and last word of every short span within a sentence."""
        is_short = (self.ends - self.starts <= 2) & self.has_capital  # "J. Smith", "St. Ives"
        joins = (self.gaps[1:-1] <= typography.DASH) | (
            (self.gaps[1:-1] == typography.DOT) & is_short[:-1]
        )
        breaks = offsets_of(~joins)
        first = np.repeat(np.arange(len(self.starts)), MAX_WORDS)
        last = first + np.tile(np.arange(MAX_WORDS), len(self.starts))
        first, last = first[last < len(self.starts)], last[last < len(self.starts)]
        whole = breaks[first] == breaks[last]
        # "DB_PROD" is no mention within "DB_PROD_BACKUP".
        codes = np.append(self.texts.codes, 0)
        is_bound = (codes[self.ends[:-1]] == ord("_")) & (self.starts[1:] == self.ends[:-1] + 1)
        is_bound = np.concatenate([[False], is_bound, [False]])
        whole &= ~is_bound[first] & ~is_bound[last + 1]
        return first[whole], last[whole]


def propose(words: TextWords) -> Spans:
    """The spans that spell a name, and those that end as labelled mentions do."""
    catalogue, index = words.catalogue, words.catalogue.names
    first, last = words.runs()
    bags = bag_hashes(words.hashes, first, last + 1)
    spellings = hash_spans(LOOSE, words.texts.codes, words.starts[first], words.ends[last])
    is_trim = (words.hashes[first] != 0) & (words.hashes[last] != 0)

    name, is_spelt_alike = np.full(len(first), -1), np.zeros(len(first), np.bool_)
    for postings, keys in ((index.by_bag, bags * is_trim), (index.by_spelling, spellings)):
        rows, names = postings.find(keys, _NAMES_READ)
        kept = catalogue.has_name(names) & (keys[rows] != 0)
        if postings is index.by_spelling:
            # Common words that run together spell nothing: "a void" is not "Avoid".
            common = offsets_of(words.classes != WordClass.UNKNOWN)
            count = (last - first + 1)[rows]
            is_phrase = (common[last + 1] - common[first])[rows] == count
            is_phrase &= (words.gaps[last] == typography.SPACE)[rows] & ~words.has_capital[last][
                rows
            ]
            kept &= ~is_phrase | (index.words_of_names.sizes(names) >= count)
            is_spelt_alike[rows[kept]] = True
        rows, names = rows[kept], names[kept]
        by_source = np.argsort(-index.sources[names], kind="stable")
        name[rows[by_source]] = names[by_source]

    joints = offsets_of(words.gaps[1:-1] > typography.SIGN)
    is_new = is_trim & (last - first < _MAX_NEW_WORDS) & (joints[first] == joints[last])
    is_new &= words.rate(Tally.WORD_LAST)[last] >= _LEAST_ENDING_RATE
    kept = (name >= 0) | is_new
    return Spans(first[kept], last[kept], bags[kept], name[kept], is_spelt_alike[kept])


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
        "rule": _by_rule(words, spans),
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


def _by_rule(words: TextWords, spans: Spans) -> Array:
    small = {word for word, shape in zip(words.spelt, words.shapes, strict=True) if not shape}
    telling = {words.spelt[place] for place in np.flatnonzero(words.telling_capitals)}
    log_odds = np.full(len(spans.name), _NEW)
    for row in np.flatnonzero(spans.name >= 0).tolist():
        first, last, name = int(spans.first[row]), int(spans.last[row]), int(spans.name[row])
        if np.count_nonzero(words.hashes[first : last + 1]) > 1:
            is_sure = spans.is_spelt_alike[row] or not _cuts_a_name(words, first, last)
        else:
            word = first + int(np.argmax(words.hashes[first : last + 1] != 0))
            is_sure = _is_name_alone(words, word, name, small, telling)
        log_odds[row] = _SURE if is_sure else _DOUBTFUL
    return log_odds


def _cuts_a_name(words: TextWords, first: int, last: int) -> bool:
    """Whether a span like "Smith, John" takes its words from "Mary Smith, John Doe"."""
    if not (words.gaps[first + 1 : last + 1] > typography.SIGN).any():
        return False
    capitals = np.append(words.telling_capitals, False)
    before = capitals[first - 1] and words.gaps[first] <= typography.HYPHEN
    after = capitals[last + 1] and words.gaps[last + 1] <= typography.HYPHEN
    return bool(before or after or words.catalogue.names.are_terms)


def _is_name_alone(
    words: TextWords, place: int, name: int, small: set[str], telling: set[str]
) -> bool:
    """Whether one word means a name, and not the common word that is spelt like it."""
    index, word, word_class = words.catalogue.names, words.spelt[place], words.classes[place]
    given = index.written[name]
    if words.shapes[place] == typography.CASELESS or not word.isalpha():
        return len(word) > 1 and not word.isdigit()
    if given.isupper() and len(given) <= _LONGEST_ACRONYM:
        written = words.text[words.starts[place] : words.ends[place]]
        is_common = word_class != WordClass.UNKNOWN and not words.telling_capitals[place]
        return written.removesuffix("s") == given and len(given) > 1 and not is_common
    if words.telling_capitals[place]:
        return len(word) > 1 and word_class != WordClass.FUNCTION
    if word_class == WordClass.UNKNOWN:
        # Where the language's words are not known, only the text can show that one is common.
        is_common = not index.knows_language and word in small
        return index.are_terms or given.islower() or not is_common
    is_title = index.sources[name] == Source.TITLE
    if index.are_terms:
        return bool(word_class == WordClass.NOUN)
    if not words.has_capital[place] or word_class == WordClass.FUNCTION:
        return False
    before_verb = WordClass.VERB in words.classes[place + 1 : place + 2]
    span, entry = (words.starts[place], words.ends[place]), index.entries[name : name + 1]
    is_described = words.surroundings.overlaps(*span, entry)[0] >= _DESCRIBED
    return bool(is_described or (is_title and (before_verb or word in telling)))
