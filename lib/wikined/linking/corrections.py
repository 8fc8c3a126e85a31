"""A user's corrections: a small table that blocks, forces or limits links without a build.

A line holds for every spelling that a back end takes for its name, and for that name's short forms.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wikined.linking.backend import Backend
from wikined.linking.choices import Choice, Ranked, put_first
from wikined.linking.overrides import ForcedNames, phrases_of
from wikined.linking.spans import Found
from wikined.linking.text import Text
from wikined.store.errors import InputError
from wikined.store.records import Record, is_table, read_records
from wikined.store.remembered import CACHED_SURFACES
from wikined.text.matching import LONGEST_MATCH
from wikined.text.surfaces import cased_key, surface_key

_COLUMNS = ("action", "name", "entity")
_ACTIONS = {
    "block": "a name, an entity or both",
    "force": "a name and an entity",
    "only": "an entity and no name",
}


class _Rule(NamedTuple):
    name: str
    entity: Choice | None


_Rules = dict[str, list[_Rule]]  # by the `surface_key` of their names


class Corrections:
    """The table at `path`, for a model with these back ends."""

    def __init__(self, path: Path, backends: Sequence[Backend]) -> None:
        self._backends = backends
        self._spellings = lru_cache(CACHED_SURFACES)(self._spellings_of)
        self._blocked_entities: set[object] = set()
        self._only: set[object] = set()
        self._blocks: _Rules = defaultdict(list)
        self._forces: _Rules = defaultdict(list)
        file_format = None if is_table(path) else "csv"
        for record in read_records(path, ["action"], file_format=file_format):
            try:
                self._add(*_checked_line(record))
            except InputError as error:
                raise record.fault(error) from None
        self._forced = ForcedNames(phrases_of(list(self._forces)), self._meaning)
        # A line for the very spelling comes first, so these are added after all lines.
        # One for "Target" does not hold for "Target Corporation", though the reverse does.
        for rules in (self._blocks, self._forces):
            for rule in [rule for alike in rules.values() for rule in alike]:
                for name in self._spellings_of(rule.name, shortened=False)[1:]:
                    rules[surface_key(name)].append(_Rule(cased_key(name), rule.entity))

    def added_to(self, text: Text, found: Sequence[Found]) -> list[Found]:
        """The mentions of each text, with the forced names."""
        return self._forced.added_to(text, found) if self._forces else list(found)

    def is_blocked(self, written: str, choices: Ranked) -> bool:
        """Whether a mention is linked to nothing at all."""
        names = self._names(written, choices)
        is_blocked = any(rule.entity is None for rule in _fitting(self._blocks, names))
        return is_blocked and not _fitting(self._forces, names)

    def apply(self, written: str, choices: Ranked) -> tuple[Ranked, Ranked]:
        """A mention's candidates after any forced one, and those of them that are allowed."""
        names = self._names(written, choices)
        forced = [rule.entity for rule in _fitting(self._forces, names)[:1] if rule.entity]
        blocks = {rule.entity and rule.entity.key for rule in _fitting(self._blocks, names)}
        choices = put_first(forced, choices) if forced else choices

        def is_allowed(key: object) -> bool:
            is_blocked = None in blocks or key in blocks or key in self._blocked_entities
            return not is_blocked and (not self._only or key in self._only)

        return choices, [c for c in choices if is_allowed(c.key) or c in forced]

    def _add(self, action: str, name: str, title: str) -> None:
        entity = self._entity(title) if title else None
        if entity and not name:
            (self._only if action == "only" else self._blocked_entities).add(entity.key)
            return
        rule = _Rule(cased_key(name), entity)
        alike = (self._forces if action == "force" else self._blocks)[surface_key(name)]
        if action == "force" and any(other.name == rule.name and other != rule for other in alike):
            raise InputError(f"an earlier line forces {name!r} to another entity")
        alike.append(rule)

    def _entity(self, name: str) -> Choice:
        for backend in self._backends:
            if (entity := backend.find_entity(name)) >= 0:
                return Choice(backend, entity, 1.0)
        near = [title for backend in self._backends for title in backend.near_titles(name)]
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise InputError(f"the model has no entity {name!r}{hint}")

    def _meaning(self, written: str) -> Choice | None:
        return next((rule.entity for rule in _fitting(self._forces, [written])), None)

    def _names(self, written: str, choices: Ranked) -> list[str]:
        """What a mention is written as, and what it is read as."""
        if not self._blocks and not self._forces:
            return []
        looked_up = self._spellings(choices[0].name) if choices and choices[0].name else []
        return self._spellings(written) + looked_up

    def _spellings_of(self, written: str, shortened: bool = True) -> list[str]:
        if len(written) > LONGEST_MATCH:
            return []
        read_as = (
            name for backend in self._backends for name in backend.read_as(written, shortened)
        )
        return list(dict.fromkeys([written, *read_as]))


def _checked_line(record: Record) -> tuple[str, str, str]:
    """The action, the name and the entity of a line."""
    action, name, title = (record.fields.get(column, "").strip() for column in _COLUMNS)
    lacking = [column for column in _COLUMNS if column not in record.fields]
    strange = [key for key, cell in record.fields.items() if cell.strip() and key not in _COLUMNS]
    # Under a misnamed column, "block this pair" would be read as "block this name".
    if lacking and strange:
        raise InputError(f'there is a column "{strange[0]}", but none named "{lacking[0]}"')
    if (action := action.lower()) not in _ACTIONS:
        raise InputError(f"the action must be block, force or only, not {action!r}")
    fits = {"block": name or title, "force": name and title, "only": title and not name}
    if not fits[action]:
        raise InputError(f"{action} takes {_ACTIONS[action]}")
    if len(name) > LONGEST_MATCH:
        raise InputError(f"a name may have at most {LONGEST_MATCH} characters")
    return action, name, title


def _fitting(rules: _Rules, names: Sequence[str]) -> list[_Rule]:
    """A rule in lower case fits any case; one with capitals fits them, or all capitals."""
    fitting: list[_Rule] = []
    for name in names if rules else ():
        alike, cased = rules.get(surface_key(name), []), cased_key(name)
        fitting += [rule for rule in alike if rule.name == cased]
        fitting += [rule for rule in alike if rule.name.islower() or cased.isupper()]
    return fitting
