"""The `embed` section of the parameters."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wikined.store.params import Params


class EmbedParams(Params):
    """Sizes and rates of training, and a switch for each objective and each later change."""

    section = "embed"

    dim: int = Field(ge=1)
    window: int = Field(ge=1, le=200)
    negatives: int = Field(ge=1, le=200)
    epochs: int = Field(ge=1, le=10_000)
    learning_rate: Annotated[float, Field(gt=0, le=100)] | Literal["auto"]
    subsample: float = Field(ge=0, lt=1)
    shrink_window: bool
    bits: Literal[16, 32, "auto"]
    center: bool
    add_outputs: bool
    whiten: bool
    titles: bool
    own_pages: bool
    co_links: bool
    seed: int = Field(ge=0)
    words: bool
    graph: bool
    anchors: bool

    @model_validator(mode="after")
    def _has_an_objective(self) -> Self:
        if not (self.words or self.graph or self.anchors):
            raise ValueError("one of words, graph and anchors must be true")
        return self
