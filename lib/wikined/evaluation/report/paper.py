"""The figures that Yamada et al. 2016 report, as fractions, and what they compare with.

Users name their sets freely, so one of the paper's is known by its size and by how it was scored.
"""

from math import isclose
from typing import Any, NamedTuple

from wikined.evaluation.report.setting import Corpus, Setting

# Table 1: the joint model and plain skip-gram, by the number of pairs.
WORD_SIMILARITY = {353: (0.66, 0.67), 30: (0.78, 0.77), 65: (0.77, 0.76)}

# Table 2: NDCG@1, NDCG@5, NDCG@10 and MAP.
RELATEDNESS = {"embedding": (0.59, 0.56, 0.59, 0.52), "WLM": (0.54, 0.52, 0.55, 0.48)}
_RELATEDNESS_PAIRS = 3314 * 91  # the paper's seeds, and its candidates for each

STEPS = ("base", "+ string similarity", "+ textual context", "+ coherence", "two-step")


class Benchmark(NamedTuple):
    """A test split of the paper's Table 4, with a figure for each of `STEPS`.

    The last step's is also that of Table 3.
    """

    name: str
    mentions: int
    has_lists: bool
    micro: tuple[float, ...]
    macro: tuple[float | None, ...]


_BENCHMARKS = (
    Benchmark(
        "AIDA with the PPRforNED candidate lists",
        mentions=4485,
        has_lists=True,
        micro=(0.854, 0.858, 0.909, 0.914, 0.931),
        macro=(0.874, 0.878, 0.924, 0.921, 0.926),
    ),
    Benchmark(
        "TAC 2010",
        mentions=1020,
        has_lists=False,
        micro=(0.801, 0.817, 0.846, 0.855, 0.852),
        macro=(None,) * len(STEPS),
    ),
)


def compares_with(corpus: Corpus) -> bool:
    """Whether any figure of a build can stand beside the paper's."""
    return corpus.language == "en" and not corpus.is_toy and not corpus.rows


def benchmark_of(name: str, setting: Setting, splits: dict[str, Any]) -> Benchmark | None:
    """The paper's set that this is, if it had the same candidates and, as there, its own ranker."""
    scored = (splits.get("test", {}).get("mentions"), setting.has_lists)
    if setting.ranker != name or setting.is_held_out:
        return None
    return next((each for each in _BENCHMARKS if (each.mentions, each.has_lists) == scored), None)


def is_relatedness_set(scores: dict[str, Any]) -> bool:
    """Whether these are of the test set of Ceccarelli et al., whose size is given roughly."""
    return "map" in scores and isclose(scores["pairs"], _RELATEDNESS_PAIRS, rel_tol=0.02)
