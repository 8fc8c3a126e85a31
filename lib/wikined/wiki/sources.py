"""The files that `dump` names: finding them, checking them, and dividing them into shards."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.parallel.shards import in_groups, map_light
from wikined.wiki import own_pages
from wikined.wiki.articles import Page
from wikined.wiki.dump import files as dump_files
from wikined.wiki.dump.files import Chunk, compression, read_chunks, read_tail, shard_ranges
from wikined.wiki.dump.header import Header, read_header
from wikined.wiki.dump.page_splitter import split_pages
from wikined.wiki.dump.pages import are_stubs, read_pages, read_range
from wikined.wiki.params import ExtractParams
from wikined.wiki.site import Site

# Yields one shard's pages, in whichever process it is sent to.
ShardReader = Callable[[], Iterator[Page]]

# Indexes, checksums and status files that come with a dump, and tables such as page_props.
# Excel keeps a file ~$NAME beside a workbook that is open.
_COMPANION = re.compile(
    r"multistream-index|-index\.txt|(md5|sha\d+)sums|\.(md5|sha\d+|sql|sql\.gz|html|md|txt|dvc)$"
    r"|^~\$|-rss\.xml$|dumpstatus\.json$|_SUCCESS$",
    re.IGNORECASE,
)
_CLOSED = re.compile(rb"</(\w+:)?mediawiki\s*>\s*(<!--.*-->\s*)?$", re.DOTALL)
_PAGES_TO_TRY = 20


@dataclass(frozen=True)
class Sources:
    """Checked input files. A file of one's own pages has no header."""

    site: Site
    headers: dict[Path, Header | None]
    allow_cut_off: bool

    def shards(self) -> Iterable[ShardReader]:
        """The same shards on any machine. A list, unless some file has to be streamed."""
        shards = (shard for path in self.headers for shard in self._shards_of(path))
        can_seek = all(head and compression(path) != "gzip" for path, head in self.headers.items())
        return list(shards) if can_seek else shards

    def _shards_of(self, path: Path) -> Iterator[ShardReader]:
        header, limit = self.headers[path], dump_files.SHARD_BYTES
        if header is None:
            for sized in batched(own_pages.read_records(path), limit, itemgetter(1)):
                records = [record for record, _ in sized]
                yield partial(own_pages.read_own_pages, path, self.site, records)
        elif compression(path) == "gzip":
            pages = split_pages(self._checked_chunks(path))
            for batch in batched(pages, limit, lambda page: len(page.head) + len(page.revision)):
                yield partial(read_pages, header, batch)
        else:
            for start, end in shard_ranges(path):
                yield partial(read_range, path, header, start, end)

    def _checked_chunks(self, path: Path) -> Iterator[Chunk]:
        tail = b""
        for position, data in read_chunks(path):
            tail = (tail + data)[-4096:]
            yield position, data
        if not self.allow_cut_off:
            _check_closed(path, tail)


def source_files(dump: Path) -> list[Path]:
    """The file itself, or a folder's files in natural order, without indexes and checksums."""
    if not dump.exists():
        raise InputError(f"the dump {dump} does not exist")
    if not dump.is_dir():
        if not dump.is_file():
            raise InputError(f"the dump {dump} is not a regular file; save it to one first")
        return [dump]
    listed = (path for path in dump.glob("[!.]*") if not path.is_dir())
    files = sorted((path for path in listed if not _COMPANION.search(path.name)), key=_natural)
    if not files:
        raise InputError(f"the folder {dump} holds no dump files")
    for path in files:
        if not path.is_file():
            raise InputError(f"{path} leads to {path.resolve()}, which is no file")
    return files


def page_props_in(dump: Path, wiki: str) -> Path | None:
    """The page_props table of this wiki in a dump's folder. Of several dates, the last."""
    name = re.compile(rf"({re.escape(wiki)}-\w+-)?page_props\.sql(\.gz)?")
    tables = (path for path in dump.glob("[!.]*") if name.fullmatch(path.name))
    return max(tables, key=_natural, default=None)


def language_of(files: Iterable[Path]) -> str:
    """The language in the header of the first dump among these files, or else English."""
    dumps = (path for path in files if not _is_own(path))
    return next((read_header(path, None).site.language for path in dumps), "en")


def check_dump(dump: Path, params: ExtractParams) -> Sources:
    """Read the start and the end of each file, and refuse whatever can be known to fail."""
    paths = [path.absolute() for path in source_files(dump)]
    read = map_light(partial(_headers, params.language), in_groups(paths))
    found = dict(zip(paths, chain.from_iterable(read), strict=True))
    site = _common_site(found) or Site(params.language or "en", case_sensitive=True)
    headers = {path: header and replace(header, site=site) for path, header in found.items()}
    groups = in_groups(list(headers.items()))
    list(map_light(partial(_check_files, site, params.allow_cut_off), groups))
    return Sources(site, headers, params.allow_cut_off)


def _headers(language: str | None, paths: Sequence[Path]) -> list[Header | None]:
    return [None if _is_own(path) else read_header(path, language) for path in paths]


def _check_files(
    site: Site, allow_cut_off: bool, files: Sequence[tuple[Path, Header | None]]
) -> None:
    for path, header in files:
        _check_file(path, header, site, allow_cut_off)


def _check_file(path: Path, header: Header | None, site: Site, allow_cut_off: bool) -> None:
    if header is None:
        records = (record for record, _ in own_pages.read_records(path))
        list(own_pages.read_own_pages(path, site, islice(records, _PAGES_TO_TRY)))
        return
    if are_stubs(islice(split_pages(read_chunks(path)), _PAGES_TO_TRY)):
        raise InputError(
            f"{path} is a stub dump, which lists pages without their text; "
            "take the file named pages-articles"
        )
    if not allow_cut_off and compression(path) != "gzip":
        _check_closed(path, read_tail(path))


def _is_own(path: Path) -> bool:
    return path.suffix.lower() in own_pages.SUFFIXES


def _natural(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]


def _common_site(headers: dict[Path, Header | None]) -> Site | None:
    sites = {path: header.site for path, header in headers.items() if header}
    named = {site.name: path for path, site in sites.items() if site.name}
    if len(named) > 1:
        listed = ", ".join(f"{path} ({name})" for name, path in named.items())
        raise InputError(f"the files come from different wikis: {listed}")
    return next((sites[path] for path in [*named.values(), *sites]), None)


def _check_closed(path: Path, tail: bytes) -> None:
    if not _CLOSED.search(tail):
        raise InputError(
            f"{path} is cut off: it ends before </mediawiki>. Download it again, or use the "
            "pages that it has with -S extract.allow_cut_off=true"
        )
