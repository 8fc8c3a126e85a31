"""Copying a folder without its data, and exchanging two folders in one step."""

import ctypes
import os
import shutil
import stat
from pathlib import Path

_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def link_tree(source: Path, target: Path) -> None:
    """Make `target` a copy of a file or folder, of hard links where the file system has them."""
    if source.is_symlink():
        target.symlink_to(source.resolve())
    elif source.is_dir():
        target.mkdir()
        target.chmod(source.stat().st_mode | stat.S_IRWXU)
        for child in source.iterdir():
            link_tree(child, target / child.name)
    elif source.is_file():
        try:
            target.hardlink_to(source)
        except OSError:
            shutil.copy2(source, target)


def exchange(one: Path, other: Path) -> None:
    """Give each folder the other's name: in one step, or by renames where, as on NFS, none can."""
    if not _exchange_at_once(os.fsencode(one), os.fsencode(other)):
        aside = other.rename(one.with_name(f"{one.name}.aside"))
        one.rename(other)
        aside.rename(one)


def _exchange_at_once(one: bytes, other: bytes) -> bool:
    libc = ctypes.CDLL(None)
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0)
    return hasattr(libc, "renamex_np") and libc.renamex_np(one, other, _EXCHANGE) == 0
