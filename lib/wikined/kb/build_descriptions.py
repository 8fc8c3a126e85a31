"""Collecting the first sentence of each entity's page."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.kb.entities import EntityTable
from wikined.kb.pages import pages_to_show
from wikined.kb.spill import ArrayWriter
from wikined.store.arrays import offsets_of
from wikined.store.parts import write_part
from wikined.text.sentences import first_sentence

_OPENING_CHARACTERS = 2000


def build_descriptions(articles: Path, pages: Path, model: Path) -> int:
    """Write the part `descriptions`, and return how many entities have one."""
    sizes = np.zeros(len(EntityTable(model)), np.int64)
    facts: dict[str, int] = {}
    with write_part(model, "descriptions", ["entities"], facts) as folder:
        strings = folder / "sentences"
        strings.mkdir()
        # Entity ids follow the dump's order, so the shards' sentences only need joining.
        with ArrayWriter(strings / "bytes.npy", np.uint8) as utf8:
            for table, entities in pages_to_show(articles, pages):
                sentences = _sentences(table)
                utf8.append(np.frombuffer(b"".join(sentences), np.uint8))
                sizes[entities] = [len(sentence) for sentence in sentences]
        np.save(strings / "offsets.npy", offsets_of(np.trim_zeros(sizes, "b")))
        facts["descriptions"] = int(np.count_nonzero(sizes))
    return facts["descriptions"]


def _sentences(table: pa.Table) -> list[bytes]:
    openings = pc.utf8_slice_codeunits(table["text"], 0, _OPENING_CHARACTERS).to_pylist()
    names = table.select(["aliases", "aliases_given"]).to_pylist()
    # A wiki's bold names show where its lead begins. Those that a user gave show nothing.
    return [
        first_sentence(opening, () if page["aliases_given"] else page["aliases"]).encode()
        for opening, page in zip(openings, names, strict=True)
    ]
