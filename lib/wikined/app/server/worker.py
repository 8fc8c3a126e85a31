"""What runs in a worker process: the routes, for one request at a time."""

import asyncio
import json
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from starlette.types import ASGIApp, Message

from wikined.store.errors import InputError


@dataclass(frozen=True)
class Settings:
    """What to serve. None stands for the linker's default."""

    model: Path
    ranker: str | None
    threshold: float | None
    corrections: Path | None = None
    origins: tuple[str, ...] = ()


class Request(NamedTuple):
    """A request that has been read whole, with its ASGI scope."""

    scope: Mapping[str, Any]
    body: bytes


Answer = list[Message]  # what to send, in ASGI's terms


def problem(status: int, detail: str) -> Answer:
    """A refusal, in the form that the routes give theirs."""
    body = json.dumps({"detail": detail}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    return [
        {"type": "http.response.start", "status": status, "headers": headers},
        {"type": "http.response.body", "body": body},
    ]


def open_model(settings: Settings) -> None:
    """Get ready to answer. Raises InputError for a model that cannot be used."""
    _routes(settings)


def answer(settings: Settings, request: Request) -> Answer:
    """Run the routes for a request."""
    try:
        routes = _routes(settings)
    except (InputError, OSError):
        return problem(503, "the model cannot be opened; see the server's log")
    sent: Answer = []
    unread = [{"type": "http.request", "body": request.body}]

    async def receive() -> Message:
        return unread.pop() if unread else await asyncio.Future()

    async def send(message: Message) -> None:
        sent.append(message)

    try:
        _loop().run_until_complete(routes(dict(request.scope), receive, send))
    except Exception:
        traceback.print_exc()
        return problem(500, "the request failed; see the server's log")
    return sent


@cache
def _routes(settings: Settings) -> ASGIApp:
    from wikined.app.server.api import create_app  # the front process never loads the linker

    return create_app(
        settings.model, settings.ranker, settings.threshold, settings.corrections, settings.origins
    )


@cache
def _loop() -> asyncio.AbstractEventLoop:
    return asyncio.new_event_loop()
