"""Making Wikipedia pages look like running text.

Editors link a name once, in full. Other text repeats it, often in short, and may be no more than
a sentence long. A ranker learns that only if its training pages are like that too.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace

from wikined.linking.documents import Document

_NAME = re.compile(r"[^\W\d_][\w'’-]*")
_REPEATS = 2
_SENTENCE = re.compile(r".+?(?:[.!?](?= )|。|$)", re.MULTILINE)
_SENTENCES = 16


def variations(page: Document, number: int) -> list[Document]:
    """Of every three pages, one stays as it is, one repeats its names, and one is cut up."""
    if number % 3 == 0:
        return [page]
    if number % 3 == 1:
        return [with_repeated_names(page)]
    return [_recased(one, number + place) for place, one in enumerate(single_sentences(page))]


def _recased(sentence: Document, number: int) -> Document:
    """Some sentences in lower case, as people type, and some in capitals, as in headlines."""
    change = {0: str.lower, 1: str.lower, 2: str.upper}.get(number % 8, str)
    text = change(sentence.text)
    return replace(sentence, text=text) if len(text) == len(sentence.text) else sentence


def single_sentences(document: Document) -> list[Document]:
    """Some sentences with links, from all over the page, each as a document of its own."""
    spans, entities = document.spans or [], document.entities or []
    starts = [start for start, _ in spans]
    sentences = []
    for match in _SENTENCE.finditer(document.text):
        first, last = match.span()
        inside = range(bisect_left(starts, first), bisect_left(starts, last))
        if inside and spans[inside[-1]][1] <= last:
            own = [(spans[place][0] - first, spans[place][1] - first) for place in inside]
            gold = [entities[place] for place in inside]
            sentences.append(replace(document, text=match[0], spans=own, entities=gold))
    return sentences[:: 1 + len(sentences) // _SENTENCES]


def with_repeated_names(document: Document) -> Document:
    """Label later uses of each linked one-word name, and of the last word of a longer one."""
    text, spans, entities = document.text, document.spans or [], document.entities or []
    named: defaultdict[str, set[str]] = defaultdict(set)
    introduced: dict[str, int] = {}
    for (start, end), entity in zip(spans, entities, strict=True):
        words = text[start:end].split()
        if entity is not None and 1 <= len(words) <= 3 and all(word[0].isupper() for word in words):
            named[words[-1]].add(entity)
            introduced.setdefault(words[-1], end)

    labelled = sorted(zip(spans, entities, strict=True), key=lambda pair: pair[0])
    starts = [start for (start, _), _ in labelled]
    found = list(_NAME.finditer(text))
    words_used = {match[0] for match in found}
    repeats: defaultdict[str, int] = defaultdict(int)
    for before, match, after in zip(found, found[1:], found[2:], strict=False):
        word = match[0]
        if len(named.get(word, ())) != 1 or match.start() < introduced[word]:
            continue
        anchor = bisect_left(starts, match.end()) - 1
        in_anchor = anchor >= 0 and labelled[anchor][0][1] > match.start()
        in_longer_name = (before[0][0].isupper() and before.end() + 1 == match.start()) or (
            after[0][0].isupper() and match.end() + 1 == after.start()
        )
        if in_anchor or in_longer_name or word.lower() in words_used or repeats[word] == _REPEATS:
            continue
        repeats[word] += 1
        labelled.append((match.span(), next(iter(named[word]))))
    return replace(
        document, spans=[span for span, _ in labelled], entities=[entity for _, entity in labelled]
    )
