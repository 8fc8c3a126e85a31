"""Writes into the pipelines the library code that each stage imports.

A stage that the vectors are made from lists exact files, since a needless rerun costs a large wiki
hours. Any other stage lists folders, which keeps the pipeline short.
"""

import ast
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
LIB = ROOT / "lib"
PIPELINES = ("dvc.yaml", "stages/catalogue/pipeline.yaml")

EXACT_STAGES = ("extract", "entities", "vocab", "link_graph", "embed")

# These decide how a stage runs or when it refuses, never the values that it writes, so a change to
# them reruns nothing. That holds for the format of a part too, since every earlier one stays
# readable. What only they import is left out with them.
PLUMBING = [
    LIB / "wikined" / name
    for name in (
        "__init__.py",
        "embedding/training/checkpoint.py",
        "embedding/training/cost.py",
        "store/atomic.py",
        "store/compiled.py",
        "store/damage.py",
        "store/errors.py",
        "store/parallel",
        "store/params.py",
        "store/parts.py",
        "store/progress.py",
    )
]

# A stage's script among its deps, and the library files that follow it.
_CODE_DEPS = re.compile(r"^( +- )(stages/[\w/]+\.py)\n(?: +- lib/.*\n)*", re.MULTILINE)


def library_deps(script):
    """The files or folders of the library on which a stage's script depends."""
    used = imported_files(script)
    code = {path for path in used if not _is_only_a_docstring(path)}
    if Path(script).stem in EXACT_STAGES:
        deps = {_widest(path, used) for path in code}
    else:
        folders = {path.parent for path in code}
        deps = {folder for folder in folders if folders.isdisjoint(folder.parents)}
    return sorted(path.relative_to(ROOT).as_posix() for path in deps)


def imported_files(script):
    """The library code that a script imports, less the plumbing, and the data files it names."""
    used, waiting = set(), list(_uses(ROOT / script))
    while waiting:
        path = waiting.pop()
        if path not in used and not any(map(path.is_relative_to, PLUMBING)):
            used.add(path)
            waiting += _uses(path) if path.suffix == ".py" else []
    return used


def with_deps(pipeline):
    """The text of dvc.yaml with each stage's library files up to date."""

    def listing(match):
        bullet, script = match.groups()
        return "".join(f"{bullet}{path}\n" for path in [script, *library_deps(script)])

    return _CODE_DEPS.sub(listing, pipeline)


def _widest(path, used):
    """A folder stands for its files where all are used, since DVC spends time on each entry."""
    beside = (other for other in path.parent.rglob("[!.]*.*") if other.suffix != ".pyc")
    return _widest(path.parent, used) if used.issuperset(beside) else path


def _is_only_a_docstring(path):
    is_package = path.name == "__init__.py"
    return is_package and all(isinstance(s, ast.Expr) for s in ast.parse(path.read_bytes()).body)


@cache
def _uses(source):
    used, strings = set(), set()
    for node in _nodes_that_run(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            used.update(*(_module_files(alias.name) for alias in node.names))
        elif isinstance(node, ast.ImportFrom):
            used.update(*(_module_files(f"{node.module}.{alias.name}") for alias in node.names))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.update(node.value.split("/"))
    if source.is_relative_to(LIB):
        data = (path for path in source.parent.rglob("*.*") if path.suffix not in (".py", ".pyc"))
        used.update(path for path in data if strings & set(path.relative_to(source.parent).parts))
    return used


def _nodes_that_run(node):
    yield node
    only_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if only_for_types else ast.iter_child_nodes(node):
        yield from _nodes_that_run(child)


def _module_files(name):
    """The files that importing a dotted name runs: its packages' and its own."""
    parts = name.split(".")
    stems = (LIB.joinpath(*parts[:length]) for length in range(1, len(parts) + 1))
    paths = (path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")))
    return {path for path in paths if path.is_file()}


if __name__ == "__main__":
    for name in PIPELINES:
        (ROOT / name).write_text(with_deps((ROOT / name).read_text()))
