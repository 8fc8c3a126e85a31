from small_kb import build_kb, page, page_roles

from wikined.kb.building.descriptions import build_descriptions
from wikined.kb.descriptions import Descriptions
from wikined.kb.entities import EntityTable


def test_each_page_describes_its_own_entity(tmp_path):
    titles = [f"Été {number}" for number in range(20)]
    pages = [page(title, f"{title} is near [[Oz]] bay. Few go there.") for title in titles]
    pages[5:5] = [page("Empty"), page("List", "Many things.", disambiguation=True), pages[0]]
    model = build_kb(tmp_path, pages, shards=3)
    entities = EntityTable(model)
    assert Descriptions(model).get(0) is None

    articles, roles = tmp_path / "artifacts/articles", tmp_path / "artifacts/pages.parquet"
    assert build_descriptions(articles, roles, model) == len(titles)
    assert "test" in page_roles(tmp_path)
    expected = {title: f"{title} is near Oz bay." for title in titles} | {"Empty": None, "Oz": None}
    descriptions = Descriptions(model)
    assert {entities.title(e): descriptions.get(e) for e in range(len(entities))} == expected
