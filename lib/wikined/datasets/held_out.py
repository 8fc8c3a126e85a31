"""The held-out pages of the wiki as a labelled set: their editors' links are the gold."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from wikined.kb.building.redirects import RedirectHashes, redirect_groups
from wikined.kb.entities import EntityTable
from wikined.linking.documents import SPLITS, Document
from wikined.store.arrays import Array
from wikined.store.parallel.shards import in_groups, map_light
from wikined.store.tables import read_column, shard_paths
from wikined.text.columns import hash_column
from wikined.text.surfaces import EXACT


def read_held_out(
    articles: Path, redirects: Path, pages: Path, entities: EntityTable
) -> list[Document]:
    """The train, dev and test pages. A link to a disambiguation page is a span without gold."""
    roles: dict[str, dict[int, str]] = defaultdict(dict)
    for page in pq.read_table(pages, filters=[("role", "in", SPLITS)]).to_pylist():
        roles[page["shard"]][page["row"]] = page["role"]
    ambiguous = _disambiguation_titles(articles, redirects)

    def gold(target: str) -> str | None:
        return None if EXACT.hash(target) in ambiguous and entities.find(target) < 0 else target

    documents = []
    for shard, role_of_row in sorted(roles.items()):
        table = pq.ParquetFile(articles / shard).read(["title", "text", "links", "aliases"])
        rows = table.take(list(role_of_row)).to_pylist()
        for page, role in zip(rows, role_of_row.values(), strict=True):
            spans = [(link["start"], link["end"]) for link in page["links"]]
            titles = [gold(link["target"]) for link in page["links"]]
            names = [page["title"], *page["aliases"]]
            documents.append(Document(names[0], page["text"], spans, titles, None, role, names))
    return documents


def _disambiguation_titles(articles: Path, redirects: Path) -> set[int]:
    """The hashes of the titles of disambiguation pages, and of the redirects to them."""
    marked = map_light(_marked_titles, in_groups(shard_paths(articles.absolute())))
    titles = np.concatenate(list(marked))
    hashes = RedirectHashes.read(redirect_groups(redirects))
    return {*titles.tolist(), *hashes.titles[np.isin(hashes.targets, titles)].tolist()}


def _marked_titles(paths: Sequence[Path]) -> Array:
    titles = read_column(paths, "title").filter(read_column(paths, "disambiguation"))
    return hash_column(EXACT, titles)
