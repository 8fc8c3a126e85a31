"""A server in a process of its own, on a free loopback port."""

import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx
import psutil
import pytest

from command import environment

pytest.importorskip("fastapi")


@dataclass
class Server:
    url: str
    client: httpx.Client
    process: subprocess.Popen
    log: object  # a function that reads it

    def workers(self):
        return psutil.Process(self.process.pid).children()


def eventually(condition, seconds=180):
    """The first true value that a function returns."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@contextmanager
def serving(model, all_workers=True, **options):
    """Yield a Server. Whatever it was sent, it must log no traceback, and leave no worker.

    Without `all_workers`, it is yielded as soon as it answers.
    """
    command = [sys.executable, "-m", "wikined", "serve", "--model", model, "--port", "0"]
    command += [f"--{name}={value}" for name, value in options.items()]
    with NamedTemporaryFile("w+") as file:
        process = subprocess.Popen(
            command,
            env=environment(),
            stderr=file,
            # A shell's background job inherits a SIGINT that is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        log = Path(file.name).read_text
        try:
            eventually(lambda: "\n" in log())
            address = re.search(r"http://127\.0\.0\.1:\d+", log())
            assert address, log()
            if all_workers:
                eventually(lambda: log().count("\n") > 1)
                assert "worker processes are ready" in log(), log()
            with httpx.Client(base_url=address[0], timeout=180, trust_env=False) as client:
                server = Server(address[0], client, process, log)
                yield server
            workers = server.workers() if process.poll() is None else []
        finally:
            process.terminate()
            process.wait()
        eventually(lambda: not any(map(is_alive, workers)))
        assert "Traceback" not in log() and "never retrieved" not in log(), log()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
