from types import SimpleNamespace

import pyarrow as pa

from wikined.datasets.held_out import read_held_out
from wikined.linking.documents import Document
from wikined.store.tables import write_table
from wikined.wiki.articles import ARTICLES, REDIRECTS


def test_links_are_gold_unless_they_lead_to_a_disambiguation_page(tmp_path):
    targets = ["Known", "Red link", "Choice", "Choices"]
    links = [{"start": n, "end": n + 1, "target": title} for n, title in enumerate(targets)]
    articles = [
        {"title": title, "text": "abcd", "links": links, "disambiguation": title == "Choice"}
        | {"aliases": ["Bold"]}
        for title in ("Known", "Choice", "Held out")
    ]
    redirects = [{"title": "Choices", "target": "Choice"}]
    pages = {"shard": ["0.parquet"] * 3, "row": [0, 1, 2], "role": ["kb", "kb", "dev"]}
    write_table(tmp_path / "articles/0.parquet", pa.Table.from_pylist(articles, ARTICLES))
    write_table(tmp_path / "redirects/0.parquet", pa.Table.from_pylist(redirects, REDIRECTS))
    write_table(tmp_path / "pages.parquet", pa.table(pages))
    entities = SimpleNamespace(find=lambda title: 0 if title == "Known" else -1)

    paths = (tmp_path / name for name in ("articles", "redirects", "pages.parquet"))
    spans, gold = [(n, n + 1) for n in range(4)], ["Known", "Red link", None, None]
    assert read_held_out(*paths, entities) == [
        Document("Held out", "abcd", spans, gold, split="dev", own_names=["Held out", "Bold"])
    ]
