"""What a ranker leans on: its features' shares of the gain, group by group."""

from collections import defaultdict
from typing import NamedTuple

from wikined.linking.features.declared import FEATURES
from wikined.linking.features.sets import declared_name
from wikined.linking.ranking.explanations import GROUP_MEANINGS, meaning_of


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
        members[FEATURES[declared_name(name)].group].append(Share(name, meaning_of(name), share))
    groups = (
        Group(GROUP_MEANINGS.get(group, group), sum(one.share for one in features), features)
        for group, features in members.items()
    )
    return sorted(groups, key=lambda group: -group.share)
