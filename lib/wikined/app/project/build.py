"""`wikined build`: check, write the project, run `dvc repro`, then commit or go back."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from wikined.app.project import checks, dumps, files, repository
from wikined.app.project.files import LOCK, PARAMS, Contents
from wikined.app.project.settings import apply_settings, editing, upgrade
from wikined.app.project.stages import (
    Stages,
    drop_outputs_of_removed_inputs,
    list_stages,
    targets_until,
)
from wikined.store.errors import InputError
from wikined.store.params import read_params
from wikined.wiki.download.transfer import MIRROR, download_wiki

_DOWNLOADS = "downloads"


def build(arguments: Namespace) -> None:
    """Bring the folder `arguments.out` up to date with the dumps and settings given."""
    project = arguments.out.absolute()
    _check_arguments(arguments, project)
    shipped = files.shipped_files()
    changes = files.plan_code(project, shipped)
    pipeline = changes.get("dvc.yaml") or (project / "dvc.yaml").read_bytes()

    with TemporaryDirectory() as scratch:
        draft = Path(scratch) / PARAMS
        _draft_params(draft, arguments, project, shipped)
        params = read_params(draft)
        checks.check_params(params, project)
        stages = list_stages(pipeline, params)
        targets = targets_until(arguments.until, stages)
        checks.check_inputs(params, project)
        given = dumps.dump_files(arguments.dumps)
        if given:
            checks.check_dumps(given, params)
        elif not arguments.wiki and not checks.is_made_by_a_stage(params["dump"]):
            checks.check_dumps([project / params["dump"]], params)

        files.claim_folder(project)
        with repository.exclusive(project):
            if arguments.wiki:
                given = _download(arguments, project)
                checks.check_dumps(given, params)
            if given:
                with editing(draft) as edited:
                    edited["dump"] = _dump_parameter(arguments.dumps, given, project)
            _reproduce(project, changes | {PARAMS: draft.read_bytes()}, stages, targets)

    dumps.remove_unused_links(project, read_params(project / PARAMS)["dump"])
    names = [*shipped, files.MANIFEST, LOCK, dumps.LINKS]
    repository.commit(project, names, " ".join(["Build", *arguments.settings]))
    if arguments.until is None:
        model = shlex.quote(str(arguments.out / "model"))
        print(f"The model is ready. Try: wikined link --model {model} FILE", file=sys.stderr)


def _check_arguments(arguments: Namespace, project: Path) -> None:
    repository.check_git()
    files.check_folder(project)
    sets_dump = any(setting.lstrip("+").startswith("dump=") for setting in arguments.settings)
    sources = sum(map(bool, [arguments.dumps, arguments.wiki, sets_dump]))
    if sources > 1:
        raise InputError("give only one of DUMP, --wiki and -S dump=PATH")
    if sources == 0 and not (project / PARAMS).is_file():
        raise InputError("a first build needs a DUMP, or --wiki NAME")
    if arguments.mirror and not arguments.wiki:
        raise InputError("--mirror needs --wiki NAME")
    for dump in arguments.dumps:
        dumps.check_project_is_outside(project, dump)


def _draft_params(
    draft: Path, arguments: Namespace, project: Path, shipped: dict[str, bytes]
) -> None:
    """Write the parameters of this build to `draft`, so that a refusal changes nothing."""
    earlier = files.read_file(project / PARAMS)
    draft.write_bytes(earlier or shipped[PARAMS])
    if earlier:
        read_params(project / PARAMS)  # a fault is reported under the real file's name
        if files.has_other_defaults(project, shipped):
            upgrade(draft, shipped[PARAMS])
    settings = list(arguments.settings)
    if arguments.page_props:
        settings.append(f"++page_props.wikidata={arguments.page_props}")
    apply_settings(draft, settings, project)


def _download(arguments: Namespace, project: Path) -> list[Path]:
    return download_wiki(arguments.wiki, project / _DOWNLOADS, mirror=arguments.mirror or MIRROR)


def _dump_parameter(named: list[Path], given: list[Path], project: Path) -> str:
    if len(named) == 1:
        path = named[0].resolve()
        # DVC would interpolate "${", and leave a path inside the project out of queued experiments.
        if "${" not in str(path) and not path.is_relative_to(project.resolve()):
            return str(path)
    return dumps.link_files(project, given)


def _reproduce(project: Path, changes: Contents, stages: Stages, targets: list[str]) -> None:
    """Apply the changes and run the stages. On failure, go back to the earlier build, if any."""
    earlier = {name: files.read_file(project / name) for name in (*changes, LOCK)}
    files.write_files(project, changes)
    drop_outputs_of_removed_inputs(project, stages)
    repository.initialize(project)
    has_earlier_build = repository.has_commit(project)
    try:
        if repository.reproduce(project, targets):
            return
    except KeyboardInterrupt:
        print(f"To go on, run this command again, or `dvc repro` in {project}.", file=sys.stderr)
        if has_earlier_build:
            print("To go back: `git checkout . && dvc checkout --force` there.", file=sys.stderr)
        raise
    outcome = "the build failed (see above)"
    if has_earlier_build:
        files.write_files(project, earlier)
        if repository.check_out(project):
            outcome += "; the earlier build and its parameters are back in place"
    raise InputError(f"{outcome}. Finished work is kept: mend the cause and run the command again")
