"""Telling a build of a catalogue, or on a base, from one of a wiki. Each has its own pipeline."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from wikined.app.project import files
from wikined.app.project.dumps import check_project_is_outside, dump_files
from wikined.app.project.files import PARAMS, PIPELINE
from wikined.learning.catalogue.rows import are_linked_pages
from wikined.linking.linker import Linker
from wikined.store.errors import InputError
from wikined.store.params import read_params
from wikined.store.parts import model_digest
from wikined.store.records import is_table


def is_catalogue_build(arguments: Namespace, project: Path) -> bool:
    """An earlier build stays what it is. A table is a catalogue, unless it is a wiki's pages."""
    if arguments.base and (arguments.wiki or arguments.page_props):
        raise InputError("--base builds on a finished model, so it takes no --wiki or --page-props")
    if (project / PARAMS).is_file():
        was_catalogue = "catalogue" in read_params(project / PARAMS)
        if arguments.base and not was_catalogue:
            raise InputError(
                f"{project} is the build of a wiki; with --base, give --out a new folder"
            )
        if was_catalogue and (arguments.wiki or arguments.page_props):
            raise InputError(f"{project} is the build of a catalogue; give --out a new folder")
        return was_catalogue
    if arguments.base or (arguments.columns and not arguments.wiki):
        return True
    named = [
        setting.partition("=")[2] for setting in arguments.settings if setting.startswith("dump=")
    ]
    given = dump_files(arguments.dumps or [Path(name) for name in named if Path(name).exists()])
    if not given or not all(map(is_table, given)):
        return False
    # Pages without links still give word vectors, if the build stops before the ranker.
    stages = YAML(typ="safe").load(files.shipped_files(is_catalogue=True)[PIPELINE])["stages"]
    stops_in_wiki = arguments.until is not None and arguments.until.partition("@")[0] not in stages
    return not stops_in_wiki and not are_linked_pages(given)


def own_settings(settings: list[str], params: dict[str, Any]) -> list[str]:
    """The settings, less those that only the pipeline of a wiki has."""
    of_wiki = YAML(typ="safe").load(files.shipped_files(is_catalogue=False)[PARAMS]).keys() - params
    idle = [one for one in settings if one.lstrip("+~").partition(".")[0] in of_wiki]
    if idle:
        print(
            f"A catalogue trains no vectors or dictionary, so this has no effect: {' '.join(idle)}",
            file=sys.stderr,
        )
    return [one for one in settings if one not in idle]


def base_parameters(base: Path, project: Path) -> dict[str, str]:
    """`base.model` and `base.digest` for a whole model that lies apart from the project."""
    check_project_is_outside(project, base)
    if base.resolve().is_relative_to(project.resolve()):
        raise InputError(f"--base {base} lies inside --out {project}; choose another folder")
    Linker(base)
    return {"model": str(base.resolve()), "digest": f"sha256-{model_digest(base)}"}


def set_columns(params: dict[str, Any], headers: dict[str, str]) -> None:
    """Record `--columns`, so that the next build needs them no more."""
    if "catalogue" not in params:
        raise InputError("--columns names the headers of a catalogue, and this is a wiki's build")
    if "columns" not in params["catalogue"]:
        raise InputError("this build has the code of a wikined without --columns; add --upgrade")
    params["catalogue"]["columns"] = headers
