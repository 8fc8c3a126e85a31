"""Downloading a wiki's dump: on one connection, resumed where it broke, checked by its sums."""

import hashlib
import re
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry
from requests.exceptions import ChunkedEncodingError, RequestException

from wikined.store.errors import InputError
from wikined.store.progress import progress_bar
from wikined.wiki.download.listing import TIMEOUT_SECONDS, RemoteFile, newest_dump

MIRROR = "https://dumps.wikimedia.org"
# Wikimedia turns away clients that give only their HTTP library's name.
_USER_AGENT = f"wikined (dump download bot for entity linking) requests/{requests.__version__}"
_RETRY = Retry(total=4, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
_CHUNK_BYTES = 1 << 16


def download_wiki(wiki: str, folder: Path, mirror: str = MIRROR) -> list[Path]:
    """Fetch the newest complete dump of a wiki such as `simplewiki`, unless it is there already."""
    if not re.fullmatch("[a-z0-9_]{1,64}", wiki):
        raise InputError(f"{wiki!r} is not the name of a wiki; names are like enwiki or simplewiki")
    if not mirror.startswith(("http://", "https://")):
        raise InputError(f"the mirror must be an http:// or https:// address, not {mirror!r}")
    with requests.Session() as session:
        session.headers.update({"User-Agent": _USER_AGENT, "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        try:
            files = newest_dump(session, mirror.rstrip("/"), wiki)
            folder.mkdir(parents=True, exist_ok=True)
            return [
                _download(session, file, folder / file.name, f"download {number}/{len(files)}")
                for number, file in enumerate(files, start=1)
            ]
        except RequestException as error:
            raise InputError(
                f"could not download {wiki} from {mirror}; run the command again to go on: {error}"
            ) from None


def _download(session: requests.Session, file: RemoteFile, path: Path, label: str) -> Path:
    """Only a file that has passed its check gets its final name."""
    if path.exists():
        return path
    partial = path.with_name(f".{path.name}.partial")
    # What an earlier run left may be the damaged part, so that earns a second try.
    for _ in range(2 if partial.exists() else 1):
        partial.touch()
        _fetch_through_breaks(session, file.url, partial, label)
        with partial.open("rb") as content:
            digest = hashlib.file_digest(content, file.algorithm).hexdigest()
        if digest == file.digest:
            return partial.replace(path)
        partial.unlink()
    raise InputError(f"{file.url} does not match its published {file.algorithm} sum; try again")


def _fetch_through_breaks(session: requests.Session, url: str, partial: Path, label: str) -> None:
    """Connect again for as long as each connection gets further than the one before."""
    while True:
        size = partial.stat().st_size
        try:
            return _fetch_rest(session, url, partial, label)
        except (ChunkedEncodingError, requests.ConnectionError):
            if partial.stat().st_size <= size:
                raise


def _fetch_rest(session: requests.Session, url: str, partial: Path, label: str) -> None:
    size = partial.stat().st_size
    headers = {"Range": f"bytes={size}-"} if size else {}
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code == requests.codes.range_not_satisfiable:
            return
        response.raise_for_status()
        resumed = response.status_code == requests.codes.partial_content
        length = response.headers.get("Content-Length", "")
        with (
            partial.open("ab" if resumed else "wb") as file,
            progress_bar(label, int(length) if length.isdecimal() else None, "B") as bar,
        ):
            for data in response.iter_content(_CHUNK_BYTES):
                file.write(data)
                bar.update(len(data))
