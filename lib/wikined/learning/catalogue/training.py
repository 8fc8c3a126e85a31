"""Training a catalogue's finder and ranker: on labels, and on its own aliases."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from wikined.learning.boosting import fit_spans
from wikined.learning.catalogue.labels import marked_words
from wikined.learning.feature_table import read_features, write_features
from wikined.learning.rank_params import RankParams
from wikined.learning.reader import Example, ExampleReader
from wikined.learning.training import fit_ranker, untrained
from wikined.linking.catalogue import finder
from wikined.linking.catalogue.backend import RANKER_PART, CatalogueBackend
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entries import has_entries
from wikined.linking.catalogue.entry_names import Source
from wikined.linking.catalogue.span_features import span_features
from wikined.linking.catalogue.spans import propose
from wikined.linking.catalogue.tallies import FOLDS
from wikined.linking.catalogue.words import TextWords
from wikined.linking.documents import Document
from wikined.linking.recipe import Recipe
from wikined.linking.text import Text
from wikined.store.parts import copy_part, open_part, write_part

_MADE_FROM = ("names", "tallies")
_MOST_ALIASES = 3000
_FEWEST_EXAMPLES = 100
_LABELS_THAT_SUFFICE = 1000
_LEAST_MARKED_SHARE = 0.3  # of the names that the rules find


def train_catalogue(
    model: Path,
    documents: list[Document],
    recipe: Recipe,
    params: RankParams,
    earlier: Path,
    work: Path,
) -> bool:
    """Write the catalogue's finder and ranker. Return whether labels calibrated the confidence.

    `documents` are those that were tallied, followed by the `dev` ones. If they are too few to
    calibrate, what labels taught the model `earlier` is kept.
    """
    labels = sum(len(document.spans or ()) for document in documents)
    if (
        labels < _FEWEST_EXAMPLES
        and has_entries(earlier)
        and open_part(earlier, RANKER_PART).facts["calibrated"]
    ):
        for name in (finder.PART, RANKER_PART):
            copy_part(open_part(earlier, name), model, name, _MADE_FROM)
        return True

    reader = ExampleReader(CatalogueBackend, model, recipe)
    _train_finder(reader.backend, documents)
    examples = [
        Example(**vars(one), fold=number % FOLDS if one.split == "train" else None)
        for number, one in enumerate(documents)
    ]
    if labels < _LABELS_THAT_SUFFICE:
        examples = _from_aliases(reader.backend.catalogue) + examples
    write_features(work / "features.parquet", reader, examples)
    table = read_features(work / "features.parquet")
    trained = blank = untrained(reader.backend.features.of_set(recipe.features))
    calibrated = False
    if np.count_nonzero(table.is_gold[table.in_split(examples, "train")]) >= _FEWEST_EXAMPLES:
        trained, calibrated = (
            fit_ranker(reader, examples, table, params),
            labels >= _FEWEST_EXAMPLES,
        )
    if not calibrated:  # aliases say nothing about how often real mentions are right
        trained = replace(trained, forests=(*trained.forests[:2], blank.forests[2]))
    facts = trained.facts(recipe) | {"calibrated": calibrated}
    with write_part(model, RANKER_PART, _MADE_FROM, facts) as folder:
        trained.save(folder)
    return calibrated


def _from_aliases(catalogue: Catalogue) -> list[Example]:
    """Aliases as mentions, each to be matched as if the catalogue lacked it."""
    names, chance = catalogue.names, Random(0)
    aliases = np.flatnonzero(names.sources == Source.ALIAS).tolist()
    drawn = chance.sample(aliases, min(len(aliases), _MOST_ALIASES))
    return [
        Example(
            int(name),
            text := names.written[name],
            spans=[(0, len(text))],
            entities=[catalogue.entries.key(names.entries[name])],
            split="train",
            thinned=True,
        )
        for name in drawn
    ]


def _train_finder(backend: CatalogueBackend, documents: list[Document]) -> None:
    """Labels that mark few of their text's names would teach silence, so they add nothing."""
    tables, marks = [], []
    for number, document in enumerate(documents):
        if document.split == "train" and document.own_names is None:
            words = TextWords(
                backend.catalogue.without_fold(number % FOLDS), Text([document.text], None)
            )
            spans = propose(words)
            tables.append(span_features(words, spans))
            first, last = marked_words(words, document)
            marks.append(np.isin(spans.first << 32 | spans.last, first << 32 | last))
    words = TextWords(backend.catalogue, Text([""], None))
    tables.append(span_features(words, propose(words)))
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    is_marked = np.concatenate([*marks, np.empty(0, np.bool_)])
    rows, rule = np.stack(list(columns.values()), axis=1, dtype=np.float32), columns["rule"]
    teaches = is_marked.sum() >= max(_LEAST_MARKED_SHARE * (rule > 0).sum(), _FEWEST_EXAMPLES)
    used = slice(None if teaches else 0)
    trees = fit_spans(rows[used], is_marked[used], rule[used], "spans")
    facts = {"version": finder.VERSION, "features": list(columns)}
    with write_part(backend.model, finder.PART, _MADE_FROM, facts) as folder:
        trees.save(folder / "spans")
