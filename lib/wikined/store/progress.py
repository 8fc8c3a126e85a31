"""Progress bars with a rate and the time left."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(label: str | None, total: float | None, unit: str) -> "tqdm[Any]":
    """A bar on standard error, if there is a label. Into a log it writes seldom."""
    interval = 0.2 if sys.stderr.isatty() else 30
    large = total is None or total >= 10_000
    return tqdm(
        desc=label,
        disable=label is None,
        total=total,
        unit=unit,
        unit_scale=large,
        mininterval=interval,
        maxinterval=2 * interval,
    )
