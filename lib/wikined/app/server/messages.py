"""The bodies of the JSON API. Results are the Python API's own dataclasses."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from wikined.app.server.limits import MAX_DOCUMENTS, MAX_SPANS
from wikined.embedding.lookup import Neighbor
from wikined.linking.results import Mention
from wikined.store.records import whole_number


def _whole_characters(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"half of a surrogate pair at offset {error.start}") from None
    return text


def _as_pair(span: object) -> object:
    """A span may be written as in a file: `{"start": 0, "end": 9}`, or `[0.0, 9.0]`."""
    if isinstance(span, dict) and {"start", "end"} <= span.keys():
        span = [span["start"], span["end"]]
    if isinstance(span, list) and len(span) == 2:
        return [whole_number(one) if isinstance(one, float) else one for one in span]
    return span


Text = Annotated[str, AfterValidator(_whole_characters)]
Span = Annotated[
    tuple[StrictInt, StrictInt],
    BeforeValidator(_as_pair),
    Field(description="Start and end in code points, end excluded."),
]
MentionKinds = Literal["all", "names"]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Document(_Request):
    """A text, with or without its mentions."""

    text: Text
    spans: Annotated[list[Span], Field(max_length=MAX_SPANS, fail_fast=True)] | None = Field(
        default=None, description="The mentions. If left out, they are found."
    )


class _Options(_Request):
    mentions: MentionKinds = Field(
        default="all", description="What to find: names and concepts, or only names."
    )
    types: Annotated[list[str], Field(fail_fast=True)] | None = Field(
        default=None,
        description="Choose only among entities of these types, such as person or place.",
    )
    threshold: float | None = Field(
        default=None, ge=0, le=1, strict=True, description="The least confidence for a link."
    )
    max_candidates: StrictInt | None = Field(
        default=None,
        ge=0,
        description="List only this many of a mention's candidates. No link changes.",
    )


class LinkOptions(_Options):
    """How to link."""

    unlinked: bool = Field(
        default=False, strict=True, description="Also return the names found that have no entity."
    )


class LinkRequest(LinkOptions, Document):
    """A text to link."""


class BatchDocument(Document):
    """One text of a batch."""

    id: Text | StrictInt | None = Field(None, description="Returned as it is.")


class BatchRequest(LinkOptions):
    """Texts to link, each by itself, with the same options."""

    documents: list[BatchDocument] = Field(max_length=MAX_DOCUMENTS, fail_fast=True)


class ExplainRequest(_Options, Document):
    """A text, and the mention in it whose decision to explain."""

    span: Span


class Links(BaseModel):
    """One mention for each given span, or else those that were found."""

    mentions: list[Mention]


class DocumentLinks(Links):
    """The mentions of one text of a batch."""

    id: str | int | None


class BatchLinks(BaseModel):
    """An answer for each text, in the order of the request."""

    documents: list[DocumentLinks]


class Neighbors(BaseModel):
    """The nearest entities and words by cosine similarity, the nearest first."""

    entities: list[Neighbor]
    words: list[Neighbor]


class ModelFacts(BaseModel):
    """What is being served."""

    id: str = Field(description="A digest of the model's content.")
    wiki: str | None = Field(description="Null for a catalogue without a wiki.")
    language: str
    entities: int
    words: int
    dim: int
    ranker: str
    threshold: float = Field(description="The least confidence, for a request that names none.")
    corrections: bool = Field(description="Whether a file of corrections applies.")


class Health(BaseModel):
    """The model answers."""

    status: Literal["ok"]


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str


class UnknownTitle(Problem):
    """A refusal that may be for a title that no entity has."""

    suggestions: list[str] = Field(default=[], description="Similar titles that have neighbors.")
