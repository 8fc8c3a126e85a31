"""Sending tasks to a Dask cluster that shares this machine's file system.

A Dask worker only hands each task to a child, which it starts with this process's Python, folder
and import path. So one cluster serves any project and experiment, each with its own code.
"""

import hashlib
import logging
import socket
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from wikined.store.errors import InputError
from wikined.store.parallel.workers import Job, Workers, in_order, pack

_log = logging.getLogger(__name__)
_WAIT_SECONDS = 60
_workers = Workers()  # used inside a Dask worker only


def on_cluster(
    function: Callable[[Any], Any], shards: Iterable[Any], address: str
) -> Iterator[Any]:
    """Yield `function(shard)` in order. Dask gives a lost worker's shards to the others."""
    job = Job()
    with (
        _connect(address) as client,
        NamedTemporaryFile(dir=job.folder, prefix=".wikined-") as mark,
    ):
        checked = partial(_run_if_same_code, _code_digest(), function)

        def submit(shard: Any) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # a streamed dump's pages
                return client.submit(_relay, job, mark.name, pack(checked, shard), pure=False)

        try:
            yield from in_order(submit, shards, lambda: sum(client.nthreads().values()))
        finally:
            with suppress(OSError, RuntimeError):  # the cluster may be what failed
                client.run(_stop, job, on_error="ignore")


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ModuleNotFoundError:
        raise InputError(
            "WIKINED_SCHEDULER is set, but Dask is missing; install wikined with its [dask] extra"
        ) from None
    try:
        _, port = get_address_host_port(address)  # a Client with a bad address hangs at exit
    except ValueError:
        port = 0
    if not 0 < port < 2**16:
        raise InputError(f"WIKINED_SCHEDULER={address} is no address such as tcp://HOST:8786")
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at WIKINED_SCHEDULER={address}: {error}") from None
    with client:
        if not client.nthreads():
            _log.warning(
                "\nwaiting for a Dask worker to join %s", address
            )  # below the progress bar
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        try:
            yield client
        except (KilledWorker, CancelledError) as error:
            raise ConnectionError(f"the Dask cluster at {address} lost a shard: {error}") from None


def _relay(job: Job, mark: str, task: bytes) -> bytes:
    # A folder of the same name is not enough: the shards would be written where nobody looks.
    for needed, name in ((mark, job.folder), (job.python, job.python)):
        if not Path(needed).exists():
            raise InputError(
                f"the worker on {socket.gethostname()} does not share {name} with this machine"
            )
    return _workers.run(job, task)


def _stop(job: Job) -> None:
    _workers.stop(job)


def _run_if_same_code(digest: str, function: Callable[[Any], Any], shard: Any) -> Any:
    if _code_digest() != digest:
        raise InputError(
            f"the worker on {socket.gethostname()} sees other code or package versions than this "
            "run started with; give every machine the same files, and do not edit them in a run"
        )
    return function(shard)


@cache
def _code_digest() -> str:
    """Of the library's source, and of the versions of Python and the installed packages."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[2].rglob("*.py"))]
    packages = sorted({info.name for path in sys.path for info in Path(path).glob("*.dist-info")})
    return hashlib.sha256(repr((sources, sys.version, packages)).encode()).hexdigest()
