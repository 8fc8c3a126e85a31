"""The hidden copy of a project in which a rebuild runs.

DVC deletes a stage's outputs before it runs the stage. So it runs in a copy made of hard links,
and the project gets the results only once all stages have succeeded. The two share DVC's cache and
``.work/``, so the finished stages and checkpoints of a lost copy serve the next one.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dvc.config import Config

from wikined.app.project import input_paths
from wikined.app.project.files import DOWNLOADS, LOCK, Contents, write_files
from wikined.app.project.folders import link_tree
from wikined.app.project.repository import INTERPRETER_RECORD
from wikined.app.project.whole_model import LAST_WHOLE, MODEL, replace_model
from wikined.store.atomic import atomic_file, remove
from wikined.store.params import read_params

_HOME = ".dvc/tmp/rebuild"
_WORK = ".work"
_SHARED = (_WORK, DOWNLOADS, ".venv")
_LEFT_OUT = (".git", ".dvc", LAST_WHOLE, LOCK)
# DVC remembers the digests of files under a key made of the folder's path and this file's time.
_BIRTH_TIME = ".dvc/tmp/btime"


@contextmanager
def copy_of(project: Path, changes: Contents) -> Iterator[Path]:
    """Yield a copy of the project, with these changes to its files."""
    home = project / _HOME
    remove(home)
    try:
        paths = input_paths.named_in(project, changes)
        workspace = input_paths.make_folder(home, project, paths)
        _link_entries(project, workspace)
        _link_dvc_files(project, workspace)
        write_files(workspace, changes)
        _share_cache(project, workspace)
        if (project / LOCK).is_file():
            shutil.copyfile(project / LOCK, workspace / LOCK)  # DVC rewrites it in place
            input_paths.record_as_outside(workspace / LOCK, project, paths)
        yield workspace
    finally:
        remove(home)


def publish(workspace: Path, project: Path) -> None:
    """Give the project the results in its copy: the model, the other outputs, then the lock."""
    if (workspace / MODEL).is_dir():
        replace_model(project, workspace / MODEL)
    stages = read_params(workspace / LOCK)["stages"].values()
    for output in {Path(out["path"]) for stage in stages for out in stage.get("outs", [])}:
        if not output.is_relative_to(MODEL):
            _replace(project / output, workspace / output)
    with atomic_file(project / LOCK) as partial:
        shutil.copyfile(workspace / LOCK, partial)
        input_paths.record_as_inside(partial, project)


def _link_entries(project: Path, workspace: Path) -> None:
    (project / _WORK).mkdir(exist_ok=True)
    for entry in project.iterdir():
        if entry.name in _SHARED:
            (workspace / entry.name).symlink_to(entry)
        elif entry.name not in _LEFT_OUT:
            # Through a link, the stages would write into the model that is in use.
            link_tree(entry.resolve() if entry.name == MODEL else entry, workspace / entry.name)


def _link_dvc_files(project: Path, workspace: Path) -> None:
    (workspace / ".dvc/tmp").mkdir(parents=True)
    if not (project / _BIRTH_TIME).exists():
        (project / _BIRTH_TIME).touch()
    for name in (".dvc/config", _BIRTH_TIME, INTERPRETER_RECORD):
        link_tree(project / name, workspace / name)


def _share_cache(project: Path, workspace: Path) -> None:
    config = Config(str(project / ".dvc"))
    with Config(str(workspace / ".dvc")).edit("local") as local:
        local.update(config.read("local"))
        local["cache"]["dir"] = config["cache"].get("dir") or str(project / ".dvc/cache")
        local["core"]["no_scm"] = True  # DVC refuses a pipeline that git ignores


def _replace(old: Path, new: Path) -> None:
    if new.resolve() == old.resolve():  # below a link of the user's, so already in place
        return
    remove(old)
    if new.exists():
        old.parent.mkdir(parents=True, exist_ok=True)
        link_tree(new, old)
