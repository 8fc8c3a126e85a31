"""The `catalogue` section of the parameters."""

from typing import Literal

from pydantic import Field

from wikined.store.params import Params


class CatalogueParams(Params):
    """How a catalogue's names are read."""

    section = "catalogue"

    language: str | None = Field(pattern=r"^[a-z]{2,6}(-[a-z]+)*$")
    columns: dict[str, str]
    kind: Literal["auto", "names", "terms"]
    max_candidates: int = Field(ge=1, le=1000)
