"""The features by which the finder judges a span. Its trees store their names."""

import numpy as np

from wikined.linking.wikipedia.finding.proposals import MAX_WORDS, Proposals
from wikined.linking.wikipedia.finding.words import Words
from wikined.linking.wikipedia.sentences import Sentences
from wikined.store.arrays import Array, offsets_of
from wikined.text import typography

Columns = dict[str, Array]
_SENSES_READ = 4
_SOMETIMES_A_NAME = 0.05  # of a word's uses in mid-sentence have a capital
_MISSING = np.array([np.nan])

# What is known of a word, by where it stands: at either end of the span, or next to it.
_OF_EDGES = ("shape", "count", "capitalised", "in_name", "capitalised_here", "type", "opens")
_WORD_FEATURES = {
    "first": (
        *_OF_EDGES,
        "begins_name",
        "fills_name",
        "binds_right",
        "binds_left",
        "precedes_name",
        "before_capital",
        "in_capitals",
        "abbreviated",
    ),
    "last": (*_OF_EDGES, "ends_name", "binds_right", "binds_left", "follows_name", "after_capital"),
    "second": ("shape", "capitalised", "begins_name", "binds_left", "type"),
    "before": (*_OF_EDGES, "precedes_name", "binds_right", "ends_name", "joins_name"),
    "after": (*_OF_EDGES, "follows_name", "binds_left", "begins_name", "joins_name"),
    "two_before": ("shape", "capitalised"),
    "two_after": ("shape", "capitalised"),
}


def span_features(words: Words, spans: Proposals) -> Columns:
    """A value for each proposal, or NaN, by feature."""
    return (
        _of_words(words, spans)
        | _inside(words, spans)
        | _in_dictionary(words, spans)
        | _in_sentence(words, spans)
        | _in_document(words, spans)
        | (_as_name(words, spans) if words.knowledge.has_context else {})
    )


def _of_words(words: Words, spans: Proposals) -> Columns:
    knowledge = words.knowledge
    bearer, _ = knowledge.dictionary.name_words.most_frequent(words.text.hashes)
    by_word = words.rates | {
        "shape": words.shapes,
        "count": words.counts,
        "capitalised_here": _capitalised_elsewhere(words),
        "type": np.where(bearer >= 0, knowledge.types.codes[bearer], np.nan),
        "opens": words.opens_sentence,
    }
    first, last = spans.first, spans.last
    places = {
        "first": first,
        "last": last,
        "second": np.where(first < last, first + 1, -1),
        "before": _same_sentence(words, first, -1),
        "after": _same_sentence(words, last, 1),
        "two_before": _same_sentence(words, first, -2),
        "two_after": _same_sentence(words, last, 2),
    }
    padded = {
        name: np.concatenate([values, _MISSING], dtype=np.float32)
        for name, values in by_word.items()
    }
    return {
        f"{place}_{name}": padded[name][places[place]]
        for place, names in _WORD_FEATURES.items()
        for name in names
    }


def _same_sentence(words: Words, places: Array, step: int) -> Array:
    """The words `step` away from these, or -1 beyond the sentence."""
    moved = np.clip(places + step, 0, len(words) - 1)
    inside = (moved == places + step) & (words.sentences[moved] == words.sentences[places])
    return np.where(inside, moved, -1)


def _capitalised_elsewhere(words: Words) -> Array:
    """For each word, the share of its other uses in mid-sentence that have a capital."""
    spelling = words.spellings
    telling = ~words.opens_sentence & ~(words.capitals_for_common_words > 0.5)
    uses, capitals = (
        np.bincount(spelling, mask)[spelling] - mask
        for mask in (telling, telling & words.has_capital)
    )
    return capitals / np.where(uses > 0, uses, np.nan)


def _inside(words: Words, spans: Proposals) -> Columns:
    """The span's words and joints: the gaps between two of its words."""
    first, last = spans.first, spans.last

    def count(mask: Array) -> Array:
        before = offsets_of(mask)
        return before[last + 1] - before[first]

    # Long spans are judged by their first words.
    inner = np.minimum(first[:, None] + np.arange(1, MAX_WORDS), last[:, None])
    has_joints = np.where(first < last, 0, np.nan)
    small = words.shapes == typography.SMALL
    joins = np.where(small, np.nan_to_num(words.rates["joins_name"]), 1)
    binds = np.fmin(np.roll(words.rates["binds_right"], 1), words.rates["binds_left"])
    return {
        "words": last - first + 1,
        "characters": spans.ends - spans.starts,
        "small_words": count(small),
        "numbers": count(words.shapes == typography.NUMBER),
        "common_words": count(words.is_common) / (last - first + 1),
        "unknown_words": count(words.ids < 0),
        "strongest_joint": words.gaps[inner].max(axis=1) + has_joints,
        "first_joint": words.gaps[inner[:, 0]] + has_joints,
        "last_joint": words.gaps[last] + has_joints,
        "weakest_small_word": joins[inner].min(axis=1) + has_joints,
        "weakest_bond": np.fmin.reduce(binds[inner], axis=1) + has_joints,
        "gap_before": words.gaps[first],
        "gap_after": words.gaps[last + 1],
    }


def _in_dictionary(words: Words, spans: Proposals) -> Columns:
    """What is known of the span, of its parts, and of the spans that reach beyond it."""
    first, last, knowledge = spans.first, spans.last, words.knowledge
    known, uses = spans.entity >= 0, words.counts
    strength = np.fmax(spans.link_probability, spans.capitalised_link_probability)
    strength = np.where(np.isnan(strength) & known, 0.01, strength)
    padded = np.append(strength, np.nan)

    def of_span(first: Array, last: Array) -> Array:
        return padded[spans.rows_of(first, last)]

    # For each gap, the likeliest name that holds both its words, and for each word, that it begins.
    bridging = np.zeros(len(words) + 1)
    for reach in range(1, MAX_WORDS):
        long = np.flatnonzero(last - first >= reach)
        np.fmax.at(bridging, first[long] + reach, strength[long])
    cuts = [(first + size, size <= last - first) for size in range(1, 4)]
    splits = [
        np.where(fits, np.minimum(of_span(first, cut - 1), of_span(cut, last)), np.nan)
        for cut, fits in cuts
    ]
    return {
        "link_probability": spans.link_probability,
        "small_link_probability": spans.small_link_probability,
        "capitalised_link_probability": spans.capitalised_link_probability,
        "anchors": np.where(known, spans.anchors, np.nan),
        "anchors_per_use": np.where(
            known, spans.anchors / (np.minimum(uses[first], uses[last]) + 1), np.nan
        ),
        "entity_links": np.where(known, knowledge.dictionary.entity_counts[spans.entity], np.nan),
        "entity_type": np.where(known, knowledge.types.codes[spans.entity], np.nan),
        "is_inflected": spans.is_inflected,
        "first_word_as_name": of_span(first, first),
        "last_word_as_name": of_span(last, last),
        "rest_as_name": of_span(first + 1, last),
        "head_as_name": of_span(first, last - 1),
        "as_two_names": np.fmax.reduce(splits),
        "name_across_start": bridging[first],
        "name_across_end": bridging[last + 1],
    }


def _in_sentence(words: Words, spans: Proposals) -> Columns:
    """Whether capitals mean anything here: a headline has them everywhere, and a query nowhere."""
    cased = words.has_capital | (words.shapes == typography.SMALL)
    sentence_sizes = np.bincount(words.sentences)[words.sentences]
    by_word = {
        "capitals_for_common_words": words.capitals_for_common_words,
        "sentence_in_capitals": words.sentence_share(words.shapes >= typography.INITIAL, cased),
        "sentence_has_capitals": words.sentence_share(words.has_capital, cased) > 0,
        "sentence_numbers": words.sentence_share(
            words.shapes == typography.NUMBER, np.ones(len(words), np.bool_)
        ),
    }
    columns = {name: values[spans.first] for name, values in by_word.items()}
    return columns | {"other_words": sentence_sizes[spans.first] - (spans.last - spans.first + 1)}


def _in_document(words: Words, spans: Proposals) -> Columns:
    """How the span, and its last word, stand elsewhere in the document."""
    first, last = spans.first, spans.last
    firm = words.has_capital & ~(words.opens_sentence & words.is_common)
    joined = words.gaps <= typography.TIGHT_DOT
    continues = np.append(False, firm)[first] & joined[first]
    goes_on = np.append(firm, False)[last + 1] & joined[last + 1]
    stands_alone = firm[first] & firm[last] & ~continues & ~goes_on
    spelling = words.numbered_in_text(words.text.loose_hashes(first, last), first)
    word = words.spellings

    def elsewhere(keys: Array, mask: Array) -> Array:
        return np.bincount(keys, mask)[keys] - mask

    ends_longer = np.bincount(word[last], stands_alone & (first < last), len(words))
    is_single = np.bincount(word[last], stands_alone & (first == last), len(words))
    return {
        "continues_run": continues,
        "run_goes_on": goes_on,
        "repeats": elsewhere(spelling, np.ones(len(spans))),
        "alone_elsewhere": elsewhere(spelling, stands_alone),
        "ends_other_name": ends_longer[word[last]] - (stands_alone & (first < last)),
        "last_word_alone": is_single[word[last]] - (stands_alone & (first == last)),
    }


def _as_name(words: Words, spans: Proposals) -> Columns:
    """For a word whose capital is missing or says little, as in "Jaguar reported": whether its
    sentence fits something that the word names."""
    text, word, shapes = words.text, spans.first, words.shapes[spans.first]
    is_doubtful = np.where(
        shapes == typography.SMALL,
        ~(words.rates["capitalised"][word] < _SOMETIMES_A_NAME),
        words.is_common[word] | (shapes >= typography.INITIAL),
    )
    rows = np.flatnonzero((spans.first == spans.last) & (spans.entity >= 0) & is_doubtful)
    word = word[rows]
    written = map(slice, words.starts[word].tolist(), words.ends[word].tolist())
    names = [
        name.title() if name.islower() else name for name in map(text.joined.__getitem__, written)
    ]
    senses, links, _ = words.knowledge.dictionary.cased.senses(names)
    owners, places = senses.first(_SENSES_READ).places()
    named, owners = np.unique(owners, return_inverse=True)
    word = word[named]
    sentences = Sentences(words.knowledge, text, text.text_numbers[word], (word, word + 1))
    fits = sentences.fit(owners, senses.items[places])
    best_fit, best_known = np.full((2, len(spans)), np.nan, np.float32)
    np.fmax.at(best_fit, rows[named[owners]], fits)
    np.fmax.at(best_known, rows[named[owners]], fits + np.log1p(links[places]))
    return {"name_fit": best_fit, "known_name_fit": best_known}
