"""Entities for a rare name of several words: near spellings of it, and its longest known part."""

import numpy as np
from rapidfuzz import fuzz, process, utils

from wikined.linking.wikipedia.knowledge import Knowledge
from wikined.text.surfaces import loose_key
from wikined.text.titles import split_title

_SIMILAR_TITLES = 4
_MIN_SIMILARITY = 85  # of 100
_MIN_ROUGH_SIMILARITY = 70  # of a title with its accents and signs


def similar_names(knowledge: Knowledge, keys: list[str]) -> list[dict[int, float]]:
    """For each loose key, its likeliest entities and how alike they are."""
    dictionary, words = knowledge.dictionary, [key.split() for key in keys]
    found: list[dict[int, float]] = [{} for _ in keys]
    ends = [word for of_name in words for word in (of_name[0], of_name[-1])]
    bearers = dictionary.name_words.senses(ends).entities
    names = (bearers.places()[0] // 2).tolist()
    titles = [name for name, _ in map(split_title, knowledge.entities.titles.take(bearers.items))]
    # Spelling a title in the loose form costs more than comparing it, so few get that far.
    rough = process.cpdist(
        [keys[name] for name in names],
        titles,
        scorer=fuzz.token_set_ratio,
        processor=utils.default_process,
        score_cutoff=_MIN_ROUGH_SIMILARITY,
    )
    for pair in np.flatnonzero(rough).tolist():
        key, title = keys[names[pair]], loose_key(titles[pair])
        if similarity := fuzz.token_set_ratio(key, title, score_cutoff=_MIN_SIMILARITY):
            found[names[pair]][bearers.items.item(pair)] = (
                similarity + fuzz.ratio(key, title)
            ) / 200

    long = [name for name, of_name in enumerate(words) if len(of_name) > 2]
    parts = [" ".join(part) for name in long for part in (words[name][:-1], words[name][1:])]
    for part, entity in enumerate(
        dictionary.loose.senses(parts).first()[0].tolist() if long else ()
    ):
        if entity >= 0:
            size = len(words[long[part // 2]])
            found[long[part // 2]].setdefault(entity, (size - 1) / size / 2)
    return [
        dict(sorted(of_name.items(), key=lambda pair: -pair[1])[:_SIMILAR_TITLES])
        for of_name in found
    ]
