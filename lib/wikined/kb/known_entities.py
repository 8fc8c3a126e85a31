"""Naming an entity of either layer of a model, as a labelled set does."""

from pathlib import Path

from wikined.kb.entities import EntityTable
from wikined.kb.entries import Entries, has_entries
from wikined.store.parts import has_part


class KnownEntities:
    """An entry is named by its id or title, and hides a wiki's entity of the same title."""

    def __init__(self, model: Path) -> None:
        self._entries = Entries(model) if has_entries(model) else None
        has_wiki = self._entries is None or has_part(model, "entities")
        self.wiki = EntityTable(model) if has_wiki else None

    def canonical(self, name: str) -> str:
        """The `entity_key` of the entity that `name` means; if there is none, `name` normalised."""
        if self._entries and (entry := self._entries.find(name)) >= 0:
            return self._entries.key(entry)
        return self.wiki.canonical(name) if self.wiki else name

    def __contains__(self, name: str) -> bool:
        if self._entries and self._entries.find(name) >= 0:
            return True
        return bool(self.wiki and self.wiki.find(name) >= 0)
