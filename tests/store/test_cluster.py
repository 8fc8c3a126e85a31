"""A real Dask scheduler and its workers, on loopback."""

import json
import os
import runpy
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import shard_tasks as tasks

import toy_wiki
from command import ROOT, environment
from wikined.app import cli, link
from wikined.learning import feature_table
from wikined.store.errors import InputError
from wikined.store.parallel import cluster as cluster_module
from wikined.store.parallel.shards import map_shards
from wikined.store.parallel.workers import Job, in_order
from wikined.wiki.dump import files

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
STAGES = ["extract", "entities", "vocab", "link_graph", "dictionary"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self):
        file = self.folder / "scheduler.json"
        self.dask("scheduler", "--port", "0", "--scheduler-file", file)
        tasks.wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def dask(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment()))

    def fill_up_to_two_workers(self):
        for _ in range(3 - sum(process.poll() is None for process in self.processes)):
            self.dask("worker", self.address, "--nthreads", "1", "--no-nanny")
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

    def kill_a_worker(self):
        self.processes[-1].kill()
        self.processes.pop().wait()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        started.start()
        yield started
    finally:
        for process in started.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(running, monkeypatch, tmp_path):
    running.fill_up_to_two_workers()
    monkeypatch.setenv("WIKINED_SCHEDULER", running.address)
    monkeypatch.chdir(tmp_path)
    return running


def run_stages(folder, dump, monkeypatch):
    """The bytes of every file that the stages write."""
    folder.mkdir()
    monkeypatch.chdir(folder)
    params = (ROOT / "params.yaml").read_text()
    Path("params.yaml").write_text(params.replace("artifacts/sample/enwiki.xml.bz2", str(dump)))
    for stage in STAGES:
        runpy.run_path(ROOT / "stages" / f"{stage}.py")["main"]()
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_output_is_the_same_when_workers_are_killed_midway(cluster, tmp_path, monkeypatch):
    dump = toy_wiki.write_dump(tmp_path / "toywiki.xml")
    monkeypatch.setattr(files, "SHARD_BYTES", dump.stat().st_size // 12)
    jobs = []

    def in_order_with_losses(*arguments):
        """Extraction, and the first job that counts, each lose one of their two workers."""
        jobs.append(arguments)
        if len(jobs) == 2:
            cluster.fill_up_to_two_workers()
        for number, result in enumerate(in_order(*arguments)):
            if number == 3 and len(jobs) <= 2:
                cluster.kill_a_worker()
            yield result

    monkeypatch.setattr(cluster_module, "in_order", in_order_with_losses)
    on_cluster = run_stages(tmp_path / "cluster", dump, monkeypatch)
    assert len(jobs) > 2 and len(cluster.processes) == 2

    monkeypatch.setenv("WIKINED_SCHEDULER", "")
    monkeypatch.setenv("WIKINED_THREADS", "1")
    alone = run_stages(tmp_path / "alone", dump, monkeypatch)
    assert len(list(Path("artifacts/articles").iterdir())) >= 12
    assert on_cluster == alone


def test_features_and_links_are_the_same_as_on_one_machine(cluster, toy_project, monkeypatch):
    for name in ("model", "params.yaml"):
        Path(name).symlink_to(toy_project / name)
    shutil.copytree(toy_project / "artifacts/documents", "artifacts/documents")
    texts = [toy_wiki.sentence_about("Mercury", topic) for topic in toy_wiki.NOUNS] * 5
    lines = (json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))
    Path("in.jsonl").write_text("\n".join(lines))
    monkeypatch.setattr(feature_table, "_SHARD_MENTIONS", 500)
    monkeypatch.setattr(link, "_BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(
        sys, "argv", ["wikined", "link", "--model", "model", "in.jsonl", "--out", "out.jsonl"]
    )
    jobs = []
    monkeypatch.setattr(cluster_module, "in_order", lambda *job: jobs.append(job) or in_order(*job))

    def outputs():
        runpy.run_path(ROOT / "stages/features.py")["main"]("wikipedia")
        cli.main()
        return [
            Path(name).read_bytes()
            for name in ("artifacts/features/wikipedia.parquet", "out.jsonl")
        ]

    on_cluster = outputs()
    monkeypatch.setenv("WIKINED_SCHEDULER", "")
    monkeypatch.setenv("WIKINED_THREADS", "1")
    assert on_cluster == outputs()
    assert len(jobs) == 2 and on_cluster[1].count(b"\n") == len(texts)


def test_a_later_job_sees_nothing_that_an_earlier_one_cached(cluster, tmp_path):
    for version in ("old", "new"):
        (tmp_path / "model").write_text(version)
        assert list(map_shards(tasks.read_once, [tmp_path / "model"] * 4)) == [version] * 4
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]


def test_a_tasks_error_arrives_as_it_was_raised(cluster):
    with pytest.raises(InputError, match=r"^three will not do$"):
        list(map_shards(tasks.refuse_three, range(9)))


def test_workers_run_the_projects_copy_of_the_code_and_refuse_an_edited_one(cluster, tmp_path):
    shutil.copytree(ROOT / "lib", tmp_path / "lib")
    probe = tmp_path / "lib/wikined/probe.py"
    probe.write_text("def answer(_): return 'only in this copy'\n")
    script = (
        "from wikined import probe; from wikined.store.parallel.shards import map_shards\n"
        "print(set(map_shards(probe.answer, [1, 2])))\n"
        "open(probe.__file__, 'a').write('# edited'); list(map_shards(probe.answer, [1, 2]))"
    )
    own_copy = os.environ | {"PYTHONPATH": "lib"}
    ran = subprocess.run(
        [sys.executable, "-c", script], env=own_copy, capture_output=True, text=True
    )
    assert ran.stdout == "{'only in this copy'}\n"
    assert "sees other code or package versions" in ran.stderr


def test_a_worker_without_the_shared_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not share"):
        cluster_module._relay(Job(), str(tmp_path / "written-on-another-machine"), b"")


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    import dask

    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WIKINED_SCHEDULER", f"127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(InputError, match="no Dask scheduler at WIKINED_SCHEDULER=127"):
            list(map_shards(abs, [1, 2]))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:abc", "tpc://127.0.0.1:1", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused_before_connecting(monkeypatch, address):
    monkeypatch.setenv("WIKINED_SCHEDULER", address)
    with pytest.raises(InputError, match="is no address such as tcp://HOST:8786"):
        list(map_shards(abs, [1, 2]))
