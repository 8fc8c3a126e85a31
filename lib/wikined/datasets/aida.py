"""AIDA CoNLL-YAGO (Hoffart et al. 2011): the joined TSV, or the annotations with CoNLL-2003."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wikined.datasets.titles import gold_title, title_from_yago
from wikined.linking.documents import Document
from wikined.store.errors import InputError
from wikined.store.lines import fault, numbered_lines

JOINED = "AIDA-YAGO2-dataset.tsv"
ANNOTATIONS = "AIDA-YAGO2-annotations.tsv"
CONLL_FILES = ("eng.train", "eng.testa", "eng.testb")
DOCUMENT_START = "-DOCSTART-"

_HEADER = re.compile(r"-DOCSTART- \((\d+(?:test[ab])?)\b")

_Rows = list[tuple[int, list[str]]]


@dataclass
class _Tokens:
    """A document's tokens, and its mentions as (first token, token after the last, YAGO name)."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    sentence_starts: set[int] = field(default_factory=set)
    mentions: list[tuple[int, int, str]] = field(default_factory=list)


def read_joined(path: Path, split: str = "test") -> list[Document]:
    """A TSV of tokens with their labels, as AIDA's Java program writes it, and as KORE50 comes."""
    named = [(name, _joined_tokens(path, rows)) for name, rows in _sections(path)]
    return _documents(named, split)


def read_annotated(folder: Path) -> list[Document]:
    """Join the annotations with the text of CoNLL-2003."""
    texts = [tokens for name in CONLL_FILES for tokens in _read_conll(folder / name)]
    sections = _sections(folder / ANNOTATIONS)
    if len(texts) != len(sections):
        raise InputError(
            f"{folder / ANNOTATIONS} has {len(sections)} documents, "
            f"but {', '.join(CONLL_FILES)} have {len(texts)}"
        )
    for (_, rows), tokens in zip(sections, texts, strict=True):
        _mark_mentions(folder / ANNOTATIONS, rows, tokens)
    return _documents([(name, tokens) for (name, _), tokens in zip(sections, texts, strict=True)])


def _sections(path: Path) -> list[tuple[str, _Rows]]:
    """Each document's name, and its lines split into columns. A blank line has none."""
    sections: list[tuple[str, _Rows]] = []
    for number, line in numbered_lines(path):
        line = line.strip()
        if header := _HEADER.match(line):
            sections.append((header[1], []))
        elif line.startswith(DOCUMENT_START) or (line and not sections):
            raise fault(path, number, "expected a line such as '-DOCSTART- (1 EU)'")
        elif sections:
            columns = [column.strip() for column in line.split("\t")] if line else []
            sections[-1][1].append((number, columns))
    return sections


def _joined_tokens(path: Path, rows: _Rows) -> _Tokens:
    tokens = _Tokens()
    for number, columns in rows:
        position = len(tokens.words)
        if not columns:
            tokens.sentence_starts.add(position)
            continue
        tokens.words.append(columns[0])
        if len(columns) == 1 and not re.search(r"[ ,;][BI][ ,;]", columns[0]):
            continue
        if len(columns) < 4 or columns[1] not in ("B", "I"):
            raise fault(path, number, "expected token, B or I, mention and entity, between tabs")
        if columns[1] == "B":
            tokens.mentions.append((position, position + 1, columns[3]))
        elif tokens.mentions and tokens.mentions[-1][1] == position:
            first, _, name = tokens.mentions.pop()
            tokens.mentions.append((first, position + 1, name))
        else:
            raise fault(path, number, "a token marked I does not follow a mention's token")
    return tokens


def _read_conll(path: Path) -> Iterator[_Tokens]:
    """Copies differ in whether `-DOCSTART-` comes before or after its document."""
    tokens = _Tokens()
    for number, line in numbered_lines(path):
        columns = line.split()
        if not columns:
            tokens.sentence_starts.add(len(tokens.words))
        elif columns[0] == DOCUMENT_START:
            if tokens.words:
                yield tokens
            tokens = _Tokens()
        elif len(columns) < 2 or not columns[-1].startswith(("O", "B-", "I-")):
            raise fault(path, number, "expected a token first and a tag such as I-PER or O last")
        else:
            tokens.words.append(columns[0])
            tokens.tags.append(columns[-1])
    if tokens.words:
        yield tokens


def _mark_mentions(path: Path, rows: _Rows, tokens: _Tokens) -> None:
    """An annotation gives a mention's first token. It runs on while the CoNLL tag does."""
    names = {}
    for number, columns in rows:
        if not columns:
            continue
        if len(columns) < 2 or not re.fullmatch(r"[0-9]{1,9}", columns[0]):
            raise fault(path, number, "expected a token's index, a tab and an entity")
        first = int(columns[0])
        if first >= len(tokens.tags) or tokens.tags[first] == "O":
            raise fault(path, number, f"token {first} is no name in this copy of CoNLL-2003")
        names[first] = columns[1]
    for first, name in sorted(names.items()):
        inside, end = "I" + tokens.tags[first][1:], first + 1
        while end < len(tokens.tags) and tokens.tags[end] == inside and end not in names:
            end += 1
        tokens.mentions.append((first, end, name))


def _documents(named: list[tuple[str, _Tokens]], split: str = "test") -> list[Document]:
    """Unmarked documents are for training beside marked ones, and else of `split`, as in KORE50."""
    unmarked = "train" if any("test" in name for name, _ in named) else split
    splits = {"testa": "dev", "testb": "test"}
    return [_document(name, tokens, splits.get(name[-5:], unmarked)) for name, tokens in named]


def _document(name: str, tokens: _Tokens, split: str) -> Document:
    """Put spaces between tokens, and line breaks between sentences, but none within a mention."""
    within = {token for first, end, _ in tokens.mentions for token in range(first + 1, end)}
    breaks = tokens.sentence_starts - within
    pieces, starts = [], [0]
    for position, word in enumerate(tokens.words):
        pieces.append(word + ("\n" if position + 1 in breaks else " "))
        starts.append(starts[-1] + len(word) + 1)
    spans = [(starts[first], starts[end] - 1) for first, end, _ in tokens.mentions]
    entities = [gold_title(yago) for *_, yago in tokens.mentions]
    entities = [name and title_from_yago(name) for name in entities]
    return Document(name, "".join(pieces)[:-1], spans, entities, split=split)
