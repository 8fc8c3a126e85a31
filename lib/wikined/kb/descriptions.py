"""The one-sentence descriptions of a model's entities."""

from pathlib import Path

from wikined.kb.stored import Strings
from wikined.store.parts import has_part, open_part


class Descriptions:
    """The first sentence of each entity's page. A model without the part has none."""

    def __init__(self, model: Path) -> None:
        self._sentences = None
        if has_part(model, "descriptions"):
            self._sentences = Strings(open_part(model, "descriptions").folder / "sentences")

    def get(self, entity: int) -> str | None:
        """An entity's description, if it has a page with any text."""
        # The entities that have a page come first, and only those are stored.
        if self._sentences is None or entity >= len(self._sentences):
            return None
        return self._sentences[entity] or None
