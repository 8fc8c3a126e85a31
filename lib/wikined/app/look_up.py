"""`wikined neighbors`, `wikined info` and `wikined export`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wikined.app.out_file import check_out
from wikined.app.terminal import table
from wikined.datasets.known_entities import KnownEntities
from wikined.embedding.lookup import Embeddings, Entity
from wikined.kb.dictionary import Dictionary
from wikined.kb.vocabulary import Vocabulary
from wikined.linking.catalogue.backend import RANKER_PART
from wikined.linking.catalogue.entries import has_entries
from wikined.linking.loader import open_model
from wikined.linking.ranking.ranker import ranker_names
from wikined.store.damage import verify_model
from wikined.store.errors import InputError
from wikined.store.lines import suffix
from wikined.store.parts import has_part, open_part
from wikined.store.records import FORMATS
from wikined.wiki.site import Site


def neighbors(arguments: Namespace) -> None:
    """Print the words or entities nearest to a name."""
    embeddings = Embeddings(arguments.model)
    query = _query(embeddings, arguments.name, arguments.kind)
    among = arguments.among or ("entities" if isinstance(query, Entity) else "words")
    search = embeddings.nearest_entities if among == "entities" else embeddings.nearest_words
    found = search(query, arguments.count)
    if arguments.json:
        print(json.dumps([asdict(neighbor) for neighbor in found]))
    else:
        print(table((f"{neighbor.similarity:.3f}", neighbor.name) for neighbor in found))


def info(arguments: Namespace) -> None:
    """Verify every file of a model, and print what it holds."""
    description = _describe(arguments.model)
    if arguments.json:
        print(json.dumps(description))
    else:
        print(table((name, _shown(value)) for name, value in description.items()))


def export(arguments: Namespace) -> None:
    """Write the vectors to a file."""
    from wikined.embedding.export import export as write_vectors

    is_parquet = FORMATS.get(suffix(arguments.out)) == "parquet"
    out_format = arguments.format or ("parquet" if is_parquet else "word2vec")
    check_out(arguments.out, out_format, arguments.model)
    write_vectors(arguments.model, out_format, arguments.out)


def _query(embeddings: Embeddings, name: str, kind: str | None) -> str | Entity:
    """Unless told, a name in lower case is tried as a word first, and any other as a title."""
    if kind:
        return Entity(name) if kind == "entity" else name
    queries: list[str | Entity] = [name, Entity(name)] if name.islower() else [Entity(name), name]
    misses = []
    for query in queries:
        try:
            embeddings.vector(query)
        except InputError as miss:
            misses.append(str(miss))
        else:
            return query
    raise InputError("\n".join(misses))


def _describe(model: Path) -> dict[str, Any]:
    # A folder that is no model is refused before all that lies in it is searched for parts.
    entities = KnownEntities(model)
    parts = verify_model(model)
    description: dict[str, Any] = {
        "format_version": max(part.format_version for part in parts.values())
    }
    if entities.wiki:
        description |= _describe_wiki(model, entities.wiki.site)
    if has_entries(model):
        entries = open_part(model, "entries").facts
        description |= {"language": entries["language"], "entries": entries["entries"]}
        description["entries_calibrated"] = open_part(model, RANKER_PART).facts["calibrated"]
    for name in ranker_names(model):
        open_model(
            model, name
        )  # refuses a recipe, feature or finder that this version does not know
    has_ids = has_part(model, "wikidata") and bool(open_part(model, "wikidata"))
    return description | {"rankers": ranker_names(model), "wikidata_ids": has_ids}


def _describe_wiki(model: Path, site: Site) -> dict[str, Any]:
    Vocabulary(model), Dictionary(model)  # these check the tokenizer and the name forms
    words, graph, dictionary, vectors = (
        open_part(model, name).facts for name in ("words", "graph", "dictionary", "vectors")
    )
    return {
        "wiki": site.name,
        "language": site.language,
        "tokenizer": words["tokenizer"],
        "tokens": words["tokens"],
        "words": vectors["words"],
        "entities": vectors["entities"],
        "links": graph["links"],
        "surfaces": dictionary["surfaces"],
        "dim": vectors["dim"],
    }


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return (", ".join(value) if isinstance(value, list) else str(value or "")) or "none"
