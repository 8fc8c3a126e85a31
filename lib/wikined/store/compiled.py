"""Numba compilation, cached by the content of the source.

Numba's own cache goes by one file's path and time. It would compile again in every project's copy
of the library, and keep stale code when a callee or a constant in another file changes.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import caching, config
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

# Parsing the files would add to the start of every command.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the GIL. What it uses of its package must be imported by full name."""
    if options.get("fastmath"):
        # A caller holds a second copy of its callee, which may add in another order. Which copy
        # runs depends on whether the caller came from the cache, unless the callee is inlined.
        options["forceinline"] = True

    def compile_lazily(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(nogil=True, error_model="numpy", **options)(function)
        # Numba raises this if it cannot write to the cache folder. Every run then compiles.
        with suppress(RuntimeError):
            dispatcher._cache = _Cache(function)
        return dispatcher

    return compile_lazily


@cache
def _digest(module: str, file: Path) -> str:
    """Covers a module and all that it imports of its package, at any remove."""
    root = file.parents[module.count(".") + (file.name == "__init__.py")]
    files, waiting = {module: file}, [module]
    while waiting:
        importer = waiting.pop()
        for name, path in _own_imports(importer, files[importer], root).items():
            if name not in files:
                files[name] = path
                waiting.append(name)
    # Cached code names its module, so one that moves must be compiled again.
    sources = repr([(name, _source(path)) for name, path in sorted(files.items())])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


@cache
def _own_imports(module: str, file: Path, root: Path) -> dict[str, Path]:
    """The modules of its own package that a module imports, with their files under `root`."""
    package = module.partition(".")[0]
    own = (name for name in _imported_names(_source(file)) if name.partition(".")[0] == package)
    stems = {name: root.joinpath(*name.split(".")) for name in own}
    return {
        name: path
        for name, stem in stems.items()
        for path in (stem.with_suffix(".py"), stem / "__init__.py")
        if path.is_file()
    }


def _imported_names(source: str) -> Iterator[str]:
    """Every dotted name that may be a module: `from a import b` gives both `a` and `a.b`."""
    for parent, members, plain in _IMPORT.findall(source):
        yield plain or parent
        yield from (f"{parent}.{member}" for member in re.findall(r"\w+", members))


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8")


class _Locator(caching.InTreeCacheLocator):
    def __init__(self, py_func: Any, py_file: str) -> None:
        super().__init__(py_func, py_file)
        self._stamp = _digest(py_func.__module__, Path(py_file).absolute())

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_cache_path(self) -> str:
        root = config.CACHE_DIR or user_cache_path("wikined")  # type: ignore[attr-defined]
        return str(Path(root) / self.get_source_stamp())


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's version first imports its whole compiler, which only a miss needs."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)  # type: ignore[attr-defined]
