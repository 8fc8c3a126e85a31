"""What the pages and titles say outright about each entity's type, as votes."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikined.kb.building.pages import KbShard, link_spans, resolve, unnest
from wikined.kb.entities import EntityTable
from wikined.kb.entity_types import TYPES
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array, offsets_of
from wikined.store.parallel.shards import map_light
from wikined.text.characters import KINDS, LOWER, UPPER, Texts
from wikined.text.columns import texts_of
from wikined.text.titles import bracketed_qualifier, split_title
from wikined.wiki.type_clues import TypeClues

# What a vote can be for. A field such as `artist` holds people and bands alike.
LABELS = (*TYPES, "person_or_organization")
OTHER, EITHER = LABELS.index("other"), LABELS.index("person_or_organization")
# The types that each label allows, as a matrix of labels by types.
ALLOWED = np.array([[name in label.split("_or_") for name in TYPES] for label in LABELS])

_NO_LABEL = -1
_BEGINS_WITH_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}(?![0-9])")  # events, seasons and decades
_FUNCTION_WORDS = 20  # so many of the commonest words stand for "of" and its like
_LOWER_CASE_SHARE = 0.6
# Some wikis link the years in a field such as `clubs`, so a number must outvote any field.
_VOTES_OF_A_NUMBER = 1_000_000


class TypeVotes(NamedTuple):
    """By entity: the votes for each of `LABELS`, its anchors, and those without a capital.

    `only_from_infoboxes` says that neither its title nor the case of its anchors cast a vote.
    """

    votes: Array
    anchors: Array
    lower_case_anchors: Array
    only_from_infoboxes: Array


def collect_evidence(shards: list[KbShard], model: Path) -> TypeVotes:
    """Count the votes of the `kb` pages and of all titles."""
    entities = EntityTable(model)
    votes = np.zeros((len(entities), len(LABELS)), np.int32)
    anchors, lower_case = np.zeros((2, len(entities)), np.int32)
    for voted, labels, anchored, is_lower_case in map_light(
        partial(_read_shard, model.absolute()), shards, "infoboxes"
    ):
        np.add.at(votes, (voted, labels), 1)
        np.add.at(anchors, anchored, 1)
        np.add.at(lower_case, anchored[is_lower_case], 1)
    infobox_votes = votes.sum(axis=1)
    is_concept = (lower_case >= 2) & (lower_case > _LOWER_CASE_SHARE * anchors)
    votes[is_concept, OTHER] += lower_case[is_concept]
    _add_title_votes(votes, entities, Vocabulary(model))
    return TypeVotes(votes, anchors, lower_case, votes.sum(axis=1) == infobox_votes)


def _read_shard(model: Path, shard: KbShard) -> tuple[Array, Array, Array, Array]:
    """Each vote's entity and label, then each anchor's entity and whether it is lower case."""
    entities = EntityTable(model)
    clues = TypeClues(entities.site.language)
    table = shard.read("text", "links", "infoboxes", "infobox_links")

    boxes, fields = unnest(table, "infoboxes"), unnest(table, "infobox_links").items
    voted = np.concatenate([shard.entities[boxes.pages], resolve(entities, fields.field("target"))])
    labels = np.concatenate(
        [_labels(boxes.items, clues.of_infobox), _labels(fields.field("field"), clues.of_field)]
    )
    valid = (voted >= 0) & (labels != _NO_LABEL)

    links, texts = unnest(table, "links"), texts_of(table["text"])
    anchors = texts.spans(*link_spans(links, texts.offsets))
    is_lower_case = _has_letter(anchors, LOWER) & ~_has_letter(anchors, UPPER)
    anchored = resolve(entities, links.items.field("target"))
    return voted[valid], labels[valid], anchored[anchored >= 0], is_lower_case[anchored >= 0]


def _labels(names: pa.Array, label_of: Callable[[str], str | None]) -> Array:
    """Each name's index into `LABELS`. `label_of` sees each distinct name once."""
    encoded = names.dictionary_encode()
    labels = map(label_of, encoded.dictionary.to_pylist())
    codes = np.array([LABELS.index(label) if label else _NO_LABEL for label in labels], np.int8)
    return np.asarray(codes[encoded.indices.to_numpy()])


def _has_letter(texts: Texts, case: int) -> Array:
    matches = KINDS.covering(texts.codes)[texts.codes] & case > 0
    return np.diff(offsets_of(matches)[texts.offsets]) > 0


def _add_title_votes(votes: Array, entities: EntityTable, words: Vocabulary) -> None:
    clues = TypeClues(entities.site.language)
    function_words = {words.word(word) for word in range(min(len(words), _FUNCTION_WORDS))}
    for entity in range(len(entities)):
        title = entities.title(entity)
        if title.isdecimal():
            votes[entity, OTHER] += _VOTES_OF_A_NUMBER
        elif label := _title_label(title, clues, function_words):
            votes[entity, LABELS.index(label)] += 1


def _title_label(title: str, clues: TypeClues, function_words: set[str]) -> str | None:
    if _BEGINS_WITH_YEAR.match(title):
        return "other"
    if qualifier := bracketed_qualifier(title):
        return clues.of_kind(qualifier.lower())
    head = _head_noun(split_title(title)[0], function_words)
    label = clues.of_kind(head.lower()) if head else None
    return None if label == "person" else label  # "Bishop of Durham" is an office


def _head_noun(name: str, function_words: set[str]) -> str | None:
    """The "Party" of "Labour Party" and the "Bank" of "Bank of Italy", but none of "Bank vole"."""
    words = name.split()
    for place in range(1, len(words)):
        if words[place][0].islower():
            return words[place - 1] if words[place] in function_words else None
    return words[-1] if len(words) > 1 else None
