"""What a ranker leans on: its features' shares of the gain, group by group."""

from collections import defaultdict
from typing import NamedTuple

from wikined.linking.ranking.features import GROUPS
from wikined.linking.wikipedia.features import FEATURES


class Share(NamedTuple):
    """One feature's share of the gain."""

    feature: str
    meaning: str
    share: float


class Group(NamedTuple):
    """A group of features, with their shares and the sum of them."""

    meaning: str
    share: float
    features: list[Share]


def by_group(shares: dict[str, float]) -> list[Group]:
    """The groups, and the features in each, the largest share first."""
    members: defaultdict[str, list[Share]] = defaultdict(list)
    for name, share in sorted(shares.items(), key=lambda pair: -pair[1]):
        members[FEATURES[name].group].append(Share(name, FEATURES.meaning(name), share))
    groups = (
        Group(GROUPS[group], sum(one.share for one in features), features)
        for group, features in members.items()
    )
    return sorted(groups, key=lambda group: -group.share)
