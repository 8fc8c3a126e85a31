"""The report's tables, as text cells. A missing figure is a dash."""

from dataclasses import dataclass, field
from typing import Any

from wikined.evaluation.error_kinds import ERROR_KINDS
from wikined.evaluation.report import paper
from wikined.learning.study import WHOLE_RANKER
from wikined.linking.ranking.features import GROUPS

Metrics = dict[str, dict[str, Any]]  # by the name of the set
Row = list[str]

_MISSING = "–"
_RANKING_MEASURES = ("ndcg_1", "ndcg_5", "ndcg_10", "map", "spearman")


@dataclass(frozen=True)
class Table:
    """Our rows, then the paper's. The first `labels` columns hold names, the rest figures."""

    header: Row
    rows: list[Row]
    paper_rows: list[Row] = field(default_factory=list)
    labels: int = 1

    @property
    def filled_columns(self) -> list[int]:
        """The places of the columns in which we have anything to show."""
        places = range(len(self.header))
        return [place for place in places if any(row[place] != _MISSING for row in self.rows)]


def percent(fraction: float | None) -> str:
    """A fraction in percent, to one place."""
    return _MISSING if fraction is None else f"{100 * fraction:.1f}"


def _decimal(value: float | None) -> str:
    return _MISSING if value is None else f"{value:.3f}"


def _splits(linking: Metrics, *needed: str) -> list[tuple[Row, dict[str, Any]]]:
    """Each split that has any of the `needed` figures, with its labels."""
    return [
        ([name, split], scores)
        for name in linking
        for split, scores in linking[name].items()
        if any(scores.get(figure) is not None for figure in needed)
    ]


def _with_interval(scores: dict[str, Any], name: str) -> str:
    low, high = scores[f"{name}_low"], scores[f"{name}_high"]
    interval = "" if low is None else f" ({percent(low)}–{percent(high)})"
    return percent(scores[name]) + interval


def accuracy(splits: Metrics, benchmark: paper.Benchmark | None) -> Table:
    """Table 3 for one set."""
    plain = ("prior_micro", "candidate_recall", "ambiguous", "prior_ambiguous")
    rows = [
        [
            split,
            f"{scores['mentions']:,}",
            *(_with_interval(scores, name) for name in ("micro", "macro")),
            *(percent(scores[name]) for name in plain),
        ]
        for split, scores in splits.items()
        if scores["mentions"]
    ]
    theirs = []
    if benchmark:
        figures = map(percent, (benchmark.micro[-1], benchmark.macro[-1]))
        theirs = [["Paper, test", f"{benchmark.mentions:,}", *figures, *[_MISSING] * len(plain)]]
    header = ["Split", "Mentions", "Micro", "Macro", "Prior's micro", "Candidate recall"]
    return Table([*header, "Ambiguous", "Prior's ambiguous"], rows, theirs)


def raw_text(linking: Metrics) -> Table:
    """Links found in bare text, and the calibration of confidence."""
    measures = ("precision", "recall", "f1")
    rows = [
        [
            *labels,
            *(percent(scores[f"{by}raw_{name}"]) for by in ("", "prior_") for name in measures),
            *(_decimal(scores[f"{by}calibration_error"]) for by in ("", "prior_")),
        ]
        for labels, scores in _splits(linking, "raw_recall", "calibration_error")
    ]
    header = ["Set", "Split", "Precision", "Recall", "F1"]
    priors = ["Prior's precision", "Prior's recall", "Prior's F1"]
    return Table([*header, *priors, "Calibration error", "Prior's error"], rows, labels=2)


def spans_and_types(linking: Metrics) -> Table:
    """Spans found in bare text, and the types of the links of given spans."""
    keys = ("span_precision", "span_recall", "span_f1", "type_accuracy")
    rows = [
        [*labels, *(percent(scores.get(key)) for key in keys)]
        for labels, scores in _splits(linking, *keys)
    ]
    header = ["Set", "Split", "Span precision", "Span recall", "Span F1", "Right type"]
    return Table(header, rows, labels=2)


def feature_study(study: Metrics, benchmark: paper.Benchmark | None) -> Table:
    """Table 4 for one set."""
    columns = [(split, name) for split in ("dev", "test") for name in ("micro", "macro")]
    rows = [
        [_step_label(step), *(percent(scores.get(split, {}).get(name)) for split, name in columns)]
        for step, scores in study.items()
    ]
    steps = zip(paper.STEPS, benchmark.micro, benchmark.macro, strict=True) if benchmark else ()
    theirs = [
        [f"Paper: {step}", _MISSING, _MISSING, percent(micro), percent(macro)]
        for step, micro, macro in steps
    ]
    return Table(["Judged by", *(f"{split} {name}" for split, name in columns)], rows, theirs)


def _step_label(step: str) -> str:
    if step == WHOLE_RANKER:
        return "+ A second step: the whole linker"
    group = step.removeprefix("+")
    meaning = GROUPS.get(group, group)
    return meaning if group == step else f"+ {meaning}"


def word_similarity(wordsim: Metrics, beside_paper: bool) -> Table:
    """Table 1."""
    published = paper.WORD_SIMILARITY if beside_paper else {}
    rows = []
    for name, scores in wordsim.items():
        theirs = [f"{rho:.2f}" for rho in published.get(scores["pairs"], ())]
        ours = [f"{scores['pairs']:,}", percent(scores["coverage"]), _decimal(scores["spearman"])]
        rows.append([name, *ours, *(theirs or [_MISSING] * 2)])
    header = ["Set", "Pairs", "Coverage", "Spearman", "Paper", "Paper, words alone"]
    return Table(header, rows)


def entity_relatedness(relatedness: Metrics, beside_paper: bool) -> Table:
    """Table 2."""
    rows = [
        [
            name,
            method,
            percent(scores["coverage"]),
            *(_decimal(scores.get(prefix + measure)) for measure in _RANKING_MEASURES),
        ]
        for name, scores in relatedness.items()
        for method, prefix in (("embedding", ""), ("WLM", "wlm_"))
    ]
    theirs = [
        [f"Paper, on {name}", method, _MISSING, *(f"{x:.2f}" for x in figures), _MISSING]
        for name, scores in relatedness.items()
        if beside_paper and paper.is_relatedness_set(scores)
        for method, figures in paper.RELATEDNESS.items()
    ]
    header = ["Set", "Method", "Coverage", "NDCG@1", "NDCG@5", "NDCG@10", "MAP", "Spearman"]
    return Table(header, rows, theirs, labels=2)


def error_counts(linking: Metrics) -> Table:
    """The number of errors of each kind that occurs."""
    splits = _splits(linking, "micro")
    kinds = [kind for kind in ERROR_KINDS if any(scores[f"errors_{kind}"] for _, scores in splits)]
    rows = [
        [*labels, *(f"{scores[f'errors_{kind}']:,}" for kind in kinds)] for labels, scores in splits
    ]
    return Table(["Set", "Split", *(kind.replace("_", " ") for kind in kinds)], rows, labels=2)
