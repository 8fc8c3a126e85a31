"""The time, memory and disk that the stages take for a wiki of some size."""

from collections.abc import Collection
from typing import Any, NamedTuple

from wikined.app.project.costs.wiki_size import WikiSize
from wikined.embedding.training.cost import training_cost


class _Rate(NamedTuple):
    """What a stage takes for one kind of work. `_work` tells how much of each a wiki has."""

    stage: str
    work: str
    seconds: float  # for a million, on two threads
    kept: float = 0  # bytes of its outputs, for one
    scratch: float = 0  # bytes on disk while it runs, for one
    memory: float = 0  # bytes, for one


# In the order of dvc.yaml. Times and files are from the measuring sample and the rehearsal.
# fmt: off
_RATES = (
    _Rate("extract",      "markup",           0.16, scratch=0.4),
    _Rate("extract",      "articles",         150),
    _Rate("extract",      "tokens",           0,    kept=3.4),
    _Rate("entities",     "entities",         5,    kept=65, memory=170),
    _Rate("vocab",        "tokens",           0.3,  kept=5.0),
    _Rate("link_graph",   "links",            1,    kept=10, memory=8),
    _Rate("dictionary",   "tokens",           0.5),
    _Rate("dictionary",   "entities",         10,   kept=145, memory=170),
    _Rate("embed",        "trained tokens",   1.03),
    _Rate("embed",        "tokens",           0.25),
    _Rate("embed",        "numbers",          0.07, kept=4),
    _Rate("context",      "anchors",          15,   memory=250),
    _Rate("context",      "trained anchors",  27),
    _Rate("context",      "entities",         6,    kept=165),
    _Rate("types",        "tokens",           0.25),
    _Rate("types",        "entities",         40,   kept=12, memory=170),
    _Rate("types",        "held-out tokens",  6),
    _Rate("usage",        "tokens",           0.22),
    _Rate("descriptions", "articles",         25,   kept=150),
    _Rate("finder",       "held-out tokens",  28,   kept=3, memory=400),
    _Rate("features",     "held-out tokens",  33,   kept=86, memory=400),
    _Rate("rank",         "ranked tokens",    36),
    _Rate("evaluate",     "held-out tokens",  19,   kept=2),
    _Rate("rank_study",   "studied tokens",   90),
)
# fmt: on
_START_SECONDS = 3  # of a stage
_SERIAL_SHARE = 0.05  # of the work, which more threads do not shorten
_MOST_THREADS = {"context": 8}
_PROCESS_MEMORY = 0.3e9
_TOKENS_FOR_A_WORKER = 1.4e6  # a shard
_HELD_OUT_LENGTH = 2  # times the mean, where `max_pages` leaves the stubs out
_ANCHORS_PER_LINK = 0.76  # the others are in infoboxes and tables, or on held-out pages


class Estimate(NamedTuple):
    """Seconds, and bytes at the peak. `disk` leaves out the dump itself.

    `memory` holds V and U and the corpus too, which can stay on disk; `least_memory` does not.
    """

    seconds: float
    disk: float
    memory: float
    least_memory: float
    trains_on_disk: bool


def estimate(
    size: WikiSize,
    params: dict[str, Any],
    threads: int,
    memory: float,
    stages: Collection[str] | None = None,
) -> Estimate:
    """For these stages, or all, with the content of `params.yaml` and `memory` bytes to use."""
    work, embed = _work(size, params), params["embed"]
    corpus = 4 * size.tokens + 20 * _ANCHORS_PER_LINK * size.links
    training = training_cost(int(work["rows"]), int(corpus), embed["dim"], embed["bits"], memory)
    seconds = kept = disk = most = least = 0.0
    chosen = [rate for rate in _RATES if stages is None or rate.stage in stages]
    names = dict.fromkeys(rate.stage for rate in chosen)
    for stage in names:
        amounts = [(rate, work[rate.work]) for rate in chosen if rate.stage == stage]
        used = min(threads, _MOST_THREADS.get(stage, threads))
        pace = _time_share(used) / _time_share(2)
        seconds += _START_SECONDS + pace * sum(rate.seconds * n for rate, n in amounts) / 1e6
        outputs = sum(rate.kept * amount for rate, amount in amounts)
        scratch = sum(rate.scratch * amount for rate, amount in amounts)
        is_alone = stage == "embed" or used == 1
        workers = 0 if is_alone else min(used, size.tokens // _TOKENS_FOR_A_WORKER)
        needed = (1 + workers) * _PROCESS_MEMORY + sum(rate.memory * n for rate, n in amounts)
        least = max(least, needed)
        if stage == "embed":
            scratch = training.disk - outputs
            needed += training.matrices + training.corpus
        disk, most = max(disk, kept + outputs + scratch), max(most, needed)
        kept += outputs
    return Estimate(seconds, disk, most, least, "embed" in names and not training.in_memory)


def _time_share(threads: int) -> float:
    return _SERIAL_SHARE + (1 - _SERIAL_SHARE) / threads


def _work(size: WikiSize, params: dict[str, Any]) -> dict[str, float]:
    """How much of each kind of work a wiki gives."""
    embed, context, rank = params["embed"], params["context"], params["rank"]
    # Heaps' law, through the measuring sample and English Wikipedia's three million words.
    words = 145e3 * (size.tokens / 53e6) ** 0.7 * (5 / params["vocab"]["min_count"]) ** 0.6
    entities = size.articles + _entities_without_page(size, params["entities"]["min_links"])
    anchors = min(_ANCHORS_PER_LINK * size.links, context["max_anchors"])
    split, page_tokens = params["split"], _HELD_OUT_LENGTH * size.tokens / max(size.articles, 1)
    limits = split["max_tokens"], split["max_pages"] * page_tokens
    held_out = min(split["fraction"] * size.tokens, *limits)
    ranked = held_out * (0.3 + 0.7 * rank["trees"] / 300)
    return {
        "markup": size.markup,
        "articles": size.articles,
        "tokens": size.tokens,
        "links": size.links,
        "entities": entities,
        "rows": words + entities,
        "numbers": (words + entities) * embed["dim"],
        "trained tokens": size.tokens * embed["epochs"] * _effort_for_a_token(embed),
        "anchors": anchors,
        "trained anchors": anchors * context["epochs"],
        "held-out tokens": held_out,
        "ranked tokens": ranked,
        "studied tokens": ranked if rank["study"] else 0,
    }


def _entities_without_page(size: WikiSize, min_links: int | str) -> float:
    if isinstance(min_links, str):
        min_links = 1 if size.is_part else 5
    targets = min(741e3 * (size.links / 2.9e6) ** 0.8, size.links)  # Heaps' law again
    return float(max(targets - size.articles, 0) / min_links**1.7)


def _effort_for_a_token(embed: dict[str, Any]) -> float:
    """1 with the default parameters, and 4.6 with the paper's."""
    window = (embed["window"] + 1) / 2 if embed["shrink_window"] else embed["window"]
    tile = (100 + embed["dim"]) / 400 * (15 + embed["negatives"]) / 30 * (10 + window) / 15.5
    return float(tile * (1 if embed["subsample"] else 1.6))
