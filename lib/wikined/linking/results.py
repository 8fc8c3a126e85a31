"""What the linker returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entity that a mention may name.

    `confidence` is the calibrated probability that it is the right one. `prior` is P(e|m), and
    `links` counts all links to the entity. `type` is person, organization, place or other, and
    `description` is the first sentence of its page; each is None where it is not known.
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


@dataclass(frozen=True, slots=True)
class Mention:
    """A span of text and its entity's title, which is None where no candidate is likely enough.

    `confidence` is that of the best candidate. `candidates` are ranked, the best first.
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


@dataclass(frozen=True, slots=True)
class Contribution:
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
class Reason:
    """A group of features, and the sum of their advantages. Below 0, it favours the runner-up."""

    group: str
    meaning: str
    advantage: float


@dataclass(frozen=True, slots=True)
class Pull:
    """A context word or entity, and how much nearer it is to the winner than to its rivals."""

    name: str
    pull: float


@dataclass(frozen=True, slots=True)
class Explanation:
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
