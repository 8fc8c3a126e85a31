import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import eventually, is_alive, serving

from toy_wiki import sentence_about
from wikined import Linker

pytestmark = pytest.mark.slow

TEXT = sentence_about("Mercury", "chemistry")


def confidence(answer):
    return answer.json()["mentions"][0]["confidence"] if answer.is_success else answer.status_code


def test_a_model_can_be_switched_or_even_overwritten(toy_model, paper_model, tmp_path):
    old, new = toy_model, paper_model
    of_old, of_new = (Linker(one).link(TEXT, [(0, 7)])[0].confidence for one in (old, new))
    assert of_old != of_new
    current = tmp_path / "current"
    current.symlink_to(old)

    def point_to(folder):
        (tmp_path / "next").symlink_to(folder)
        (tmp_path / "next").replace(current)

    with serving(current, workers=2, threshold=1.0) as server, ThreadPoolExecutor(1) as thread:

        def ask():
            return confidence(server.client.post("/link", json={"text": TEXT, "spans": [[0, 7]]}))

        def answers_until(last):
            seen = set()
            eventually(lambda: seen.add(ask()) or last in seen)
            return seen

        first_id, first_workers = server.client.get("/model").json()["id"], server.workers()
        assert len(first_workers) == 2 + 2
        for threshold, count in ((None, 0), (0, 1)):  # the server's, unless a request has its own
            linked = server.client.post("/link", json={"text": TEXT, "threshold": threshold})
            assert len(linked.json()["mentions"]) == count

        point_to(tmp_path / "nothing")
        eventually(lambda: "Not switching" in server.log())
        assert ask() == of_old

        seen = thread.submit(answers_until, of_new)
        point_to(shutil.copytree(new, tmp_path / "copy"))
        assert seen.result() == {of_old, of_new}  # and no refusal in between
        assert server.client.get("/model").json()["id"] != first_id
        eventually(lambda: not any(map(is_alive, first_workers)))

        # As `cp` does it: each file is emptied, and then filled.
        (current / "vectors/vectors.npy").write_bytes(b"")
        assert ask() == server.client.get("/health").status_code == 503
        for part in ("wikidata", "rankers/own", "tuned_finders/own"):
            shutil.rmtree(current / part)
        shutil.copytree(old, current, dirs_exist_ok=True)
        assert answers_until(of_old) == {503, of_old}

        workers = server.workers()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 130
        eventually(lambda: not any(map(is_alive, workers)))
