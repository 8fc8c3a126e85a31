"""What `wikined build` says about a project's model when it ends."""

import shlex
from pathlib import Path

from wikined.app.project.summary import what_was_built
from wikined.app.project.whole_model import LAST_WHOLE, MODEL, is_whole

GO_BACK = "`git checkout . && dvc checkout --force`"


def after_success(project: Path, until: str | None) -> str:
    """Where the model is, and whether it can link."""
    model = project / MODEL
    if until is None:
        next_step = f"Try: wikined link --model {shlex.quote(str(model))} FILE"
        return "\n".join(["", *what_was_built(project), next_step])
    if is_whole(model):
        return f"Stopped after {until}. The model in {model} is whole."
    stopped = f"Stopped after {until}. The model in {model} is partial, and cannot link"
    return f"{stopped} until you build again without --until.{_last_whole(project)}"


def after_failed_rebuild(project: Path) -> str:
    """What is left. An interrupted `dvc repro` or an `--until` may have left a partial model."""
    model = project / MODEL
    restored = "the parameters from before this command are back in place"
    if is_whole(model):
        return f"The earlier model is untouched, and {restored}."
    way_back = _last_whole(project) or f" To return to the last commit, run {GO_BACK} there."
    return f"The model in {model} was partial before this build, and still is.{way_back}"


def _last_whole(project: Path) -> str:
    kept = project / LAST_WHOLE / MODEL
    return f" The last whole model is kept in {kept}." if kept.is_dir() else ""
