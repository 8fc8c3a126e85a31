"""The three ways to apply changes to a project and run its stages, and what a failure leaves."""

import sys
from pathlib import Path

from wikined.app.project import files, outcome, repository, workspace
from wikined.app.project.files import Contents
from wikined.app.project.reruns import describe_reruns
from wikined.app.project.stages import Stages, drop_outputs_of_removed_inputs
from wikined.app.project.whole_model import MODEL
from wikined.store.errors import InputError

_FAILED = "the build failed (see above)."
_TRY_AGAIN = "Finished work is kept: mend the cause and run the command again"
_GO_ON = "To go on, run this command again, or `dvc repro` in {}."


def first_build(project: Path, changes: Contents, stages: Stages, targets: list[str]) -> None:
    """With no earlier result to protect, the stages run in the project itself."""
    files.write_files(project, changes)
    drop_outputs_of_removed_inputs(project, stages)
    try:
        if not repository.reproduce(project, targets):
            raise InputError(f"{_FAILED} {_TRY_AGAIN}")
    except KeyboardInterrupt:
        print(_GO_ON.format(project), file=sys.stderr)
        raise


def rebuild(project: Path, changes: Contents, stages: Stages, targets: list[str]) -> None:
    """The project gets its parameters at once, so that `dvc repro` can go on after a kill."""
    earlier = {name: files.read_file(project / name) for name in changes}
    with repository.reserved(project, MODEL):
        files.write_files(project, changes)
        try:
            with workspace.copy_of(project, changes) as copy:
                _reproduce_and_publish(copy, project, stages, targets)
        except KeyboardInterrupt:
            print(_GO_ON.format(project), file=sys.stderr)
            print(f"To go back: {outcome.GO_BACK} there.", file=sys.stderr)
            raise
        except (InputError, OSError):
            files.write_files(project, earlier)
            raise


def upgrade(project: Path, changes: Contents, stages: Stages, targets: list[str]) -> None:
    """The project gets the new code only with its results, so an upgrade can be given up."""
    with repository.reserved(project, MODEL), workspace.copy_of(project, changes) as copy:
        print(describe_reruns(copy, targets), file=sys.stderr)
        print("Until it has finished, Ctrl-C leaves the project as it is.", file=sys.stderr)
        _reproduce_and_publish(copy, project, stages, targets)
        files.write_files(project, changes)


def _reproduce_and_publish(copy: Path, project: Path, stages: Stages, targets: list[str]) -> None:
    drop_outputs_of_removed_inputs(copy, stages)
    if not repository.reproduce(copy, targets):
        raise InputError(f"{_FAILED} {outcome.after_failed_rebuild(project)} {_TRY_AGAIN}")
    workspace.publish(copy, project)
