import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from http.client import HTTPConnection

import httpx
import pytest
from rdflib import Graph, URIRef
from serving import serving

from command import wikined
from toy_wiki import SENSES, sentence_about
from wikined import Embeddings, Linker
from wikined.app.server.body_limit import MAX_BODY_BYTES
from wikined.app.server.gerbil import _identifier
from wikined.datasets.nif import ITSRDF, NIF
from wikined.embedding.lookup import Entity
from wikined.linking.results import Mention

JSON = {"Content-Type": "application/json"}
TEXT = "😀\r\n" + sentence_about("Mercury", "chemistry") + " Zzyzx"
MERCURY, UNKNOWN = (3, 10), (len(TEXT) - 5, len(TEXT))


@pytest.fixture(scope="module")
def client(toy_model):
    with serving(toy_model) as url, httpx.Client(base_url=url, timeout=120, trust_env=False) as one:
        yield one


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
    assert set(description["paths"]) == {"/link", "/explain", "/neighbors", "/nif"}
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


def test_a_body_at_the_limit_is_read(client):
    body = '{"text": ""}'.ljust(MAX_BODY_BYTES)
    assert client.post("/link", content=body, headers=JSON).json() == {"mentions": []}


@pytest.mark.parametrize("spans", [[], [MERCURY, UNKNOWN]])
def test_nif_links_marked_phrases_or_raw_text(client, spans):
    context = f"http://example.org/request_0#char=0,{len(TEXT)}"
    # json.dumps escapes the emoji as two surrogates, as Java does.
    turtle = f"@prefix nif: <{NIF}> . <{context}> a nif:Context; nif:isString {json.dumps(TEXT)} ."
    for start, end in spans:
        turtle += f"""<http://example.org/request_0#char={start},{end}>
            nif:referenceContext <{context}>; nif:beginIndex {start}; nif:endIndex {end} ."""
    answer = client.post("/nif", content=turtle, headers={"Content-Type": "application/x-turtle"})
    graph = Graph().parse(data=answer.text, format="turtle")
    links = {
        tuple(int(graph.value(node, index)) for index in (NIF.beginIndex, NIF.endIndex)): str(url)
        for node, url in graph.subject_objects(ITSRDF.taIdentRef)
    }
    assert str(graph.value(URIRef(context), NIF.isString)) == TEXT
    assert links.pop(MERCURY) == "https://toy.example.org/wiki/Mercury_(element)"
    assert links == ({UNKNOWN: "http://aksw.org/notInWiki/Zzyzx"} if spans else {})


@pytest.mark.parametrize(
    ("url", "identifier"),
    [
        ("https://en.wikipedia.org/wiki/X", "http://dbpedia.org/resource/%22São%22_&_Co%3F"),
        ("https://de.wikipedia.org/wiki/X", "http://de.dbpedia.org/resource/%22São%22_&_Co%3F"),
        (None, "urn:wikined:%22São%22_&_Co%3F"),
    ],
)
def test_nif_names_wikipedias_entities_as_dbpedia_does(url, identifier):
    assert str(_identifier(Mention(0, 1, "x", '"São" & Co?', 1, 1, url, None, ()))) == identifier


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
        ({"types": ["animal"]}, "types must be among"),
        ({"types": ["person"]}, "knows no types"),
    ],
)
def test_a_bad_option_is_refused(client, option, cause):
    answer = client.post("/link", json={"text": TEXT} | option)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_types_narrow_links_and_explanations(typed_model):
    asked = {"text": sentence_about("Jaguar", "cars"), "spans": [[0, 6]], "types": ["place"]}
    with (
        serving(typed_model) as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as to,
    ):
        (linked,) = to.post("/link", json=asked).json()["mentions"]
        explained = to.post("/explain", json=asked | {"span": [0, 6]}).json()["mention"]
    assert linked == explained
    (candidate,) = linked["candidates"]
    assert (candidate["entity"], candidate["type"]) == ("Jaguar (animal)", "place")
    assert candidate["description"].startswith("Jaguar is a ")
