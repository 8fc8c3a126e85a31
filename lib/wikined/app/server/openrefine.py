"""The routes under /reconcile, which OpenRefine calls from its own page.

Only they are open to another origin, and only to OpenRefine's. There is no JSONP, since any page
could read that.
"""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import FastAPI, HTTPException, Query, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse
from pydantic import TypeAdapter, ValidationError
from starlette.types import ASGIApp, Receive, Scope, Send

from wikined import __version__
from wikined.app.server.limits import MAX_NAME_CHARACTERS
from wikined.app.server.reconciler import Reconciler, ReconciliationQuery
from wikined.app.server.served import ServedModel
from wikined.store.errors import InputError

_PATH = "/reconcile"
_OPENREFINE = ("http://127.0.0.1:3333", "http://localhost:3333")
_BATCH = TypeAdapter(dict[str, ReconciliationQuery])
_ONLY_TEXT = {"Content-Security-Policy": "default-src 'none'; base-uri 'none'"}
_Name = Annotated[str, Query(max_length=MAX_NAME_CHARACTERS)]


class _OpenToOpenRefine:
    """Middleware that lets OpenRefine's page, and these `origins`, read the routes below."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._closed = app
        self._open = CORSMiddleware(app, [*_OPENREFINE, *origins], allow_methods=("GET", "POST"))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = f"{scope.get('path')}/".startswith(f"{_PATH}/")
        await (self._open if is_open else self._closed)(scope, receive, send)


def add_reconciliation(app: FastAPI, served: ServedModel, origins: Sequence[str]) -> None:
    """Add the routes. The specification describes them, so the server's own schema does not."""
    reconciler, get = Reconciler(served), partial(app.get, include_in_schema=False)
    app.add_middleware(_OpenToOpenRefine, origins=origins)

    @get(_PATH)
    def manifest_or_results(request: Request, queries: str | None = None) -> dict[str, Any]:
        if queries is None:
            return _manifest(served, reconciler.types, str(request.base_url).rstrip("/") + _PATH)
        return reconciler.reconcile(_batch(queries))

    @app.post(_PATH, include_in_schema=False)
    async def results(request: Request, queries: str | None = None) -> dict[str, Any]:
        form = parse_qs((await request.body()).decode(errors="replace"))
        if (queries := form.get("queries", [queries])[0]) is None:
            raise InputError('send a URL-encoded form with the field "queries"')
        return reconciler.reconcile(_batch(queries))

    @get(f"{_PATH}/suggest/entity")
    def suggest(prefix: _Name = "", cursor: Annotated[int, Query(ge=0)] = 0) -> dict[str, Any]:
        return {"result": reconciler.suggest(prefix, cursor)}

    @get(f"{_PATH}/preview")
    def preview(identifier: Annotated[_Name, Query(alias="id")]) -> HTMLResponse:
        if not (entity := reconciler.entity(identifier)):
            raise HTTPException(404, "the model has no entity with this id")
        return HTMLResponse(_preview(entity), headers=_ONLY_TEXT)


def _batch(queries: str) -> dict[str, ReconciliationQuery]:
    try:
        return _BATCH.validate_json(queries)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(["queries", *map(str, fault["loc"][:4])])
        raise InputError(f"{place:.200}: {fault['msg']}") from None


def _manifest(served: ServedModel, types: list[dict[str, Any]], address: str) -> dict[str, Any]:
    entity = f"{address}/preview?id="
    sources = [served.facts.wiki or "wiki"] if served.wiki else []
    sources += ["catalogue"] if served.entries else []
    return {
        "versions": ["0.2"],
        "name": f"wikined ({' and '.join(sources)})",
        "serviceVersion": __version__,
        "identifierSpace": entity,
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": types,
        "view": {"url": entity + "{{id}}"},
        "preview": {"url": entity + "{{id}}", "width": 400, "height": 160},
        "suggest": {"entity": {"service_url": address, "service_path": "/suggest/entity"}},
    }


def _preview(entity: dict[str, Any]) -> str:
    title = escape(entity["entity"])
    if (entity["url"] or "").startswith(("https://", "http://")):
        title = f'<a href="{escape(entity["url"])}" target="_blank" rel="noreferrer">{title}</a>'
    facts = escape(" · ".join(filter(None, (entity["entity_id"], entity["type"]))))
    return (
        f'<!DOCTYPE html><meta charset="utf-8"><title>{escape(entity["entity"])}</title>'
        f"<p><b>{title}</b> {facts}<p>{escape(entity['description'] or '')}"
    )
