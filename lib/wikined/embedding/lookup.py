"""Looking up the vectors of words and entities, and their nearest neighbours."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wikined.embedding.neighbors import nearest_rows
from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.damage import DamageGuard, guarded
from wikined.store.errors import InputError


@dataclass(frozen=True)
class Entity:
    """Marks a query as an entity's title. Case, underscores and redirects are forgiven."""

    title: str


@dataclass(frozen=True)
class Neighbor:
    """A word or an entity's title, and its cosine with the query. Words have no ids and no URL."""

    name: str
    similarity: float
    page_id: int | None = None
    url: str | None = None
    wikidata_id: str | None = None


class Embeddings:
    """The vectors of a model folder. A query is a word, as a string, or an `Entity`.

    A query that is unknown or has no trained vector raises InputError. Threads may share one.

        >>> Embeddings("model").nearest_words(Entity("Mercury (planet)"), count=3)
    """

    def __init__(self, model: str | os.PathLike[str]) -> None:
        folder = Path(model)
        self._guard = DamageGuard(folder)
        with self._guard:
            self._vectors = Vectors(folder)
            self._words, self._entities = Vocabulary(folder), EntityTable(folder)

    @guarded
    def vector(self, query: str | Entity) -> NDArray[np.float32]:
        """A copy of the query's vector, as trained: its length is not 1."""
        return self._find(query)[1]

    @guarded
    def similarity(self, first: str | Entity, second: str | Entity) -> float:
        """The cosine of two vectors."""
        a, b = self.vector(first), self.vector(second)
        return float(np.clip(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)), -1, 1))

    @guarded
    def nearest_words(self, query: str | Entity, count: int = 10) -> list[Neighbor]:
        """The words with the highest cosine, best first, without the query itself."""
        row, vector = self._find(query)
        own = None if isinstance(query, Entity) else row
        found = nearest_rows(self._vectors.words, self._vectors.word_norms, vector, count, own)
        return [Neighbor(self._words.word(word), cosine) for word, cosine in found]

    @guarded
    def nearest_entities(self, query: str | Entity, count: int = 10) -> list[Neighbor]:
        """The entities with the highest cosine, best first, without the query itself."""
        row, vector = self._find(query)
        own = row if isinstance(query, Entity) else None
        vectors, table = self._vectors, self._entities
        return [
            Neighbor(table.title(e), cosine, table.page_id(e), table.url(e), table.wikidata_id(e))
            for e, cosine in nearest_rows(
                vectors.entities, vectors.entity_norms, vector, count, own
            )
        ]

    def _find(self, query: str | Entity) -> tuple[int, NDArray[np.float32]]:
        if isinstance(query, Entity):
            row, matrix = self._entity_id(query.title), self._vectors.entities
            name = f"the entity {self._entities.title(row)!r}"
        else:
            row, matrix, name = self._word_id(query), self._vectors.words, f"the word {query!r}"
        if not matrix[row].any():
            raise InputError(f"{name} has no vector, since nothing in training used it")
        return row, np.array(matrix[row])

    def _entity_id(self, title: str) -> int:
        entity = self._entities.find_loosely(title)
        if entity < 0:
            near = ", ".join(map(repr, self._entities.suggest(title)))
            hint = f"; did you mean {near}?" if near else ""
            raise InputError(f"no entity has the title {title!r}{hint}")
        return int(entity)

    def _word_id(self, text: str) -> int:
        # As it stands first: out of its sentence, a Chinese or Thai word may be cut differently.
        for words in ([text], self._words.tokenizer.tokenize(text).words):
            if len(words) == 1 and (word := int(self._words.ids(words)[0])) >= 0:
                return word
        is_title = self._entities.find_loosely(text) >= 0
        hint = "; there is an entity of that title" if is_title else ""
        raise InputError(f"{text!r} is not a word of the model's vocabulary{hint}")
