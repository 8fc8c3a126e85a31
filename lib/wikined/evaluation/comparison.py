"""Two builds side by side: the parameters that differ, and each measure with a paired interval."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wikined.datasets.related_entities import read_rankings
from wikined.datasets.word_pairs import read_word_pairs
from wikined.embedding.vectors import Vectors
from wikined.evaluation import measures
from wikined.evaluation.builds import Build
from wikined.evaluation.outcomes import Prediction
from wikined.evaluation.relatedness import scores_by_seed
from wikined.evaluation.word_similarity import pair_cosines
from wikined.kb.entities import EntityTable
from wikined.kb.graph import LinkGraph
from wikined.kb.vocabulary import Vocabulary
from wikined.store.arrays import Array
from wikined.store.errors import InputError

# No counts by document are stored for these, so they have no interval.
_RAW_TEXT_MEASURES = ("raw_f1", "span_f1")


@dataclass(frozen=True)
class Compared:
    """One measure of both builds. `low` and `high` bound the second's lead, with 95% confidence.

    A build that has not measured it has None for its value and its count.
    """

    set: str
    split: str | None
    measure: str
    first: float | None
    second: float | None
    first_count: int | None
    second_count: int | None
    difference: float | None
    low: float | None
    high: float | None


class _Figure(NamedTuple):
    """A value over `size` things. `statistic` computes it again for a draw of the `units`."""

    value: float | None = None
    size: int | None = None
    units: Sequence[Hashable] = ()
    statistic: measures.Statistic | None = None


_Figures = Iterator[tuple[str | None, str, _Figure]]  # each with its split and its measure


def differing_params(first: Build, second: Build) -> dict[str, tuple[Any, Any]]:
    """Both values of each parameter that differs. One that a build lacks is None."""
    one, other = first.flat_params(), second.flat_params()
    both = {name: (one.get(name), other.get(name)) for name in one | other}
    return {name: values for name, values in both.items() if values[0] != values[1]}


def compare_measures(first: Build, second: Build) -> list[Compared]:
    """Every measure that either build has. There is an interval if both scored the same items."""
    ones, others = _figures(first), _figures(second)
    rows = []
    for key in ones | others:
        one, other = ones.get(key, _Figure()), others.get(key, _Figure())
        difference = low = high = None
        if one.value is not None and other.value is not None:
            difference = other.value - one.value
            if one.statistic and other.statistic and one.units == other.units:
                low, high = measures.paired_interval(one.statistic, other.statistic, len(one.units))
        _, name, split, measure = key
        values, counts = (one.value, other.value), (one.size, other.size)
        rows.append(Compared(name, split, measure, *values, *counts, difference, low, high))
    return rows


def _figures(build: Build) -> dict[tuple[str, str, str | None, str], _Figure]:
    kinds: list[tuple[str, str, Callable[[Build, str], _Figures]]] = [
        ("datasets", "evaluate", _linking),
        ("wordsim", "wordsim", _word_similarity),
        ("relatedness", "relatedness", _relatedness),
    ]
    return {
        (section, name, split, measure): figure
        for section, stage, read in kinds
        for name in build.params.get(section) or ()
        if build.has_run(f"{stage}@{name}")
        for split, measure, figure in read(build, name)
        if figure.value is not None
    }


def _linking(build: Build, name: str) -> _Figures:
    metrics = _metrics(build, name)
    predictions = build.predictions(name)
    for split, scores in metrics.items():
        chosen = [one for one in predictions if one.split == split]
        for measure, figure in _accuracies(chosen).items():
            yield split, measure, figure
        for measure in _RAW_TEXT_MEASURES:
            yield split, measure, _Figure(scores.get(measure), scores["mentions"] or None)


def _accuracies(predictions: list[Prediction]) -> dict[str, _Figure]:
    """Whole documents are drawn, since the mentions of one are right or wrong together."""
    ids, document = np.unique([one.document for one in predictions], return_inverse=True)
    units: list[list[tuple[str, int, int]]] = [[] for _ in ids]
    for place, one in zip(document, predictions, strict=True):
        units[place].append((one.document, one.start, one.end))
    right = np.array([one.entity == one.gold for one in predictions], bool)
    ambiguous = np.array([bool(one.gold_rank) and one.candidates > 1 for one in predictions], bool)

    def accuracy(counted: Array) -> _Figure:
        hits, totals = (
            np.bincount(document[of], minlength=len(ids)) for of in (right & counted, counted)
        )
        return _share(hits, totals, list(map(tuple, units)))

    return {"micro": accuracy(np.ones_like(right)), "ambiguous": accuracy(ambiguous)}


def _word_similarity(build: Build, name: str) -> _Figures:
    scores, path = _metrics(build, f"wordsim/{name}"), build.input_path("wordsim", name)
    figure = _Figure(scores["spearman"], round(scores["coverage"] * scores["pairs"]))
    if path.exists():
        pairs, model = read_word_pairs(path), build.output("model")
        cosines = pair_cosines(pairs, Vocabulary(model), Vectors(model))
        statistic = partial(_correlation, cosines, np.array([pair.score for pair in pairs]))
        figure = figure._replace(units=pairs, statistic=statistic)
    yield None, "spearman", figure


def _correlation(cosines: Array, scores: Array, draw: Array) -> float | None:
    covered = draw[~np.isnan(cosines[draw])]
    return measures.spearman(cosines[covered], scores[covered])


def _relatedness(build: Build, name: str) -> _Figures:
    scores, path = _metrics(build, f"relatedness/{name}"), build.input_path("relatedness", name)
    measure = "spearman" if "spearman" in scores else "map"
    figure = _Figure(scores[measure], scores["seeds_scored"])
    if path.exists():
        rankings, model = read_rankings(path), build.output("model")
        by_seed, _ = scores_by_seed(rankings, EntityTable(model), LinkGraph(model), Vectors(model))
        if measure in by_seed:
            values = by_seed[measure]
            statistic = partial(_ratio, np.nan_to_num(values), ~np.isnan(values))
            figure = figure._replace(units=[one.seed for one in rankings], statistic=statistic)
    yield None, measure, figure


def _share(parts: Array, wholes: Array, units: Sequence[Hashable]) -> _Figure:
    statistic = partial(_ratio, parts, wholes)
    return _Figure(statistic(np.arange(len(units))), int(wholes.sum()), units, statistic)


def _ratio(parts: Array, wholes: Array, draw: Array) -> float | None:
    whole = wholes[draw].sum()
    return float(parts[draw].sum() / whole) if whole else None


def _metrics(build: Build, name: str) -> Any:
    path = build.output(f"metrics/{name}.json")
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise InputError(f"{path} is damaged; `dvc checkout --force` restores it") from None
