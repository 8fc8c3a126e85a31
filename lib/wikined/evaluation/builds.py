"""A build folder or a DVC revision, and which of its results belong to its parameters."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from wikined.evaluation.outcomes import Prediction, read_predictions
from wikined.store.errors import InputError
from wikined.store.params import read_params

_PARAMS, _LOCK = "params.yaml", "dvc.lock"


class Build:
    """The parameters and outputs in `folder`. Relative paths of inputs start from `project`."""

    def __init__(self, name: str, folder: Path, project: Path) -> None:
        self._name, self.folder, self._project = name, folder, project
        self.params = read_params(folder / _PARAMS)
        self._stages: dict[str, Any] = read_params(folder / _LOCK).get("stages") or {}
        self._outputs = {
            PurePosixPath(output["path"]): (name, output.get("md5"))
            for name, stage in self._stages.items()
            for output in stage.get("outs", [])
        }
        self.has_run = cache(self._has_run)

    def flat_params(self) -> dict[str, Any]:
        """Each parameter under its dotted name."""
        flat: dict[str, Any] = {}
        for section, value in self.params.items():
            inner = value if isinstance(value, dict) else {None: value}
            flat |= {section if key is None else f"{section}.{key}": inner[key] for key in inner}
        return flat

    def output(self, name: str) -> Path:
        """The path of a stage's output. Raises InputError if it is gone."""
        if not (self.folder / name).exists():
            raise InputError(f"{self._name} lacks {name}; get it with `dvc repro` or `dvc pull`")
        return self.folder / name

    def predictions(self, dataset: str) -> list[Prediction]:
        """The answers for the gold mentions of a labelled set."""
        return read_predictions(self.output(f"artifacts/predictions/{dataset}.parquet"))

    def input_path(self, section: str, name: str) -> Path:
        """Where the file of a parameter such as `wordsim.men` lies."""
        path = self.params[section][name]
        return Path(self.folder / path if (self.folder / path).exists() else self._project / path)

    def _has_run(self, name: str) -> bool:
        """Whether a stage, and each one before it, last ran with this build's parameters and data.

        DVC keeps the outputs of a stage that an experiment skipped, and shows them as its own.
        """
        if name not in self._stages:
            return False
        stage, current = self._stages[name], self.params | self.flat_params()
        used = stage.get("params", {}).get(_PARAMS, {})
        if any(current.get(key) != value for key, value in used.items()):
            return False
        for dependency in stage.get("deps", []):
            path = PurePosixPath(dependency["path"])
            for output, (maker, digest) in self._outputs.items():
                if path == output and dependency.get("md5") != digest:
                    return False
                if path.is_relative_to(output) and not self.has_run(maker):
                    return False
        return True


@contextmanager
def open_build(name: str) -> Iterator[Build]:
    """The build in the folder `name`, or else that revision of the working folder's project."""
    folder = Path(name)
    if (folder / _PARAMS).is_file():
        if not (folder / _LOCK).is_file():
            raise InputError(
                f"{name} has no {_LOCK}, which says what has run; run `dvc repro` there"
            )
        yield Build(name, folder, folder)
        return
    with TemporaryDirectory() as scratch:
        yield Build(name, Path(scratch), _check_out(name, Path(scratch)))


def _check_out(revision: str, folder: Path) -> Path:
    """Lay a revision out in `folder`, with links into DVC's cache. Returns the project's root."""
    from dvc.exceptions import DvcException  # a second's import, which folders do not need
    from dvc.repo import Repo
    from dvc.scm import resolve_rev

    try:
        with Repo(".") as repo:
            files = repo.scm.get_fs(resolve_rev(repo.scm, revision))
            project, cache_path = Path(repo.root_dir), repo.cache.local.oid_to_path
            within = project.relative_to(repo.scm.root_dir)
            for name in (_PARAMS, _LOCK):
                if not files.exists(f"/{within / name}"):
                    raise InputError(
                        f"the revision {revision} has no {name}; commit it after a run"
                    )
                (folder / name).write_bytes(files.cat_file(f"/{within / name}"))
    except InputError:
        raise
    except (DvcException, ValueError):
        parent = Path(revision).parent
        is_inside = Path(revision).is_dir() and (parent / _PARAMS).is_file()
        raise InputError(
            f"{revision!r} is neither a build's folder nor a revision of a project in the working "
            f"folder{f'; did you mean {parent}?' if is_inside else ''}"
        ) from None

    for stage in read_params(folder / _LOCK).get("stages", {}).values():
        for output in stage.get("outs", []):
            path, digest = folder / output["path"], output["md5"]
            members = {path: digest}
            if digest.endswith(".dir") and (listing := Path(cache_path(digest))).is_file():
                members = {
                    path / one["relpath"]: one["md5"] for one in json.loads(listing.read_bytes())
                }
            for member, member_digest in members.items():
                member.parent.mkdir(parents=True, exist_ok=True)
                member.symlink_to(cache_path(member_digest))
    return project
