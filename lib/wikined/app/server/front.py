"""The process that holds the connections. It passes requests on, and maps no model."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace

from starlette import requests
from starlette.types import Receive, Scope, Send

from wikined.app.server.hosts import AllowedHosts
from wikined.app.server.limits import MAX_BODY_BYTES, TOO_LARGE
from wikined.app.server.model_files import ModelFiles
from wikined.app.server.pool import Pool
from wikined.app.server.worker import Answer, Request, Settings, problem
from wikined.app.terminal import printable
from wikined.store.errors import InputError

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_FOR_FIRST_REQUEST = 0.5  # starting workers would take the cores from it
_SECONDS_TO_FINISH_SENDING = 5
_FOREIGN_HOST = "the server does not answer under this host name; name it with --allow-host"


class Front:
    """An ASGI application that serves whichever whole model was last at a path."""

    def __init__(self, settings: Settings, workers: int, hosts: AllowedHosts) -> None:
        self._settings, self._workers, self._hosts = settings, workers, hosts
        self._pool: Pool

    async def open(self) -> None:
        """Wait until the model answers. Raises InputError if it cannot.

        One process starts alone, so that it has the cores, and any compiling, to itself.
        """
        self._pool = await self._opened(ModelFiles.of(self._settings.model), count=1)

    async def follow_model(self) -> None:
        """Start the other workers, and then switch to each new model once its files are at rest.

        Cancel this to end the workers.
        """
        seen = tried = self._pool.files
        try:
            await asyncio.sleep(_SECONDS_FOR_FIRST_REQUEST)
            await self._pool.open_rest()
            async with asyncio.TaskGroup() as retiring:
                while True:
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                    before, seen = seen, ModelFiles.of(self._settings.model)
                    if seen == before != tried:
                        tried, old = seen, self._pool
                        if await self._switch(seen):
                            retiring.create_task(old.drain())
        finally:
            self._pool.stop()

    async def _switch(self, files: ModelFiles) -> bool:
        try:
            self._pool = await self._opened(files)
        except (InputError, OSError) as error:
            print(printable(f"Not switching to the changed model: {error}"), file=sys.stderr)
            return False
        print(printable(f"Switched to the model in {files.folder}"), file=sys.stderr)
        return True

    async def _opened(self, files: ModelFiles, count: int | None = None) -> Pool:
        pool = Pool(replace(self._settings, model=files.folder), files, self._workers)
        await pool.open(count)
        return pool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = requests.Request(scope, receive)
        if not self._hosts.admits(request.headers.get("host")):
            await _refuse_unread(problem(403, _FOREIGN_HOST), receive, send)
            return
        try:
            body = await _body_within_limit(request)
        except requests.ClientDisconnect:
            return
        if body is None:
            await _refuse_unread(problem(413, TOO_LARGE), receive, send)
            return
        for message in await self._answer(Request(scope, body), receive):
            await send(message)

    async def _answer(self, request: Request, receive: Receive) -> Answer:
        """A worker's answer, or nothing if the client leaves first."""
        # After the body, the only message left to receive is that the client has gone.
        work, gone = self._pool.submit(request), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            return work.result() if work.done() else []
        except asyncio.CancelledError:  # uvicorn would log a traceback
            return problem(503, "the server is stopping")
        finally:
            work.cancel()
            gone.cancel()


async def _refuse_unread(refusal: Answer, receive: Receive, send: Send) -> None:
    """Answer at once, but let the client finish: some read nothing until they have sent it all."""
    start, content = refusal
    await send(start)
    await send({**content, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_FINISH_SENDING):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


async def _body_within_limit(request: requests.Request) -> bytes | None:
    """None at once if the declared length is too large, or as soon as a chunked body is."""
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)
