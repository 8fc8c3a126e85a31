"""The Reconciliation Service API."""

import json
import os
from pathlib import Path

import pytest

import catalogues

pytest.importorskip("fastapi")
from fastapi.testclient import TestClient

from wikined.app.server.api import create_app

ROWS = catalogues.THINGS + "a/b&c,<b>Kiln</b>,<script>x</script>,,product,javascript:alert(1)\n"
QUERIES = {
    "exact": {"query": "thames office"},
    "namesakes": {"query": "Orla Fenwick", "type": "person", "type_strict": "should"},
    "told apart": {
        "query": "Orla Fenwick",
        "limit": 1,
        "properties": [{"pid": "job", "v": [{"id": "x", "name": "payroll accountant"}, 7]}],
    },
    "other type": {"query": "Thames Office", "type": ["person", "server"]},
    "no name": {"properties": [{"pid": "job", "v": True}]},
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    model = catalogues.build(tmp_path_factory.mktemp("reconcile"), ROWS)
    return TestClient(create_app(model, origins=["https://refine.example"]))


def reconciled(service, queries=QUERIES):
    return service.post("/reconcile", data={"queries": json.dumps(queries)})


def suggested(service, prefix, **options):
    return service.get("/reconcile/suggest/entity", params={"prefix": prefix, **options}).json()


def test_a_batch_is_matched_with_its_types_and_properties(service):
    answer = reconciled(service).json()
    assert answer == service.get("/reconcile", params={"queries": json.dumps(QUERIES)}).json()
    results = {key: value["result"] for key, value in answer.items()}
    assert (results["exact"][0]["id"], results["exact"][0]["match"]) == ("o-2", True)
    assert {(r["id"], r["match"]) for r in results["namesakes"]} == {("e-1", False), ("e-2", False)}
    assert [result["id"] for result in results["told apart"]] == ["e-1"]
    assert not any(r["match"] or r["id"] == "o-2" for r in results["other type"])
    assert results["no name"] == []


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ([], "queries: Input should be an object"),
        ({"q": {"query": "a", "limit": "many"}}, "queries.q.limit"),
        ({"q": {"query": "a", "type": "Q5"}}, "types must be among"),
        ({str(number): {} for number in range(10_001)}, "over the limit"),
    ],
)
def test_a_faulty_batch_is_refused(service, queries, message):
    answer = reconciled(service, queries)
    assert answer.status_code == 422 and message in answer.json()["detail"]


@pytest.mark.parametrize(("prefix", "first"), [("tha", "o-2"), ("s-2", "s-2"), ("RDG", "o-2")])
def test_entities_are_suggested_by_prefix_id_and_alias(service, prefix, first):
    assert suggested(service, prefix)["result"][0]["id"] == first


def test_the_cursor_skips_suggestions(service):
    every = suggested(service, "Orla Fenwick")["result"]
    assert len(every) > 1 and suggested(service, "Orla Fenwick", cursor=1)["result"] == every[1:]


def test_the_preview_shows_a_row_as_text(service):
    address = service.get("/reconcile").json()["preview"]["url"]
    page = service.get(address.replace("{{id}}", "a%2Fb%26c")).text
    assert "&lt;b&gt;Kiln" in page and "<script" not in page and "javascript" not in page
    assert 'href="https://intra.example/e-1"' in service.get(address.replace("{{id}}", "e-1")).text
    assert service.get(address.replace("{{id}}", "nothing")).status_code == 404


def test_only_openrefine_may_read_and_only_these_routes(service):
    def may_read(origin, path):
        answer = service.get(path, headers={"Origin": origin}, params={"callback": "f"})
        assert answer.json()  # and so no script
        return "access-control-allow-origin" in answer.headers

    assert may_read("http://127.0.0.1:3333", "/reconcile")
    assert may_read("https://refine.example", "/reconcile/suggest/entity")
    assert not may_read("http://127.0.0.1:3333", "/model")
    assert not may_read("https://other.example", "/reconcile")


def test_a_wiki_is_reconciled_by_title(client):
    results = reconciled(client, {"q": {"query": "Mercury"}}).json()["q"]["result"]
    assert "Mercury (planet)" in [result["id"] for result in results]
    assert suggested(client, "Mercury (pl")["result"][0]["id"] == "Mercury (planet)"
    assert client.get("/reconcile/preview", params={"id": "Mercury (planet)"}).status_code == 200


def test_the_answers_fit_the_schemas_of_the_specification(service):
    if not (folder := os.environ.get("WIKINED_RECONCILIATION_SCHEMAS")):
        pytest.skip("set WIKINED_RECONCILIATION_SCHEMAS to 0.2/schemas of reconciliation-api/specs")
    jsonschema, referencing = map(pytest.importorskip, ("jsonschema", "referencing"))
    schemas = {path.stem: json.loads(path.read_text()) for path in Path(folder).glob("*.json")}
    types = referencing.jsonschema.DRAFT7.create_resource(schemas["type"])
    registry = referencing.Registry().with_resource(schemas["type"]["$id"], types)
    for name, answer in {
        "manifest": service.get("/reconcile").json(),
        "reconciliation-query-batch": QUERIES,
        "reconciliation-result-batch": reconciled(service).json(),
        "suggest-entities-response": suggested(service, "o"),
    }.items():
        jsonschema.Draft7Validator(schemas[name], registry=registry).validate(answer)
