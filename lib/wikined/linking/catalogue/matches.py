"""A mention's candidates: the entries that have its name, and those whose names are nearest."""

from itertools import chain

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from wikined.linking.catalogue.alignment import Aligned, align
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.index import USUALLY_TELLING
from wikined.linking.catalogue.levels import Level
from wikined.linking.catalogue.names import MOST_TERMS, Kind, Name
from wikined.linking.catalogue.nearest import nearest_names
from wikined.linking.catalogue.pairing import Lexicon
from wikined.linking.catalogue.same_names import (
    Sameness,
    changes_given_name,
    have_other_legal_form,
    same_names,
)
from wikined.linking.ranking.groups import Groups
from wikined.linking.text import Text
from wikined.store.arrays import Array, offsets_of
from wikined.store.batches import batched
from wikined.store.lists import Lists
from wikined.text.characters import Texts
from wikined.text.hashing import hash_strings
from wikined.text.stems import bag_hashes, stem_hashes
from wikined.text.surfaces import EXACT

_MENTIONS_AT_ONCE = 250
RIVALRY = 0.15  # how far a rival's similarity may lie below the best
_DISAGREEMENT = 0.2  # what it takes from the similarity, when names are put in order

MATCH = np.dtype(
    [
        (name, np.int32)
        for name in ("entry", "name", "level", "source", "mention_terms", "name_terms")
    ]
    + [(name, np.float32) for name in Aligned._fields[:-1]]
    + [(name, np.float32) for name in ("similarity", "title_similarity", "trigram_cosine", "slips")]
    + [
        (name, np.float32)
        for name in (
            "covered_by_any",
            "left_to_rival",
            "near_names",
            "siblings",
            "labels",
            "jaro_winkler",
        )
    ]
)


def match(catalogue: Catalogue, limit: int, unseen: bool, surfaces: list[str]) -> list[Array]:
    """For each mention, a `MATCH` for each of its best entries, of the name that fits best.

    A mention that is `unseen` is matched as if it were no alias.
    """
    found: list[Array] = []
    for some in batched(surfaces, _MENTIONS_AT_ONCE):
        mentions = same_names(catalogue, some)
        owners, matches, paired = _compare(catalogue, mentions, unseen)
        owners, matches = _by_entry(catalogue, mentions, owners, matches, paired, limit)
        said = [some[owner] for owner in owners.tolist()]
        given = list(map(catalogue.names.written.__getitem__, matches["name"].tolist()))
        matches["jaro_winkler"] = process.cpdist(
            said, given, scorer=JaroWinkler.similarity, processor=str.lower
        )
        matches["labels"] = catalogue.label_counts(
            matches["entry"], bags_of(catalogue, some)[owners]
        )
        found += np.split(matches, owners.searchsorted(np.arange(1, len(some))))
    return found


def bags_of(catalogue: Catalogue, surfaces: list[str]) -> Array:
    """The hash under which the labels of each of these names are counted."""
    text = Text(surfaces, None)
    hashes = stem_hashes(catalogue.language.stems(text.spelt))
    return bag_hashes(hashes, text.first_words[:-1], text.first_words[1:])


def _compare(
    catalogue: Catalogue, mentions: list[Sameness], unseen: bool
) -> tuple[Array, Array, Array]:
    """For each name that is compared, in order: its mention, its `MATCH` and its paired terms."""
    respelt = [mention.respelt for mention in mentions]
    near_owners, near, cosines = nearest_names(catalogue.index, respelt)
    sizes = [len(mention.names) for mention in mentions]
    same = np.concatenate([mention.names for mention in mentions])
    same |= np.repeat(np.arange(len(mentions)), sizes) << 32
    pairs, places = np.unique(np.append(same, near_owners << 32 | near), return_inverse=True)
    matches = np.zeros(len(pairs), MATCH)
    matches["name"] = pairs & 0xFFFFFFFF
    matches["source"] = catalogue.names.sources[matches["name"]]
    matches["name_terms"] = catalogue.index.terms_of_names.sizes(matches["name"])
    matches["trigram_cosine"][places] = np.append(np.ones(len(same)), cosines)
    matches["level"][places[: len(same)]] = np.concatenate([m.levels for m in mentions])
    kept = catalogue.has_name(matches["name"]) & (matches["name_terms"] > 0)
    if unseen:
        kept &= (matches["level"] < Level.WORDS) | (matches["source"] == Source.TITLE)
    owners, matches = pairs[kept] >> 32, matches[kept]
    matches["entry"] = catalogue.names.entries[matches["name"]]

    aligned = _aligned(catalogue, respelt, owners, matches["name"])
    for field in Aligned._fields[:-1]:
        matches[field] = getattr(aligned, field)
    matches["mention_terms"] = np.array([len(mention.stems) for mention in respelt])[owners]
    matches["slips"] = np.array([len(mention.slips) for mention in mentions])[owners]
    is_near = matches["level"] == Level.NEAR
    is_person = catalogue.index.kinds[matches["entry"]] == Kind.PERSON
    is_renamed = np.array([bool(m.slips) and changes_given_name(*m[1:3]) for m in mentions])
    is_other = is_renamed[owners] | ((aligned.mention_left > 0) & (aligned.name_left > 0))
    # All alike and still no match: as "Williams" and "William" are, which have one stem.
    is_other |= (aligned.mention_covered + aligned.name_covered == 2) & (aligned.is_reordered == 0)
    written = [mention.written for mention in mentions]
    is_other_firm = have_other_legal_form(catalogue, written, owners, matches["name"])
    disagrees = (aligned.disagrees > 0) | (is_person & is_other) | is_other_firm
    matches["disagrees"] = is_near & disagrees
    matches["is_reordered"] *= ~is_person  # lists of people often turn them round
    similarity = 0.4 * matches["trigram_cosine"] + 0.35 * aligned.mention_covered
    matches["similarity"] = np.where(is_near, similarity + 0.25 * aligned.name_covered, 1)
    return owners, matches, aligned.paired_terms.astype(np.int64)


def _aligned(catalogue: Catalogue, mentions: list[Name], owners: Array, names: Array) -> Aligned:
    index, language = catalogue.index, catalogue.language
    lists = Lists.between(index.terms_of_names.items, index.terms_of_names.offsets).take(names)
    _, places = lists.places()
    distinct, ids = np.unique(lists.items[places], return_inverse=True)
    numbers = {term: number for number, term in enumerate(map(index.term, distinct.tolist()))}
    said = [
        (numbers.setdefault(term, len(numbers)), role, joint)
        for mention in mentions
        for term, role, joint in zip(mention.stems, mention.roles, mention.joints, strict=True)
    ]
    terms = list(numbers)
    weights, are_real = catalogue.term_weights(terms), language.are_common(terms)
    known = index.by_term.get_many(hash_strings(EXACT, terms))
    telling = np.where(known >= 0, index.telling[known], USUALLY_TELLING)
    values = align(
        np.array(said, np.int64).reshape(-1, 3),
        offsets_of([len(mention.stems) for mention in mentions]),
        np.column_stack([ids, index.roles[places], index.joints[places]]),
        offsets_of(lists.sizes),
        owners,
        Lexicon(*Texts.of_many(terms), weights, telling, are_real, language.directions(terms)),
    )
    return Aligned(*values)


def _by_entry(
    catalogue: Catalogue,
    mentions: list[Sameness],
    owners: Array,
    matches: Array,
    paired: Array,
    limit: int,
) -> tuple[Array, Array]:
    """The best name of each of a mention's best entries. Namesakes all stay."""
    if not len(owners):
        return owners, matches
    is_title = matches["source"] == Source.TITLE
    fit = matches["level"] + matches["similarity"] - _DISAGREEMENT * matches["disagrees"]
    # Names come entry by entry, so each entry's values are one run.
    _, starts, runs = np.unique(owners << 32 | matches["entry"], True, True)
    best = np.lexsort((~is_title, -fit, runs))[starts]
    entries, owners, fit = matches[best], owners[best], fit[best]
    entries["near_names"] = np.bincount(runs)
    entries["title_similarity"] = np.maximum.reduceat(matches["similarity"] * is_title, starts)
    for field in ("trigram_cosine", "vector_cosine"):
        entries[field] = np.maximum.reduceat(matches[field], starts)

    _, alike, counts = np.unique(owners << MOST_TERMS | paired[best], False, True, True)
    entries["siblings"] = counts[alike] - 1
    groups = Groups(owners.searchsorted(np.arange(len(mentions) + 1)))
    is_rival = entries["similarity"] >= groups.best(entries["similarity"]) - RIVALRY
    of_rivals, by_any = np.zeros(len(mentions), np.int64), np.bitwise_or.reduceat(paired, starts)
    np.bitwise_or.at(of_rivals, owners[is_rival], paired[best][is_rival])
    shares = _term_shares(catalogue, [mention.respelt for mention in mentions])
    kept = np.flatnonzero((entries["level"] > Level.NEAR) | _among_best(groups, fit, limit))
    entries, owners, by_any = entries[kept], owners[kept], by_any[kept]
    for field, bits in (("covered_by_any", by_any), ("left_to_rival", of_rivals[owners] & ~by_any)):
        has_term = bits[:, None] >> np.arange(shares.shape[1]) & 1
        entries[field] = (shares[owners] * has_term).sum(axis=1)
    return owners, entries


def _among_best(groups: Groups, values: Array, count: int) -> Array:
    is_among = np.zeros(len(values), np.bool_)
    is_among[groups.order(values)] = np.arange(len(values)) - groups.offsets[groups.mention] < count
    return is_among


def _term_shares(catalogue: Catalogue, mentions: list[Name]) -> Array:
    """The weight of each term as a share of its mention's, of the shape (mentions, terms)."""
    sizes = np.array([len(mention.stems) for mention in mentions])
    weights = np.zeros((len(mentions), MOST_TERMS))
    terms = list(chain.from_iterable(mention.stems for mention in mentions))
    weights[np.arange(MOST_TERMS) < sizes[:, None]] = catalogue.term_weights(terms)
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9))
