"""Why a candidate won."""

import numpy as np

from wikined.linking.features.space import Space
from wikined.linking.passage import Passage, Rows
from wikined.linking.ranking.ranker import Ranker, Ranking
from wikined.linking.results import Contribution, Explanation, Mention, Pull
from wikined.store.arrays import Array

_PULLS = 8


def explain(
    ranker: Ranker, passage: Rows, ranking: Ranking, rows: Array, mention: Mention
) -> Explanation:
    """Explain the decision among one mention's `rows`, of which the first is the best."""
    groups = passage.groups
    winner, *rivals = rows
    place = groups.mention[winner]
    baseline, added = ranker.step_two.contributions(ranking.rows[winner])
    features = [
        Contribution(name, None if np.isnan(value) else float(value), float(amount))
        for name, value, amount in zip(
            ranker.stored_names, ranking.rows[winner], added, strict=True
        )
    ]

    if not isinstance(passage, Passage):
        ordered = tuple(sorted(features, key=lambda feature: -abs(feature.added)))
        return Explanation(mention, float(ranking.scores[winner]), float(baseline), ordered, (), ())
    space = passage.once(Space)
    direction = space.entities[passage.slot[winner]].astype(np.float64)
    if rivals:
        odds = np.exp(ranking.scores[rivals] - ranking.scores[rivals[0]])
        direction -= (odds / odds.sum()) @ space.entities[passage.slot[rivals]]
    first, last = (edge[place] for edge in passage.token_spans)
    words = np.setdiff1d(space.text_words, space.text_words[first:last])
    words = words[space.words[words] >= 0]
    slots = np.setdiff1d(passage.slot[groups.winners(ranking.scores)], passage.slot[winner])
    return Explanation(
        mention=mention,
        score=float(ranking.scores[winner]),
        baseline=float(baseline),
        features=tuple(sorted(features, key=lambda feature: -abs(feature.added))),
        words=_strongest(
            [passage.knowledge.vocabulary.word(word) for word in space.words[words].tolist()],
            space.weights[words] * (space.directions[words] @ direction),
        ),
        entities=_strongest(
            [passage.titles[slot] for slot in slots], space.entities[slots] @ direction
        ),
    )


def _strongest(names: list[str], pulls: Array) -> tuple[Pull, ...]:
    order = np.argsort(-pulls, kind="stable")[:_PULLS]
    return tuple(Pull(names[place], float(pulls[place])) for place in order if pulls[place] > 0)
