import os
import signal
import subprocess
import sys
from itertools import count, islice

import psutil
import pytest
import shard_tasks as tasks

from wikined.store.errors import InputError
from wikined.store.parallel.shards import map_light, map_shards


@pytest.fixture(autouse=True)
def two_local_workers(monkeypatch):
    monkeypatch.setenv("WIKINED_THREADS", "2")
    monkeypatch.delenv("WIKINED_SCHEDULER", raising=False)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def run_script(folder, body):
    script = folder / "stage.py"
    script.write_text(
        "import shard_tasks\n"
        "from wikined.store.errors import short_errors\n"
        "from wikined.store.parallel.shards import map_shards\n"
        "def double(number): return 2 * number\n"
        f"if __name__ == '__main__':\n  with short_errors(): print(list({body}))\n"
    )
    return subprocess.Popen(
        [sys.executable, script],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run started in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


def test_results_keep_their_order():
    assert list(map_shards(tasks.square_early_ones_slowly, range(9))) == [n * n for n in range(9)]


def test_an_endless_stream_is_read_only_a_little_ahead_and_leaves_no_worker():
    stream = count()
    results = map_shards(tasks.process_id, stream)
    workers = set(islice(results, 10))
    results.close()
    assert next(stream) <= 15
    assert len(workers) == 2 and all(map(is_gone, workers))


def test_one_shard_or_one_thread_needs_no_worker(monkeypatch):
    assert list(map_shards(tasks.process_id, iter([]))) == []
    assert list(map_shards(tasks.process_id, iter([1]), "label")) == [os.getpid()]
    monkeypatch.setenv("WIKINED_THREADS", "1")
    assert set(map_shards(tasks.process_id, range(3))) == {os.getpid()}


@pytest.mark.parametrize(
    ("shards", "files_each", "in_parent"), [(3, 64, True), (65, 1, False), (3, 65, False)]
)
def test_light_work_goes_to_workers_if_it_has_many_shards_or_files(shards, files_each, in_parent):
    processes = set(map_light(tasks.process_id, range(shards), files_each=files_each))
    assert (os.getpid() in processes) == in_parent


def test_a_function_of_the_running_script_can_be_mapped(tmp_path):
    assert run_script(tmp_path, "map_shards(double, range(3))").communicate() == ("[0, 2, 4]\n", "")


def test_workers_use_one_thread_each():
    assert set(map_shards(tasks.library_threads, range(2))) == {(1, 1, "1")}


def test_a_workers_error_arrives_as_it_was_raised():
    with pytest.raises(InputError, match=r"^three will not do$"):
        list(map_shards(tasks.refuse_three, range(9)))


def test_a_killed_worker_ends_the_run_with_one_line(tmp_path):
    process = run_script(tmp_path, "map_shards(shard_tasks.die, range(9))")
    [message] = process.communicate(timeout=120)[1].splitlines()
    assert message.startswith("error: a worker process was killed by signal 9")
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("send", "number", "status", "message"),
    [(os.killpg, signal.SIGINT, 130, "interrupted\n"), (os.kill, signal.SIGKILL, -9, "")],
)
def test_busy_workers_end_with_their_parent(tmp_path, send, number, status, message):
    process = run_script(tmp_path, f"map_shards(shard_tasks.sign_in_and_hang, ['{tmp_path}'] * 9)")
    tasks.wait_until(lambda: len(list(tmp_path.glob("[0-9]*"))) == 2)
    send(process.pid, number)
    assert process.communicate(timeout=120)[1] == message
    assert process.returncode == status
    tasks.wait_until(lambda: all(is_gone(int(file.name)) for file in tmp_path.glob("[0-9]*")))
