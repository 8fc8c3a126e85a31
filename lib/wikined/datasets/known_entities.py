"""Naming an entity of either layer of a model, as a labelled set does."""

from pathlib import Path

from wikined.kb.descriptions import Descriptions
from wikined.kb.entities import EntityTable
from wikined.linking.catalogue.entries import Entries, entity_key, has_entries
from wikined.store.parts import has_part


class KnownEntities:
    """An entry is named by its id or title, and hides a wiki's entity of the same title."""

    def __init__(self, model: Path) -> None:
        self._entries = Entries(model) if has_entries(model) else None
        has_wiki = self._entries is None or has_part(model, "entities")
        self.wiki = EntityTable(model) if has_wiki else None
        self._descriptions = Descriptions(model)

    def canonical(self, name: str) -> str:
        """The `entity_key` of the entity that `name` means; if there is none, `name` normalised."""
        if self._entries and (entry := self._entries.find(name)) >= 0:
            return self._entries.key(entry)
        if self.wiki and (entity := self._descriptions.find(name)) >= 0:
            return self.wiki.title(entity)
        return self.wiki.canonical(name) if self.wiki else name

    def key(self, title: str, entity_id: str | None) -> str:
        """The `canonical` name of a candidate. A wiki's page is known by its title alone."""
        key = entity_key(title, entity_id)
        return key if self._entries and self._entries.look_up(key) >= 0 else title

    def __contains__(self, name: str) -> bool:
        if self._entries and self._entries.find(name) >= 0:
            return True
        return bool(self.wiki and self.wiki.find(name) >= 0)
