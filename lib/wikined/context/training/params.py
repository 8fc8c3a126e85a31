"""The `context` section of the parameters."""

from pydantic import Field

from wikined.store.params import Params


class ContextParams(Params):
    """How much the context model reads."""

    section = "context"

    epochs: int = Field(ge=1, le=1000)
    max_anchors: int = Field(ge=1)
    seed: int = Field(ge=0)
