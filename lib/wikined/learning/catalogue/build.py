"""From a catalogue's entries and any labels to all that links to them."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from wikined.learning.catalogue import labels
from wikined.learning.catalogue.entry_names import build_entry_names
from wikined.learning.catalogue.language import word_classes
from wikined.learning.catalogue.params import CatalogueParams
from wikined.learning.catalogue.ties import write_ties
from wikined.learning.catalogue.training import FEWEST_EXAMPLES, train_catalogue
from wikined.learning.rank_params import RankParams
from wikined.linking.catalogue.backend import RANKER_PART, RECIPE
from wikined.linking.catalogue.entries import Entries
from wikined.linking.catalogue.finder import PART as FINDER
from wikined.linking.documents import Document
from wikined.linking.ties import PART as TIES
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
        for name in ("names", "tallies", TIES, FINDER, RANKER_PART):
            with write_part(model, name):
                pass
        return []
    documents, notes = _teaching(documents, entries)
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
    notes += write_ties(model)
    return [f"{_KINDS[are_terms]} (catalogue.kind).", *notes]


def _teaching(documents: list[Document], entries: Entries) -> tuple[list[Document], list[str]]:
    """The documents that teach the catalogue, and if their labels are too few, which counted."""
    labels = Counter(document.split for document in documents for _ in document.spans or ())
    kept = [document for document in documents if document.split != "test"]
    gold = (key for document in kept for key in document.entities or ())
    if kept and not any(key and entries.look_up(key) >= 0 for key in gold):
        count = labels["train"] + labels["dev"]
        return [], [f"None of the {count:,} labels in train and dev names a row of the catalogue."]
    if not labels or labels["train"] + labels["dev"] >= FEWEST_EXAMPLES:
        return kept, []
    note = (
        f"Labelled mentions counted: {labels['train']} in train and {labels['dev']} in dev. "
        f"The names of train are learnt; from {FEWEST_EXAMPLES} labels on, so is the confidence."
    )
    if labels["test"]:
        note += (
            f" Not counted: {labels['test']:,} in test, which are only scored. A file given alone "
            'is test, unless it is a reviewed sheet or has a field "split".'
        )
    return kept, [note]
