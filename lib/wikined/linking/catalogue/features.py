"""How well a mention and its context fit an entry of a catalogue."""

import numpy as np

from wikined.linking.catalogue.context import Context
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.passage import CataloguePassage
from wikined.linking.features.declared import CATALOGUE, feature
from wikined.linking.passage import Step
from wikined.store.arrays import Array

# The share that other features have in `match_score`, for which explanations credit them.
DESCRIPTION_WEIGHTS = {"description_overlap": 4, "description_fit": 10}


@feature("string", CATALOGUE)
def match_score(passage: CataloguePassage) -> Array:
    """The score that needs no training: the names' similarity, the labels and the description."""
    matches = passage.matches
    is_title = (matches.source == Source.TITLE) & (matches.similarity == 1)
    spelling = 0.5 * matches.is_spelt_alike + 0.5 * matches.is_written_alike + 0.5 * is_title
    names = 20 * matches.similarity + spelling - 2 * matches.numbers_differ
    context = sum(
        DESCRIPTION_WEIGHTS[part.__name__] * passage.once(part)
        for part in (description_overlap, description_fit)
    )
    return np.asarray(names + np.log1p(2 * matches.labels) + context)


@feature("string", CATALOGUE)
def match_quality(passage: CataloguePassage) -> Array:
    """How likely it is, by spelling alone, that the mention is one of the entry's names."""
    matches = passage.matches
    log_odds = 10 * (matches.similarity - 0.65) - 3 * matches.numbers_differ
    return np.asarray(1 / (1 + np.exp(-log_odds)))


@feature("base", CATALOGUE)
def labels_of_name(passage: CataloguePassage) -> Array:
    """How many labelled mentions with these words mean the entry."""
    return passage.matches.labels


@feature("base", CATALOGUE)
def share_of_name(passage: CataloguePassage) -> Array:
    """The entry's share of the labelled mentions with these words, or else of the exact names."""
    return passage.prior


@feature("base", CATALOGUE, gap=True)
def labels_of_entry(passage: CataloguePassage) -> Array:
    """The logarithm of the number of labelled mentions that mean the entry."""
    return np.log1p(passage.links)


@feature("base", CATALOGUE, gap=True)
def names_of_entry(passage: CataloguePassage) -> Array:
    """The logarithm of the entry's number of names. Well-known entries have many."""
    return np.log(passage.catalogue.names.name_counts[passage.matches.entry])


@feature("string", CATALOGUE, gap=True)
def name_similarity(passage: CataloguePassage) -> Array:
    """How like the mention the entry's nearest name is, by letters and by words."""
    return passage.matches.similarity


@feature("string", CATALOGUE, gap=True)
def title_similarity(passage: CataloguePassage) -> Array:
    """How like the mention the entry's title is; 0 if it is not among the nearest names."""
    return passage.matches.title_similarity


@feature("string", CATALOGUE, gap=True)
def trigram_cosine(passage: CataloguePassage) -> Array:
    """The cosine between the trigrams of the mention and of the nearest name."""
    return passage.matches.trigram_cosine


@feature("string", CATALOGUE)
def exactness(passage: CataloguePassage) -> Array:
    """A point each for having the same words, the same letters and the very same writing."""
    matches = passage.matches
    return np.sum([matches.has_same_words, matches.is_spelt_alike, matches.is_written_alike], 0)


@feature("names", CATALOGUE, gap=True)
def name_vector_cosine(passage: CataloguePassage) -> Array:
    """The cosine between the word vectors of the mention and of the nearest name."""
    return passage.matches.vector_cosine


@feature("names", CATALOGUE, gap=True)
def mention_covered(passage: CataloguePassage) -> Array:
    """The share of the mention's words that the nearest name has; rare words count more."""
    return passage.matches.mention_covered


@feature("names", CATALOGUE, gap=True)
def mention_covered_by_any(passage: CataloguePassage) -> Array:
    """The share of the mention's words that any of the entry's near names has."""
    return passage.matches.mention_covered_by_any


@feature("names", CATALOGUE, gap=True)
def name_covered(passage: CataloguePassage) -> Array:
    """The share of the nearest name's words that the mention has; rare words count more."""
    return passage.matches.name_covered


@feature("names", CATALOGUE)
def last_word_covered(passage: CataloguePassage) -> Array:
    """How well the nearest name has the mention's last word."""
    return passage.matches.head_covered


@feature("names", CATALOGUE)
def numbers_differ(passage: CataloguePassage) -> Array:
    """Whether the mention and the nearest name each have a number that the other lacks."""
    return passage.matches.numbers_differ


@feature("names", CATALOGUE)
def extra_words(passage: CataloguePassage) -> Array:
    """How many more words the nearest name has than the mention."""
    return np.asarray(passage.matches.name_words - passage.once(mention_words))


@feature("names", CATALOGUE)
def mention_words(passage: CataloguePassage) -> Array:
    """The mention's length in words."""
    return passage.of_mentions([name.count(" ") + 1 for name in passage.surfaces])


@feature("names", CATALOGUE)
def mention_in_capitals(passage: CataloguePassage) -> Array:
    """Whether the mention is all in capitals, as an abbreviation is."""
    return passage.of_mentions([name.isupper() for name in passage.surfaces])


@feature("names", CATALOGUE)
def name_source(passage: CataloguePassage) -> Array:
    """Whether the nearest name is the title (0), an alias (1) or a labelled mention (2)."""
    return passage.matches.source


@feature("names", CATALOGUE, gap=True)
def near_names(passage: CataloguePassage) -> Array:
    """The logarithm of how many of the entry's names are among the nearest."""
    return np.log(passage.matches.near_names)


@feature("context", CATALOGUE, gap=True)
def description_overlap(passage: CataloguePassage) -> Array:
    """How many words of the description the text has; rare words and near ones count more."""
    return passage.once(Context).overlap()


@feature("context", CATALOGUE, gap=True)
def description_fit(passage: CataloguePassage) -> Array:
    """The cosine between the word vectors of the description and of the words around."""
    return passage.once(Context).fit()


@feature("coherence", CATALOGUE, gap=True)
def meant_elsewhere(step: Step[CataloguePassage]) -> Array:
    """How likely the entry is at the likeliest mention with another spelling."""
    passage = step.passage
    scores = passage.once(match_score) if step.scores is None else step.scores
    likely = passage.groups.softmax(scores) * passage.once(match_quality)
    spelling = passage.of_mentions(passage.surface_ids)
    by_spelling = np.zeros((len(passage.titles), spelling.max() + 2))
    np.maximum.at(by_spelling, (passage.slot, spelling), likely)
    second, best = np.partition(by_spelling, -2, axis=1)[passage.slot, -2:].T
    return np.asarray(np.where(by_spelling[passage.slot, spelling] == best, second, best))
