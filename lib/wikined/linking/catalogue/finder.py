"""Finding a catalogue's names in raw text: by rules, to which labels add trees."""

from collections.abc import Sequence

import numpy as np

from wikined.linking.backend import LikelySpans
from wikined.linking.catalogue.backend import CatalogueBackend
from wikined.linking.catalogue.span_features import span_features
from wikined.linking.catalogue.spans import propose
from wikined.linking.catalogue.words import TextWords
from wikined.linking.ranking.forest import Forest
from wikined.linking.recipe import unknown_rule
from wikined.linking.text import Text
from wikined.store.arrays import Array
from wikined.store.parts import open_part

PART, VERSION = "catalogue_finder", "catalogue spans/1"
_THRESHOLD = 0.35
_LOG_ODDS_PER_WORD = 0.01  # so that of two spans which the rules accept, the longer wins


class CatalogueFinder:
    """The stored finder of a catalogue."""

    def __init__(self, backend: CatalogueBackend) -> None:
        part = open_part(backend.catalogue.model, PART)
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self._backend, self.shortened = backend, backend.shortened
        self._columns = part.facts["features"]
        self._trees = Forest.open(part.folder / "spans")

    def knows(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words are in a name or in the language."""
        language, respeller = self._backend.catalogue.language, self._backend.catalogue.respeller
        return np.asarray(respeller.bearers(language.stems(words)) > 0) | language.are_common(words)

    def likely_spans(self, text: Text, concepts: bool) -> LikelySpans:
        """An entry counts as a name, even where it is a concept."""
        words = TextWords(self._backend.catalogue, text)
        spans = propose(words, self._backend.same_names)
        features = span_features(words, spans)
        rows = np.stack([features[name] for name in self._columns], axis=1, dtype=np.float32)
        log_odds = features["rule"] + self._trees.score(rows)
        log_odds += _LOG_ODDS_PER_WORD * features["words"]
        likely = np.flatnonzero(1 / (1 + np.exp(-log_odds)) >= _THRESHOLD)
        likely = likely[np.argsort(-log_odds[likely], kind="stable")]
        first, last, starts, ends = (column[likely] for column in spans[:4])
        return LikelySpans(first, last, starts, ends, np.ones(len(likely), np.bool_))
