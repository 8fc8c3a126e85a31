"""Finding a wiki's newest complete dump on a Wikimedia server or mirror.

There are two layouts. The classic one is `WIKI/YYYYMMDD/`, where `dumpstatus.json` gives each job's
state and files. Content exports lie in `other/mediawiki_content_current/WIKI/YYYY-MM-DD/xml/bzip2/`
and count as complete once `SHA256SUMS` is there.
"""

import re
from typing import NamedTuple

from requests import Response, Session

from wikined.store.errors import InputError

TIMEOUT_SECONDS = 60
_EXPORTS = "other/mediawiki_content_current"
_DATE_LINK = re.compile(r'href="(?:[^"]*/)?([0-9]{4}-?[0-9]{2}-?[0-9]{2})/?"')
# Names come from the server and become local file names, so they may hold no path.
_DUMP_NAME = re.compile(r"\w[\w.-]*\.xml[\w.-]*\.bz2", re.ASCII)
_CLASSIC_JOBS = ("articlesdump", "articlesmultistreamdump")


class RemoteFile(NamedTuple):
    """One file of a dump, with its published checksum."""

    url: str
    name: str
    algorithm: str
    digest: str


def newest_dump(session: Session, mirror: str, wiki: str) -> list[RemoteFile]:
    """The files of the newest complete dump in either layout."""
    layouts = ((f"{mirror}/{wiki}", _classic_files), (f"{mirror}/{_EXPORTS}/{wiki}", _export_files))
    dumps = [
        (date.replace("-", ""), f"{folder}/{date}", list_files)
        for folder, list_files in layouts
        if (index := _get(session, f"{folder}/")) is not None
        for date in set(_DATE_LINK.findall(index.text))
    ]
    if not dumps:
        raise InputError(f"{mirror} has no dumps of {wiki!r}; names are like enwiki or simplewiki")
    # On one date the classic dump comes first: it leaves out talk pages, and so is smaller.
    for _, folder, list_files in sorted(dumps, key=lambda dump: dump[0], reverse=True):
        if files := list_files(session, folder):
            return files
    raise InputError(f"no dump of {wiki} on {mirror} is complete yet")


def _get(session: Session, url: str) -> Response | None:
    response = session.get(url, timeout=TIMEOUT_SECONDS)
    if response.status_code == 404:
        return None
    response.raise_for_status()
    return response


def _classic_files(session: Session, folder: str) -> list[RemoteFile]:
    status = _get(session, f"{folder}/dumpstatus.json")
    if status is None:
        return []
    try:
        jobs = status.json()["jobs"]
        for job in (jobs[name] for name in _CLASSIC_JOBS if name in jobs):
            if job["status"] == "done" and job["files"]:
                return [
                    RemoteFile(f"{folder}/{name}", name, "sha1", facts["sha1"])
                    for name, facts in job["files"].items()
                    if _DUMP_NAME.fullmatch(name)
                ]
    except (ValueError, KeyError, TypeError, AttributeError):
        pass  # the status is being written, or its checksums are still to come
    return []


def _export_files(session: Session, folder: str) -> list[RemoteFile]:
    sums = _get(session, f"{folder}/xml/bzip2/SHA256SUMS")
    lines = re.findall(r"^([0-9a-f]{64}) [ *]?(?:\S*/)?(\S+)", sums.text, re.M) if sums else []
    return [
        RemoteFile(f"{folder}/xml/bzip2/{name}", name, "sha256", digest)
        for digest, name in lines
        if _DUMP_NAME.fullmatch(name)
    ]
