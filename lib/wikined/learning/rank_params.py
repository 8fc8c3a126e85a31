"""The `rank` section of the parameters."""

from pydantic import Field

from wikined.store.params import Params


class RankParams(Params):
    """The boosted trees of each step (the paper's η, β and ξ)."""

    section = "rank"

    trees: int = Field(ge=1, le=100_000)
    learning_rate: float = Field(gt=0, le=1)
    depth: int = Field(ge=1, le=10)
    seed: int = Field(ge=0, lt=2**31)


class WikiRankParams(RankParams):
    """The build of a wiki also has the feature study, and its switch."""

    study: bool
