"""Finding damage in a model, and telling it from a fault in the code.

Large parts are opened unread, so their damage shows only later, as an error such as an index out
of range. Compiled code must check a stored number before it indexes by it, and raise too.
"""

from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from types import TracebackType
from typing import Any, TypeVar, cast

from wikined.store.errors import InputError
from wikined.store.parts import Part, open_part, part_names

Method = TypeVar("Method", bound=Callable[..., Any])


def verify_model(model: Path) -> dict[str, Part]:
    """Read every part in the folder. Raises InputError with a line for each one that is unsound."""
    parts, faults = {}, []
    for name in part_names(model):
        try:
            parts[name] = open_part(model, name, reread=True)
        except InputError as fault:
            faults.append(str(fault))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return parts


class DamageGuard:
    """A context in which an unexpected error becomes InputError, if the model proves damaged.

    The first such error makes it read the whole model. If that is sound, the error passes.
    """

    def __init__(self, model: Path) -> None:
        self._model = model.absolute()

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        unexpected = isinstance(error, Exception) and not isinstance(error, InputError | OSError)
        if unexpected and self._faults:
            raise InputError(self._faults) from error

    @cached_property
    def _faults(self) -> str:
        try:
            verify_model(self._model)
        except InputError as faults:
            return str(faults)
        return ""


def guarded(method: Method) -> Method:
    """Run a method within its object's `_guard`."""

    @wraps(method)
    def within_guard(self: Any, *arguments: Any, **options: Any) -> Any:
        with self._guard:
            return method(self, *arguments, **options)

    return cast(Method, within_guard)
