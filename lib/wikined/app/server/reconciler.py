"""`Linker.match` in the terms of the Reconciliation Service API 0.2."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from wikined.app.server.limits import MAX_RESULTS, check_documents
from wikined.app.server.served import ServedModel
from wikined.linking.linker import backends_of
from wikined.linking.matching import MATCH_THRESHOLD
from wikined.store.errors import InputError

_RESULTS, _SUGGESTIONS = 5, 10

Fields = dict[str, Any]  # those of a candidate


class _EntityValue(BaseModel):
    id: str
    name: str | None = None


_Value = str | bool | int | float | _EntityValue | None


class _Property(BaseModel):
    pid: str
    v: _Value | list[_Value]

    def cells(self) -> Iterator[str]:
        for value in self.v if isinstance(self.v, list) else [self.v]:
            if isinstance(value, _EntityValue):
                yield value.name or value.id
            elif value is not None:
                yield str(value).removesuffix(".0") if isinstance(value, float) else str(value)


class ReconciliationQuery(BaseModel):
    """A name. Its properties count as the columns of `match --with` do, whatever their `pid`."""

    query: str | int | float | None = None
    type: str | list[str] | None = None
    type_strict: Literal["any", "should", "all"] | None = None
    limit: Annotated[int, Field(ge=0)] | None = None
    properties: list[_Property] = []

    def types(self) -> frozenset[str]:
        """In lower case, as the linker compares them."""
        named = [self.type] if isinstance(self.type, str) else self.type or []
        return frozenset(name.lower() for name in named if name)


class Reconciler:
    """An entity's identifier is its catalogue's id, or else its title."""

    def __init__(self, served: ServedModel) -> None:
        self._served, self._linker = served, served.linker
        self._backends = backends_of(served.linker)
        names = (name for backend in self._backends for name in backend.type_names)
        self.types = list(map(_as_type, dict.fromkeys(names)))

    def reconcile(self, queries: dict[str, ReconciliationQuery]) -> dict[str, Fields]:
        """The result of each query. Those that ask for the same types are matched together."""
        check_documents(len(queries))
        alike: defaultdict[frozenset[str], dict[str, ReconciliationQuery]] = defaultdict(dict)
        for key, query in queries.items():
            # An entity has one type, so none has all of several.
            if query.type_strict != "all" or len(query.types()) < 2:
                alike[query.types()][key] = query
        results: dict[str, Fields] = {key: {"result": []} for key in queries}
        for types, batch in alike.items():
            limits = [min(query.limit or _RESULTS, MAX_RESULTS) for query in batch.values()]
            matches = self._linker.match(
                [None if query.query is None else str(query.query) for query in batch.values()],
                [[cell for p in q.properties for cell in p.cells()] for q in batch.values()],
                threshold=max(MATCH_THRESHOLD, self._served.facts.threshold),
                types=types or None,
                limit=max(limits),
            )
            for key, limit, found in zip(batch, limits, matches, strict=True):
                results[key]["result"] = [
                    _listed(candidate.to_dict(), "type")
                    | {
                        "score": round(100 * candidate.confidence, 2),
                        "match": place == 0 and found.status == "match",
                    }
                    for place, candidate in enumerate(found.candidates[:limit])
                ]
        return results

    def suggest(self, prefix: str, skipped: int) -> list[Fields]:
        """The entity with this identifier, those whose title starts so, and then the nearest."""
        if not (prefix := prefix.strip()):
            return []
        count = min(skipped + _SUGGESTIONS, MAX_RESULTS)
        wiki = self._served.wiki
        keys = [prefix, *self._entries_starting(prefix, count)]
        keys += wiki.suggest(prefix) if wiki else []
        [nearest] = self._linker.match([prefix], limit=MAX_RESULTS)
        found = [*filter(None, map(self.entity, keys)), *(c.to_dict() for c in nearest.candidates)]
        distinct = {entity["id"]: entity for entity in (_listed(each, "notable") for each in found)}
        return list(distinct.values())[skipped:count]

    def entity(self, identifier: str) -> Fields | None:
        """What the model tells of an entity."""
        with suppress(InputError):  # a title that several rows share identifies none
            for backend in self._backends:
                if (entity := backend.find_entity(identifier)) >= 0:
                    return backend.describe(entity)
        return None

    def _entries_starting(self, prefix: str, count: int) -> list[str]:
        first = bisect_left(self._entries_by_title, (wanted := prefix.casefold(), ""))
        following = self._entries_by_title[first : first + count]
        return [key for title, key in following if title.startswith(wanted)]

    @cached_property
    def _entries_by_title(self) -> list[tuple[str, str]]:
        if (entries := self._served.entries) is None:
            return []
        rows = range(len(entries))
        return sorted((entries.title(row).casefold(), entries.key(row)) for row in rows)


def _as_type(name: str) -> Fields:
    """A type, whose identifier is its name."""
    return {"id": name, "name": name}


def _listed(entity: Fields, types_key: str) -> Fields:
    listed = {"id": entity["entity_id"] or entity["entity"], "name": entity["entity"]}
    if entity["description"]:
        listed["description"] = entity["description"]
    return listed | {types_key: [_as_type(entity["type"])] if entity["type"] else []}
