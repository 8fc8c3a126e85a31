"""The report's tables, as text cells. A missing figure is a dash."""

from dataclasses import dataclass, field
from typing import Any

from wikined.evaluation.error_kinds import ERROR_KINDS
from wikined.evaluation.report import paper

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


def accuracy(linking: Metrics) -> Table:
    """Table 3."""
    plain = ("prior_micro", "candidate_recall", "ambiguous", "prior_ambiguous")
    rows = [
        [
            *labels,
            *(_with_interval(scores, name) for name in ("micro", "macro")),
            f"{scores['mentions']:,}",
            *(percent(scores[name]) for name in plain),
        ]
        for labels, scores in _splits(linking, "micro")
    ]
    micro, macro, tac = map(percent, paper.FEATURE_STUDY["two-step"])
    theirs = [
        ["Paper: AIDA with PPRforNED", "test", micro, macro, "4,485", *[_MISSING] * 4],
        ["Paper: TAC 2010", "test", tac, _MISSING, "1,020", *[_MISSING] * 4],
    ]
    header = ["Set", "Split", "Micro", "Macro", "Mentions", "Prior, micro", "Candidate recall"]
    return Table([*header, "Ambiguous", "Prior, ambiguous"], rows, theirs, labels=2)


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
    header = ["Set", "Split", "Precision", "Recall", "F1", "Prior, P", "Prior, R", "Prior, F1"]
    return Table([*header, "Calibration error", "Prior, calibration"], rows, labels=2)


def spans_and_types(linking: Metrics) -> Table:
    """Spans found in bare text, and the types of the links of given spans."""
    keys = ("span_precision", "span_recall", "span_f1", "type_accuracy")
    rows = [
        [*labels, *(percent(scores.get(key)) for key in keys)]
        for labels, scores in _splits(linking, *keys)
    ]
    header = ["Set", "Split", "Span precision", "Span recall", "Span F1", "Right type"]
    return Table(header, rows, labels=2)


def feature_studies(studies: Metrics) -> dict[str, Table]:
    """Table 4 for each set that has a study, and then the paper's. Empty if no set has one."""
    columns = [(split, name) for split in ("dev", "test") for name in ("micro", "macro")]
    tables = {
        dataset: Table(
            ["Features", *(f"{split} {name}" for split, name in columns)],
            [
                [step, *(percent(scores.get(split, {}).get(name)) for split, name in columns)]
                for step, scores in study.items()
            ],
        )
        for dataset, study in studies.items()
        if any(study.values())
    }
    if not tables:
        return {}
    theirs = [[step, *map(percent, figures)] for step, figures in paper.FEATURE_STUDY.items()]
    return tables | {
        "The paper": Table(["Features", "AIDA micro", "AIDA macro", "TAC micro"], [], theirs)
    }


def word_similarity(wordsim: Metrics) -> Table:
    """Table 1."""
    rows = []
    for name, scores in wordsim.items():
        theirs = [f"{rho:.2f}" for rho in paper.WORD_SIMILARITY.get(scores["pairs"], ())]
        ours = [f"{scores['pairs']:,}", percent(scores["coverage"]), _decimal(scores["spearman"])]
        rows.append([name, *ours, *(theirs or [_MISSING] * 2)])
    return Table(["Set", "Pairs", "Coverage", "Spearman", "Paper", "Paper, skip-gram"], rows)


def entity_relatedness(relatedness: Metrics) -> Table:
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
        ["Paper: Ceccarelli et al.", method, _MISSING, *(f"{x:.2f}" for x in figures), _MISSING]
        for method, figures in paper.RELATEDNESS.items()
    ]
    header = ["Set", "Method", "Coverage", "NDCG@1", "NDCG@5", "NDCG@10", "MAP", "Spearman"]
    return Table(header, rows, theirs, labels=2)


def error_counts(linking: Metrics) -> Table:
    """The number of errors of each kind."""
    rows = [
        [*labels, *(f"{scores[f'errors_{kind}']:,}" for kind in ERROR_KINDS)]
        for labels, scores in _splits(linking, "micro")
    ]
    return Table(["Set", "Split", *(k.replace("_", " ") for k in ERROR_KINDS)], rows, labels=2)
