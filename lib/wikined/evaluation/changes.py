"""The mentions that one build gets right and another gets wrong."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wikined.evaluation.builds import Build
from wikined.evaluation.outcomes import Prediction

_Pair = tuple[Prediction, Prediction]  # the two builds' answers for one mention


@dataclass(frozen=True)
class Change:
    """The first of `count` mentions with the same text, gold entity and answers."""

    document: str
    start: int
    end: int
    before: str
    text: str
    after: str
    gold: str
    first: str | None
    second: str | None
    count: int


@dataclass(frozen=True)
class SplitChanges:
    """Of the `mentions` that both builds scored, those that the second mended and broke."""

    set: str
    split: str
    mentions: int
    mended_count: int
    broken_count: int
    mended: list[Change]
    broken: list[Change]


def changed_mentions(first: Build, second: Build, limit: int) -> Iterator[SplitChanges]:
    """For each split that both have scored, up to `limit` changes each way, the commonest first."""
    for name in first.params.get("datasets") or ():
        stage = f"evaluate@{name}"
        is_in_both = name in (second.params.get("datasets") or ())
        if not (is_in_both and first.has_run(stage) and second.has_run(stage)):
            continue
        earlier, later = (_by_place(build.predictions(name)) for build in (first, second))
        splits: dict[str, list[_Pair]] = {}
        for place, prediction in later.items():
            if place in earlier:
                splits.setdefault(prediction.split, []).append((earlier[place], prediction))
        for split, pairs in splits.items():
            mended = [(a, b) for a, b in pairs if a.entity != a.gold and b.entity == b.gold]
            broken = [(a, b) for a, b in pairs if a.entity == a.gold and b.entity != b.gold]
            counts = len(pairs), len(mended), len(broken)
            yield SplitChanges(
                name, split, *counts, _commonest(mended, limit), _commonest(broken, limit)
            )


def _by_place(predictions: list[Prediction]) -> dict[tuple[object, ...], Prediction]:
    return {(p.split, p.document, p.start, p.end, p.text): p for p in predictions}


def _commonest(pairs: list[_Pair], limit: int) -> list[Change]:
    """Repeats are folded, or one much-used name would fill the list."""
    kinds = [(b.text, b.gold, a.entity, b.entity) for a, b in pairs]
    examples = dict(zip(reversed(kinds), reversed(pairs), strict=True))
    changes = []
    for kind, count in Counter(kinds).most_common(limit):
        a, b = examples[kind]
        words = b.before, b.text, b.after
        changes.append(
            Change(b.document, b.start, b.end, *words, b.gold, a.entity, b.entity, count)
        )
    return changes
