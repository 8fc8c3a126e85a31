"""The held-out pages of the wiki as a labelled set: their editors' links are the gold."""

from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikined.kb.entities import EntityTable
from wikined.linking.documents import SPLITS, Document
from wikined.store.tables import shard_paths


def read_held_out(
    articles: Path, redirects: Path, pages: Path, entities: EntityTable
) -> list[Document]:
    """The train, dev and test pages. A link to a disambiguation page is a span without gold."""
    roles: dict[str, dict[int, str]] = defaultdict(dict)
    for page in pq.read_table(pages, filters=[("role", "in", SPLITS)]).to_pylist():
        roles[page["shard"]][page["row"]] = page["role"]
    ambiguous = _disambiguation_titles(articles, redirects)

    def gold(target: str) -> str | None:
        return None if target in ambiguous and entities.find(target) < 0 else target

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


def _disambiguation_titles(articles: Path, redirects: Path) -> set[str]:
    """The titles of disambiguation pages, and of the redirects to them."""
    titles: set[str] = set()
    for shard in shard_paths(articles):
        table = pq.ParquetFile(shard).read(["title", "disambiguation"])
        titles.update(table["title"].filter(table["disambiguation"]).to_pylist())
    targets = pa.array(titles, pa.string())
    for shard in shard_paths(redirects):
        table = pq.ParquetFile(shard).read()
        titles.update(table["title"].filter(pc.is_in(table["target"], targets)).to_pylist())
    return titles
