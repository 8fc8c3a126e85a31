"""The `features` section of the parameters."""

from typing import Literal

from pydantic import Field

from wikined.linking.recipe import Recipe, current_recipe
from wikined.store.params import Params


class FeatureParams(Params):
    """Which candidates and features the ranker sees."""

    section = "features"

    set: Literal["paper", "extended"]
    max_candidates: int = Field(ge=1, le=1000)
    vectors: bool

    def recipe(self) -> Recipe:
        """The rules that a new ranker gets."""
        return current_recipe(self.set, self.max_candidates, self.vectors)
