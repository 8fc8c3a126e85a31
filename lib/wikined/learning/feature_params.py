"""The `features` section of the parameters."""

from typing import Literal

from pydantic import Field

from wikined.store.params import Params


class FeatureParams(Params):
    """Which candidates and features the ranker sees."""

    section = "features"

    set: Literal["paper", "extended"]
    max_candidates: int = Field(ge=1, le=1000)
