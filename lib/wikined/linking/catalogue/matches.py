"""The entries whose names are nearest to a mention, by trigrams and then word by word."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from wikined.embedding.word_sums import unit
from wikined.kb.stored import rows_of
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source, rarity
from wikined.store.arrays import Array, offsets_of
from wikined.text.characters import to_codes
from wikined.text.hashing import hash_strings
from wikined.text.stems import FILLERS, stem_hashes, trigrams
from wikined.text.surfaces import LOOSE

_COMPARED_NAMES = 150
_NAMESAKES = 500
_MOST_POSTINGS = 300_000  # beyond these, the commonest trigrams are passed over
_MOST_WORDS = 30
_FILLER_WEIGHT = 0.1


class EntryMatches(NamedTuple):
    """A value for each candidate. Most describe the one of its names that fits best."""

    entry: Array
    source: Array
    similarity: Array
    trigram_cosine: Array
    vector_cosine: Array
    mention_covered: Array
    name_covered: Array
    head_covered: Array
    mention_covered_by_any: Array
    has_same_words: Array
    is_spelt_alike: Array
    is_written_alike: Array
    numbers_differ: Array
    name_words: Array
    near_names: Array
    title_similarity: Array
    labels: Array


def match(catalogue: Catalogue, surface: str, limit: int, is_unseen: bool = False) -> EntryMatches:
    """The best entries for a mention. If it `is_unseen`, no alias that is spelt like it counts."""
    index = catalogue.names
    stems = catalogue.stems(catalogue.tokenizer.tokenize(surface).words[:_MOST_WORDS])
    bag, spelling = stem_hashes(stems).sum(keepdims=True), hash_strings(LOOSE, [surface])
    cosines = _trigram_cosines(catalogue, stems)
    near = np.flatnonzero(cosines > cosines.max(initial=0) / 4)
    near = near[np.argsort(-cosines[near], kind="stable")[:_COMPARED_NAMES]]
    _, same_words = index.by_bag.find(bag[bag != 0], _NAMESAKES)
    _, spelt_alike = index.by_spelling.find(spelling, _NAMESAKES)
    names = np.unique(np.concatenate([near, same_words, spelt_alike]))
    names = names[catalogue.has_name(names) & (index.words_of_names.sizes(names) > 0)]
    if is_unseen:
        names = names[(index.bags[names] != bag) | (index.sources[names] == Source.TITLE)]
    if not len(names) or not stems:
        return EntryMatches(*[np.empty(0, np.int64)] * len(EntryMatches._fields))

    words = _Alignment(catalogue, stems, names)
    has_same_words, is_spelt_alike = index.bags[names] == bag, index.spellings[names] == spelling
    is_exact = has_same_words | is_spelt_alike
    similarity = 0.4 * np.minimum(cosines[names], 1) + 0.35 * words.mention + 0.25 * words.name
    similarity = np.where(is_exact, 1, similarity)
    is_title = index.sources[names] == Source.TITLE

    # Names come entry by entry, so each entry's values are one run.
    entries, starts, runs = np.unique(index.entries[names], return_index=True, return_inverse=True)
    best = np.lexsort((~is_title, ~is_spelt_alike, -similarity, runs))[starts]
    matches = EntryMatches(
        entry=entries,
        source=index.sources[names[best]],
        similarity=similarity[best],
        trigram_cosine=np.maximum.reduceat(cosines[names], starts),
        vector_cosine=np.maximum.reduceat(words.cosines, starts),
        mention_covered=words.mention[best],
        name_covered=words.name[best],
        head_covered=words.by_name[-1, best],
        mention_covered_by_any=words.shares @ np.maximum.reduceat(words.by_name, starts, axis=1),
        has_same_words=np.maximum.reduceat(has_same_words, starts),
        is_spelt_alike=is_spelt_alike[best],
        is_written_alike=np.array([index.written[name] == surface for name in names[best]]),
        numbers_differ=(words.numbers_differ & ~is_exact)[best],
        name_words=index.words_of_names.sizes(names[best]),
        near_names=np.bincount(runs),
        title_similarity=np.maximum.reduceat(similarity * is_title, starts),
        labels=catalogue.label_counts(entries, bag),
    )
    # Namesakes all stay, since only their descriptions can tell them apart.
    room = max(limit, int(np.count_nonzero(matches.similarity == 1)))
    kept = np.sort(np.argsort(-matches.similarity, kind="stable")[:room])
    return EntryMatches(*(column[kept] for column in matches))


def _trigram_cosines(catalogue: Catalogue, stems: list[str]) -> Array:
    """The cosine to every name, where a trigram counts by its rarity."""
    postings, total = catalogue.names.by_trigram, len(catalogue.names.entries)
    grams = np.unique(trigrams(to_codes(f" {' '.join(stems)} "))[1])
    rows = rows_of(postings.keys, grams)
    known = rows[rows >= 0]
    known = known[np.argsort(postings.names.sizes(known), kind="stable")]
    sizes = postings.names.sizes(known)
    read = offsets_of(sizes)[:-1] < _MOST_POSTINGS
    squares = rarity(sizes[read], total) ** 2
    unknown = (len(rows) - len(known)) * rarity(np.zeros(1), total) ** 2
    owners, names = postings.names.joined(known[read])
    lengths = catalogue.names.trigram_norms * np.sqrt(squares.sum() + unknown)
    return np.asarray(np.bincount(names, squares[owners], total) / np.maximum(lengths, 1e-9))


class _Alignment:
    """Pairs each word of a mention with the likest word of each name, and the other way round.

    `by_name` is the mention's words × the names. `mention` and `name` are the shares of each that
    the other covers, where rare words count more.
    """

    def __init__(self, catalogue: Catalogue, stems: list[str], names: Array) -> None:
        owners, ids = catalogue.names.words_of_names.joined(names)
        starts = owners.searchsorted(np.arange(len(names)))
        distinct, places = np.unique(ids, return_inverse=True)
        words = list(map(catalogue.word, distinct.tolist()))
        own, other = catalogue.directions(stems), catalogue.directions(words)
        likeness = _likeness(stems, words, own @ other.T)

        weights = _weights(catalogue, stems, catalogue.word_ids(stems))
        self.shares = weights / weights.sum()
        self.by_name = np.maximum.reduceat(likeness[:, places], starts, axis=1)
        self.mention = self.shares @ self.by_name
        weights, met = _weights(catalogue, words, distinct)[places], likeness.max(axis=0)[places]
        self.name = np.bincount(owners, weights * met) / np.bincount(owners, weights)
        sums = np.add.reduceat(other[places] * weights[:, None].astype(np.float32), starts)
        self.cosines = unit(sums) @ unit(self.shares @ own)

        lacks_number = (self.by_name[_have_digits(stems)] < 1).any(axis=0)
        adds_number = np.bincount(owners, _have_digits(words)[places] & (met < 1)) > 0
        self.numbers_differ = lacks_number & adds_number


def _weights(catalogue: Catalogue, words: list[str], ids: Array) -> Array:
    is_filler = np.array([word in FILLERS for word in words])
    return np.where(is_filler, _FILLER_WEIGHT, catalogue.name_weights(ids))


def _have_digits(words: list[str]) -> Array:
    return np.array([not word.isalpha() for word in words])


def _likeness(left: list[str], right: list[str], cosines: Array) -> Array:
    """From 0 to 1 for each pair of words: by their letters, their beginning, or their vectors."""
    letters, beginning = (
        process.cdist(left, right, scorer=measure.normalized_similarity)
        for measure in (Indel, Prefix)
    )
    likeness = np.maximum.reduce([2.5 * letters - 1.5, 1.5 * beginning - 0.5, 1.3 * cosines - 0.4])
    is_number = _have_digits(left)[:, None] | _have_digits(right)
    return np.where(is_number, letters == 1, np.clip(likeness, 0, 1))
