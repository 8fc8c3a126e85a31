"""Running a function over shards: here, on local worker processes, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice, pairwise
from typing import TypeVar

from wikined.store.parallel.cluster import on_cluster
from wikined.store.parallel.threads import thread_count
from wikined.store.parallel.workers import Job, Workers, in_order, pack
from wikined.store.progress import progress_bar

Shard = TypeVar("Shard")
Result = TypeVar("Result")

# Up to here, starting processes costs more than light work does.
_MOST_SHARDS_FOR_THREADS = 64
_MOST_THREADS = 3  # they share one process's memory
_MOST_GROUPS = 256  # four for each of 64 cores


def map_shards(
    function: Callable[[Shard], Result], shards: Iterable[Shard], label: str | None = None
) -> Iterator[Result]:
    """Yield `function(shard)` in order, with a progress bar if there is a `label`.

    `function` must be importable, use absolute paths, and be safe to run twice on one shard.
    Only a few shards are in flight at once, so `shards` may be a long stream.
    """
    with progress_bar(label, len(shards) if isinstance(shards, Sized) else None, "shard") as bar:
        for result in _results(function, iter(shards)):
            bar.update()
            yield result


def map_light(
    function: Callable[[Shard], Result],
    shards: Sequence[Shard],
    label: str | None = None,
    *,
    files_each: int = 1,
) -> Iterator[Result]:
    """`map_shards` for brief work that mostly runs without the GIL: a few shards go to threads.

    Opening a file holds the GIL, so calls that each open many files go to workers too.
    """
    is_light = max(len(shards), files_each) <= _MOST_SHARDS_FOR_THREADS
    if not is_light or os.environ.get("WIKINED_SCHEDULER", "").strip():
        yield from map_shards(function, shards, label)
        return
    threads = ThreadPoolExecutor(min(thread_count(), _MOST_THREADS))
    try:
        with progress_bar(label, len(shards), "shard") as bar:
            for result in threads.map(function, shards):
                bar.update()
                yield result
    finally:
        threads.shutdown(cancel_futures=True)


def in_groups(shards: Sequence[Shard]) -> list[Sequence[Shard]]:
    """The shards in order, in a bounded number of groups.

    A worker that adds up a group's results leaves the parent few results and few files to merge.
    """
    count = min(len(shards), _MOST_GROUPS)
    bounds = (len(shards) * number // max(count, 1) for number in range(count + 1))
    return [shards[start:end] for start, end in pairwise(bounds)]


def _results(function: Callable[[Shard], Result], stream: Iterator[Shard]) -> Iterator[Result]:
    first = list(islice(stream, 2))
    shards = chain(iter(first), stream)
    scheduler = os.environ.get("WIKINED_SCHEDULER", "").strip()
    if len(first) < 2 or (not scheduler and thread_count() == 1):
        return map(function, shards)
    return on_cluster(function, shards, scheduler) if scheduler else _on_pool(function, shards)


def _on_pool(function: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
    cores = thread_count()
    job, workers, threads = Job(), Workers(), ThreadPoolExecutor(cores)

    def submit(shard: Shard) -> Future[bytes]:
        return threads.submit(workers.run, job, pack(function, shard))

    try:
        yield from in_order(submit, shards, lambda: cores)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.stop(job)
