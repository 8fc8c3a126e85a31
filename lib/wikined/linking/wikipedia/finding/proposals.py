"""The spans that the finder judges: runs of capitalised words, and the dictionary's names."""

from dataclasses import dataclass, fields

import numpy as np

from wikined.kb.entity_types import TYPES
from wikined.kb.stored import rows_of
from wikined.linking.wikipedia.finding.words import Words
from wikined.linking.wikipedia.variants import OTHER_NUMERAL
from wikined.store.arrays import Array
from wikined.text import typography
from wikined.text.hashing import hash_strings
from wikined.text.matching import FIRST_CAPITAL, LOWER_CASE, MIXED_CASE, Matches
from wikined.text.surfaces import LOOSE

MAX_WORDS = 8
_MAX_SMALL_WORDS_IN_A_ROW = 2  # "Bank of the West"
_MAX_INFLECTED_WORDS = 4
_LEAST_LINK_PROBABILITY = 0.03  # in any casing, of a phrase in lower case
_NO_PART_OF_A_NAME = frozenset(".,;:()[]{}<>\"“”„«»‘’'-–—/*")


@dataclass(frozen=True)
class Proposals:
    """Distinct spans, by first word and then by last. NaN and -1 stand for what is not known."""

    first: Array
    last: Array
    starts: Array  # in characters, which may take in a sign ("C++") or leave out a particle
    ends: Array
    link_probability: Array  # as the span is written
    small_link_probability: Array  # in lower case
    capitalised_link_probability: Array
    entity: Array  # the most frequent one of the span's loose form, or of its stem
    anchors: Array  # how many links with that form lead to it
    is_inflected: Array

    def __len__(self) -> int:
        return len(self.first)

    def where(self, chosen: Array) -> "Proposals":
        """Some of the proposals."""
        return Proposals(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def rows_of(self, first: Array, last: Array) -> Array:
        """The row of each span of words, or -1."""
        return rows_of(_keys(self.first, self.last), _keys(first, last))


def propose(words: Words) -> Proposals:
    """All spans that may be a mention."""
    matches, probabilities = _dictionary_matches(words)
    matched = _keys(*words.text.token_range(matches.starts, matches.ends))
    inverted, people, their_anchors = _inverted_names(words)
    keys = np.unique(
        np.concatenate([matched, _prominent_runs(words), _rare_words(words), inverted])
    )
    first, last = keys >> 32, keys & 0xFFFFFFFF
    starts, ends = words.starts[first], words.ends[last]

    # Of "C" and "C++", which have the same words, the one that is linked more often stands.
    as_written = probabilities[np.arange(len(matched)), matches.casings]
    by_casing = np.full((len(keys), probabilities.shape[1]), np.nan, np.float32)
    link_probability = np.full(len(keys), np.nan, np.float32)
    order = np.argsort(as_written, kind="stable")
    rows = keys.searchsorted(matched[order])
    by_casing[rows], link_probability[rows] = probabilities[order], as_written[order]
    starts[rows], ends[rows] = matches.starts[order], matches.ends[order]
    ends = _with_abbreviating_dot(words, first, last, ends)

    entity, anchors = words.knowledge.dictionary.most_frequent(words.text.loose_hashes(first, last))
    rows = keys.searchsorted(inverted)
    entity[rows], anchors[rows] = people, their_anchors
    unknown = np.flatnonzero((entity < 0) & (last - first < _MAX_INFLECTED_WORDS))
    is_inflected = np.zeros(len(keys), np.bool_)
    for row, stem_entity, stem_anchors, particle in _by_stem(words, first, last, unknown):
        entity[row], anchors[row], is_inflected[row] = stem_entity, stem_anchors, True
        ends[row] -= particle

    proposals = Proposals(
        first=first,
        last=last,
        starts=starts,
        ends=ends,
        link_probability=link_probability,
        small_link_probability=by_casing[:, LOWER_CASE],
        capitalised_link_probability=by_casing[:, [FIRST_CAPITAL, MIXED_CASE]].max(axis=1),
        entity=entity,
        anchors=anchors,
        is_inflected=is_inflected,
    )
    # Without capitals to go by, only the dictionary can tell a name.
    capitalised = words.has_capital[first] | words.has_capital[last]
    return proposals.where(capitalised | (entity >= 0) | ~np.isnan(link_probability))


def _dictionary_matches(words: Words) -> tuple[Matches, Array]:
    """The names that hold no stray punctuation, and are not just common words."""
    dictionary, text = words.knowledge.dictionary, words.text.joined
    found, probabilities = dictionary.find_in_any_case(
        words.text.characters, words.starts, words.ends
    )
    first, last = words.text.token_range(found.starts, found.ends)
    kept = (probabilities.max(axis=1) >= _LEAST_LINK_PROBABILITY) | words.has_capital[first]
    with_signs = (found.starts < words.starts[first]) | (found.ends > words.ends[last])
    for row in np.flatnonzero(kept & with_signs).tolist():
        before = text[found.starts[row] : words.starts[first[row]]]
        after = text[words.ends[last[row]] : found.ends[row]]
        stands_free = not text[max(found.starts[row] - 1, 0) : found.starts[row]].isalnum()
        # ".NET" and "Yahoo!" own their signs, and ". It" or "(Berlin)" do not.
        kept[row] = (not before or (before == "." and stands_free)) and not any(
            sign.isspace() or sign in _NO_PART_OF_A_NAME for sign in after
        )
    return Matches(*(column[kept] for column in found)), probabilities[kept]


def _prominent_runs(words: Words) -> Array:
    """The keys of short spans that have no word in lower case at either end."""
    small, gaps = words.shapes == typography.SMALL, words.gaps
    joinable = (gaps <= typography.TIGHT_DOT) | (gaps == typography.DOT) & np.append(
        False, words.is_abbreviation
    )
    first = last = np.flatnonzero(~small)
    small_in_a_row = np.zeros(len(first), np.int64)
    keys = []
    for _ in range(MAX_WORDS):
        keys.append(_keys(first, last)[small_in_a_row == 0])
        grows = joinable[last + 1] & (small_in_a_row <= _MAX_SMALL_WORDS_IN_A_ROW)
        first, last = first[grows], last[grows] + 1
        small_in_a_row = (small_in_a_row[grows] + 1) * small[last]
    return np.concatenate(keys)


def _rare_words(words: Words) -> Array:
    """The keys of the words in lower case that are no common words, and of each with the next.

    Only the loose form finds a name in them, as in "ığdır" and "sao paulo".
    """
    rare = np.flatnonzero((words.shapes == typography.SMALL) & ~words.is_common)
    pairs = rare[words.gaps[rare + 1] <= typography.HYPHEN]
    return np.concatenate([_keys(rare, rare), _keys(pairs, pairs + 1)])


def _inverted_names(words: Words) -> tuple[Array, Array, Array]:
    """The keys of the spans like "Dickens, Charles", and the person and the links of each."""
    knowledge, spelt = words.knowledge, words.text.joined
    has_comma = words.gaps[1:-1] == typography.COMMA
    first = np.flatnonzero(has_comma & words.has_capital[:-1] & words.has_capital[1:])
    edges = (edge[at].tolist() for at in (first + 1, first) for edge in (words.starts, words.ends))
    names = [spelt[a:b] + spelt[c:d] for a, b, c, d in zip(*edges, strict=True)]
    entity, anchors = knowledge.dictionary.most_frequent(hash_strings(LOOSE, names))
    is_person = (entity >= 0) & (knowledge.types.codes[entity] == TYPES.index("person"))
    return _keys(first, first + 1)[is_person], entity[is_person], anchors[is_person]


def _with_abbreviating_dot(words: Words, first: Array, last: Array, ends: Array) -> Array:
    """The ends, moved past the last dot of "U.S." and "Acme Inc."."""
    following = words.text.characters.codes[np.minimum(ends, len(words.text.joined) - 1)]
    is_initial = words.shapes[last] == typography.INITIAL
    dotted = np.where(is_initial, words.gaps[last] == typography.TIGHT_DOT, True)
    return ends + ((following == ord(".")) & words.is_abbreviation[last] & dotted & (first < last))


def _by_stem(
    words: Words, first: Array, last: Array, rows: Array
) -> list[tuple[int, int, int, int]]:
    """Of these rows, those that are a name with an ending or another numeral: the row, the name's
    entity and links, and the length of the ending if it is a particle.

    A row's likeliest stem comes last.
    """
    stems, tried = [], []
    for row, start, word in zip(
        rows.tolist(), words.starts[first[rows]].tolist(), last[rows].tolist(), strict=True
    ):
        for written, replaced, is_particle in words.knowledge.usage.endings_of(
            words.text.spelt[word]
        ):
            stems.append(words.text.joined[start : words.ends[word] - len(written)] + replaced)
            tried.append((row, len(written) if is_particle else 0))
        numeral = OTHER_NUMERAL.get(words.text.spelt[word].upper())
        if numeral and start < words.starts[word]:
            stems.append(words.text.joined[start : words.starts[word]] + numeral)
            tried.append((row, 0))
    entity, anchors = words.knowledge.dictionary.most_frequent(hash_strings(LOOSE, stems))
    known = np.flatnonzero(entity >= 0)
    return [
        (tried[stem][0], entity[stem], anchors[stem], tried[stem][1])
        for stem in known[np.argsort(anchors[known], kind="stable")].tolist()
    ]


def _keys(first: Array, last: Array) -> Array:
    """One sortable number for each span of words."""
    return first.astype(np.int64) << 32 | last
