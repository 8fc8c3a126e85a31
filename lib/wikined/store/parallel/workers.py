"""Child processes that run the tasks of one job, on this machine or under a Dask worker.

Each has a connection of its own, so one that is killed in mid-message blocks no other. Each is a
fresh interpreter, since a child forked after Numba or LightGBM has run can hang.
"""

import gc
import os
import pickle
import platform
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from multiprocessing import Pipe, spawn
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from uuid import uuid4

# There is a child for each core already. Arrow follows OMP_NUM_THREADS.
_ONE_THREAD = dict.fromkeys(
    [
        "WIKINED_THREADS",
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
    ],
    "1",
)
# A shard keeps many small objects and makes few cycles, so frequent collections only cost time.
_OBJECTS_PER_COLLECTION = 200_000


def _main_module() -> dict[str, str]:
    preparation = spawn.get_preparation_data("worker")
    return {key: value for key, value in preparation.items() if key.startswith("init_main")}


@dataclass(frozen=True)
class Job:
    """What a child needs in order to run the same code as this process."""

    id: str = field(default_factory=lambda: uuid4().hex)
    python: str = sys.executable
    folder: Path = field(default_factory=Path.cwd)
    path: list[str] = field(default_factory=lambda: [str(Path(p).absolute()) for p in sys.path])
    main: dict[str, str] = field(default_factory=_main_module)


def pack(function: Callable[[Any], Any], shard: Any) -> bytes:
    """A task, as bytes that only the child needs to understand."""
    return pickle.dumps((function, shard))


def in_order(
    submit: Callable[[Any], Any], shards: Iterable[Any], cores: Callable[[], int]
) -> Iterator[Any]:
    """Submit each shard for a future, a few ahead for each core, and yield the results in order."""
    pending: deque[Any] = deque()
    for shard in shards:
        pending.append(submit(shard))
        while len(pending) > 2 * cores():
            yield _unpack(pending.popleft().result())
    while pending:
        yield _unpack(pending.popleft().result())


def _unpack(reply: bytes) -> Any:
    """Return what a task returned, or raise what it raised."""
    result, failure = pickle.loads(reply)
    if failure:
        raise result from RuntimeError(f"in a worker process:\n{failure}")
    return result


class Workers:
    """One child for each calling thread. No child serves two jobs, so none has a stale cache."""

    def __init__(self) -> None:
        self._children: dict[int, _Child] = {}
        self._stopped: set[str] = set()
        self._lock = threading.Lock()

    def run(self, job: Job, task: bytes) -> bytes:
        """Run a packed task and wait for the reply."""
        with self._lock:
            if job.id in self._stopped:
                raise ChildProcessError("the job was stopped")
            child = self._children.get(threading.get_ident())
            if child is None or child.job != job:
                if child is not None:
                    child.stop()
                child = self._children[threading.get_ident()] = _Child(job)
        return child.run(task)

    def stop(self, job: Job) -> None:
        """End a job's children, busy or not."""
        with self._lock:
            self._stopped.add(job.id)
            for child in self._children.values():
                if child.job == job:
                    child.stop()


class _Child:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._connection, far_end = Pipe()
        program = f"from {__name__} import _serve; _serve({far_end.fileno()}, {job.main!r})"
        paths = {"PYTHONPATH": os.pathsep.join(job.path), "WIKINED_SCHEDULER": ""}
        with far_end:
            self._process = subprocess.Popen(
                [job.python, "-P", "-c", program],
                cwd=job.folder,
                env=os.environ | _ONE_THREAD | paths,
                stdin=subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                start_new_session=True,  # Ctrl-C is for the parent to report
            )

    def run(self, task: bytes) -> bytes:
        try:
            self._connection.send_bytes(task)
            return self._connection.recv_bytes()
        except (EOFError, OSError):
            code = self._process.wait()
            how = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
            raise ChildProcessError(
                f"a worker process {how} on {platform.node()}; if memory ran out, "
                "set WIKINED_THREADS lower, or on Dask the workers' --nthreads"
            ) from None

    def stop(self) -> None:
        with self._process:
            self._process.kill()


def _serve(descriptor: int, main: dict[str, str]) -> None:
    """The life of a child."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    spawn.prepare(main)
    connection = Connection(descriptor)
    try:
        while True:
            connection.send_bytes(_reply(connection.recv_bytes()))
    except (EOFError, OSError):
        os._exit(1)


def _reply(task: bytes) -> bytes:
    try:
        function, shard = pickle.loads(task)
        return pickle.dumps((function(shard), None))
    except Exception as error:
        return pickle.dumps((error, traceback.format_exc()))
    finally:
        sys.stdout.flush()


def _exit_with_parent() -> None:
    # Nothing is written to this pipe. It closes when the parent ends, however that happens.
    os.read(0, 1)
    os._exit(1)
