"""The public interface of the importable wikined: what each piece offers, and what it requires.

Store it once for each release, with that release's library first on the path:

    PYTHONPATH=lib python tests/released/interface.py > tests/released/vN/interface.json
"""

import argparse
import dataclasses
import inspect
import json
import typing
from pathlib import Path

from ruamel.yaml import YAML

import wikined

CHECKOUT = Path(wikined.__file__).parents[2]
MODEL = Path(__file__).parent / "v1/extended"


def piece(offers, requires=()):
    return {"offers": sorted(offers), "requires": sorted(requires)}


def python():
    yield "wikined", piece(wikined.__all__)
    for name in wikined.__all__:
        public = getattr(wikined, name)
        yield f"{name} is a", piece(base.__name__ for base in public.__mro__)
        yield from _records(public)
        for member, method in inspect.getmembers(public, inspect.isfunction):
            if member == "__init__" or not member.startswith("_"):
                yield f"{name}.{member}", _signature(method)
                yield from _records(typing.get_type_hints(method).get("return"))


def _signature(method):
    offers, requires = [], []
    for place, one in enumerate(list(inspect.signature(method).parameters.values())[1:], start=1):
        if one.kind != one.POSITIONAL_ONLY:
            offers.append(f"{one.name}=")
        if one.kind != one.KEYWORD_ONLY:
            offers.append(f"{place}: {one.name}")
        if one.default is one.empty:
            requires.append(one.name)
    return piece(offers, requires)


def _records(kind):
    """The fields of the dataclasses within a type."""
    inner = typing.get_args(kind)
    if dataclasses.is_dataclass(kind):
        yield kind.__name__, piece(field.name for field in dataclasses.fields(kind))
        inner = typing.get_type_hints(kind).values()
    for one in inner:
        yield from _records(one)


def commands():
    from wikined.app.cli import _parser

    yield from _command("wikined", _parser())


def _command(name, parser):
    offers, requires, place = [], [], 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner, inner_parser in action.choices.items():
                yield from _command(f"{name} {inner}", inner_parser)
            continue
        place += not action.option_strings
        for flag in action.option_strings or [f"argument {place}"]:
            offers.append(flag if action.nargs == 0 else f"{flag} VALUE")
            offers += [f"{flag} {choice}" for choice in action.choices or ()]
            if action.required and action.nargs != "*":
                requires.append(flag)
    yield name, piece(offers, requires)


def pipeline():
    params = YAML(typ="safe").load(CHECKOUT / "params.yaml")
    for section, value in params.items():
        yield f"parameter {section}", piece(value if isinstance(value, dict) else ())
    for name, stage in YAML(typ="safe").load(CHECKOUT / "dvc.yaml")["stages"].items():
        body = stage.get("do", stage)
        yield f"stage {name}", piece(map(str, body.get("outs", []) + body.get("metrics", [])))


def http():
    from wikined.app.server.api import create_app

    app = create_app(MODEL)
    yield "routes", piece(route.path for route in app.routes)
    described = app.openapi()
    schemas = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            name, queries = f"{method.upper()} {path}", route.get("parameters", [])
            required = [query["name"] for query in queries if query["required"]]
            fields = dict(_fields(route.get("requestBody", {}), schemas))
            required += [field for field, is_required in fields.items() if is_required]
            yield name, piece([*(query["name"] for query in queries), *fields], required)
            for status, response in route["responses"].items():
                yield f"{name} {status}", piece(dict(_fields(response, schemas)))


def _fields(node, schemas, prefix=""):
    """Each dotted field name within a piece of OpenAPI, and whether it is required."""
    if isinstance(node, dict) and "$ref" in node:
        schema = schemas[node["$ref"].rpartition("/")[2]]
        for name, inner in schema.get("properties", {}).items():
            yield prefix + name, name in schema.get("required", ())
            yield from _fields(inner, schemas, f"{prefix}{name}.")
    elif isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _fields(inner, schemas, prefix)


def spacy():
    from spacy.language import Language

    import wikined.app.spacy_component  # noqa: F401 (registers the factory)

    yield "wikined", piece(Language.get_factory_meta("wikined").default_config)


AREAS = {area.__name__: area for area in (python, commands, pipeline, http, spacy)}

if __name__ == "__main__":
    print(json.dumps({name: dict(area()) for name, area in AREAS.items()}, indent=1))
