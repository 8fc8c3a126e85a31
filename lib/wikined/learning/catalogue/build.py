"""From a catalogue's entries and any labels to all that links to them."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from wikined.learning.catalogue import labels
from wikined.learning.catalogue.entry_names import build_entry_names
from wikined.learning.catalogue.language import word_classes
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.training import train_catalogue
from wikined.learning.rank_params import RankParams
from wikined.linking.catalogue.backend import RANKER_PART, RECIPE
from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.finder import PART as FINDER
from wikined.linking.documents import Document
from wikined.store.parts import write_part

_KINDS = {
    True: "The titles are read as terms, so a common noun among them is found in lower case too",
    False: "The titles are read as names, so a common word among them needs its capital",
}


def build_catalogue(
    model: Path,
    rows: pa.Table,
    earlier: Path,
    documents: list[Document],
    params: CatalogueParams,
    rank: RankParams,
) -> list[str]:
    """Write the parts that follow from `entries`, and return what the user should be told.

    `rows` are the entries in full. `earlier` holds the catalogue of the base, if it has one.
    """
    entries = Entries(model)
    if not len(entries):
        for name in ("names", "tallies", FINDER, RANKER_PART):
            with write_part(model, name):
                pass
        return []
    if not any(
        key and entries.look_up(key) >= 0 for one in documents for key in one.entities or ()
    ):
        documents = []
    train = labels.linking_texts(rows, entries) + [one for one in documents if one.split == "train"]
    mentions = chain(
        labels.inherited_mentions(earlier, entries),
        *(labels.labelled_mentions(document, entries) for document in train),
    )
    are_terms = build_entry_names(
        model, rows, mentions, word_classes(model, entries.language), params.kind
    )
    labels.write_tallies(model, train, earlier)
    documents = train + [one for one in documents if one.split == "dev"]
    recipe = replace(RECIPE, max_candidates=params.max_candidates)
    with TemporaryDirectory(dir=model.parent, prefix=".") as work:
        train_catalogue(model, documents, recipe, rank, earlier, Path(work))
    return [f"{_KINDS[are_terms]} (catalogue.kind)."]
