"""Reading an entity's type from a word of the wiki, by the language data in `type_clues.toml`."""

import tomllib
from pathlib import Path


class TypeClues:
    """The clues of one language. An answer is a type, `person_or_organization`, or None."""

    def __init__(self, language: str) -> None:
        data = tomllib.loads(Path(__file__).with_name("type_clues.toml").read_text("utf-8"))
        self._infobox_words = _items(data["infobox_words"])
        # A language's own words come last, and so win over the English ones.
        clues = [*data["en"].items(), *data.get(language.partition("-")[0], {}).items()]
        self._kinds = {kind: name for name, lists in clues for kind in _items(lists["kinds"])}
        self._fields = {
            field.replace(" ", ""): name
            for name, lists in clues
            for field in _items(lists["fields"])
        }

    def of_field(self, field: str) -> str | None:
        """The type of what an infobox field links to."""
        return self._fields.get(field.replace(" ", ""))

    def of_infobox(self, name: str) -> str | None:
        """The type of a page with this infobox."""
        for word in self._infobox_words:
            name = name.removeprefix(word).removesuffix(word)
        return self.of_kind(name.strip())

    def of_kind(self, phrase: str) -> str | None:
        """The type of a kind such as `1997 film`, whose noun is its first or its last word."""
        if phrase in self._kinds:
            return self._kinds[phrase]
        words = [word.strip("()") for word in phrase.split()]
        found = {self._kinds[word] for word in words[:1] + words[-1:] if word in self._kinds}
        return found.pop() if len(found) == 1 else None


def _items(listed: str) -> list[str]:
    return [item.strip() for item in listed.split(",")]
