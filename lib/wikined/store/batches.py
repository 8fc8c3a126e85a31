"""Cutting a stream into batches of about equal work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(
    items: Iterable[Item],
    limit: int,
    size: Callable[[Item], int] = lambda _: 1,
    most_items: int | None = None,
) -> Iterator[list[Item]]:
    """Yield the items in order, in batches that are never empty.

    A batch ends once its items' sizes add up to `limit`, or once it holds `most_items`.
    """
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit or len(batch) == most_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
