"""How many cores to use. It is no DVC parameter, since it should not make a stage stale."""

import os

from wikined.store.errors import InputError


def thread_count() -> int:
    """`WIKINED_THREADS`, or every core that this process may run on."""
    setting = os.environ.get("WIKINED_THREADS", "").strip()
    if not setting:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"WIKINED_THREADS must be a whole number from 1 up, not {setting!r}")
    return int(setting)
