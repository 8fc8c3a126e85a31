"""Which dump a build takes. The choice holds until the build ends, also across interruptions."""

import json
import re
from pathlib import Path

from wikined.store.atomic import remove, write_json
from wikined.store.errors import InputError
from wikined.wiki.download.listing import Dump, RemoteFile, find_dump
from wikined.wiki.download.server import Server

LATEST = "latest"
_RECORD = ".unfinished.json"


def check_request(wiki: str, date: str | None) -> None:
    """Refuse a name or a date that no dump can have."""
    if not re.fullmatch("[a-z0-9_]{1,64}", wiki):
        raise InputError(f"{wiki!r} is not the name of a wiki; names are like enwiki or simplewiki")
    if date not in (None, LATEST) and not re.fullmatch("[0-9]{4}-?[0-9]{2}-?[0-9]{2}", date or ""):
        raise InputError(f"--date takes a date such as 2026-03-01, or {LATEST}, not {date!r}")


def choose_dump(server: Server, wiki: str, date: str | None, folder: Path) -> Dump:
    """The dump of `date`. Without one, that of an unfinished build, or else the newest."""
    day = date and date.replace("-", "")
    begun = _begun(folder)
    if begun and begun.wiki == wiki and day in (None, begun.date):
        return begun
    dump = find_dump(server, wiki, None if day == LATEST else day)
    write_json(folder / _RECORD, dump)
    return dump


def forget_choice(folder: Path) -> None:
    """Let the next build look for the newest dump again."""
    remove(folder / _RECORD)


def _begun(folder: Path) -> Dump | None:
    try:
        wiki, date, pages, table = json.loads((folder / _RECORD).read_bytes())
        return Dump(wiki, date, [RemoteFile(*file) for file in pages], table and RemoteFile(*table))
    except (FileNotFoundError, ValueError, TypeError):
        return None
