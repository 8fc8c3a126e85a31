"""The worker processes of one model, and which request gets one.

Threads would not do: a short request that shares the interpreter with a long one waits for it at
each of its thousands of calls into NumPy. So a process takes one request at a time, and requests
wait by size. Long ones may take `workers` processes, medium ones one more, and short ones the last.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from wikined.app.server.model_files import ModelFiles
from wikined.app.server.worker import Answer, Request, Settings, answer, open_model, problem
from wikined.app.terminal import printable
from wikined.store.errors import InputError
from wikined.store.parallel.workers import Job, Workers, in_order, pack

SHORT_BYTES, MEDIUM_BYTES = 1_000, 200_000
SHORT_SPANS = 25  # a span takes few bytes, but an unknown name takes milliseconds
_GRACE_SECONDS = 2  # a request whose client has left may run on for about as long as a start takes
_OVERWRITTEN = "the model's files have been overwritten; try again once the new model is open"

_log = logging.getLogger(__name__)


def _is_short(request: Request) -> bool:
    """Judged without parsing: each span opens a bracket."""
    is_small = len(request.body) <= SHORT_BYTES and request.body.count(b"[") <= SHORT_SPANS
    return is_small and request.scope["path"] != "/link/batch"


class _Process:
    """One child, and the thread that waits for it."""

    def __init__(self) -> None:
        self._job, self._children, self._thread = Job(main={}), Workers(), ThreadPoolExecutor(1)

    async def call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        """Raises what the function raises, or ChildProcessError if the child ends."""
        reply = self._thread.submit(self._children.run, self._job, pack(function, argument))
        await asyncio.wrap_future(reply)
        [result] = in_order(lambda done: done, [reply], lambda: 1)
        return result

    def stop(self) -> None:
        self._children.stop(self._job)
        self._thread.shutdown(wait=False)


class Pool:
    """Processes that have all opened the same `files`. One that ends is replaced."""

    def __init__(self, settings: Settings, files: ModelFiles, workers: int) -> None:
        self.files, self._settings = files, settings
        self._processes = {_Process() for _ in range(workers + 2)}
        self._unstarted = list(self._processes)
        self._idle: asyncio.Queue[_Process] = asyncio.Queue()
        self._long, self._not_short = asyncio.Semaphore(workers), asyncio.Semaphore(workers + 1)
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self, count: int | None = None) -> None:
        """Start all processes, or `count` of them, and wait until the model answers in each."""
        starting = self._unstarted[:count]
        del self._unstarted[:count]
        try:
            await asyncio.gather(*(each.call(open_model, self._settings) for each in starting))
        except BaseException:
            self.stop()
            raise
        for process in starting:
            self._idle.put_nowait(process)

    async def open_rest(self) -> None:
        """Start the processes that `open` left, while the others answer."""
        starting, self._unstarted = self._unstarted, []
        if all(await asyncio.gather(*map(self._join, starting))):
            _log.info("All %d worker processes are ready", len(self._processes))

    def submit(self, request: Request) -> asyncio.Task[Answer]:
        """Start on a request. Cancel the task if nobody waits for the answer any more."""
        return self._kept(asyncio.create_task(self._answer(request)))

    async def drain(self) -> None:
        """Finish the requests that were submitted, and stop."""
        try:
            while self._tasks:
                await asyncio.wait(self._tasks)
        finally:
            self.stop()

    def stop(self) -> None:
        """End the processes, busy or not."""
        for task in self._tasks:
            task.cancel()
        while self._processes:
            self._processes.pop().stop()

    async def _answer(self, request: Request) -> Answer:
        async with AsyncExitStack() as turn:
            if len(request.body) > MEDIUM_BYTES:
                await turn.enter_async_context(self._long)
            if not _is_short(request):
                await turn.enter_async_context(self._not_short)
            process = await self._idle.get()
            # The turn lasts until the process is free again, even if this task is cancelled.
            work = asyncio.create_task(self._work(process, request))
            self._kept(asyncio.create_task(self._free(process, work, turn.pop_all())))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, work.cancel)
            raise
        except ChildProcessError:
            return problem(503, "the worker process ended, perhaps for lack of memory; try again")

    async def _work(self, process: _Process, request: Request) -> Answer:
        if not self.files.are_overwritten():
            answered: Answer = await process.call(partial(answer, self._settings), request)
            if not self.files.are_overwritten():
                return answered
        return problem(503, _OVERWRITTEN)

    async def _free(
        self, process: _Process, work: asyncio.Task[Answer], turn: AsyncExitStack
    ) -> None:
        """Make the process idle after its work, or a new one if the work failed or was given up."""
        async with turn:
            await asyncio.wait([work])
            if work.cancelled() or work.exception():
                process.stop()
                self._processes.remove(process)
                self._processes.add(process := _Process())
                await self._join(process)
            else:
                self._idle.put_nowait(process)

    async def _join(self, process: _Process) -> bool:
        """Make a new process idle. If it cannot open the model, its next request tries again."""
        is_open = True
        try:
            await process.call(open_model, self._settings)
        except (InputError, OSError) as error:
            _log.warning("A worker process cannot open the model: %s", printable(str(error)))
            is_open = False
        self._idle.put_nowait(process)
        return is_open

    def _kept(self, task: asyncio.Task[Any]) -> asyncio.Task[Any]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
