"""The routes. Work runs in threads, on one linker that they share."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from wikined.app.server.body_limit import TOO_LARGE, BodyLimit
from wikined.app.server.gerbil import annotate
from wikined.app.server.messages import ExplainRequest, LinkRequest, Links, Neighbors, Problem
from wikined.embedding.lookup import Embeddings, Entity
from wikined.linking.linker import Linker
from wikined.linking.results import Explanation
from wikined.store.errors import InputError

_PAGE = Path(__file__).parent / "page"
_NOTHING_FROM_OUTSIDE = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}
_TURTLE = "application/x-turtle"  # the name that GERBIL uses
_TURTLE_BODY = {"required": True, "content": {_TURTLE: {"schema": {"type": "string"}}}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": TOO_LARGE},
    422: {"model": Problem, "description": "the request cannot be used"},
}


def create_app(model: Path) -> FastAPI:
    """Open a model and build the application around it."""
    linker, embeddings = Linker(model), Embeddings(model)
    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(title="wikined", version="1", docs_url=None, redoc_url=None, responses=_REFUSALS)
    app.add_middleware(BodyLimit)
    for kind in (InputError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_NOTHING_FROM_OUTSIDE)

    @app.post("/link", operation_id="link")
    def link(request: LinkRequest) -> Links:
        """Link the mentions of a text to entities."""
        mentions = linker.link(
            request.text,
            request.spans,
            threshold=request.threshold,
            mentions=request.mentions,
            unlinked=request.unlinked,
            types=request.types,
        )
        return Links(mentions=mentions)

    @app.post("/explain", operation_id="explain")
    def explain(request: ExplainRequest) -> Explanation:
        """What each feature added to one decision, and the context that pulled most."""
        return linker.explain(
            request.text,
            request.span,
            request.spans,
            mentions=request.mentions,
            types=request.types,
        )

    @app.get("/neighbors", operation_id="neighbors")
    def neighbors(
        entity: str | None = None,
        word: str | None = None,
        count: Annotated[int, Query(ge=1, le=1000)] = 10,
    ) -> Neighbors:
        """The entities and words nearest to an entity or a word."""
        query = Entity(entity) if entity else word
        if not query or (entity and word):
            raise InputError("give either entity or word")
        return Neighbors(
            entities=embeddings.nearest_entities(query, count),
            words=embeddings.nearest_words(query, count),
        )

    @app.post(
        "/nif",
        operation_id="nif",
        response_class=Response,
        responses={200: {"content": _TURTLE_BODY["content"]}},
        openapi_extra={"requestBody": _TURTLE_BODY},
    )
    async def nif(request: Request) -> Response:
        """Link a NIF document, as GERBIL sends it: its marked phrases, or else its raw text."""
        turtle = await run_in_threadpool(annotate, linker, await request.body())
        return Response(turtle, media_type=f"{_TURTLE}; charset=utf-8")

    return app


def _refuse(request: Request, error: Exception) -> Response:
    detail = _first_fault(request, error) if isinstance(error, RequestValidationError) else error
    return JSONResponse({"detail": str(detail).encode(errors="replace").decode()}, 422)


def _first_fault(request: Request, error: RequestValidationError) -> str:
    """One line. FastAPI's own answer repeats the input, which may be long or not encodable."""
    fault = error.errors()[0]
    if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
        return "send JSON, with the header Content-Type: application/json"
    if fault["type"] == "json_invalid":
        return f"not valid JSON at character {fault['loc'][1]}: {fault['ctx']['error']}"
    return f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}"
