"""A picture of words and entities together: a few much-linked entities and their neighbours."""

from typing import NamedTuple

import numpy as np

from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array

_GROUPS, _ENTITIES_EACH, _WORDS_EACH = 9, 4, 4
_SEED_POOL, _ENTITY_POOL, _WORD_POOL = 300, 3000, 10_000
_LAYOUT_STEPS = 200
_LETTER_WIDTH, _LINE_HEIGHT, _LABEL_LETTERS, _MARGIN = 7, 15, 26, 20


class Point(NamedTuple):
    """A word or entity on the map."""

    label: str
    is_entity: bool
    x: float
    y: float


class Drawing(NamedTuple):
    """Points with their places in a picture, in pixels."""

    width: int
    height: int
    points: list[Point]


def vector_map(
    entities: EntityTable, vocabulary: Vocabulary, vectors: Vectors, entity_counts: Array
) -> list[Point]:
    """Choose the words and entities, and lay them out by their cosine distances."""
    entity_ids = _commonest(entity_counts, vectors.entity_norms, _ENTITY_POOL)
    word_ids = _commonest(vocabulary.counts, vectors.word_norms, _WORD_POOL)
    if len(entity_ids) < 2:
        return []
    entity_units = vectors.entities[entity_ids] / vectors.entity_norms[entity_ids, None]
    word_units = vectors.words[word_ids] / vectors.word_norms[word_ids, None]
    seeds = entity_units[_far_apart(entity_units[:_SEED_POOL])]
    near_entities = _nearest(seeds, entity_units, _ENTITIES_EACH)
    near_words = _nearest(seeds, word_units, _WORDS_EACH)

    names = [entities.title(int(entity)) for entity in entity_ids[near_entities]]
    names += [vocabulary.word(int(word)) for word in word_ids[near_words]]
    labels = [n if len(n) <= _LABEL_LETTERS else n[: _LABEL_LETTERS - 1] + "…" for n in names]
    places = lay_out(np.concatenate([entity_units[near_entities], word_units[near_words]]))
    return [
        Point(label, number < len(near_entities), x, y)
        for number, (label, (x, y)) in enumerate(zip(labels, places.tolist(), strict=True))
    ]


def drawn(points: list[Point], width: int, height: int) -> Drawing:
    """The points spread over a picture of this size, with room for their labels."""
    places = np.array([(point.x, point.y) for point in points])
    room = [width - _LABEL_LETTERS * _LETTER_WIDTH - 2 * _MARGIN, height - 4 * _MARGIN]
    if room[0] < _LABEL_LETTERS * _LETTER_WIDTH:  # no two labels fit side by side
        places[:, 1] = places[:, 1].argsort().argsort()
    places = (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * room + _MARGIN
    moved = zip(points, places.round().tolist(), strict=True)
    spread = [point._replace(x=x, y=y) for point, (x, y) in moved]
    return Drawing(width, height, _without_overlaps(spread, height))


def lay_out(units: Array) -> Array:
    """Places in the plane whose distances come near the cosine distances (SMACOF, from PCA)."""
    wanted = 1 - units.astype(np.float64) @ units.T
    centred = units - units.mean(axis=0)
    places = np.linalg.eigh(centred @ centred.T)[1][:, -2:].astype(np.float64)
    for _ in range(_LAYOUT_STEPS):
        gaps = places[:, None] - places[None]
        ratios = wanted / (np.linalg.norm(gaps, axis=2) + 1e-9)
        places = (ratios[:, :, None] * gaps).mean(axis=1)
    return places


def _commonest(counts: Array, norms: Array, most: int) -> Array:
    trained = np.flatnonzero(norms > 0)
    return trained[np.argsort(-counts[trained].astype(np.int64), kind="stable")[:most]]


def _far_apart(units: Array) -> list[int]:
    """The first row, then again and again the one least like all that were chosen."""
    chosen = [0]
    while len(chosen) < min(_GROUPS, len(units)):
        chosen.append(int((units @ units[chosen].T).max(axis=1).argmin()))
    return chosen


def _nearest(seeds: Array, units: Array, each: int) -> Array:
    return np.unique(np.argsort(-(seeds @ units.T), axis=1)[:, :each])


def _without_overlaps(points: list[Point], height: int) -> list[Point]:
    """Move each point up or down by as few lines as keep its label clear of the earlier ones."""
    placed: list[Point] = []
    shifts = sorted(range(-height, height, _LINE_HEIGHT // 3), key=abs)
    for point in points:
        beside = [other.y for other in placed if _share_columns(point, other)]
        heights = (point.y + shift for shift in shifts if _MARGIN <= point.y + shift < height - 5)
        free = (y for y in heights if all(abs(y - taken) >= _LINE_HEIGHT for taken in beside))
        placed.append(point._replace(y=next(free, point.y)))
    return placed


def _share_columns(first: Point, second: Point) -> bool:
    left, right = sorted((first, second), key=lambda point: point.x)
    return right.x < left.x + (len(left.label) + 2) * _LETTER_WIDTH
