"""Which mentions of a document mean one thing, and what kind of thing an unlinked one is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from wikined.linking.backend import Backend
from wikined.linking.choices import Ranked
from wikined.linking.documents import Document, Span
from wikined.linking.text import Stretch, Text
from wikined.text.surfaces import loose_key

_LEAST_TYPE_SHARE = 0.4
_CANDIDATES_READ = 3


class Decided(NamedTuple):
    """A mention with its candidates, the best of which it means if it `is_linked`."""

    span: Span
    choices: Ranked
    is_linked: bool
    before_types: Ranked  # the candidates before a caller's types ruled any out


class Thing(NamedTuple):
    """`group` counts a document's linked things from 0, then the others, which have a `type`."""

    group: int
    type: str | None


def things_of(
    backend: Backend, text: Text, decided: Sequence[Sequence[Decided]]
) -> list[list[Thing]]:
    """The thing of each mention of each text."""
    unlinked = [[mention for mention in mentions if not mention.is_linked] for mentions in decided]
    places = [Stretch(n, *mention.span) for n, rest in enumerate(unlinked) for mention in rest]
    follows: list[dict[int, Span]] = [{} for _ in decided]
    likely = iter(backend.likely_types(text, places) if places else ())
    if places:
        spans = ([mention.span for mention in rest] for rest in unlinked)
        documents = [Document("", *pair) for pair in zip(text.strings, spans, strict=True)]
        follows = backend.full_forms(text, documents)
    return [
        _things(string, mentions, full_forms, [next(likely) for _ in rest])
        for string, mentions, full_forms, rest in zip(
            text.strings, decided, follows, unlinked, strict=True
        )
    ]


def _things(
    text: str,
    mentions: Sequence[Decided],
    full_forms: dict[int, Span],
    likely_types: list[dict[str, float]],
) -> list[Thing]:
    """The last two arguments go by a mention's place among the unlinked ones."""
    keys: list[object] = [m.choices[0].key if m.is_linked else None for m in mentions]
    groups = {key: group for group, key in enumerate(dict.fromkeys(filter(None, keys)))}
    if not likely_types:
        return [Thing(groups[key], None) for key in keys]

    linked = {(loose_key(text[slice(*m.span)]), key) for m, key in zip(mentions, keys, strict=True)}
    votes: defaultdict[object, Counter[str]] = defaultdict(Counter)
    rest = [place for place, mention in enumerate(mentions) if not mention.is_linked]
    for number, place in enumerate(rest):
        span, choices, _, before_types = mentions[place]
        name = loose_key(text[slice(*full_forms.get(number, span))]) or text[slice(*span)]
        # A name that is linked elsewhere, and leans the same way here, is still that thing.
        is_linked_elsewhere = bool(choices) and (name, choices[0].key) in linked
        keys[place] = key = choices[0].key if is_linked_elsewhere else name
        groups.setdefault(key, len(groups))
        votes[key].update(_type_shares(before_types, likely_types[number]))
    types = {key: _clear_winner(shares) for key, shares in votes.items()}
    return [Thing(groups[key], types.get(key)) for key in keys]


def _type_shares(choices: Ranked, likely: dict[str, float]) -> dict[str, float]:
    """The candidates' types count by their confidence, and the name's for what that leaves."""
    if not any(likely.values()):  # the model has no types, or the span no word
        return {}
    best = [choices[place] for place in range(min(len(choices), _CANDIDATES_READ))]
    left = 1 - sum(choice.confidence for choice in best)
    shares = {name: left * share for name, share in likely.items()}
    for choice in best:
        if (name := choice.fields()["type"]) in shares:
            shares[name] += choice.confidence
    return shares


def _clear_winner(shares: Counter[str]) -> str | None:
    [(name, share)] = shares.most_common(1) or [("", 0)]
    return name if share > _LEAST_TYPE_SHARE * shares.total() else None
