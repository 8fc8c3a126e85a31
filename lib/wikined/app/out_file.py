"""The checks of where a command writes. None may overwrite a file that it reads."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.lines import ARCHIVE_SUFFIXES, is_gzip, suffix
from wikined.store.parts import part_names

STANDARD_INPUT = "-"
_STDIN, _STDOUT = 0, 1
_COMPRESSED = {"parquet": "Parquet", "xlsx": "a workbook"}


def check_out(
    out: Path | None, out_format: str, model: Path, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Refuse an output that is a file of the model or an input, or whose name would mislead.

    An `out` of None is standard output. Among `inputs`, None is an option that was not given.
    """
    if out is not None:
        _check_name(out, out_format)
    written = _plain_file(_STDOUT if out is None else out)
    if written is None or not written.st_size:
        return
    for name in (*filter(None, inputs), *_files_of(model)):
        read = _plain_file(_STDIN if name == STANDARD_INPUT else name)
        if read and os.path.samestat(read, written):
            source = "on standard input" if name == STANDARD_INPUT else name
            raise InputError(
                f"writing to {out or 'standard output'} would overwrite the input {source}; "
                "name another file"
            )


def _check_name(out: Path, out_format: str) -> None:
    if out.exists() and not out.is_file():
        raise InputError(f"{out} is not a plain file; name the file to write")
    if suffix(out) in ARCHIVE_SUFFIXES:
        raise InputError(f"{out}: only gzip is written; end the name with .gz, or leave it plain")
    if out_format in _COMPRESSED and is_gzip(out):
        raise InputError(
            f"{out}: {_COMPRESSED[out_format]} is compressed within; leave out the .gz"
        )


def _files_of(model: Path) -> Iterator[Path]:
    for name in part_names(model):
        yield from (model / name).rglob("*")


def _plain_file(file: int | str | Path) -> os.stat_result | None:
    """The status of a path or descriptor, unless it is missing, a pipe or a terminal."""
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116 (a Path takes no descriptor)
        return status if stat.S_ISREG(status.st_mode) else None
    return None
