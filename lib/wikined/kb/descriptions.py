"""What a model tells of its wiki's entities: a sentence, and what their own pages came with."""

from pathlib import Path

from wikined.kb.stored import HashIndex, Strings
from wikined.store.parts import has_part, open_part
from wikined.text.surfaces import EXACT

GIVEN_FIELDS = ("id", "type", "url", "description")


class Descriptions:
    """The sentence and given fields of each entity with a page, if the model has this part.

    `type_names` are the distinct types that the user's own pages came with.
    """

    def __init__(self, model: Path) -> None:
        self._columns: dict[str, Strings] = {}
        self._by_id = None
        self.type_names: list[str] = []
        if has_part(model, "descriptions"):
            part = open_part(model, "descriptions")
            self._columns["sentences"] = Strings(part.folder / "sentences")
            if "types" in part.facts:
                self._columns |= {field: Strings(part.folder / field) for field in GIVEN_FIELDS}
                self._by_id = HashIndex.open(part.folder / "by_id")
                self.type_names = part.facts["types"]

    def get(self, entity: int) -> str | None:
        """An entity's given description, or else the first sentence of its page."""
        return self.given(entity, "description") or self.given(entity, "sentences")

    def given(self, entity: int, field: str) -> str | None:
        """One of `GIVEN_FIELDS`, for a page of the user's own."""
        column = self._columns.get(field)
        return column[entity] or None if column is not None and entity < len(column) else None

    def find(self, given_id: str) -> int:
        """The entity with this id, or -1."""
        return self._by_id.get(EXACT.hash(given_id.strip())) if self._by_id else -1
