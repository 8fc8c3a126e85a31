"""Counting the words, and turning the pages into word ids.

Each shard is tokenized once, into ids of its own. Those are translated when all counts are known.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikined.kb.building.pages import KbShard, link_spans, resolve, title_column, unnest
from wikined.kb.building.params import VocabParams
from wikined.kb.building.spill import scratch_folder, spell_out, sum_by_key, total_counts
from wikined.kb.corpus import Corpus, EntityText
from wikined.kb.entities import EntityTable
from wikined.kb.stored import HashIndex, Strings
from wikined.store.arrays import Array, ArrayWriter, offsets_of
from wikined.store.atomic import atomic_file, atomic_folder
from wikined.store.errors import InputError
from wikined.store.parallel.shards import in_groups, map_light
from wikined.store.parts import write_part
from wikined.store.tables import write_table
from wikined.text.characters import KINDS, UPPER, Texts
from wikined.text.columns import column_of_lines, hash_column, texts_of, utf8_of
from wikined.text.hashing import hash_spans
from wikined.text.nouns import context_rule, mark_nouns
from wikined.text.surfaces import EXACT
from wikined.text.tokens import Tokenizer, word_lines

_TITLES_AT_ONCE = 100_000
_INDEX = "by_word"
_POSITIONS = ("page_offsets", "anchor_starts", "anchor_ends")  # among the tokens


def build_vocabulary(
    shards: list[KbShard], params: VocabParams, *, model: Path, corpus: Path, work: Path
) -> dict[str, Any]:
    """Write the part `words` and the corpus, and return the part's facts."""
    language = EntityTable(model).site.language
    with scratch_folder(work) as scratch:
        groups = in_groups(shards)
        counted = map_light(partial(_count_words, model.absolute(), scratch), groups, "words")
        keys, counts = total_counts(counted)
        keys, counts = keys[counts >= params.min_count], counts[counts >= params.min_count]
        if not len(keys):
            raise InputError(
                f"no word occurs {params.min_count} times in the pages; give more text, or lower "
                "vocab.min_count"
            )
        order = np.argsort(-counts, kind="stable")
        counts = counts[order]
        by_word = HashIndex(keys, np.argsort(order).astype(np.int32))
        by_word.save(scratch / _INDEX)
        words = spell_out(keys, map_light(partial(_spellings, scratch), groups)).take(order)
        with atomic_folder(corpus) as folder:
            capitals, anchors = _write_corpus(folder, groups, scratch, len(keys))
            _write_entity_text(folder, shards, model.absolute(), scratch)

    facts = {
        "language": language,
        "tokenizer": Tokenizer.name,
        "context": context_rule(language),
        "words": len(words),
        "tokens": int(counts.sum()),
        "anchors": anchors,
    }
    with write_part(model, "words", ["entities"], facts) as folder:
        Strings.save(folder / "words", *utf8_of(words))
        by_word.save(folder / "by_word")
        np.save(folder / "counts.npy", counts)
        is_noun = mark_nouns(language, words.to_pylist(), counts, 2 * capitals > counts)
        np.save(folder / "is_noun.npy", is_noun)
    return facts


def _count_words(model: Path, scratch: Path, shards: Sequence[KbShard]) -> tuple[Array, Array]:
    """The hashes and counts of some shards' words. Their spellings wait in `scratch`."""
    tokenized = map(partial(_tokenize, EntityTable(model), scratch), shards)
    words, keys, counts = zip(*tokenized, strict=True)
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    spellings = pa.table({"key": distinct, "word": pa.concat_arrays(words).take(first)})
    write_table(scratch / shards[0].path.name, spellings)
    return sum_by_key(np.concatenate(keys), np.concatenate(counts))


def _tokenize(
    entities: EntityTable, scratch: Path, shard: KbShard
) -> tuple[pa.Array, Array, Array]:
    """Save a shard as numbers of spellings, and return each spelling's word, hash and count."""
    table = shard.read("text", "links")
    texts = texts_of(table["text"])
    starts, ends = Tokenizer(entities.site.language).spans(texts)
    encoded = pa.array(hash_spans(EXACT, texts.codes, starts, ends)).dictionary_encode()
    tokens = encoded.indices.to_numpy()
    examples = np.empty(len(encoded.dictionary), np.int64)
    examples[tokens] = np.arange(len(tokens))

    words = column_of_lines(word_lines(texts.codes, starts[examples], ends[examples]))
    keys, counts = hash_column(EXACT, words), np.bincount(tokens)
    is_capitalised = KINDS.covering(texts.codes)[texts.codes[starts[examples]]] & UPPER > 0

    links = unnest(table, "links")
    link_starts, link_ends = link_spans(links, texts.offsets)
    with atomic_file(_arrays_path(scratch, shard), durable=False) as path, path.open("wb") as file:
        np.savez(
            file,
            keys=keys,
            capitals=np.where(is_capitalised, counts, 0),
            tokens=tokens,
            page_ends=np.searchsorted(starts, texts.offsets[1:]),
            anchor_pages=links.pages,
            anchor_starts=np.searchsorted(ends, link_starts, "right"),
            anchor_ends=np.searchsorted(starts, link_ends),
            anchor_entities=resolve(entities, links.items.field("target")),
        )
    return words, keys, counts


def _arrays_path(scratch: Path, shard: KbShard) -> Path:
    return scratch / f"{shard.path.stem}.npz"


def _spellings(scratch: Path, shards: Sequence[KbShard]) -> tuple[Array, pa.Array]:
    """Those of some shards' words that the vocabulary has, with their hashes."""
    table = pq.ParquetFile(scratch / shards[0].path.name).read(use_threads=False).combine_chunks()
    table = table.filter(HashIndex.open(scratch / _INDEX).get_many(table["key"].to_numpy()) >= 0)
    return table["key"].to_numpy(), table["word"].combine_chunks()


def _write_corpus(
    folder: Path, groups: list[Sequence[KbShard]], scratch: Path, words: int
) -> tuple[Array, int]:
    """Return how often each word is capitalised, and the number of anchors."""
    capitals = np.zeros(words, np.int64)
    with _writers(Corpus.files(folder)) as out:
        out["page_offsets"].append(np.zeros(1))
        for piece, (ids, counts) in map_light(partial(_translate, scratch), groups, "corpus"):
            capitals[ids] += counts
            before = out["tokens"].length
            for name, values in piece.items():
                out[name].append(values + before if name in _POSITIONS else values)
    return capitals, out["anchor_entities"].length


def _translate(
    scratch: Path, shards: Sequence[KbShard]
) -> tuple[dict[str, Array], tuple[Array, Array]]:
    """Some shards as a piece of the corpus, and its capitalised words with their counts."""
    by_word, before = HashIndex.open(scratch / _INDEX), 0
    piece: defaultdict[str, list[Array]] = defaultdict(list)
    capitalised, counts = [], []
    for shard in shards:
        with np.load(_arrays_path(scratch, shard)) as file:
            saved = dict(file)
        ids = by_word.get_many(saved["keys"])
        counted = (ids >= 0) & (saved["capitals"] > 0)
        capitalised.append(ids[counted])
        counts.append(saved["capitals"][counted])
        tokens = ids[saved["tokens"]]
        positions = before + offsets_of(tokens >= 0)
        before = positions[-1]
        page_ends, starts = positions[saved["page_ends"]], positions[saved["anchor_starts"]]
        # An empty anchor at the very end of a page would seem to open the next one.
        kept = (saved["anchor_entities"] >= 0) & (starts < page_ends[saved["anchor_pages"]])
        piece["tokens"].append(tokens[tokens >= 0])
        piece["page_offsets"].append(page_ends)
        piece["anchor_starts"].append(starts[kept])
        piece["anchor_ends"].append(positions[saved["anchor_ends"][kept]])
        piece["anchor_entities"].append(saved["anchor_entities"][kept])
    joined = {name: np.concatenate(arrays) for name, arrays in piece.items()}
    return joined, sum_by_key(np.concatenate(capitalised), np.concatenate(counts))


def _write_entity_text(folder: Path, shards: list[KbShard], model: Path, scratch: Path) -> None:
    owners = np.concatenate([shard.entities for shard in shards])
    pages = np.full(len(EntityTable(model)), -1)
    pages[owners[owners >= 0]] = np.flatnonzero(owners >= 0)
    firsts = range(0, len(pages), _TITLES_AT_ONCE)
    with _writers(EntityText.files(folder)) as out:
        out["pages"].append(pages)
        out["title_offsets"].append(np.zeros(1))
        for words, title_ends in map_light(partial(_title_words, model, scratch), firsts):
            out["title_offsets"].append(out["title_words"].length + title_ends)
            out["title_words"].append(words)


def _title_words(model: Path, scratch: Path, first: int) -> tuple[Array, Array]:
    """The known words of a batch of titles, and where each title's end."""
    entities = EntityTable(model)
    texts = texts_of(title_column(entities).slice(first, _TITLES_AT_ONCE))
    starts, ends = Tokenizer(entities.site.language).spans(texts)
    words = HashIndex.open(scratch / _INDEX).get_many(_word_keys(texts, starts, ends))
    return words[words >= 0], np.searchsorted(starts[words >= 0], texts.offsets[1:])


def _word_keys(texts: Texts, starts: Array, ends: Array) -> Array:
    return hash_column(EXACT, column_of_lines(word_lines(texts.codes, starts, ends)))


@contextmanager
def _writers(files: dict[str, tuple[Path, type]]) -> Iterator[dict[str, ArrayWriter]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(ArrayWriter(*file)) for name, file in files.items()}
