"""The command line. A command's code is imported only when it runs, so that each starts quickly."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from wikined import __version__
from wikined.app.build_options import add_build_options
from wikined.app.option_types import name_list, port_number, positive_count, probability, web_origin
from wikined.app.terminal import printable
from wikined.store.errors import InputError, short_errors

_SERVER_LIBRARIES = ("fastapi", "starlette", "uvicorn")

_MENTIONS: dict[str, Any] = {
    "choices": ["all", "names"],
    "default": "all",
    "help": "what to find in raw text: names and concepts (the default), or only names",
}
_CORRECTIONS: dict[str, Any] = {
    "type": Path,
    "metavar": "FILE",
    "help": "a CSV file that blocks, forces or limits links",
}
_RANKER: dict[str, Any] = {
    "default": "wikipedia",
    "metavar": "NAME",
    "help": "default: %(default)s",
}


def main() -> None:
    """Run the command that the arguments name."""
    arguments = _parser().parse_args()
    module, function = arguments.handler.split(":")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    with short_errors():
        try:
            getattr(import_module(f"wikined.app.{module}"), function)(arguments)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)
        except InputError as error:
            raise InputError(printable(str(error))) from None
        except ModuleNotFoundError as error:
            raise InputError(f"{error}; {_how_to_install(error.name)}") from None


def _how_to_install(module: str | None) -> str:
    if module in _SERVER_LIBRARIES:
        return "install wikined with its [serve] extra"
    return (
        "this command needs the full install, not the one for linking alone. "
        "Run `pip install .` in wikined's checkout"
    )


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="wikined",
        description="Word and entity vectors, and an entity linker, from a Wikipedia dump.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"wikined {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_command in (
        _build,
        _link,
        _match,
        _evaluate,
        _compare,
        _neighbors,
        _info,
        _export,
        _pack,
        _serve,
        _warm_up,
    ):
        add_command(commands)
    return parser


def _command(commands: Any, name: str, handler: str, summary: str) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    command.set_defaults(handler=handler)
    if name not in ("build", "compare"):
        command.add_argument("--model", type=Path, required=True, help="a build's model/ folder")
    return command


def _build(commands: Any) -> None:
    command = _command(commands, "build", "project.build:build", "build a model from a dump")
    add_build_options(command)


def _link(commands: Any) -> None:
    add = _command(commands, "link", "link:link", "link the names in text to entities").add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, HTML, CSV, TSV, .xlsx, JSON, Parquet or a folder; none or - is standard input",
    )
    formats = ["text", "csv", "tsv", "xlsx", "jsonl", "parquet"]
    add("--input-format", choices=[*formats, "json"], help="default: by each file's name")
    add("--html", action="store_true", help="every text is HTML; link only what it shows")
    add("--text-field", metavar="NAME", help="the field or column to link; default: text")
    add("--id-field", metavar="NAME", help="the one that names a record; default: id")
    add("--keep", type=name_list, default=[], metavar="A,B", help="fields to carry to the output")
    add("--skip-bad", action="store_true", help="list bad records and files, and go on")
    add(
        "--format",
        choices=formats,
        help="default: by the name of --out; else text on a terminal and jsonl in a pipe",
    )
    add("--out", type=Path, metavar="FILE", help="write here, not to standard output")
    add("--threshold", type=probability, metavar="P", help="the confidence that a link needs")
    add("--mentions", **_MENTIONS)
    add("--unlinked", action="store_true", help="also give the names found that have no entity")
    add("--types", metavar="A,B", help="link only to these: person, organization, place, other")
    add("--ranker", **_RANKER)
    add("--corrections", **_CORRECTIONS)
    add("--per-entity", action="store_true", help="write a row for each thing in each document")
    add("--explain", action="store_true", help="add what decided each link")


def _match(commands: Any) -> None:
    summary = "match a table's column of names to entities"
    add = _command(commands, "match", "match:match", summary).add_argument
    add("table", type=Path, metavar="TABLE", help="a CSV, TSV, .xlsx, JSON or Parquet file")
    add("--column", required=True, metavar="NAME", help="the column that holds the names")
    add(
        "--with",
        dest="context",
        type=name_list,
        action="extend",
        default=[],
        metavar="A,B",
        help="columns that help to choose between namesakes",
    )
    add("--out", type=Path, metavar="FILE", help="write here, not to standard output")
    add(
        "--format",
        choices=["text", "csv", "tsv", "xlsx", "jsonl", "parquet"],
        help="default: by the name of --out, and else csv",
    )
    add("--threshold", type=probability, metavar="P", help="the confidence that a match needs")
    add("--types", metavar="A,B", help="match only to entities of these types")
    add("--ranker", **_RANKER)
    add("--corrections", **_CORRECTIONS)


def _evaluate(commands: Any) -> None:
    add = _command(commands, "evaluate", "evaluate:evaluate", "score a labelled set").add_argument
    add("path", type=Path, metavar="PATH", help="a file or folder in any supported format")
    add("--split", choices=["train", "dev", "test"], help="default: test, if there is one")
    add("--mentions", **_MENTIONS)
    add("--ranker", **_RANKER)
    add("--threshold", type=probability, metavar="P", help="the confidence that a link needs")
    add("--corrections", **_CORRECTIONS)
    add(
        "--precision",
        type=probability,
        metavar="P",
        help="name the threshold that reaches this precision, and its recall",
    )
    add("--json", action="store_true", help="print every figure, as one JSON object")


def _compare(commands: Any) -> None:
    summary = "compare the scores of two builds or DVC revisions"
    add = _command(commands, "compare", "compare:compare", summary).add_argument
    add("first", metavar="A", help="a build's folder, or a revision of the project here")
    add("second", metavar="B", help="the one to set against it")
    add(
        "--changes",
        type=positive_count,
        nargs="?",
        const=10,
        metavar="N",
        help="list the mentions that B mended and broke: N of each for a split, or %(const)s",
    )
    add("--json", action="store_true", help="print one JSON object")


def _neighbors(commands: Any) -> None:
    summary = "list the words or entities nearest to one"
    add = _command(commands, "neighbors", "look_up:neighbors", summary).add_argument
    add("name", metavar="NAME", help="a title, or a word; in lower case, a word if there is one")
    add("--as", dest="kind", choices=["entity", "word"], help="what NAME is")
    add("--among", choices=["entities", "words"], help="default: the kind that NAME is")
    add("--count", type=positive_count, default=10, metavar="N", help="default: %(default)s")
    add("--json", action="store_true", help="print one JSON list")


def _info(commands: Any) -> None:
    add = _command(commands, "info", "look_up:info", "describe a model").add_argument
    add("--json", action="store_true", help="print one JSON object")


def _export(commands: Any) -> None:
    add = _command(commands, "export", "look_up:export", "write the vectors").add_argument
    add("out", type=Path, metavar="OUT", help="the file to write; a name with .gz is gzipped")
    add(
        "--format",
        choices=["word2vec", "word2vec-binary", "parquet"],
        help="default: parquet for a .parquet file, and else word2vec",
    )


def _pack(commands: Any) -> None:
    add = _command(commands, "pack", "pack:pack", "write a small copy of a model").add_argument
    add("out", type=Path, metavar="OUT", help="a new folder")


def _serve(commands: Any) -> None:
    add = _command(commands, "serve", "cli:serve", "serve an API and a web page").add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s")
    add(
        "--allow-host",
        type=name_list,
        action="extend",
        default=[],
        metavar="A,B",
        help="host names to answer under, such as that of a proxy",
    )
    add(
        "--allow-origin",
        type=web_origin,
        action="append",
        default=[],
        metavar="URL",
        help="the address of an OpenRefine that is not at http://127.0.0.1:3333",
    )
    add("--port", type=port_number, default=8000, help="default: %(default)s")
    add("--ranker", **_RANKER)
    add("--corrections", **_CORRECTIONS)
    add(
        "--workers",
        type=positive_count,
        default=1,
        metavar="N",
        help="processes; default: %(default)s",
    )
    add("--threshold", type=probability, metavar="P", help="for requests that give none")


def _warm_up(commands: Any) -> None:
    summary = "compile what a model needs now, so that a new container answers at once"
    _command(commands, "warm-up", "warm_up:warm_up", summary)


def serve(arguments: Namespace) -> None:
    """`wikined serve`, whose libraries are an optional extra."""
    from wikined.app.server import run

    run.serve(
        arguments.model,
        arguments.host,
        arguments.port,
        allowed_hosts=arguments.allow_host,
        allowed_origins=arguments.allow_origin,
        ranker=arguments.ranker,
        corrections=arguments.corrections,
        workers=arguments.workers,
        threshold=arguments.threshold,
    )
