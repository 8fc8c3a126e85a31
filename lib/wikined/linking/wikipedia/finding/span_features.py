"""The features by which the finder judges a span. Its trees store their names."""

import numpy as np

from wikined.linking.text import Text
from wikined.linking.wikipedia.finding.proposals import MAX_WORDS, row_of
from wikined.linking.wikipedia.finding.word_features import (
    WORD_FEATURES,
    fill_word_features,
    numbered_in_text,
    sentences_of,
)
from wikined.linking.wikipedia.finding.words import Words
from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.linking.wikipedia.sentences import Sentences
from wikined.store.arrays import Array
from wikined.store.compiled import compiled
from wikined.store.numbering import sums_by_number
from wikined.text.typography import INITIAL, NUMBER, SMALL, TIGHT_DOT

_SENSES_READ = 4
_SOMETIMES_A_NAME = 0.05  # of a word's uses in mid-sentence have a capital

# Each line is filled by the function of its name.
_INSIDE = """words characters small_words numbers common_words unknown_words strongest_joint
    first_joint last_joint weakest_small_word weakest_bond gap_before gap_after"""
_IN_DICTIONARY = """link_probability small_link_probability capitalised_link_probability anchors
    anchors_per_use entity_links entity_type is_inflected first_word_as_name last_word_as_name
    rest_as_name head_as_name as_two_names name_across_start name_across_end"""
_IN_SENTENCE = """capitals_for_common_words sentence_in_capitals sentence_has_capitals
    sentence_numbers other_words"""
_IN_DOCUMENT = "continues_run run_goes_on repeats alone_elsewhere ends_other_name last_word_alone"
_AS_NAME = "name_fit known_name_fit"
COLUMNS = (
    WORD_FEATURES + f"{_INSIDE} {_IN_DICTIONARY} {_IN_SENTENCE} {_IN_DOCUMENT} {_AS_NAME}".split()
)
_ROW = np.dtype([(name, np.float32) for name in COLUMNS])


def span_features(knowledge: Knowledge, text: Text, words: Words, spans: Array) -> Array:
    """Float32 of the shape (proposals, `COLUMNS`), with NaN for what is not known."""
    table = np.full((len(spans), len(COLUMNS)), np.nan, np.float32)
    rows, dictionary = np.frombuffer(table, _ROW), knowledge.dictionary
    bearers, _ = dictionary.name_words.most_frequent(text.hashes)
    of_entities = knowledge.types.codes, dictionary.entity_counts
    doubtful = _fill(words, spans, text.hashes, bearers, *of_entities, table, rows)
    if knowledge.has_context and len(doubtful):
        _as_name(knowledge, text, spans["first"][doubtful], doubtful, rows)
    return table


@compiled()
def _fill(
    words: Words,
    spans: Array,
    hashes: Array,
    bearers: Array,
    types: Array,
    entity_links: Array,
    table: Array,
    rows: Array,
) -> Array:
    """`table` and `rows` are views of the same numbers. Return the rows that need `_as_name`."""
    sentences, spellings = sentences_of(words), numbered_in_text(hashes, words.text_numbers)
    bearer_types = np.array([types[bearer] if bearer >= 0 else np.nan for bearer in bearers])
    fill_word_features(words, spans, sentences, spellings, bearer_types, table)
    _inside(words, spans, rows)
    _in_dictionary(words, spans, types, entity_links, rows)
    _in_sentence(sentences, spans, rows)
    _in_document(words, spans, spellings, rows)
    return _doubtful(words, spans)


@compiled()
def _inside(words: Words, spans: Array, rows: Array) -> None:
    """The span's words and joints: the gaps between two of its words."""
    for number, span in enumerate(spans):
        row, first, last = rows[number], span.first, span.last
        small = numbers = common = unknown = 0
        for word in range(first, last + 1):
            small += words.shapes[word] == SMALL
            numbers += words.shapes[word] == NUMBER
            common += words.is_common[word]
            unknown += words.ids[word] < 0
        row.words, row.characters = last - first + 1, span.end - span.start
        row.small_words, row.numbers, row.unknown_words = small, numbers, unknown
        row.common_words = common / (last - first + 1)
        row.gap_before, row.gap_after = words.gaps[first], words.gaps[last + 1]
        if first < last:
            row.first_joint, row.last_joint = words.gaps[first + 1], words.gaps[last]
        # Long spans are judged by their first words.
        for word in range(first + 1, min(last + 1, first + MAX_WORDS)):
            rate = words.rates[word]
            joins = np.fmax(rate.joins_name, 0) if words.shapes[word] == SMALL else 1
            binds = np.fmin(words.rates[word - 1].binds_right, rate.binds_left)
            row.strongest_joint = np.fmax(row.strongest_joint, words.gaps[word])
            row.weakest_small_word = np.fmin(row.weakest_small_word, joins)
            row.weakest_bond = np.fmin(row.weakest_bond, binds)


@compiled()
def _in_dictionary(words: Words, spans: Array, types: Array, links: Array, rows: Array) -> None:
    """What is known of the span, of its parts, and of the spans that reach beyond it."""
    strength = np.full(len(spans) + 1, np.nan)  # the last is for the row -1
    bridging = np.zeros(len(words.gaps))  # of each gap: the likeliest name with both its words
    for number, span in enumerate(spans):
        strength[number] = np.fmax(span.link_probability, span.capitalised_link_probability)
        if np.isnan(strength[number]) and span.entity >= 0:
            strength[number] = 0.01
        for gap in range(span.first + 1, min(span.last + 1, span.first + MAX_WORDS)):
            bridging[gap] = np.fmax(bridging[gap], strength[number])

    for number, span in enumerate(spans):
        row, first, last = rows[number], span.first, span.last
        row.link_probability, row.is_inflected = span.link_probability, span.is_inflected
        row.small_link_probability = span.small_link_probability
        row.capitalised_link_probability = span.capitalised_link_probability
        if span.entity >= 0:
            row.anchors = span.anchors
            row.anchors_per_use = span.anchors / (min(words.counts[first], words.counts[last]) + 1)
            row.entity_links, row.entity_type = links[span.entity], types[span.entity]
        row.first_word_as_name = strength[row_of(spans, number, first, first)]
        row.last_word_as_name = strength[row_of(spans, number, last, last)]
        row.rest_as_name = strength[row_of(spans, number, first + 1, last)]
        row.head_as_name = strength[row_of(spans, number, first, last - 1)]
        for cut in range(first + 1, min(first + 3, last) + 1):
            head, rest = row_of(spans, number, first, cut - 1), row_of(spans, number, cut, last)
            row.as_two_names = np.fmax(row.as_two_names, np.minimum(strength[head], strength[rest]))
        row.name_across_start, row.name_across_end = bridging[first], bridging[last + 1]


@compiled()
def _in_sentence(sentences: Array, spans: Array, rows: Array) -> None:
    for number, span in enumerate(spans):
        row, sentence = rows[number], sentences[span.first]
        row.capitals_for_common_words = sentence.capitals_for_common_words
        row.sentence_in_capitals = sentence.in_capitals
        row.sentence_has_capitals, row.sentence_numbers = sentence.has_capitals, sentence.numbers
        row.other_words = sentence.words - (span.last - span.first + 1)


@compiled()
def _in_document(words: Words, spans: Array, spellings: Array, rows: Array) -> None:
    """How the span, and its last word, stand elsewhere in the document."""
    is_firm = words.has_capital & ~(words.opens_sentence & words.is_common)
    stands_alone = np.empty(len(spans), np.bool_)
    ends_longer, is_single = np.zeros((2, len(spellings)))
    for number, span in enumerate(spans):
        row, first, last = rows[number], span.first, span.last
        continues = words.gaps[first] <= TIGHT_DOT and is_firm[first - 1]
        goes_on = words.gaps[last + 1] <= TIGHT_DOT and is_firm[last + 1]
        row.continues_run, row.run_goes_on = continues, goes_on
        stands_alone[number] = is_firm[first] and is_firm[last] and not (continues or goes_on)
        (ends_longer if first < last else is_single)[spellings[last]] += stands_alone[number]

    alike = numbered_in_text(spans["hash"].copy(), words.text_numbers[spans["first"]])
    uses = sums_by_number(alike, np.ones(len(spans), np.bool_))
    alone = sums_by_number(alike, stands_alone)
    for number, span in enumerate(spans):
        row, word, itself = rows[number], spellings[span.last], stands_alone[number]
        row.repeats, row.alone_elsewhere = uses[number] - 1, alone[number] - itself
        row.ends_other_name = ends_longer[word] - (itself and span.first < span.last)
        row.last_word_alone = is_single[word] - (itself and span.first == span.last)


@compiled()
def _doubtful(words: Words, spans: Array) -> Array:
    """The known single words whose capital is missing or says little, as in "Jaguar reported"."""
    is_doubtful = np.zeros(len(spans), np.bool_)
    for number, span in enumerate(spans):
        word = span.first
        if word == span.last and span.entity >= 0:
            if words.shapes[word] == SMALL:
                is_doubtful[number] = not words.rates[word].capitalised < _SOMETIMES_A_NAME
            else:
                is_doubtful[number] = words.is_common[word] or words.shapes[word] >= INITIAL
    return np.flatnonzero(is_doubtful)


def _as_name(knowledge: Knowledge, text: Text, word: Array, doubtful: Array, rows: Array) -> None:
    """Whether the sentence of each of these words fits something that the word names."""
    written = map(slice, text.starts[word].tolist(), text.ends[word].tolist())
    names = [
        name.title() if name.islower() else name for name in map(text.joined.__getitem__, written)
    ]
    senses, links, _ = knowledge.dictionary.cased.senses(names)
    if len(named := senses.sizes.nonzero()[0]):
        owners, places = senses.take(named).first(_SENSES_READ).places()
        word = word[named]
        sentences = Sentences(knowledge, text, text.text_numbers[word], (word, word + 1))
        fits = sentences.fit(owners, senses.items[places])
        _keep_best_fits(doubtful[named][owners], fits, links[places], rows)


@compiled()
def _keep_best_fits(numbers: Array, fits: Array, links: Array, rows: Array) -> None:
    for sense, number in enumerate(numbers):
        row = rows[number]
        row.name_fit = np.fmax(row.name_fit, fits[sense])
        row.known_name_fit = np.fmax(row.known_name_fit, fits[sense] + np.log1p(links[sense]))
