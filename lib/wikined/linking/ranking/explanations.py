"""Why a candidate won."""

from collections import defaultdict

import numpy as np

from wikined.linking.backend import Backend
from wikined.linking.batch import Batch
from wikined.linking.ranking.features import GROUPS
from wikined.linking.ranking.ranker import Ranker, Ranking
from wikined.linking.results import Contribution, Explanation, Mention, Reason
from wikined.store.arrays import Array


def explain(
    backend: Backend,
    ranker: Ranker,
    batch: Batch,
    ranking: Ranking,
    rows: list[int],
    mention: Mention,
) -> Explanation:
    """Explain the decision among one mention's `rows`, of which the first is the best."""
    winner, *rivals = rows
    baseline, features = _contributions(ranker, ranking.rows[rows[:2]])
    words, entities = backend.pulls(batch, ranking.scores, np.array(rows))
    return Explanation(
        mention=mention,
        score=float(ranking.scores[winner]),
        baseline=float(baseline),
        features=tuple(sorted(features, key=lambda feature: -abs(feature.added))),
        words=words,
        entities=entities,
        runner_up=batch.titles[batch.slot[rivals[0]]] if rivals else None,
        reasons=_reasons(features),
        read_as=batch.surfaces[batch.groups.mention[winner]],
    )


def _contributions(ranker: Ranker, rows: Array) -> tuple[float, list[Contribution]]:
    """The baseline and each feature's part, from the winner's row and any runner-up's."""
    baseline, added = ranker.step_two.contributions(rows[0])
    rival_values = advantages = np.full(len(added), np.nan)
    if len(rows) > 1:
        rival_values, advantages = rows[1], added - ranker.step_two.contributions(rows[1])[1]
    return baseline, [
        Contribution(
            feature=name,
            value=_known(rows[0, column]),
            added=float(added[column]),
            group=ranker.features[name].group,
            meaning=ranker.features.meaning(name),
            runner_up_value=_known(rival_values[column]),
            advantage=_known(advantages[column]),
        )
        for column, name in enumerate(ranker.columns)
    ]


def _known(value: float) -> float | None:
    return None if value != value else float(value)


def _reasons(features: list[Contribution]) -> tuple[Reason, ...]:
    totals: defaultdict[str, float] = defaultdict(float)
    for feature in features:
        if feature.advantage is not None:
            totals[feature.group] += feature.advantage
    reasons = (Reason(group, GROUPS[group], totals[group]) for group in totals)
    return tuple(sorted(reasons, key=lambda reason: -reason.advantage))
