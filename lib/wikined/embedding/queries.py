"""What a caller may ask about, and how that becomes a row or a vector of a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikined.embedding.vectors import Vectors
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array, open_array
from wikined.store.errors import InputError
from wikined.store.parts import has_part, open_part

_WIKIDATA_ID = re.compile(r"[Qq]([1-9][0-9]{0,17})")


@dataclass(frozen=True)
class Entity:
    """Marks a query as an entity, by one of its title, its page id and its Wikidata id.

    In a title, case, underscores and redirects are forgiven.

        >>> Entity("Douglas Adams"), Entity(page_id=8091), Entity(wikidata_id="Q42")
    """

    title: str = ""
    page_id: int | None = field(default=None, kw_only=True)
    wikidata_id: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.title, str):
            raise InputError(f"a title is a string, not {self.title!r}; an id goes in page_id=")
        if bool(self.title) + (self.page_id is not None) + (self.wikidata_id is not None) > 1:
            raise InputError("give an Entity only one of title, page_id and wikidata_id")


Query = str | Entity | NDArray[Any] | Sequence[float]


class NoVectorError(InputError):
    """The query is well formed, but the model has no vector for it."""


class Resolved(NamedTuple):
    """A query's vector, and the word or the entity that it names, if any."""

    vector: NDArray[np.float32]
    word: int | None = None
    entity: int | None = None


class Resolver:
    """Finds the vectors of queries in one model."""

    def __init__(self, model: Path) -> None:
        self.model = model.absolute()
        self.vectors = Vectors(model)
        self.words, self.entities = Vocabulary(model), EntityTable(model)

    def resolve(self, query: Query) -> Resolved:
        """Raises InputError, with the cause, for a query that has no vector."""
        if isinstance(query, Entity):
            entity = self._entity(query)
            name = f"the entity {self.entities.title(entity)!r}"
            return Resolved(_trained(self.vectors.entities[entity], name), entity=entity)
        if isinstance(query, str):
            word = self._word(query)
            return Resolved(_trained(self.vectors.words[word], f"the word {query!r}"), word=word)
        return Resolved(_checked_vector(query, self.vectors.dim))

    def _entity(self, query: Entity) -> int:
        if query.page_id is not None:
            return self._by_page_id(query.page_id)
        if query.wikidata_id is not None:
            return self._by_wikidata_id(query.wikidata_id)
        entity = self.entities.find_loosely(query.title)
        if entity < 0:
            near = ", ".join(map(repr, self.entities.suggest(query.title)))
            hint = f"; did you mean {near}?" if near else ""
            raise NoVectorError(f"no entity has the title {query.title!r}{hint}")
        return int(entity)

    def _by_page_id(self, page_id: object) -> int:
        if not isinstance(page_id, Integral) or int(page_id) < 0:
            raise InputError(f"a page id is a whole number from 0 up, not {page_id!r}")
        return _row_of(self.entities.page_ids, int(page_id), f"the page id {page_id}")

    def _by_wikidata_id(self, wikidata_id: str) -> int:
        match = _WIKIDATA_ID.fullmatch(str(wikidata_id).strip())
        if not match:
            raise InputError(f"a Wikidata id looks like 'Q42', not {wikidata_id!r}")
        if not has_part(self.model, "wikidata"):
            raise InputError(f"{self.model} has no Wikidata ids; build it with --page-props")
        items = open_array(open_part(self.model, "wikidata").folder / "items.npy")
        return _row_of(items, int(match[1]), f"the Wikidata id Q{match[1]}")

    def _word(self, text: str) -> int:
        # As it stands first: out of its sentence, a Chinese or Thai word may be cut differently.
        for words in ([text], self.words.tokenizer.tokenize(text).words):
            if len(words) == 1 and (word := int(self.words.ids(words)[0])) >= 0:
                return word
        is_title = self.entities.find_loosely(text) >= 0
        hint = "; there is an entity of that title" if is_title else ""
        raise NoVectorError(f"{text!r} is not a word of the model's vocabulary{hint}")


def _row_of(ids: Array, wanted: int, name: str) -> int:
    rows = np.flatnonzero(ids == wanted)
    if not len(rows):
        raise NoVectorError(f"no entity has {name}")
    return int(rows[0])


def _trained(vector: Array, name: str) -> NDArray[np.float32]:
    if not vector.any():
        raise NoVectorError(f"{name} has no vector, since nothing in training used it")
    return np.array(vector)


def _checked_vector(query: object, dim: int) -> NDArray[np.float32]:
    expected = f"a query is a word, an Entity or a vector of {dim} numbers"
    try:
        given = np.asarray(query)
    except ValueError:  # rows of different lengths
        given = np.asarray(None)
    if given.dtype.kind not in "fiu" or not given.ndim:
        raise InputError(f"{expected}, not this {type(query).__name__}")
    if given.shape != (dim,):
        raise InputError(f"{expected}, not an array of the shape {given.shape}")
    with np.errstate(over="ignore"):
        vector = given.astype(np.float32)
        length = np.linalg.norm(vector)
    if not 0 < length < np.inf:
        raise InputError(f"a query's vector needs a finite length above 0, not {length}")
    return vector
