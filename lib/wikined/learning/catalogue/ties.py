"""Storing which entities of the base a catalogue's rows are."""

import re
from pathlib import Path

import numpy as np

from wikined.linking.catalogue.entries import Entries
from wikined.linking.loader import open_catalogue, open_wiki
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.ties import PART, tied_by_name
from wikined.linking.wikipedia.backend import WikiBackend
from wikined.store.arrays import open_array
from wikined.store.errors import InputError
from wikined.store.parts import BASE, has_part, open_part, write_part
from wikined.wiki.addresses import title_from_url

_WIKIDATA_ID = re.compile(r"(?:https?://(?:www\.)?wikidata\.org/\w+/)?[Qq](\d{1,18})")
_NOTHING = "none"  # says that a row is none of the base's entities, whatever its name
_UNKNOWN_SHOWN = 3


def write_ties(model: Path) -> list[str]:
    """Write the part `ties`, and return what the user should be told."""
    entries, notes = Entries(model), []
    said = {entry: name for entry in range(len(entries)) if (name := entries.same_as(entry))}
    pairs = np.empty((0, 2), np.int32)
    if has_wiki := has_part(model, "entities"):
        wiki = open_wiki(model / BASE, DEFAULT_RANKER).backend
        named = {entry: name for entry, name in said.items() if name.lower() != _NOTHING}
        given = dict(zip(named, _entities(model, wiki, list(named.values())), strict=True))
        _refuse_shared(entries, given)
        rest = (entry for entry in range(len(entries)) if entry not in said)
        pairs = tied_by_name(open_catalogue(model).backend, wiki, rest)
        known = np.array([pair for pair in given.items() if pair[1] >= 0], np.int32).reshape(-1, 2)
        pairs = np.concatenate([known, pairs[~np.isin(pairs[:, 1], known[:, 1])]])
        notes.append(f"Rows that are an entity of the base: {len(np.unique(pairs[:, 0])):,}.")
        if unknown := [repr(named[entry]) for entry, entity in given.items() if entity < 0]:
            shown = ", ".join(unknown[:_UNKNOWN_SHOWN])
            notes.append(
                f"The base lacks {len(unknown):,} of the values of same_as, such as {shown}."
            )
        if not has_part(model, "wikidata") and any(map(_WIKIDATA_ID.fullmatch, named.values())):
            notes.append("The base has no Wikidata ids, so give titles or addresses in same_as.")
    elif said:
        notes.append("The column same_as has no effect, since there is no base with entities.")
    with write_part(model, PART, ["entries", "entities"] if has_wiki else ["entries"]) as folder:
        np.save(folder / "pairs.npy", pairs)
    return notes


def _entities(model: Path, wiki: WikiBackend, names: list[str]) -> list[int]:
    """The entity with each title, address or Wikidata id, or -1."""
    items = [int(match[1]) if (match := _WIKIDATA_ID.fullmatch(name)) else 0 for name in names]
    of_item: dict[int, int] = {}
    if any(items) and has_part(model, "wikidata"):
        known = open_array(open_part(model, "wikidata").folder / "items.npy")
        entities = np.flatnonzero(np.isin(known, items) & (known > 0))
        of_item = dict(zip(known[entities].tolist(), entities.tolist(), strict=True))
    return [
        of_item.get(item, -1) if item else wiki.find_entity(title_from_url(name) or name)
        for name, item in zip(names, items, strict=True)
    ]


def _refuse_shared(entries: Entries, given: dict[int, int]) -> None:
    first_claims: dict[int, int] = {}
    for entry, entity in given.items():
        if entity >= 0 and (earlier := first_claims.setdefault(entity, entry)) != entry:
            raise InputError(
                f"{entries.key(earlier)!r} and {entries.key(entry)!r} are the same_as one entity, "
                f"{entries.same_as(entry)!r}; make them one row, or empty one of the cells"
            )
