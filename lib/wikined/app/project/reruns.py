"""Saying what an upgrade will rerun, before it does."""

from collections.abc import Sequence
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.repo import Repo

from wikined.store.errors import InputError


def describe_reruns(project: Path, targets: Sequence[str]) -> str:
    """Which of these stages, or of all, are out of date, and which ones follow from those."""
    try:
        with Repo(str(project)) as repo, repo.lock:
            stages = [one for one in repo.index.stages if not targets or one.name in targets]
            changed = [stage for stage in stages if stage.changed()]
            following = _following(repo, set(changed))
    except DvcException as error:
        raise InputError(f"the upgraded pipeline cannot be read: {error}") from None
    if not changed:
        return "The upgrade reruns no stage."
    lines = [f"The upgrade reruns: {', '.join(stage.name for stage in changed)}."]
    if later := [stage.name for stage in stages if stage in following]:
        lines.append(f"If their results change, it also reruns: {', '.join(later)}.")
    return "\n".join(lines)


def _following(repo: Repo, changed: set[object]) -> set[object]:
    reached, waiting = set(changed), list(changed)
    while waiting:
        # DVC's edges lead from a stage to those that it needs.
        users = set(repo.index.graph.predecessors(waiting.pop())) - reached
        reached |= users
        waiting += users
    return reached - changed
