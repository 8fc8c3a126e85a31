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
_WIDTH, _HEIGHT, _PHONE_SIDE = 1000, 620, 350


class Point(NamedTuple):
    """A word or entity on the map. Its `cluster` counts from 1."""

    label: str
    is_entity: bool
    x: float
    y: float
    cluster: int


class Drawing(NamedTuple):
    """Points with their places in a picture, in pixels, and the labels to write there."""

    width: int
    height: int
    points: list[Point]
    labels: list[Point]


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
    units = np.concatenate([entity_units[near_entities], word_units[near_words]])
    nearest_seeds = (units @ seeds.T).argmax(axis=1)
    clusters = np.unique(nearest_seeds, return_inverse=True)[1] + 1
    placed = zip(names, lay_out(units).tolist(), clusters.tolist(), strict=True)
    return [
        Point(name, number < len(near_entities), x, y, cluster)
        for number, (name, (x, y), cluster) in enumerate(placed)
    ]


def with_names(points: list[Point]) -> Drawing:
    """The map for a wide screen, where each point has room for its name."""
    room = (_WIDTH - _LABEL_LETTERS * _LETTER_WIDTH - 2 * _MARGIN, _HEIGHT - 4 * _MARGIN)
    shortened = [point._replace(label=_shortened(point.label)) for point in _spread(points, room)]
    placed = _without_overlaps(shortened, _HEIGHT)
    return Drawing(_WIDTH, _HEIGHT, placed, placed)


def with_numbers(points: list[Point]) -> Drawing:
    """The map for a phone. Names would push the clusters apart, so each has only its number."""
    spread = _spread(points, (_PHONE_SIDE - 3 * _MARGIN, _PHONE_SIDE - 2 * _MARGIN))
    numbers = []
    for cluster in sorted({point.cluster for point in spread}):
        members = [(point.x, point.y) for point in spread if point.cluster == cluster]
        x, y = np.median(members, axis=0).tolist()
        numbers.append(Point(str(cluster), True, x, y, cluster))
    return Drawing(_PHONE_SIDE, _PHONE_SIDE, spread, _without_overlaps(numbers, _PHONE_SIDE))


def _spread(points: list[Point], room: tuple[int, int]) -> list[Point]:
    places = np.array([(point.x, point.y) for point in points])
    places = (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * room + _MARGIN
    moved = zip(points, places.round().tolist(), strict=True)
    return [point._replace(x=x, y=y) for point, (x, y) in moved]


def _shortened(name: str) -> str:
    return name if len(name) <= _LABEL_LETTERS else name[: _LABEL_LETTERS - 1] + "…"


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
