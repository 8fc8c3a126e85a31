"""Indexing a catalogue's names and descriptions."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.kb.stored import Strings
from wikined.learning.catalogue.language import proper_nouns
from wikined.linking.catalogue.entries import Entries, entity_key
from wikined.linking.catalogue.entry_names import Source, StoredLists, WordClass
from wikined.linking.catalogue.index import INDEX, INDEX_VERSION
from wikined.linking.catalogue.indexing import hash_index, save_strings, write_index
from wikined.linking.catalogue.kinds import entry_kinds
from wikined.store.arrays import Array, offsets_of
from wikined.store.parts import write_part
from wikined.text.columns import hash_column, texts_of, utf8_of
from wikined.text.hashing import hash_strings
from wikined.text.stems import bag_hashes, mixed, stem, stem_hashes
from wikined.text.surfaces import CASED, EXACT
from wikined.text.tokens import Tokenizer, word_lines

_DESCRIBING_CHARACTERS = 2000
_TEXTS_PER_BATCH = 50_000
_SAMPLED_TITLES = 2000
_LARGE_CATALOGUE = 1000


class _Names(NamedTuple):
    written: pa.Array
    entries: Array
    sources: Array


class _Stems:
    """Numbers the stems of texts as they are met."""

    def __init__(self, language: str) -> None:
        self._tokenizer, self._is_english = Tokenizer(language), language == "en"
        self.ids: dict[str, int] = {}

    def of(self, column: pa.Array) -> StoredLists:
        """The words of each text."""
        sizes, words = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        for first in range(0, len(column), _TEXTS_PER_BATCH):
            texts = texts_of(column[first : first + _TEXTS_PER_BATCH])
            starts, ends = self._tokenizer.spans(texts)
            spelt = word_lines(texts.codes, starts, ends).split("\n")[:-1]
            ids = {word: self._id(word) for word in dict.fromkeys(spelt)}
            words.append(np.fromiter(map(ids.__getitem__, spelt), np.int32, len(spelt)))
            sizes.append(np.diff(starts.searchsorted(texts.offsets)))
        return StoredLists(offsets_of(np.concatenate(sizes)), np.concatenate(words))

    def unordered(self, texts: pa.Array, inherited: pa.Array) -> StoredLists:
        """The distinct words of each text, with the stems that it inherits.

        Stems are numbered alphabetically: in the order met, they would spell the texts out.
        """
        found, coded = self.of(texts), inherited.flatten().dictionary_encode()
        ids = [self.ids.setdefault(word, len(self.ids)) for word in coded.dictionary.to_pylist()]
        words = np.append(found.items, np.array(ids, np.int32)[coded.indices.to_numpy()])
        rows = np.repeat(np.arange(len(texts)), np.diff(found.offsets))
        rows = np.append(rows, pc.list_parent_indices(inherited).to_numpy())

        as_met = list(self.ids)
        in_order = sorted(as_met)
        self.ids = {word: number for number, word in enumerate(in_order)}
        renumbered = np.array([self.ids[word] for word in as_met], np.int32)
        pairs = np.unique(rows << 32 | renumbered[words])
        offsets = (pairs >> 32).searchsorted(np.arange(len(texts) + 1))
        return StoredLists(offsets, (pairs & 0xFFFFFFFF).astype(np.int32))

    def _id(self, word: str) -> int:
        return self.ids.setdefault(stem(word, self._is_english), len(self.ids))


def entry_hashes(keys: list[str]) -> Array:
    """The hashes by which tallies know entries. They hold in a model that is built on this one."""
    return mixed(hash_strings(EXACT, keys))


def build_entry_names(
    model: Path,
    table: pa.Table,
    labelled: Iterable[tuple[int, str]],
    word_classes: Mapping[str, WordClass],
    kind: Literal["auto", "names", "terms"],
) -> bool:
    """Write the part `names`, and return whether they count as terms.

    `labelled` are the entry and the words of each labelled mention.
    """
    entries = Entries(model)
    names, of_names, stems = _gather(table, labelled), *map(_Stems, [entries.language] * 2)
    words_of_names = of_names.of(names.written)
    words_of_entries = stems.unordered(_describing(table, entries), table["stems"].combine_chunks())
    are_terms = _are_terms(table["title"], word_classes) if kind == "auto" else kind == "terms"
    proper = proper_nouns(entries.language)
    kinds = entry_kinds(entries, are_terms, kind == "auto", proper, word_classes)
    facts = {INDEX: INDEX_VERSION, "are_terms": are_terms, "knows_language": bool(word_classes)}

    with write_part(model, "names", ["entries"], facts) as folder:
        hashes = stem_hashes(list(of_names.ids))[words_of_names.items]
        keys = list(map(entity_key, table["title"].to_pylist(), table["id"].to_pylist()))
        given = names.entries[names.sources != Source.LABEL]
        for name, array in {
            "entries": names.entries,
            "sources": names.sources,
            "bags": bag_hashes(hashes, words_of_names.offsets[:-1], words_of_names.offsets[1:]),
            "entry_hashes": entry_hashes(keys),
            "name_counts": np.bincount(given, minlength=len(table)),
            "entries_with_word": np.bincount(words_of_entries.items, minlength=len(stems.ids)),
        }.items():
            np.save(folder / f"{name}.npy", array)
        Strings.save(folder / "written", *utf8_of(names.written))
        save_strings(folder / "words", list(stems.ids))
        words_of_entries.save(folder / "words_of_entries")
        hash_index(stems.ids).save(folder / "by_word")
        hash_index(word_classes).save(folder / "word_classes")
        written, is_english = Strings(folder / "written"), entries.language == "en"
        write_index(folder / INDEX, written, names.entries, kinds, is_english, proper)
    return are_terms


def _gather(table: pa.Table, labelled: Iterable[tuple[int, str]]) -> _Names:
    """Each entry's title, then its aliases, then the mentions that are written like neither."""
    aliases = table["aliases"].combine_chunks()
    mentions = list(dict.fromkeys(labelled))
    columns = [
        (table["title"].combine_chunks(), np.arange(len(table))),
        (aliases.flatten(), pc.list_parent_indices(aliases).to_numpy()),
        (pa.array([name for _, name in mentions], pa.string()), [one for one, _ in mentions]),
    ]
    written = pa.concat_arrays([column for column, _ in columns])
    entries = np.concatenate([np.asarray(owners, np.int32) for _, owners in columns])
    sources = np.repeat(np.array(list(Source), np.int8), [len(column) for column, _ in columns])
    spellings = hash_column(CASED, written)
    _, first = np.unique(mixed(spellings) + entries.astype(np.uint64), return_index=True)
    is_new = np.isin(np.arange(len(written)), first) | (sources != Source.LABEL)
    kept = np.flatnonzero(is_new & (spellings != 0))
    kept = kept[np.argsort(entries[kept], kind="stable")]
    return _Names(written.take(kept), entries[kept], sources[kept])


def _describing(table: pa.Table, entries: Entries) -> pa.Array:
    """For each entry: its type, description and text, and the titles of what it links to."""

    def title(target: str) -> str:
        return entries.title(entry) if (entry := entries.look_up(target)) >= 0 else target

    links = table["links"].to_pylist()
    linked = pa.array([" ".join(title(one["target"]) for one in own) for own in links], pa.string())
    fields = [table[field].fill_null("") for field in ("type", "description", "text")]
    parts = [pc.utf8_slice_codeunits(one, 0, _DESCRIBING_CHARACTERS) for one in (*fields, linked)]
    return pc.binary_join_element_wise(*parts, " ")


def _are_terms(titles: pa.Array, word_classes: Mapping[str, WordClass]) -> bool:
    """Terms end in lower case, or else they are many, and mostly end in a common noun."""
    sample = titles[:: 1 + len(titles) // _SAMPLED_TITLES].to_pylist()
    last_words = [title.split()[-1] for title in sample]
    small = sum(word.isalpha() and word.islower() for word in last_words)
    nouns = sum(word_classes.get(word.lower()) == WordClass.NOUN for word in last_words)
    return 3 * small > len(sample) or (len(titles) >= _LARGE_CATALOGUE and 3 * nouns > len(sample))
