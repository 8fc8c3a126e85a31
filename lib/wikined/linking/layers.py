"""A model's layers as one. The user's entry wins over the wiki's, unless the text says no."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from wikined.linking.catalogue.context import Surroundings, description_direction
from wikined.linking.catalogue.entries import entity_key, has_entries
from wikined.linking.documents import Document
from wikined.linking.layer import CatalogueLayer, Ranked, WikiLayer, identity, put_first, scaled
from wikined.linking.mentions.whole_text import Found
from wikined.linking.ranking.explanations import explain
from wikined.linking.ranking.ranker import DEFAULT_RANKER, check_ranker_name
from wikined.linking.results import Candidate, Explanation, Mention
from wikined.linking.wikipedia.knowledge import unit
from wikined.store.errors import InputError
from wikined.store.parts import has_part

_LEAST_CONFIDENCE = 0.6  # of a mention's entries together; below it, they are only near misses
_OWN_LOG_ODDS, _LOG_ODDS_PER_COSINE = 3.0, 15.0


class Layers:
    """A catalogue, a wiki, or a catalogue over a wiki."""

    def __init__(self, model: Path, ranker: str) -> None:
        self._catalogue = CatalogueLayer(model) if has_entries(model) else None
        has_wiki = self._catalogue is None or has_part(model, "entities")
        self._wiki = WikiLayer(model, ranker) if has_wiki else None
        if not has_wiki and ranker != DEFAULT_RANKER:
            check_ranker_name(model, ranker)
        self.each = [layer for layer in (self._catalogue, self._wiki) if layer is not None]
        self.type_names = list(dict.fromkeys(name for one in self.each for name in one.type_names))

    def find(self, texts: Sequence[str], concepts: bool) -> list[Found]:
        """The mentions of each raw text, in order."""
        found = [layer.find(texts, concepts) for layer in self.each]
        if self._catalogue and self._wiki:
            return list(map(partial(_join_found, self._wiki), texts, *found))
        return found[0]

    def rank(self, documents: Sequence[Document]) -> list[list[Ranked]]:
        """The candidates of each span of each document."""
        ranked = [layer.rank(documents) for layer in self.each]
        if self._catalogue and self._wiki:
            return list(map(partial(_join_ranked, self._catalogue, self._wiki), documents, *ranked))
        return ranked[0]

    def explain(self, document: Document, mentions: dict[int, Mention]) -> dict[int, Explanation]:
        """Explain the answers for some positions, each by the layer that has its best candidate."""
        explained: dict[int, Explanation] = {}
        for layer in self.each:
            for decision in layer.decisions([document]):
                for position in mentions.keys() & set(decision.positions).difference(explained):
                    rivals = list(map(identity, mentions[position].candidates))
                    own = list(map(identity, decision.candidates))
                    if rivals and rivals[0] in own:
                        rows = decision.ranking.order[decision.rows]
                        rows = rows[[own.index(one) for one in rivals if one in own]]
                        explained[position] = explain(
                            layer.ranker,
                            decision.passage,
                            decision.ranking,
                            rows,
                            mentions[position],
                        )
        return {
            at: Explanation(one, 0.0, 0.0, (), (), ()) for at, one in mentions.items()
        } | explained

    def look_up(self, name: str) -> Candidate:
        """The entity with this id or title, as a sure candidate."""
        if self._catalogue and (entry := self._catalogue.entries.find(name)) >= 0:
            return self._catalogue.candidate(entry, 1.0)
        if self._wiki:
            for find in (self._wiki.descriptions.find, self._wiki.knowledge.entities.find_loosely):
                if (entity := find(name)) >= 0:
                    return self._wiki.candidate(entity, 1.0)
        near = self._wiki.knowledge.entities.suggest(name) if self._wiki else []
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise InputError(f"the model has no entity {name!r}{hint}")


def _join_found(layer: WikiLayer, text: str, own: Found, wiki: Found) -> Found:
    """The catalogue's mentions stay, except inside a longer name that the wiki knows."""
    joined, spans = dict(own), list(own)
    for start, end in wiki:
        first, last = (
            bisect_left(spans, start + 1, key=lambda span: span[1]),
            bisect_left(spans, (end,)),
        )
        rivals = spans[first:last]
        holds_them = all(
            start <= one[0] and one[1] <= end and one != (start, end) for one in rivals
        )
        if not rivals or (
            holds_them and len(layer.knowledge.dictionary.surfaces.lookup(text[start:end])[0])
        ):
            for rival in rivals:
                del joined[rival]
            joined[start, end] = wiki[start, end]
    return dict(sorted(joined.items()))


def _join_ranked(
    catalogue: CatalogueLayer,
    wiki: WikiLayer,
    document: Document,
    of_entries: list[Ranked],
    of_wiki: list[Ranked],
) -> list[Ranked]:
    """The candidates of both layers for each span."""
    joined, surroundings = [], None
    for span, own, public in zip(document.spans or (), of_entries, of_wiki, strict=True):
        if not own or not public:
            joined.append(own or public)
        elif sum(one.confidence for one in own) < _LEAST_CONFIDENCE:
            joined.append(public)
        else:
            surroundings = surroundings or Surroundings(catalogue.reader.catalogue, document.text)
            context = surroundings.direction(*span)
            entry = catalogue.entries.look_up(entity_key(own[0].entity, own[0].entity_id))
            described = description_direction(catalogue.reader.catalogue, max(entry, 0))
            entity = wiki.knowledge.entities.find(public[0].entity)
            lead = float(context @ (described - unit(wiki.knowledge.vectors.entities[entity])))
            # An entry without a description has no way to lose.
            log_odds = _OWN_LOG_ODDS + _LOG_ODDS_PER_COSINE * lead * bool(described.any())
            doubt = public[0].confidence / (1 + math.exp(log_odds))
            joined.append(put_first(scaled(own, 1 - doubt), public))
    return joined
