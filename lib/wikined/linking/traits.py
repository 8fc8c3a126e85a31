"""The other columns of a catalogue, such as a city, by which `match` tells namesakes apart.

A model is handed on, and such columns may be private. So it has them only for rows that share a
name, and only as hashes, which confirm a cell that is asked about but cannot be read.
"""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np

from wikined.kb.stored import rows_of
from wikined.linking.choices import Choice, Ranked
from wikined.store.arrays import open_array
from wikined.store.parts import has_part, open_part
from wikined.text.surfaces import LOOSE

PART = "traits"
_LEFT_TO_THE_OTHERS = 0.02  # of their confidence, since a cell may be wrong
_CLOSE = 0.5  # of the best confidence


def trait_hash(title: str, entity_id: str | None, cell: str) -> int:
    """The hash of an entry's cell, whatever its case, accents and punctuation."""
    said = "\n".join([title, entity_id or "", LOOSE.spell(cell)])
    return int.from_bytes(blake2b(said.encode(), digest_size=8).digest())


class Traits:
    """Those of a model, which may have none."""

    def __init__(self, model: Path) -> None:
        self.hashes = self.owners = np.empty(0, np.uint64)  # an owner is the hash of an empty cell
        if has_part(model, PART):
            folder = open_part(model, PART).folder
            self.hashes = open_array(folder / "hashes.npy")
            self.owners = open_array(folder / "owners.npy")

    def weighed(self, choices: Ranked, cells: Sequence[str]) -> Ranked:
        """The candidates, where the namesakes that have most of these cells gain from the rest."""
        if not len(self.hashes) or not any(cells) or len(choices) < 2:
            return choices
        shared = {
            choice.key: self._shared(choice, cells)
            for choice in choices
            if _are_rivals(choices[0], choice)
        }
        most = max(shared.values(), default=0)
        winners = sum(c.confidence for c in choices if shared.get(c.key) == most)
        losers = sum(c.confidence for c in choices if shared.get(c.key, most) < most)
        if not losers:
            return choices
        gain = 1 + losers * (1 - _LEFT_TO_THE_OTHERS) / winners
        factors = {key: gain if n == most else _LEFT_TO_THE_OTHERS for key, n in shared.items()}
        changed = [c._replace(confidence=c.confidence * factors.get(c.key, 1)) for c in choices]
        return sorted(changed, key=lambda choice: -choice.confidence)

    def _shared(self, choice: Choice, cells: Sequence[str]) -> int:
        fields = choice.fields()
        hashes = [trait_hash(fields["entity"], fields["entity_id"], cell) for cell in cells]
        return int(np.count_nonzero(rows_of(self.hashes, np.array(hashes, np.uint64)) >= 0))


def _are_rivals(best: Choice, other: Choice) -> bool:
    """A cell decides only where the name does not. No confidence is left to what was ruled out."""
    is_namesake = LOOSE.spell(other.fields()["entity"]) == LOOSE.spell(best.fields()["entity"])
    return other.confidence > 0 and (is_namesake or other.confidence >= _CLOSE * best.confidence)
