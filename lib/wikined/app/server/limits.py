"""Refusing a large request before it has been read."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 5_000_000
TOO_LARGE = f"the body is over the limit of {MAX_BODY_BYTES:,} bytes; split the text"


class BodyLimit:
    """Answers 413 on the declared length, or as soon as a chunked body passes the limit."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if int(Headers(scope=scope).get("content-length", 0)) > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        await self.app(scope, receive_within_limit if scope["type"] == "http" else receive, send)
