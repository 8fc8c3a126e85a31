"""Drawing batches of anchors: each with a rival, and many cut down to what a short text shows."""

import numpy as np

from wikined.context.training.anchors import Anchors
from wikined.context.training.entity_side import EntitySide, entity_inputs
from wikined.context.training.update import Examples
from wikined.context.windows import NEAR, REACH, SHAPES, Windows
from wikined.kb.building.spill import run_starts
from wikined.store.arrays import Array
from wikined.text.typography import CAPITALS, CASELESS, NUMBER, SMALL

_ONE_SENTENCE, _CUT_SHORT = 0.35, 0.15  # shares of the anchors, and of their sides
_LONGEST_CUT = 10
_IN_LOWER_CASE, _IN_CAPITALS = 0.06, 0.03


class Batches:
    """Turns the numbers of anchors into examples."""

    def __init__(self, anchors: Anchors, side: EntitySide) -> None:
        self._anchors, self._side = anchors, side
        self._name_starts = np.append(run_starts(anchors.names), len(anchors.names))
        self._sense_starts = np.union1d(self._name_starts, run_starts(anchors.entities))

    def examples(self, chosen: Array, chance: np.random.Generator) -> Examples:
        """The batch of these anchors."""
        rivalled, rivals, head_starts = self._rivals(chosen, chance)
        entities = self._anchors.entities[np.concatenate([chosen, rivals])]
        inputs, rows = entity_inputs(self._side, entities), self._side.rows[entities]
        return Examples(
            self._windows(chosen, chance), entities, inputs, rows, rivalled, head_starts
        )

    def _rivals(self, chosen: Array, chance: np.random.Generator) -> tuple[Array, Array, Array]:
        """For the anchors whose name has other senses: their places, and an anchor of one of those.

        A frequent sense meets a rare rival far more often than the other way round. The head start
        is that ratio, so that the score is left to say only what the context adds.
        """
        name_start, name_size = _run_of(self._name_starts, chosen)
        sense_start, sense_size = _run_of(self._sense_starts, chosen)
        others = name_size - sense_size
        rivalled = np.flatnonzero(others)
        rivals = name_start[rivalled] + chance.integers(others[rivalled])
        rivals += np.where(rivals >= sense_start[rivalled], sense_size[rivalled], 0)
        others_of_rival = name_size[rivalled] - _run_of(self._sense_starts, rivals)[1]
        return rivalled, rivals, np.log(others_of_rival / others[rivalled], dtype=np.float32)

    def _windows(self, chosen: Array, chance: np.random.Generator) -> Windows:
        count = len(chosen)
        is_alone = chance.random((count, 1)) < _ONE_SENTENCE
        room = np.where(is_alone, self._anchors.sentence_room[chosen], REACH)
        cuts = chance.integers(_LONGEST_CUT, size=(count, 2))
        room = np.where(chance.random((count, 2)) < _CUT_SHORT, np.minimum(room, cuts), room)
        is_shown = np.arange(REACH) < room[:, :, np.newaxis]

        marks, luck = self._anchors.marks[chosen].astype(np.int16), chance.random((count, 1, 1))
        shapes = (marks - 1) % SHAPES
        recased = np.where(luck < _IN_LOWER_CASE, SMALL, CAPITALS)
        has_case = (marks > 0) & (shapes != NUMBER) & (shapes != CASELESS)
        marks += np.where(has_case & (luck < _IN_LOWER_CASE + _IN_CAPITALS), recased - shapes, 0)
        return Windows(
            np.where(is_shown, self._anchors.terms[chosen], 0),
            np.where(is_shown[:, :, :NEAR], marks, 0).astype(np.uint8),
        )


def _run_of(starts: Array, places: Array) -> tuple[Array, Array]:
    """The start and the size of the run that holds each place."""
    runs = starts.searchsorted(places, "right") - 1
    return starts[runs], starts[runs + 1] - starts[runs]
