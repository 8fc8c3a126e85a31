"""What the linker returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wikined.linking.choices import Choice


class _Result:
    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain dicts, lists, strings and numbers, ready for JSON or a data frame."""
        return _plain(self)


_NESTED = (tuple, _Result)


class _Deferring(_Result):
    """Most callers never read a mention's candidates, which cost more to make than to rank."""

    __slots__ = ("_deferred",)

    if not TYPE_CHECKING:  # or else any misspelt field would pass

        def __getattr__(self, name):
            if name != "candidates":
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            object.__setattr__(self, name, tuple(c.candidate() for c in self._deferred))
            return self.candidates


def deferring(mention: "Mention", candidates: Iterable["Choice"]) -> "Mention":
    """The mention, which describes these candidates when they are first read."""
    object.__setattr__(mention, "_deferred", candidates)
    object.__delattr__(mention, "candidates")
    return mention


def choices_of(mention: "Mention") -> Sequence["Choice"]:
    """The candidates of a mention that is `deferring`, still undescribed."""
    return mention._deferred  # type: ignore[attr-defined]


def _plain(value: Any) -> Any:
    """Like `dataclasses.asdict`, which is slower because it copies every value."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return {
        name: _plain(field) if isinstance(field := getattr(value, name), _NESTED) else field
        for name in value.__dataclass_fields__
    }


@dataclass(frozen=True, slots=True)
class Candidate(_Result):
    """An entity that a mention may name.

    `confidence` is the calibrated probability that it is the right one. `prior` is P(e|m), and
    `links` counts all links to the entity. `type` is person, organization, place or other, and
    `description` is the first sentence of its page; each is None where it is not known.
    An entry of a catalogue has its own `entity_id`, `type`, `description` and `url`.
    """

    entity: str
    confidence: float
    prior: float
    links: int
    page_id: int | None
    url: str | None
    wikidata_id: str | None
    type: str | None = None
    description: str | None = None
    entity_id: str | None = None


@dataclass(frozen=True, slots=True)
class Mention(_Deferring):
    """A span of text and its entity's title, which is None where no candidate is likely enough.

    `confidence` is that of the best candidate. `candidates` are ranked, the best first. Without an
    entity, `type` is what the name and its sentence suggest. The mentions of one text that mean one
    thing, linked or not, have the same `group`.
    """

    start: int
    end: int
    text: str
    entity: str | None
    confidence: float
    page_id: int | None
    url: str | None
    wikidata_id: str | None
    candidates: tuple[Candidate, ...]
    type: str | None = None
    description: str | None = None
    entity_id: str | None = None
    group: int = 0


@dataclass(frozen=True, slots=True)
class Match(_Result):
    """A name, and its best candidate whatever the `status`: "match", "review" or "none".

    `entity` is None where there is no candidate, or a review has rejected them all.
    """

    name: str
    entity: str | None
    entity_id: str | None
    confidence: float
    status: str
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True, slots=True)
class Contribution(_Result):
    """What one feature added to the best candidate's score. A missing value is None.

    `advantage` is how much more it added to that score than to the runner-up's. It tells why the
    best one won, which `added` does not. It is None if there is no other candidate.
    """

    feature: str
    value: float | None
    added: float
    group: str = ""
    meaning: str = ""
    runner_up_value: float | None = None
    advantage: float | None = None


@dataclass(frozen=True, slots=True)
class Reason(_Result):
    """A group of features, and the sum of their advantages. Below 0, it favours the runner-up."""

    group: str
    meaning: str
    advantage: float


@dataclass(frozen=True, slots=True)
class Pull(_Result):
    """A context word or entity, and how much nearer it is to the winner than to its rivals."""

    name: str
    pull: float


Pulls = tuple[Pull, ...]


@dataclass(frozen=True, slots=True)
class Explanation(_Result):
    """Why a mention's best candidate won. `score` is `baseline` plus what the features added.

    The `reasons`, the largest advantage first, add up to its lead in score over the `runner_up`.
    `read_as` is the name that was looked up, such as the full name that a surname stands for.
    """

    mention: Mention
    score: float
    baseline: float
    features: tuple[Contribution, ...]
    words: tuple[Pull, ...]
    entities: tuple[Pull, ...]
    runner_up: str | None = None
    reasons: tuple[Reason, ...] = ()
    read_as: str | None = None
