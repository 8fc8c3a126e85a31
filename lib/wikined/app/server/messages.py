"""The bodies of the JSON API. Results are the Python API's own dataclasses."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt

from wikined.embedding.lookup import Neighbor
from wikined.linking.results import Mention


def _whole_characters(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"half of a surrogate pair at offset {error.start}") from None
    return text


Span = Annotated[
    tuple[StrictInt, StrictInt], Field(description="Start and end in code points, end excluded.")
]


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[str, AfterValidator(_whole_characters)]
    spans: list[Span] | None = Field(None, description="The mentions. If left out, they are found.")
    mentions: Literal["all", "names"] = Field(
        "all", description="What to find: names and concepts, or only names."
    )
    types: list[str] | None = Field(
        None, description="Choose only among these: person, organization, place, other."
    )


class LinkRequest(_Document):
    """A text to link."""

    threshold: float | None = Field(
        None, ge=0, le=1, strict=True, description="The least confidence for a link."
    )
    unlinked: bool = Field(
        False, strict=True, description="Also return the names found that have no entity."
    )


class ExplainRequest(_Document):
    """A text, and the mention in it whose decision to explain."""

    span: Span


class Links(BaseModel):
    """One mention for each given span, or else those that were found."""

    mentions: list[Mention]


class Neighbors(BaseModel):
    """The nearest entities and words by cosine similarity, the nearest first."""

    entities: list[Neighbor]
    words: list[Neighbor]


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
