"""Why a candidate won."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from wikined.linking.features.declared import FEATURES
from wikined.linking.features.sets import declared_name
from wikined.linking.passage import Passage, Rows
from wikined.linking.ranking.ranker import Ranker, Ranking
from wikined.linking.results import Contribution, Explanation, Mention, Pull, Reason
from wikined.linking.wikipedia.features.space import Space
from wikined.store.arrays import Array

# What each group of features judges, for a reader who knows none of them.
GROUP_MEANINGS = {
    "base": "How often the name means it",
    "string": "How well its title matches the name",
    "names": "Its other names, spellings and links",
    "fuller names": "Fuller names elsewhere in the text",
    "types": "What kind of thing it is",
    "context": "The words of the text",
    "title words": "The other words of its title",
    "layout": "Where the name stands in the text",
    "coherence": "The other entities in the text",
}
_PULLS = 8

_Pulls = tuple[Pull, ...]


def explain(
    ranker: Ranker, passage: Rows, ranking: Ranking, rows: Array, mention: Mention
) -> Explanation:
    """Explain the decision among one mention's `rows`, of which the first is the best."""
    winner, *rivals = rows
    baseline, features = _contributions(ranker, ranking.rows[rows[:2]])
    words, entities = _pulls(passage, ranking, rows) if isinstance(passage, Passage) else ((), ())
    return Explanation(
        mention=mention,
        score=float(ranking.scores[winner]),
        baseline=float(baseline),
        features=tuple(sorted(features, key=lambda feature: -abs(feature.added))),
        words=words,
        entities=entities,
        runner_up=passage.titles[passage.slot[rivals[0]]] if rivals else None,
        reasons=_reasons(features),
        read_as=passage.surfaces[passage.groups.mention[winner]],
    )


def _pulls(passage: Passage, ranking: Ranking, rows: Array) -> tuple[_Pulls, _Pulls]:
    """The words and the other entities that are nearer to the winner than to its rivals."""
    groups = passage.groups
    winner, *rivals = rows
    place = groups.mention[winner]
    space = passage.once(Space)
    direction = space.entities[passage.slot[winner]].copy()
    if rivals:
        odds = np.exp(ranking.scores[rivals] - ranking.scores[rivals[0]])
        direction -= (odds / odds.sum()).astype(np.float32) @ space.entities[passage.slot[rivals]]
    first, last = (edge[place] for edge in passage.token_spans)
    lowest, highest = (limit[place] for limit in passage.token_limits)
    words = np.setdiff1d(space.text_words[lowest:highest], space.text_words[first:last])
    words = words[space.words[words] >= 0]
    in_section = (passage.section == passage.section[place]) & (groups.sizes > 0)
    winners = ranking.order[groups.offsets[:-1][in_section]]
    slots = np.setdiff1d(passage.slot[winners], passage.slot[winner])
    word_pulls = space.weights[words] * (space.directions[words] @ direction)
    return (
        _strongest(passage.knowledge.vocabulary.word, space.words[words], word_pulls),
        _strongest(passage.titles.__getitem__, slots, space.entities[slots] @ direction),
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
            group=FEATURES[declared_name(name)].group,
            meaning=meaning_of(name),
            runner_up_value=_known(rival_values[column]),
            advantage=_known(advantages[column]),
        )
        for column, name in enumerate(ranker.stored_names)
    ]


@cache
def meaning_of(stored_name: str) -> str:
    """A feature's meaning as plain text. A gap's includes that of the feature which it compares."""
    name = declared_name(stored_name)
    meaning = FEATURES[name].meaning.replace("`", "")
    if FEATURES[name].is_gap:
        compared = name.removesuffix("_gap")
        return f"{meaning} About {compared}: {meaning_of(compared)}"
    return meaning


def _known(value: float) -> float | None:
    return None if value != value else float(value)


def _reasons(features: list[Contribution]) -> tuple[Reason, ...]:
    totals: defaultdict[str, float] = defaultdict(float)
    for feature in features:
        if feature.advantage is not None:
            totals[feature.group] += feature.advantage
    reasons = (Reason(group, GROUP_MEANINGS.get(group, group), totals[group]) for group in totals)
    return tuple(sorted(reasons, key=lambda reason: -reason.advantage))


def _strongest(name_of: Callable[[int], str], items: Array, pulls: Array) -> _Pulls:
    order = np.argsort(-pulls, kind="stable")[:_PULLS]
    return tuple(Pull(name_of(int(items[at])), float(pulls[at])) for at in order if pulls[at] > 0)
