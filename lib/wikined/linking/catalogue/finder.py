"""Finding a catalogue's names in raw text: by rules, to which labels add trees."""

from collections.abc import Iterator, Sequence

import numpy as np

from wikined.linking.backend import LikelySpans
from wikined.linking.catalogue.backend import CatalogueBackend
from wikined.linking.catalogue.entry_names import WordClass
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
        part = open_part(backend.model, PART)
        if part.facts["version"] != VERSION:
            raise unknown_rule(str(part.folder), "finder", part.facts["version"])
        self._catalogue, self.shortened = backend.catalogue, backend.shortened
        self._columns = part.facts["features"]
        self._trees = Forest.open(part.folder / "spans")

    def knows(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words are in a name or in the language."""
        catalogue = self._catalogue
        is_named = catalogue.word_ids(catalogue.stems(words)) >= 0
        return np.asarray(is_named | (catalogue.word_classes(words) != WordClass.UNKNOWN))

    def likely_spans(self, text: Text, concepts: bool) -> LikelySpans:
        """An entry counts as a name, even where it is a concept."""
        spans = []
        for number in range(len(text.strings)):
            word, character = text.first_words[number], text.characters.offsets[number]
            for first, last, start, end in self._likely_in(text.part([text.whole(number)])):
                spans.append((word + first, word + last, character + start, character + end))
        firsts, lasts, starts, ends = np.array(spans, np.int64).reshape(-1, 4).T.copy()
        return LikelySpans(firsts, lasts, starts, ends, np.ones(len(spans), np.bool_))

    def _likely_in(self, text: Text) -> Iterator[tuple[int, int, int, int]]:
        words = TextWords(self._catalogue, text)
        if not words.spelt or not len((spans := propose(words)).name):
            return
        features = span_features(words, spans)
        rows = np.stack([features[name] for name in self._columns], axis=1, dtype=np.float32)
        log_odds = (
            features["rule"] + self._trees.score(rows) + _LOG_ODDS_PER_WORD * features["words"]
        )
        likely = np.flatnonzero(1 / (1 + np.exp(-log_odds)) >= _THRESHOLD)
        names = self._catalogue.names.written
        for row in likely[np.argsort(-log_odds[likely], kind="stable")].tolist():
            first, last = spans.first[row], spans.last[row]
            given = names[spans.name[row]] if spans.name[row] >= 0 else ""
            yield first, last, *words.with_signs(first, last, given)
