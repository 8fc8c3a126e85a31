"""The routes. Each worker process runs them for one request at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from wikined.app.server.limits import MAX_NAME_CHARACTERS, TOO_LARGE
from wikined.app.server.messages import (
    BatchLinks,
    BatchRequest,
    DocumentLinks,
    ExplainRequest,
    Health,
    LinkOptions,
    LinkRequest,
    Links,
    MentionKinds,
    ModelFacts,
    Neighbors,
    Problem,
    UnknownTitle,
)
from wikined.app.server.openrefine import add_reconciliation
from wikined.app.server.served import ServedModel, UnknownTitleError
from wikined.linking.ranking.ranker import DEFAULT_RANKER
from wikined.linking.results import Explanation
from wikined.store.errors import InputError

_PAGE = Path(__file__).parent / "page"
_NOTHING_FROM_OUTSIDE = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'"}
_TURTLE = "application/x-turtle"  # the name that GERBIL uses
_TURTLE_BODY = {"required": True, "content": {_TURTLE: {"schema": {"type": "string"}}}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": TOO_LARGE},
    422: {"model": Problem, "description": "the request cannot be used"},
    503: {"model": Problem, "description": "the model cannot answer now; try again"},
}
_UNKNOWN_TITLE = _REFUSALS[422] | {"model": UnknownTitle}
_Name = Annotated[str | None, Query(max_length=MAX_NAME_CHARACTERS)]


def create_app(
    model: Path,
    ranker: str | None = None,
    threshold: float | None = None,
    corrections: Path | None = None,
    origins: Sequence[str] = (),
) -> FastAPI:
    """Open a model and build the application around it."""
    served = ServedModel(model, ranker or DEFAULT_RANKER, threshold, corrections)
    served.warm_up()
    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(title="wikined", version="1", docs_url=None, redoc_url=None, responses=_REFUSALS)
    for kind in (InputError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/page", StaticFiles(directory=_PAGE))
    add_reconciliation(app, served, origins)

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_NOTHING_FROM_OUTSIDE)

    @app.head("/health", include_in_schema=False)
    @app.get("/health", operation_id="health")
    def health() -> Health:
        """Whether the model answers."""
        return Health(status="ok")

    @app.get("/model", operation_id="model")
    def model_facts() -> ModelFacts:
        """Which model is served, and how."""
        return served.facts

    @app.post("/link", operation_id="link")
    def link(request: LinkRequest) -> Links:
        """Link the mentions of a text to entities."""
        return Links(mentions=served.link([request], request)[0])

    @app.post("/link/batch", operation_id="link_batch")
    def link_batch(request: BatchRequest) -> BatchLinks:
        """Link many texts in one request."""
        answers = zip(request.documents, served.link(request.documents, request), strict=True)
        return BatchLinks(
            documents=[DocumentLinks(id=one.id, mentions=mentions) for one, mentions in answers]
        )

    @app.post("/explain", operation_id="explain")
    def explain(request: ExplainRequest) -> Explanation:
        """Why the best candidate of one mention beat the runner-up."""
        return served.explain(request)

    @app.get("/neighbors", operation_id="neighbors", responses={422: _UNKNOWN_TITLE})
    def neighbors(
        entity: _Name = None,
        word: _Name = None,
        count: Annotated[int, Query(ge=1, le=1000)] = 10,
    ) -> Neighbors:
        """The entities and words nearest to an entity or a word."""
        return served.neighbors(entity, word, count)

    @app.post(
        "/nif",
        operation_id="nif",
        response_class=Response,
        responses={200: {"content": _TURTLE_BODY["content"]}},
        openapi_extra={"requestBody": _TURTLE_BODY},
    )
    async def nif(
        request: Request,
        threshold: Annotated[float | None, Query(ge=0, le=1)] = None,
        mentions: MentionKinds = "all",
    ) -> Response:
        """Link a NIF document, as GERBIL sends it: its marked phrases, or else its raw text."""
        from wikined.app.server.gerbil import annotate  # rdflib would delay every start

        options = LinkOptions(threshold=threshold, mentions=mentions, max_candidates=0)
        turtle = annotate(served, await request.body(), options)
        return Response(turtle, media_type=f"{_TURTLE}; charset=utf-8")

    return app


def _refuse(request: Request, error: Exception) -> Response:
    detail = _first_fault(request, error) if isinstance(error, RequestValidationError) else error
    body: dict[str, Any] = {"detail": str(detail).encode(errors="replace").decode()}
    if isinstance(error, UnknownTitleError):
        body["suggestions"] = error.suggestions
    return JSONResponse(body, 422)


def _first_fault(request: Request, error: RequestValidationError) -> str:
    """One line. FastAPI's own answer repeats the input, which may be long or not encodable."""
    fault = error.errors()[0]
    if fault["loc"][0] == "body" and "json" not in request.headers.get("content-type", ""):
        return "send JSON, with the header Content-Type: application/json"
    if fault["type"] == "json_invalid":
        return f"not valid JSON at character {fault['loc'][1]}: {fault['ctx']['error']}"
    return f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}"
