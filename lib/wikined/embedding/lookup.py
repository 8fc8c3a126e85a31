"""Looking up the vectors of words and entities, and their nearest neighbours."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from wikined.embedding.packed import Matrix
from wikined.embedding.queries import Entity, NoVectorError, Query, Resolved, Resolver
from wikined.store.arrays import Array
from wikined.store.errors import InputError

__all__ = ["Embeddings", "Entity", "Neighbor"]

_SAMPLE_STEP = 64


@dataclass(frozen=True)
class Neighbor:
    """A word or an entity's title, and its cosine with the query. Words have no ids and no URL."""

    name: str
    similarity: float
    page_id: int | None = None
    url: str | None = None
    wikidata_id: str | None = None


class Embeddings:
    """The vectors of a model folder. A query is a word, as a string, an `Entity`, or a vector.

    A query that is unknown or has no trained vector raises InputError. Threads may share one
    `Embeddings`. A pickled one holds only the folder's path.

        >>> Embeddings("model").nearest_words(Entity("Mercury (planet)"), count=3)
    """

    def __init__(self, model: str | os.PathLike[str]) -> None:
        self._resolver = Resolver(Path(model))
        self._vectors = self._resolver.vectors

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self._resolver.model,)

    def __len__(self) -> int:
        """The number of words and entities that have a vector."""
        return self._vectors.trained_count()

    def __contains__(self, query: object) -> bool:
        """Whether this is a word or an `Entity` that has a vector."""
        if not isinstance(query, str | Entity):
            raise InputError(f"`in` takes a word or an Entity, not this {type(query).__name__}")
        try:
            self._resolver.resolve(query)
        except NoVectorError:
            return False
        return True

    def vector(self, query: Query) -> NDArray[np.float32]:
        """A copy of the query's vector, as stored: its length need not be 1."""
        return self._resolver.resolve(query).vector

    def similarity(self, first: Query, second: Query) -> float:
        """The cosine of two vectors."""
        return float(np.clip(_unit(self.vector(first)) @ _unit(self.vector(second)), -1, 1))

    def nearest_words(self, query: Query, count: int = 10) -> list[Neighbor]:
        """The words with the highest cosine, best first, without the word that is asked about."""
        found = self._resolver.resolve(query)
        return self._nearest_words(found.vector, count, [found])

    def nearest_entities(self, query: Query, count: int = 10) -> list[Neighbor]:
        """The entities with the highest cosine, best first, without the one that is asked about."""
        found = self._resolver.resolve(query)
        return self._nearest_entities(found.vector, count, [found])

    def analogy(self, first: Query, second: Query, third: Query, count: int = 10) -> list[Neighbor]:
        """What is to `third` as `second` is to `first`, best first, without those three.

        The answers are entities if `second` is one, and otherwise words. They are the nearest to
        second - first + third, with each of the three scaled to length 1.

            >>> embeddings.analogy(Entity("France"), Entity("Paris"), Entity("Japan"))
        """
        given = [self._resolver.resolve(query) for query in (first, second, third)]
        start, end, other_start = (_unit(query.vector) for query in given)
        search = self._nearest_entities if isinstance(second, Entity) else self._nearest_words
        return search(end - start + other_start, count, given)

    def word_matrix(self) -> tuple[list[str], NDArray[np.float32]]:
        """All words, the most frequent first, and a read-only matrix with a row for each.

        The matrix is mapped from the model's file, or unpacked into memory from a packed model's.
        The row of a word without a vector is zero.
        """
        words = self._resolver.words
        return list(map(words.word, range(len(words)))), _whole(self._vectors.words)

    def entity_matrix(self) -> tuple[list[str], NDArray[np.float32]]:
        """All titles, and a matrix with a row for each, as in `word_matrix`."""
        entities = self._resolver.entities
        return list(map(entities.title, range(len(entities)))), _whole(self._vectors.entities)

    def _nearest_words(
        self, vector: NDArray[np.float32], count: int, given: list[Resolved]
    ) -> list[Neighbor]:
        without = [query.word for query in given if query.word is not None]
        found = nearest_rows(self._vectors.words, self._vectors.word_norms, vector, count, without)
        return [Neighbor(self._resolver.words.word(word), cosine) for word, cosine in found]

    def _nearest_entities(
        self, vector: NDArray[np.float32], count: int, given: list[Resolved]
    ) -> list[Neighbor]:
        without = [query.entity for query in given if query.entity is not None]
        vectors, table = self._vectors, self._resolver.entities
        found = nearest_rows(vectors.entities, vectors.entity_norms, vector, count, without)
        return [
            Neighbor(table.title(e), cosine, table.page_id(e), table.url(e), table.wikidata_id(e))
            for e, cosine in found
        ]


def _whole(rows: Matrix) -> NDArray[np.float32]:
    matrix = rows[:]
    matrix.flags.writeable = False
    return matrix


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / np.linalg.norm(vector)


def nearest_rows(
    matrix: Matrix, norms: Array, vector: Array, count: int, without: Sequence[int] = ()
) -> list[tuple[int, float]]:
    """The `count` best (row, cosine), ties by row. Rows of norm 0 and `without` are left out."""
    if not isinstance(count, SupportsIndex) or count < 1:
        raise InputError(f"count must be a whole number of at least 1, not {count!r}")
    cosines = matrix @ (vector / np.linalg.norm(vector))
    with np.errstate(invalid="ignore"):
        cosines /= norms  # a zero row gives NaN, which fails every comparison
    cosines[list(without)] = np.nan
    # No winner is below the count-th best of a sample, which spares sorting nearly all rows.
    sample = cosines[::_SAMPLE_STEP]
    sample = np.sort(sample[~np.isnan(sample)])
    rows = np.flatnonzero(cosines >= (sample[-count] if count <= len(sample) else -np.inf))
    rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]
    return list(zip(rows.tolist(), np.clip(cosines[rows], -1, 1).tolist(), strict=True))
