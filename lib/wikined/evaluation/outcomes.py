"""What the linker made of labelled documents, and the Parquet that keeps it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from wikined.store.tables import write_table


class Prediction(NamedTuple):
    """The answers for one gold mention. `before` and `after` are the text around it."""

    document: str
    split: str
    start: int
    end: int
    before: str
    text: str
    after: str
    gold: str
    gold_in_kb: bool
    gold_rank: int | None  # from 1; None where gold is not a candidate
    candidates: int
    entity: str | None
    confidence: float
    prior_entity: str | None
    prior: float
    error: str | None


class RawCounts(NamedTuple):
    """Links found in the bare text, and how many are right by the ranker and by the prior."""

    found: int
    right: int
    prior_right: int


class SpanCounts(NamedTuple):
    """Spans found in the bare text, linked or not; those that the set marks; and those in both."""

    found: int
    marked: int
    right: int


class Answer(NamedTuple):
    """A mention's best candidate. It `is_linked` if it reached the threshold."""

    confidence: float
    is_right: bool
    is_linked: bool
    is_prior_right: bool


class Outcome(NamedTuple):
    """One document's results. A document that comes with candidates is not linked as raw text.

    `right_types` says, for each given span with a gold type, whether it got that type, or None if
    it got no type.
    """

    predictions: list[Prediction]
    raw: RawCounts | None
    spans: SpanCounts | None = None
    right_types: tuple[bool | None, ...] = ()
    given_answers: tuple[Answer, ...] = ()
    raw_answers: tuple[Answer, ...] = ()


def write_predictions(path: Path, outcomes: Iterable[Outcome]) -> None:
    """Store one row for each gold mention."""
    rows = [prediction for outcome in outcomes for prediction in outcome.predictions]
    columns = {name: [getattr(row, name) for row in rows] for name in Prediction._fields}
    write_table(path, pa.table(columns))


def read_predictions(path: Path) -> list[Prediction]:
    """The stored rows."""
    return [Prediction(**row) for row in pq.ParquetFile(path).read().to_pylist()]
