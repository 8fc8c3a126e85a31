"""A catalogue without a wiki, and corrections, behind the server."""

import pytest
from serving import serving

TEXT = "Orla Fenwick restarted the database on DB_PROD_01 and DB_PROD_02."


@pytest.fixture(scope="module")
def client(things_model, tmp_path_factory):
    corrections = tmp_path_factory.mktemp("corrections") / "corrections.csv"
    corrections.write_text("action,name,entity\nblock,DB_PROD_02,\n")
    with serving(things_model, corrections=corrections, **{"allow-host": "ned.example"}) as server:
        yield server.client


def test_entries_are_linked_as_the_corrections_allow(client):
    mentions = client.post("/link", json={"text": TEXT}).json()["mentions"]
    assert [one["entity_id"] for one in mentions] == ["e-2", "007"]


def test_only_local_and_named_hosts_get_an_answer(client):
    def asked_as(host):
        return client.post("/link", json={"text": TEXT}, headers={"Host": host})

    assert asked_as("localhost:8000").status_code == asked_as("ned.example").status_code == 200
    refusal = asked_as("other.example")
    assert refusal.status_code == 403 and "--allow-host" in refusal.json()["detail"]


def test_a_choice_between_namesakes_is_explained(client):
    why = client.post("/explain", json={"text": TEXT, "span": [0, 12]}).json()
    assert why["runner_up"] == "Orla Fenwick [e-1]"
    advantages = {reason["group"]: reason["advantage"] for reason in why["reasons"]}
    assert advantages["context"] > 0


def test_the_facts_and_the_neighbors_say_that_there_is_no_wiki(client):
    facts = client.get("/model").json()
    assert (facts["wiki"], facts["entities"], facts["language"]) == (None, 9, "en")
    answer = client.get("/neighbors", params={"entity": "Thames Office"})
    assert answer.status_code == 422 and "catalogue" in answer.json()["detail"]
