"""Indexing a catalogue's names and descriptions."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikined.kb.stored import HashIndex, Strings
from wikined.linking.catalogue.entries import Entries, entity_key
from wikined.linking.catalogue.entry_names import Postings, Source, StoredLists, WordClass, rarity
from wikined.store.arrays import Array, offsets_of
from wikined.store.parts import write_part
from wikined.text.characters import to_codes
from wikined.text.columns import hash_column, texts_of, utf8_of
from wikined.text.hashing import hash_strings
from wikined.text.stems import STEMS_VERSION, bag_hashes, mixed, stem, stem_hashes, trigrams
from wikined.text.surfaces import EXACT, LOOSE
from wikined.text.tokens import Tokenizer, word_lines

Kind = Literal["auto", "names", "terms"]

_DESCRIBING_CHARACTERS = 2000
_TEXTS_PER_BATCH = 50_000
_SHORTEST_ROOT = 4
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

        New stems are numbered alphabetically: in the order met, they would spell the texts out.
        """
        named = len(self.ids)
        found, coded = self.of(texts), inherited.flatten().dictionary_encode()
        ids = [self.ids.setdefault(word, len(self.ids)) for word in coded.dictionary.to_pylist()]
        words = np.append(found.items, np.array(ids, np.int32)[coded.indices.to_numpy()])
        rows = np.repeat(np.arange(len(texts)), np.diff(found.offsets))
        rows = np.append(rows, pc.list_parent_indices(inherited).to_numpy())

        as_met = list(self.ids)
        in_order = as_met[:named] + sorted(as_met[named:])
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
    kind: Kind,
) -> bool:
    """Write the part `names`, and return whether they count as terms.

    `labelled` are the entry and the words of each labelled mention.
    """
    entries = Entries(model)
    names, stems = _gather(table, labelled), _Stems(entries.language)
    words_of_names = stems.of(names.written)
    words_of_entries = stems.unordered(_describing(table, entries), table["stems"].combine_chunks())
    words = list(stems.ids)
    are_terms = _are_terms(table["title"], word_classes) if kind == "auto" else kind == "terms"
    facts = {"stems": STEMS_VERSION, "are_terms": are_terms, "knows_language": bool(word_classes)}

    with write_part(model, "names", ["entries"], facts) as folder:
        offsets = words_of_names.offsets
        bags = bag_hashes(stem_hashes(words)[words_of_names.items], offsets[:-1], offsets[1:])
        spellings, every_name = hash_column(LOOSE, names.written), np.arange(len(bags))
        by_trigram, trigram_norms = _index_trigrams(words_of_names, words)
        names_with_word = np.bincount(words_of_names.items, minlength=len(words))
        keys = list(map(entity_key, table["title"].to_pylist(), table["id"].to_pylist()))
        given = names.entries[names.sources != Source.LABEL]
        for name, array in {
            "entries": names.entries,
            "sources": names.sources,
            "bags": bags,
            "spellings": spellings,
            "trigram_norms": trigram_norms,
            "names_with_word": names_with_word,
            "entry_hashes": entry_hashes(keys),
            "name_counts": np.bincount(given, minlength=len(table)),
            "entries_with_word": np.bincount(words_of_entries.items, minlength=len(words)),
        }.items():
            np.save(folder / f"{name}.npy", array)
        Strings.save(folder / "written", *utf8_of(names.written))
        Strings.save(folder / "words", *utf8_of(pa.array(words, pa.string())))
        words_of_names.save(folder / "words_of_names")
        words_of_entries.save(folder / "words_of_entries")
        Postings.build(bags, every_name).save(folder / "by_bag")
        Postings.build(spellings, every_name).save(folder / "by_spelling")
        by_trigram.save(folder / "by_trigram")
        _index({word: number for number, word in enumerate(words)}).save(folder / "by_word")
        named = np.flatnonzero(names_with_word).tolist()
        roots = {words[one][:-1]: one for one in named if len(words[one]) > _SHORTEST_ROOT}
        _index(roots).save(folder / "by_root")
        _index(word_classes).save(folder / "word_classes")
    return are_terms


def _index(numbers: Mapping[str, int]) -> HashIndex:
    values = np.fromiter(numbers.values(), np.int32, len(numbers))
    return HashIndex.build(hash_strings(EXACT, list(numbers)), values)


def _gather(table: pa.Table, labelled: Iterable[tuple[int, str]]) -> _Names:
    """Each entry's title, then its aliases, then the mentions that are spelt like neither."""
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
    spellings = hash_column(LOOSE, written)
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


def _index_trigrams(words_of_names: StoredLists, words: list[str]) -> tuple[Postings, Array]:
    """The names of each trigram, and the length of each name's vector of their rarities."""
    places, hashes = trigrams(to_codes(f" {' '.join(words)} "))
    word_starts = offsets_of([len(word) + 1 for word in words])
    uses, grams = StoredLists(places.searchsorted(word_starts), hashes).joined(words_of_names.items)
    sizes = np.diff(words_of_names.offsets)
    names = np.repeat(np.arange(len(sizes), dtype=np.uint64), sizes)[uses]
    pairs = np.unique(grams << np.uint64(32) | names)
    postings = Postings.build(pairs >> np.uint64(32), pairs & np.uint64(0xFFFFFFFF))
    bearers = np.diff(postings.names.offsets)
    squares = np.repeat(rarity(bearers, len(sizes)) ** 2, bearers)
    return postings, np.sqrt(np.bincount(postings.names.items, squares, len(sizes)), dtype="f4")


def _are_terms(titles: pa.Array, word_classes: Mapping[str, WordClass]) -> bool:
    """Terms end in lower case, or else they are many, and mostly end in a common noun."""
    sample = titles[:: 1 + len(titles) // _SAMPLED_TITLES].to_pylist()
    last_words = [title.split()[-1] for title in sample]
    small = sum(word.isalpha() and word.islower() for word in last_words)
    nouns = sum(word_classes.get(word.lower()) == WordClass.NOUN for word in last_words)
    return 3 * small > len(sample) or (len(titles) >= _LARGE_CATALOGUE and 3 * nouns > len(sample))
