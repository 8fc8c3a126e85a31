"""A cache for a function that is quick only when it works on many keys at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

CACHED_SURFACES = 20_000
CACHED_ENTITIES = 100_000


class Remembered(Generic[Key, Value]):
    """`compute` gives a value for each of some keys. It gets only those that are not remembered."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], most: int) -> None:
        self._compute, self._most = compute, most
        self._known: dict[Key, Value] = {}

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        if len(self._known) > self._most:
            self._known = {}  # not cleared, since another thread may be reading it
        known = self._known
        if missing := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(missing, self._compute(missing), strict=True))
        return list(map(known.__getitem__, keys))
