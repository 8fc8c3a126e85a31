"""How many cores to use. It is no DVC parameter, since it should not make a stage stale."""

import math
import os
from functools import cache

from wikined.store.errors import InputError
from wikined.store.parallel.limits import cpu_quota


def thread_count() -> int:
    """`WIKINED_THREADS`, or every core that this process may run on and its CPU quota pays for."""
    setting = os.environ.get("WIKINED_THREADS", "").strip()
    if not setting:
        return _usable_cores()
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"WIKINED_THREADS must be a whole number from 1 up, not {setting!r}")
    return int(setting)


@cache
def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, cpu_quota()))
