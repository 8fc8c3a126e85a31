"""The entries of a model's catalogue, as their owner described them."""

from pathlib import Path

from wikined.kb.stored import HashIndex, Strings
from wikined.store.errors import InputError
from wikined.store.parts import has_part, open_part
from wikined.text.surfaces import EXACT, LOWER

FIELDS = ("id", "title", "type", "url", "description")
SAME_AS = "same_as"
SHARED_TITLE = -2


def entity_key(title: str, entity_id: str | None) -> str:
    """One string that tells an entity from its namesakes. No wiki allows brackets in a title."""
    return title if entity_id is None else f"{title} [{entity_id}]"


def has_entries(model: Path) -> bool:
    """Whether a model has a catalogue with any rows."""
    return has_part(model, "entries") and bool(open_part(model, "entries").facts["entries"])


class Entries:
    """Entries are numbered from 0: those of the base that remain, then the catalogue's rows."""

    def __init__(self, model: Path) -> None:
        part = open_part(model, "entries")
        self.language: str = part.facts["language"]
        self.type_names: list[str] = part.facts["types"]
        self._columns = {field: Strings(part.folder / field) for field in FIELDS}
        if (part.folder / SAME_AS).is_dir():  # format 2 lacks it
            self._columns[SAME_AS] = Strings(part.folder / SAME_AS)
        self._by_id, self._by_key, self._by_title = (
            HashIndex.open(part.folder / name) for name in ("by_id", "by_key", "by_title")
        )

    def __len__(self) -> int:
        return len(self._columns["title"])

    def get(self, entry: int, field: str) -> str | None:
        """One of an entry's `FIELDS`."""
        return self._columns[field][entry] or None

    def same_as(self, entry: int) -> str | None:
        """The entity of the base that its owner says an entry is."""
        return self.get(entry, SAME_AS) if SAME_AS in self._columns else None

    def title(self, entry: int) -> str:
        """An entry's title, which others may share."""
        return self._columns["title"][entry]

    def key(self, entry: int) -> str:
        """An entry's `entity_key`."""
        return entity_key(self.title(entry), self.get(entry, "id"))

    def look_up(self, name: str) -> int:
        """The entry with this id, key or title (in any case); else -1 or `SHARED_TITLE`."""
        exact = EXACT.hash(name.strip())
        found = (index.get(exact) for index in (self._by_id, self._by_key))
        entry = next((entry for entry in found if entry >= 0), -1)
        return entry if entry >= 0 else self._by_title.get(LOWER.hash(name))

    def find(self, name: str) -> int:
        """Like `look_up`, but a title that several entries share is refused."""
        if (entry := self.look_up(name)) == SHARED_TITLE:
            raise InputError(f"several entries have the title {name!r}; name one by its id")
        return entry
