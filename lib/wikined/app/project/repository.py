"""Git and DVC, run in a project."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from dvc.fs import localfs
from dvc.lock import LockError
from dvc.rwlock import rwlock

from wikined.app.project.tether import run_tethered
from wikined.store.errors import InputError

INTERPRETER_RECORD = ".dvc/tmp/wikined-python"  # read by stages/python.sh
# Set inside git hooks, where they would turn our commands on the caller's repository.
_GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "DVC_ROOT")
# DVC copies into its cache unless hard links are its first choice, as in a project of 0.2.0.
_ADD = """
import sys
from dvc.repo import Repo
with Repo(config={"cache": {"type": "hardlink,copy"}}) as repo:
    repo.scm_context.quiet = True
    repo.add(sys.argv[1])
"""


def check_git() -> None:
    """Refuse to start without git."""
    if shutil.which("git") is None:
        raise InputError("`wikined build` needs git, which is not installed")


@contextmanager
def exclusive(project: Path) -> Iterator[None]:
    """Keep a second build out of the folder. The lock ends with the process, however it ends."""
    descriptor = os.open(project, os.O_RDONLY)
    os.set_inheritable(descriptor, True)  # see `run_tethered`
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another `wikined build` is running in {project}") from None
        yield
    finally:
        os.close(descriptor)


@contextmanager
def reserved(project: Path, output: str) -> Iterator[None]:
    """Keep plain `dvc` commands off an output, as a running stage would."""
    folder, path = project.resolve() / ".dvc/tmp", project.resolve() / output
    with ExitStack() as stack:
        try:
            stack.enter_context(
                rwlock(str(folder), localfs, "wikined build", [], [str(path)], False)
            )
        except LockError as error:
            raise InputError(str(error)) from None
        yield


def initialize(project: Path) -> None:
    """Make the project a repository of its own, whose stages run on this interpreter."""
    if not (project / ".git").exists():
        _git(project, "init", "--quiet")
    # DVC commits every experiment, and fails without an identity.
    for key, fallback in (("user.name", "wikined"), ("user.email", "wikined@localhost")):
        if not _git(project, "config", "--default", "", key):
            _git(project, "config", key, fallback)
    (project / INTERPRETER_RECORD).parent.mkdir(parents=True, exist_ok=True)
    (project / INTERPRETER_RECORD).write_bytes(os.fsencode(sys.executable))


def has_commit(project: Path) -> bool:
    """Whether anything was committed yet, as every successful build is."""
    return bool(_git(project, "rev-list", "--all", "--max-count=1"))


def commit(project: Path, names: Iterable[str], message: str) -> None:
    """Commit these paths and every change to a tracked file, if that is anything."""
    present = [name for name in names if (project / name).exists()]
    _git(project, "add", "--force", "--", *present)  # many users' ignore files hide lib/
    _git(project, "add", "--update")
    if _git(project, "diff", "--cached", "--name-only"):
        _git(project, "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", message)


def reproduce(project: Path, stages: Sequence[str], log: IO[bytes] | None = None) -> bool:
    """Run `dvc repro` on these stages, or on all, and tell whether it succeeded."""
    command = [sys.executable, "-P", "-m", "dvc", "repro", *stages]
    return run_tethered(command, project, _environment(), log)


def track(project: Path, name: str) -> None:
    """Do `dvc add` on a folder of the project, without a second copy of its files."""
    if not run_tethered([sys.executable, "-P", "-c", _ADD, name], project, _environment()):
        raise InputError(f"`dvc add {name}` failed in {project} (see above)")


def _git(project: Path, *arguments: str) -> str:
    result = subprocess.run(
        ["git", *arguments],
        cwd=project,
        env=_environment(),
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        raise InputError(f"`git {arguments[0]}` failed in {project}: {result.stderr.strip()}")
    return result.stdout.strip()


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _GIT_LOCATIONS}
