"""Two kinds of input path that would mean something else in a project's copy.

A path that begins with ``..`` starts from the wrong folder there. An absolute path into the project
leads out of the copy, and ``dvc.lock`` records an input by whether it is inside or outside.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ruamel.yaml import YAML

from wikined.app.project.files import PARAMS, PIPELINE, Contents, read_changed
from wikined.app.project.settings import editing
from wikined.store.params import read_params


def named_in(project: Path, changes: Contents) -> set[Path]:
    """Every string of the parameters and the pipeline, since any may be a path."""
    files = (read_changed(project, changes, name) for name in (PARAMS, PIPELINE))
    strings = _strings([YAML(typ="safe").load(content) for content in files])
    return {Path(os.path.normpath(string)) for string in strings}


def make_folder(home: Path, project: Path, paths: set[Path]) -> Path:
    """Make a folder below `home` from which the paths that climb lead where they should."""
    steps = {path: path.parts.count("..") for path in paths if ".." in path.parts}
    folder = home.joinpath(*["_"] * max(steps.values(), default=0))
    folder.mkdir(parents=True)
    for way_out in {Path(*path.parts[: count + 1]) for path, count in steps.items()}:
        if not (folder / way_out).exists():
            (folder / way_out).symlink_to((project / way_out).resolve())
    return folder


def record_as_outside(lock: Path, project: Path, paths: set[Path]) -> None:
    """Rewrite the project's lock file for its copy."""
    root = project.resolve()
    inside = {path.relative_to(root): path for path in paths if path.is_relative_to(root)}
    _rename_inputs(lock, lambda path: inside.get(path, path))


def record_as_inside(lock: Path, project: Path) -> None:
    """Rewrite the copy's lock file for the project."""
    root = project.resolve()
    _rename_inputs(lock, lambda path: path.relative_to(root) if path.is_relative_to(root) else path)


def _rename_inputs(lock: Path, rename: Callable[[Path], Path]) -> None:
    renamed = {
        (name, position): str(new)
        for name, stage in read_params(lock).get("stages", {}).items()
        for position, dependency in enumerate(stage.get("deps", []))
        if (new := rename(Path(dependency["path"]))) != Path(dependency["path"])
    }
    if renamed:
        with editing(lock) as record:
            for (name, position), path in renamed.items():
                record["stages"][name]["deps"][position]["path"] = path


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
