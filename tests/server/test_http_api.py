import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from http.client import HTTPConnection

import pytest

from command import wikined
from toy_wiki import SENSES, sentence_about
from wikined import Embeddings, Linker
from wikined.app.server.limits import MAX_BODY_BYTES
from wikined.app.server.messages import ExplainRequest, LinkRequest
from wikined.app.server.run import serve
from wikined.app.server.served import ServedModel
from wikined.datasets.nif import NIF
from wikined.embedding.lookup import Entity
from wikined.store.errors import InputError

JSON = {"Content-Type": "application/json"}
TEXT = "😀\r\n" + sentence_about("Mercury", "chemistry") + " Zzyzx"
MERCURY, UNKNOWN = (3, 10), (len(TEXT) - 5, len(TEXT))


@pytest.fixture(scope="module")
def linker(toy_model):
    return Linker(toy_model)


def as_json(results):
    return json.loads(json.dumps([asdict(result) for result in results]))


def test_given_spans_are_linked_or_null(client):
    answer = client.post("/link", json={"text": TEXT, "spans": [MERCURY, UNKNOWN]}).json()
    assert [(one["text"], one["entity"]) for one in answer["mentions"]] == [
        ("Mercury", "Mercury (element)"),
        ("Zzyzx", None),
    ]
    assert client.post("/link", json={"text": " "}).json() == {"mentions": []}


def test_concurrent_requests_each_get_their_own_answer(client, linker):
    texts = [sentence_about(name, topic) for name, senses in SENSES.items() for topic in senses]
    texts = [" " * padding + text for padding in range(8) for text in texts]
    with ThreadPoolExecutor(16) as threads:
        answers = list(threads.map(lambda text: client.post("/link", json={"text": text}), texts))
    expected = [as_json(linker.link(text)) for text in texts]
    assert all(expected)
    assert [answer.json()["mentions"] for answer in answers] == expected


def test_explanations_and_neighbors_are_the_librarys(client, linker, toy_model):
    explanation = client.post("/explain", json={"text": TEXT, "span": MERCURY}).json()
    assert [explanation] == as_json([linker.explain(TEXT, MERCURY)])
    embeddings = Embeddings(toy_model)
    for params, query in ({"entity": "AC/DC"}, Entity("AC/DC")), ({"word": "acid"}, "acid"):
        assert client.get("/neighbors", params=params | {"count": 3}).json() == {
            "entities": as_json(embeddings.nearest_entities(query, 3)),
            "words": as_json(embeddings.nearest_words(query, 3)),
        }


def test_openapi_describes_every_route(client):
    description = client.get("/openapi.json").json()
    assert set(description["paths"]) == {
        "/health",
        "/model",
        "/link",
        "/link/batch",
        "/explain",
        "/neighbors",
        "/nif",
    }
    assert "confidence" in description["components"]["schemas"]["Mention"]["properties"]
    assert client.get("/docs").status_code == 404  # it would load scripts from elsewhere


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/link", '{"text": "abc", "spans": [[0, 9]]}', "9"),
        ("/link", '{"text": "abc", "spans": [[0, 99999999999999999999]]}', "99999"),
        ("/link", '{"text": "abc", "spans": [[0, true]]}', "spans.0.1"),
        ("/link", '{"text": "abc", "threshold": NaN}', "threshold"),
        ("/link", '{"text": "abc", "span": [0, 1]}', "span"),
        ("/link", r'{"text": "a\ud800"}', "surrogate pair at offset 1"),
        ("/link", '{"text": ', "not valid JSON"),
        ("/link", "[]", "body"),
        ("/explain", '{"text": "abc", "span": [2, 7]}', "7"),
        ("/link", '{"text": "abc", "max_candidates": -1}', "max_candidates"),
        ("/link/batch", '{"documents": [{"text": "a"}, {"txt": "b"}]}', "documents.1.text"),
        ("/nif?threshold=2", "", "threshold"),
        ("/neighbors", None, "either entity or word"),
        ("/neighbors?entity=Venos", None, "Venus"),
        ("/neighbors?word=acid&count=0", None, "count"),
        ("/nif", "not turtle", "not valid Turtle"),
        ("/nif", "", "no context"),
        ("/nif", f'<a b> <{NIF.isString}> "Venus" .', "not a valid IRI"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, path, body, cause):
    answer = client.request("GET" if body is None else "POST", path, content=body, headers=JSON)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_a_form_post_is_told_to_send_json(client):
    assert "Content-Type" in client.post("/link", data={"text": "Venus"}).json()["detail"]


@pytest.mark.parametrize("path", ["/link", "/nif"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_ends(client, path, chunked):
    connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
    over = MAX_BODY_BYTES + 1
    if chunked:
        headers, start = {"Transfer-Encoding": "chunked"}, b"%x\r\n%s" % (over, b" " * over)
    else:
        headers, start = {"Content-Length": over}, b""
    connection.request("POST", path, start, JSON | headers)
    answer = connection.getresponse()
    assert answer.status == 413 and b"5,000,000 bytes" in answer.read()
    connection.close()


def test_a_client_that_sends_all_before_it_reads_sees_the_refusal(client):
    connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
    connection.request("POST", "/link", b" " * 4 * MAX_BODY_BYTES, JSON | {"Connection": "close"})
    assert connection.getresponse().status == 413


def test_spans_may_be_written_as_in_a_file(client):
    def answer(span):
        return client.post("/link", json={"text": "Venus", "spans": [span]}).json()["mentions"]

    assert answer({"start": 0, "end": 5}) == answer([0.0, 5.0]) == answer([0, 5])


def test_health_answers_head(client):
    assert client.head("/health").status_code == 200


def test_a_body_at_the_limit_is_read(client):
    body = '{"text": ""}'.ljust(MAX_BODY_BYTES)
    assert client.post("/link", content=body, headers=JSON).json() == {"mentions": []}


def test_health_and_the_models_facts(client, toy_model):
    assert client.get("/health").json() == {"status": "ok"}
    facts = client.get("/model").json()
    described = json.loads(wikined("info", "--model", toy_model, "--json").stdout)
    for name in ("wiki", "language", "entities", "words", "dim"):
        assert facts[name] == described[name]
    assert (facts["ranker"], facts["threshold"]) == ("wikipedia", 0.35)


def test_a_batch_gives_each_text_its_own_answer(client, linker):
    cars = sentence_about("Jaguar", "cars")
    documents = [
        {"id": 7, "text": TEXT, "spans": [UNKNOWN]},
        {"id": "7", "text": cars},
        {"text": ""},
    ]
    assert client.post("/link/batch", json={"documents": documents}).json()["documents"] == [
        {"id": 7, "mentions": as_json(linker.link(TEXT, [UNKNOWN]))},
        {"id": "7", "mentions": as_json(linker.link(cars))},
        {"id": None, "mentions": []},
    ]
    documents[1]["spans"] = [[0, 9999]]
    refusal = client.post("/link/batch", json={"documents": documents}).json()
    assert refusal["detail"].startswith("document 1: span 0")


@pytest.mark.parametrize("most", [0, 1])
def test_a_limit_on_candidates_changes_no_link(client, most):
    asked = {"text": TEXT, "spans": [MERCURY]}
    [whole] = client.post("/link", json=asked).json()["mentions"]
    assert len(whole["candidates"]) > 1
    cut, limit = whole | {"candidates": whole["candidates"][:most]}, {"max_candidates": most}
    assert client.post("/link", json=asked | limit).json()["mentions"] == [cut]
    assert client.post("/explain", json=asked | limit | {"span": MERCURY}).json()["mention"] == cut
    batch = client.post("/link/batch", json={"documents": [asked]} | limit).json()
    assert batch["documents"][0]["mentions"] == [cut]


@pytest.mark.parametrize("threshold", [0, 1])
def test_an_explanation_obeys_the_threshold(client, threshold):
    asked = {"text": TEXT, "spans": [MERCURY], "threshold": threshold}
    explained = client.post("/explain", json=asked | {"span": MERCURY}).json()["mention"]
    assert [explained] == client.post("/link", json=asked).json()["mentions"]
    assert (explained["entity"] is None) == bool(threshold)


def test_an_unknown_ranker_is_refused_before_serving(toy_model):
    with pytest.raises(InputError, match="has no ranker 'news'"):
        serve(toy_model, "127.0.0.1", 0, ranker="news")


def test_a_missing_model_is_one_line(tmp_path):
    result = wikined("serve", "--model", tmp_path / "none", "--port", 0, check=False)
    assert (result.returncode, result.stderr) == (1, f"error: no model folder at {tmp_path}/none\n")


def test_a_port_in_use_is_one_line(client, toy_model):
    result = wikined("serve", "--model", toy_model, "--port", client.base_url.port, check=False)
    assert result.returncode == 1 and result.stderr.startswith("error: cannot serve on 127.0.0.1")


def test_unlinked_names_come_only_when_asked_for(client):
    asked = {"text": TEXT, "mentions": "names", "threshold": 1.0}
    assert client.post("/link", json=asked).json() == {"mentions": []}
    first = client.post("/link", json=asked | {"unlinked": True}).json()["mentions"][0]
    assert (first["text"], first["entity"]) == ("Mercury", None)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"mentions": "nouns"}, "mentions: "),
        ({"unlinked": "yes"}, "unlinked: "),
        ({"types": ["city"]}, "among person, organization"),
    ],
)
def test_a_bad_option_is_refused(client, option, cause):
    answer = client.post("/link", json={"text": TEXT} | option)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_types_narrow_links_and_explanations(toy_model):
    asked = {"text": sentence_about("Jaguar", "cars"), "spans": [[0, 6]], "types": ["place"]}
    served = ServedModel(toy_model, "wikipedia", None)
    request = LinkRequest(**asked)
    (linked,) = as_json(served.link([request], request)[0])
    (explained,) = as_json([served.explain(ExplainRequest(**asked, span=(0, 6))).mention])
    assert linked == explained
    (candidate,) = linked["candidates"]
    assert (candidate["entity"], candidate["type"]) == ("Jaguar (animal)", "place")
    assert candidate["description"].startswith("Jaguar is a ")
