"""Keeping the decisions of a reviewed set."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikined.kb.stored import HashIndex, Strings
from wikined.linking.documents import Document
from wikined.linking.reviews import FOLDER, Verdict, place_hash
from wikined.store.parts import write_part
from wikined.text.columns import utf8_of


def write_reviews(
    model: Path, name: str, documents: list[Document], is_known: Callable[[str], bool]
) -> list[Verdict]:
    """Write the part `reviews/NAME` from a set's training documents, and return what it holds.

    Where the reviews of one name in one text disagree, none is kept. Nor is a cell that names no
    known entity: it may be a private note, and only says that the answer was wrong.
    """
    at_place: defaultdict[int, list[Verdict]] = defaultdict(list)
    for document in documents:
        if document.shown and document.split == "train":
            labels = zip(document.spans or (), document.entities or (), document.shown, strict=True)
            for span, entity, shown in labels:
                right = entity if entity and is_known(entity) else ""
                at_place[place_hash(document.text, span)].append(Verdict(right, tuple(shown)))
    kept = {
        place: verdicts[0]
        for place, verdicts in at_place.items()
        if len({verdict.entity for verdict in verdicts}) == 1
    }
    with write_part(model, f"{FOLDER}/{name}", facts={"verdicts": len(kept)}) as folder:
        if kept:
            places = np.fromiter(kept, np.uint64, len(kept))
            HashIndex.build(places, np.arange(len(kept))).save(folder / "places")
            lines = pa.array([verdict.line() for verdict in kept.values()], pa.string())
            Strings.save(folder / "verdicts", *utf8_of(lines))
    return list(kept.values())
