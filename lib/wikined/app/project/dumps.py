"""The parameters that follow from the files given to `wikined build`."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wikined.store.atomic import atomic_folder, remove
from wikined.store.errors import InputError
from wikined.text.nouns import is_english
from wikined.wiki.sources import language_of, source_files

LINKS = "dumps"
_ENGLISH_WORD_PAIRS = {"wordsim353": "artifacts/sample/wordsim353.tsv"}


def dump_files(dumps: Sequence[Path]) -> list[Path]:
    """Every file that these files and folders stand for, once each, in order."""
    files = (file.absolute() for dump in dumps for file in source_files(dump))
    return list({file.resolve(): file for file in files}.values())


def name_files(named: list[Path], files: list[Path], project: Path, params: dict[str, Any]) -> None:
    """Set `dump` to these files, which the paths in `named` stand for."""
    dump = _one_path(named, project) or link_files(project, files)
    # Extraction reads page_props beside the dump. For its sake alone, none is done again.
    if params.get("page_props") and dump != params["dump"]:
        (table,) = params["page_props"].values()
        dump = link_files(project, files, project / table)
    params["dump"] = dump


def _one_path(named: list[Path], project: Path) -> str | None:
    path = named[0].resolve()
    # DVC would interpolate "${", and leave a path inside the project out of queued experiments.
    is_usable = "${" not in str(path) and not path.is_relative_to(project.resolve())
    return str(path) if len(named) == 1 and is_usable else None


def drop_inputs_of_other_wikis(files: list[Path], params: dict[str, Any]) -> None:
    """Remove the page_props that came with an earlier download, and English word pairs."""
    if "catalogue" in params:
        return
    for name, path in list(params["page_props"].items()):
        if path.startswith(f"{LINKS}/"):
            del params["page_props"][name]
    if not is_english(params["extract"]["language"] or language_of(files)):
        for name, _ in _ENGLISH_WORD_PAIRS.items() & params["wordsim"].items():
            del params["wordsim"][name]


def link_files(project: Path, files: Sequence[Path], page_props: Path | None = None) -> str:
    """Gather files as links in a folder of the project, since DVC cannot depend on a list.

    The links are committed, so that queued experiments find them. The folder is named after
    its content, so that a failed build leaves the earlier one as it was.
    """
    paths = [*files, page_props] if page_props else files
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, paths))).hexdigest()[:8]
    name = f"{LINKS}/{digest}"
    with atomic_folder(project / name) as folder:
        for number, file in enumerate(files, start=1):
            plain_name = re.sub(r"[^\w.-]", "_", file.name)
            (folder / f"{number:04}-{plain_name}").symlink_to(file)
        if page_props:
            (folder / "page_props.sql").symlink_to(page_props)
    return name


def remove_unused_links(project: Path, params: dict[str, Any]) -> None:
    """Delete the folders of links that no parameter names. Downloads and the cache keep theirs."""
    tables = params.get("page_props", {}).values()
    used = {project / params["dump"], *((project / table).parent for table in tables)}
    for folder in set((project / LINKS).glob("[0-9a-f]" * 8)) - used:
        if all(path.is_symlink() for path in folder.iterdir()):
            remove(folder)
    for record in (project / LINKS).glob(f"*-{'[0-9]' * 8}.dvc"):
        if record.with_suffix("") not in used:
            remove(record.with_suffix(""))
            remove(record)


def names_to_commit(project: Path) -> list[str]:
    """The links, and DVC's records of downloaded dumps, but not the dumps themselves."""
    paths = (project / LINKS).glob("*")
    return [f"{LINKS}/{path.name}" for path in paths if not Path(f"{path}.dvc").exists()]


def check_project_is_outside(project: Path, path: Path) -> None:
    """Refuse a folder that holds the project, which would then be an input of itself."""
    if project.resolve().is_relative_to(path.resolve()):
        raise InputError(f"--out {project} lies inside the input {path}; choose another folder")
