"""No request stalls the others. Workers are paused to stand for slow work, so nothing is timed."""

import json
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from serving import eventually, is_alive

from toy_wiki import sentence_about
from wikined.app.server import limits
from wikined.app.server.messages import LinkRequest
from wikined.app.server.pool import MEDIUM_BYTES, SHORT_BYTES
from wikined.app.server.served import ServedModel
from wikined.datasets.nif import NIF
from wikined.store.errors import InputError
from wikined.text.characters import composed

JSON = {"Content-Type": "application/json"}
SHORT = {"text": sentence_about("Jaguar", "cars")}
PREFIX = f"@prefix nif: <{NIF}> . "


def phrases(count, length):
    phrase = "<urn:p{}> nif:referenceContext <urn:a>; nif:beginIndex 0; nif:endIndex {} . "
    marked = "".join(phrase.format(number, length) for number in range(count))
    return f'{PREFIX}<urn:a> nif:isString "{"a" * length}" . {marked}'


OVER_A_LIMIT = {
    "spans": ("/link", {"text": "a", "spans": [[0, 1]] * 200_001}, "200000"),
    "spans of a batch": (
        "/link/batch",
        {"documents": [{"text": "a", "spans": [[0, 1]] * 100_001}] * 2},
        "limit of 200,000",
    ),
    "long spans": ("/link", {"text": "a" * 100_000, "spans": [[0, 99_999]] * 51}, "5,000,000"),
    "long spans to explain": (
        "/explain",
        {"text": "a" * 100_000, "span": [0, 1], "spans": [[0, 99_999]] * 51},
        "5,000,000",
    ),
    "documents": ("/link/batch", {"documents": [{"text": ""}] * 10_001}, "10000"),
    "long phrases": ("/nif", phrases(51, 100_000), "5,000,000"),
    "a long prefix": ("/nif", f"@prefix a: <urn:{'a' * 2000}> . a:a a:b a:c .", "2,000"),
    "a long name": ("/neighbors?entity=" + "a" * 1001, None, "1000"),
}


@pytest.mark.parametrize("kind", OVER_A_LIMIT)
def test_a_request_past_a_limit_is_told_the_limit(client, kind):
    path, body, limit = OVER_A_LIMIT[kind]
    content = json.dumps(body) if isinstance(body, dict) else body
    answer = client.request("POST" if body else "GET", path, content=content, headers=JSON)
    assert answer.status_code == 422
    assert limit in answer.json()["detail"]


def test_too_many_candidates_are_refused_with_the_remedy(toy_model, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CANDIDATES", 1)
    served, request = ServedModel(toy_model, "wikipedia", None), LinkRequest(**SHORT)
    with pytest.raises(InputError, match="set max_candidates"):
        served.link([request], request)
    assert served.link([request], LinkRequest(**SHORT, max_candidates=1))


def test_long_runs_of_marks_are_composed_as_unicodedata_composes_them():
    characters = "\u0301\u0323\u0344\u0f73\u0f71\u0f72\u093e\u09be\u09c7\u034f\u0345\u05b0"
    choose = random.Random(0).choices
    for letter in "eệαক ":
        for weights in ([1] * 12, [40] * 6 + [1] * 6):
            text = "".join(letter + "".join(choose(characters, weights, k=n)) for n in range(90))
            assert composed(text) == unicodedata.normalize("NFC", text)


def test_marks_reach_unicodedata_in_order(monkeypatch):
    """Out of order, they would cost it the square of their number."""
    normalize, given = unicodedata.normalize, []
    monkeypatch.setattr(unicodedata, "normalize", lambda *a: given.append(a[1]) or normalize(*a))
    composed("e" + "\u0301" * 100 + "\u0323" * 100)
    assert given[-1] == "e" + "\u0323" * 100 + "\u0301" * 100


def send(server, text):
    """Send a request without waiting for its answer."""
    connection = HTTPConnection("127.0.0.1", server.client.base_url.port, timeout=180)
    connection.request("POST", "/link", json.dumps({"text": text}), JSON)
    return connection


@contextmanager
def paused(server, size):
    """A request of this size, whose worker is stopped in the midst of it. Yields that worker."""
    before = {one: one.cpu_times().user for one in server.workers() if not is_paused(one)}
    connection = send(server, "Venus " * (size // 6))

    def at_work():
        return next((one for one in before if one.cpu_times().user > before[one] + 0.03), None)

    worker = eventually(at_work)
    worker.suspend()
    try:
        yield worker, connection
    finally:
        if is_alive(worker):
            worker.resume()
        connection.close()


def is_paused(worker):
    return worker.status() == "stopped"


def test_requests_wait_only_for_those_of_their_own_size(server):
    medium = {"text": SHORT["text"].ljust(SHORT_BYTES)}
    long = {"text": SHORT["text"].ljust(MEDIUM_BYTES)}
    with ThreadPoolExecutor(6) as threads, paused(server, MEDIUM_BYTES + 100) as (worker, first):
        waiting = [threads.submit(server.client.post, "/link", json=long) for _ in range(3)]
        assert server.client.post("/link", json=medium).json()["mentions"]
        with paused(server, MEDIUM_BYTES - 100) as (other, second):
            mediums = [medium, medium, SHORT | {"spans": [[0, 6]] * 60}]
            waiting += [threads.submit(server.client.post, "/link", json=one) for one in mediums]
            assert server.client.post("/link", json=SHORT).json()["mentions"]
            assert server.client.get("/health").status_code == 200
            assert not any(one.done() for one in waiting)
            worker.resume(), other.resume()
            assert [one.getresponse().status for one in (first, second)] == [200, 200]
    assert all(one.result().json()["mentions"] for one in waiting)


def test_work_ends_when_its_client_leaves(server):
    with paused(server, 5 * MEDIUM_BYTES) as (worker, connection):
        connection.close()
        eventually(lambda: not is_alive(worker))
    assert server.client.post("/link", json={"text": " " * MEDIUM_BYTES}).status_code == 200


def test_a_worker_that_dies_costs_one_request(server):
    with paused(server, 5 * MEDIUM_BYTES) as (worker, connection):
        worker.kill()
        assert connection.getresponse().status == 503
    assert server.client.post("/link", json={"text": " " * MEDIUM_BYTES}).status_code == 200
    assert len(server.workers()) == 3
