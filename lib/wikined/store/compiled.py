"""Numba compilation, cached by the content of the source.

Numba's own cache goes by one file's path and time. It would compile again in every project's copy
of the library, and keep stale code when a callee in another file changes.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import caching, config
from numba.core.runtime import rtsys
from platformdirs import user_cache_path


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the GIL. Callees must be in the same folder as their caller."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(nogil=True, error_model="numpy", **options)(function)
        # Numba raises this if it cannot write to the cache folder. Every run then compiles.
        with suppress(RuntimeError):
            dispatcher._cache = _Cache(function)
        return dispatcher

    return compile_lazily


@cache
def _digest(folder: Path) -> str:
    # Cached code names its module, so a file that moves must be compiled again.
    sources = (path.name.encode() + path.read_bytes() for path in sorted(folder.glob("*.py")))
    compiled_sources = (code for code in sources if b"@compiled" in code or b"@intrinsic" in code)
    return hashlib.sha256(b"".join(compiled_sources)).hexdigest()[:16]


class _Locator(caching.InTreeCacheLocator):
    def get_source_stamp(self) -> str:
        return _digest(Path(self._py_file).parent)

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
