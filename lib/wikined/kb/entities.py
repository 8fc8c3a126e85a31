"""The entities of a model: titles, redirects and outside ids."""

from bisect import bisect_left
from functools import cached_property
from pathlib import Path

from wikined.kb.stored import HashIndex, Strings
from wikined.store.arrays import Array, open_array
from wikined.store.parts import has_part, open_part
from wikined.text.surfaces import EXACT, LOWER, NAME_FORMS_VERSION, one_edit_from
from wikined.wiki.site import Site

_SUGGESTIONS = 5
_ALPHABETICAL_NEIGHBORS = 200
_LONGEST_TO_RESPELL = 60  # the work grows with the square of the length


class EntityTable:
    """Ids run from 0: articles in the dump's order, then link targets that have no page."""

    def __init__(self, model: Path) -> None:
        part = open_part(model, "entities")
        part.check_version("name_forms", NAME_FORMS_VERSION)
        self._model = model.absolute()
        self.site = Site.from_json(part.facts["site"])
        self.titles = Strings(part.folder / "titles")
        self.by_title = HashIndex.open(part.folder / "by_title")
        self.page_ids = open_array(part.folder / "page_ids.npy")
        self._by_lower_title = HashIndex.open(part.folder / "by_lower_title")
        self._alphabetical = open_array(part.folder / "alphabetical.npy")

    def __len__(self) -> int:
        return len(self.titles)

    def title(self, entity: int) -> str:
        """An entity's title."""
        return self.titles[entity]

    def find(self, title: str) -> int:
        """The entity with this title or redirect, or -1."""
        return self.by_title.get(EXACT.hash(self.site.normalize(title)))

    def canonical(self, title: str) -> str:
        """The title of the entity that `title` names; if there is none, `title` normalised."""
        entity = self.find(title)
        return self.title(entity) if entity >= 0 else self.site.normalize(title)

    def find_loosely(self, title: str) -> int:
        """Like `find`, but failing that, in any case."""
        entity = self.find(title)
        if entity >= 0:
            return entity
        return self._by_lower_title.get(LOWER.hash(self.site.normalize(title)))

    def suggest(self, title: str) -> list[str]:
        """A few titles like one that was not found: one typing error away, or starting alike."""
        from rapidfuzz import fuzz  # only a miss pays for the import

        wanted = self.site.normalize(title).lower()
        edits = one_edit_from(wanted) if len(wanted) <= _LONGEST_TO_RESPELL else ()
        typos = {self._by_lower_title.get(LOWER.hash(edit)) for edit in edits}
        place = bisect_left(self._alphabetical, wanted, key=lambda row: self.title(row).lower())
        first = max(place - _ALPHABETICAL_NEIGHBORS, 0)
        near = self._alphabetical[first : place + _ALPHABETICAL_NEIGHBORS].tolist()
        ranked = []
        for entity in (typos | set(near)) - {-1}:
            found = self.title(entity)
            likeness = fuzz.ratio(wanted, found.lower())
            if wanted and (entity in typos or likeness >= 75 or found.lower().startswith(wanted)):
                ranked.append((entity not in typos, -likeness, found))
        return [found for *_, found in sorted(ranked)[:_SUGGESTIONS]]

    def page_id(self, entity: int) -> int | None:
        """The id of an entity's page, if it has a page and that has an id."""
        page_id = int(self.page_ids[entity])
        return page_id if page_id >= 0 else None

    def url(self, entity: int) -> str | None:
        """An entity's address, if the knowledge base is on the web."""
        return self.site.url(self.title(entity))

    def wikidata_id(self, entity: int) -> str | None:
        """Such as "Q42", if the build was given a `page_props` dump that lists the page."""
        items = self._wikidata_items
        return f"Q{items[entity]}" if items is not None and items[entity] else None

    @cached_property
    def _wikidata_items(self) -> Array | None:
        # Opened late, since in a rebuild other stages may run while this part is still the old one.
        if not has_part(self._model, "wikidata"):
            return None
        return open_array(open_part(self._model, "wikidata").folder / "items.npy")
