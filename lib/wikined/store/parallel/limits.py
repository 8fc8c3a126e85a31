"""The cores and memory that a container, systemd or Slurm allows this process.

All three set Linux control groups, of version 1 or 2. A limit may stand on the process's own group
or on any group above it.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def cpu_quota() -> float:
    """How many cores' worth of time this process may take; infinite if nothing limits it."""
    quotas = [math.inf]
    for group in _groups("cpu"):
        numbers = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(numbers) == 2:  # the quota is "max" or -1 where there is none
            quotas.append(numbers[0] / numbers[1])
    return min(quotas)


def memory_limit() -> float:
    """How many bytes this process may take; infinite if nothing limits it."""
    files = ("memory.max", "memory.high", "memory.limit_in_bytes")
    limits = [limit for group in _groups("memory") for limit in _numbers(group, *files)]
    # Slurm may also enforce its limit by polling, without a control group. 0 means all memory.
    if (megabytes := os.environ.get("SLURM_MEM_PER_NODE", "")).isdecimal() and int(megabytes):
        limits.append(int(megabytes) << 20)
    return min(limits, default=math.inf)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's groups for one controller, and all above them."""
    for line in _read(_MEMBERSHIP).splitlines():
        _, controllers, own = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(own.lstrip("/"))
            yield from (_ROOT / controllers / folder for folder in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    return [int(word) for file in files for word in _read(group / file).split() if word.isdecimal()]


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""
