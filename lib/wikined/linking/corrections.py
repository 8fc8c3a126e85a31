"""A user's corrections: a small table that blocks, forces or limits links without a build."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wikined.linking.layer import Ranked, identity, put_first
from wikined.linking.mentions.listed import add_listed, phrases_of
from wikined.linking.mentions.whole_text import Found
from wikined.linking.results import Candidate
from wikined.store.errors import InputError
from wikined.store.records import Record, read_records
from wikined.text.matching import LONGEST_MATCH
from wikined.text.surfaces import cased_key, surface_key

_COLUMNS = ("action", "name", "entity")
_ACTIONS = {
    "block": "a name, an entity or both",
    "force": "a name and an entity",
    "only": "an entity and no name",
}

_Identity = tuple[str | None, ...]


class _Rule(NamedTuple):
    name: str
    entity: Candidate | None


class Corrections:
    """`look_up` gives the entity of a title or id as a sure candidate, or raises InputError."""

    def __init__(self, path: Path | None, look_up: Callable[[str], Candidate]) -> None:
        self._blocked_entities: set[_Identity] = set()
        self._only: set[_Identity] = set()
        self._blocks: dict[str, list[_Rule]] = {}
        self._forces: dict[str, list[_Rule]] = {}
        for record in read_records(path, ["action"], file_format="csv") if path else ():
            try:
                self._add(record, look_up)
            except InputError as error:
                raise record.fault(error) from None
        self.is_empty = not (self._blocked_entities or self._only or self._blocks or self._forces)
        self._phrases = phrases_of(list(self._forces)) if self._forces else None

    def _add(self, record: Record, look_up: Callable[[str], Candidate]) -> None:
        action, name, title = (record.fields.get(column, "").strip() for column in _COLUMNS)
        if lacking := [column for column in _COLUMNS if column not in record.fields]:
            # Under a misnamed column, "block this pair" would be read as "block this name".
            for column in (one for one, cell in record.fields.items() if cell.strip()):
                if column not in _COLUMNS:
                    raise InputError(f'there is a column "{column}", but none named "{lacking[0]}"')
        if (action := action.lower()) not in _ACTIONS:
            raise InputError(f"the action must be block, force or only, not {action!r}")
        fits = {"block": name or title, "force": name and title, "only": title and not name}
        if not fits[action]:
            raise InputError(f"{action} takes {_ACTIONS[action]}")
        if len(name) > LONGEST_MATCH:
            raise InputError(f"a name may have at most {LONGEST_MATCH} characters")
        entity = look_up(title) if title else None
        if entity and not name:
            (self._only if action == "only" else self._blocked_entities).add(identity(entity))
            return
        rule = _Rule(cased_key(name), entity)
        rules = (self._forces if action == "force" else self._blocks).setdefault(
            surface_key(name), []
        )
        if action == "force" and any(one.name == rule.name and one != rule for one in rules):
            raise InputError(f"an earlier line forces {name!r} to another entity")
        rules.append(rule)

    def correct_found(self, text: str, found: Found) -> Found:
        """With each forced name, unless it lies in a longer mention, and without blocked ones."""
        if self._phrases:
            found = add_listed(text, found, self._phrases, partial(_rules, self._forces))
        if not self._blocks:
            return found
        return {
            span: kind for span, kind in found.items() if not self._blocks_all(text[slice(*span)])
        }

    def forced(self, name: str, candidates: Ranked) -> Ranked:
        """The candidates, after the entity that the name is forced to."""
        entities = [rule.entity for rule in _rules(self._forces, name) if rule.entity]
        return put_first((entities[0],), candidates) if entities else candidates

    def allows(self, name: str, candidate: Candidate) -> bool:
        """Whether the name may be linked to this entity."""
        own = identity(candidate)
        if any(one.entity and identity(one.entity) == own for one in _rules(self._forces, name)):
            return True
        blocks = _rules(self._blocks, name)
        if any(one.entity is None or identity(one.entity) == own for one in blocks):
            return False
        return own not in self._blocked_entities and (not self._only or own in self._only)

    def _blocks_all(self, name: str) -> bool:
        is_blocked = any(rule.entity is None for rule in _rules(self._blocks, name))
        return is_blocked and not _rules(self._forces, name)


def _rules(by_key: dict[str, list[_Rule]], written: str) -> list[_Rule]:
    """A rule in lower case fits any case; one with capitals fits them, or all capitals."""
    if not by_key or len(written) > LONGEST_MATCH:
        return []
    rules, cased = by_key.get(surface_key(written), []), cased_key(written)
    fitting = [one for one in rules if one.name == cased or one.name.islower() or cased.isupper()]
    return sorted(fitting, key=lambda rule: rule.name != cased)
