"""Finding a catalogue's names in raw text: by rules, to which labels add trees."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wikined.linking.catalogue.entry_names import WordClass
from wikined.linking.catalogue.passage import CatalogueReader
from wikined.linking.catalogue.span_features import span_features
from wikined.linking.catalogue.spans import propose
from wikined.linking.catalogue.words import TextWords
from wikined.linking.mentions.whole_text import Found, find_in_whole
from wikined.linking.ranking.forest import Forest
from wikined.linking.recipe import unknown_rule
from wikined.store.arrays import Array
from wikined.store.parts import open_part

PART, VERSION = "catalogue_finder", "catalogue spans/1"
_THRESHOLD = 0.35
_LOG_ODDS_PER_WORD = 0.01  # so that of two spans which the rules accept, the longer wins


class CatalogueFinder:
    """The stored finder of a catalogue."""

    def __init__(self, reader: CatalogueReader) -> None:
        part = open_part(reader.model, PART)
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self._reader, self._columns = reader, part.facts["features"]
        self._trees = Forest.open(part.folder / "spans")

    def find(self, texts: Sequence[str]) -> list[Found]:
        """Each text's mentions in order."""
        find_in_blocks = partial(map, self._find_in)
        return find_in_whole(texts, find_in_blocks, self._knows, self._reader.shortened)

    def _knows(self, words: Sequence[str]) -> Array:
        catalogue = self._reader.catalogue
        is_named = catalogue.word_ids(catalogue.stems(words)) >= 0
        return np.asarray(is_named | (catalogue.word_classes(words) != WordClass.UNKNOWN))

    def _find_in(self, text: str) -> Found:
        words = TextWords(self._reader.catalogue, text)
        if not words.spelt or not len((spans := propose(words)).name):
            return {}
        features = span_features(words, spans)
        rows = np.stack([features[name] for name in self._columns], axis=1, dtype=np.float32)
        log_odds = (
            features["rule"] + self._trees.score(rows) + _LOG_ODDS_PER_WORD * features["words"]
        )
        likely = np.flatnonzero(1 / (1 + np.exp(-log_odds)) >= _THRESHOLD)
        taken, found = np.zeros(len(words.spelt), np.bool_), {}
        names = self._reader.catalogue.names.written
        for row in likely[np.argsort(-log_odds[likely], kind="stable")].tolist():
            first, last = spans.first[row], spans.last[row]
            if not taken[first : last + 1].any():
                taken[first : last + 1] = True
                given = names[spans.name[row]] if spans.name[row] >= 0 else ""
                found[words.with_signs(first, last, given)] = True
        return found
