"""What reviewers decided, so that the linker does not give a rejected answer again.

Labels teach the trees, which may still err on the very rows that taught them. So a decision is also
kept, under a hash of the name and the text around it. The text itself stays out of the model.
"""

from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from wikined.kb.stored import HashIndex, Strings
from wikined.linking.backend import Backend
from wikined.linking.choices import Choice, Ranked, put_first, scaled
from wikined.linking.documents import Span
from wikined.store.errors import InputError
from wikined.store.parts import BASE, open_part, part_names
from wikined.text.surfaces import CASED

FOLDER = "reviews"  # holds a part for each labelled set
_REACH = 1000  # characters on each side of a name
_SURE = 0.8  # the confidence with which an entity that no reviewer saw overrules their "none"


class Verdict(NamedTuple):
    """The key of the right entity, and those of the entities shown, the linker's answer first.

    "" stands for no entity.
    """

    entity: str
    shown: tuple[str, ...]

    def line(self) -> str:
        """As it is stored."""
        return "\t".join([self.entity, *self.shown])


def place_hash(text: str, span: Span) -> int:
    """The same for one name in the same surroundings."""
    start, end = span
    parts = text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH]
    said = "\n".join(" ".join(part.translate(CASED).split()) for part in parts)
    return int.from_bytes(blake2b(said.encode(), digest_size=8).digest())


class Reviews:
    """Those of a model and its base. Of two sets that disagree, the later name holds."""

    def __init__(self, model: Path, backends: list[Backend]) -> None:
        self._backends = backends
        parts = [
            open_part(home, f"{FOLDER}/{name}")
            for home in (model, model / BASE)
            for name in reversed(part_names(home / FOLDER))
        ]
        self._sets = [
            (HashIndex.open(part.folder / "places"), Strings(part.folder / "verdicts"))
            for part in parts
            if part.facts["verdicts"]
        ]

    def applied(self, text: str, span: Span, choices: Ranked) -> Ranked:
        """A mention's candidates after any review. Those that it rejected have no confidence."""
        if not self._sets:
            return choices
        verdict = self._verdict(text, span) or self._same_error(text[slice(*span)], choices)
        if not verdict:
            return choices
        if right := self._choice(verdict.entity):
            known = next((choice for choice in choices if choice.key == right.key), right)
            return put_first([known._replace(confidence=1.0)], choices)
        if choices and choices[0].confidence >= _SURE:
            # The catalogue may have gained the missing row since.
            return scaled(choices, 0) if self._is_among(choices[0], verdict.shown) else choices
        return scaled(choices, 0)

    def _same_error(self, name: str, choices: Ranked) -> Verdict | None:
        """The correction of the name alone, if it also holds among other words."""
        verdict = self._verdict(name, (0, len(name)))
        if not verdict or verdict.entity == verdict.shown[0]:
            return None
        if choices and not self._is_among(choices[0], verdict.shown[:1]):
            return None
        # A choice between a name's own meanings is the sentence's to make.
        right = self._choice(verdict.entity)
        return None if right and right.entity in right.backend.bearers(name) else verdict

    def _verdict(self, text: str, span: Span) -> Verdict | None:
        place = place_hash(text, span)
        for places, lines in self._sets:
            if (row := places.get(place)) >= 0:
                entity, *shown = lines[row].split("\t")
                return Verdict(entity, tuple(shown))
        return None

    def _is_among(self, choice: Choice, keys: tuple[str, ...]) -> bool:
        return choice.key in (shown.key for shown in map(self._choice, keys) if shown)

    def _choice(self, key: str) -> Choice | None:
        for backend in self._backends if key else ():
            with suppress(InputError):  # a title that several rows have come to share
                if (entity := backend.find_entity(key)) >= 0:
                    return Choice(backend, entity, 1.0)
        return None
