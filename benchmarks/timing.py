"""What the benchmarks share: alternating repeats, medians, and a line about the hardware."""

import gc
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

from wikined.store.parallel.threads import thread_count

ROOT = Path(__file__).resolve().parent.parent
# A process inherits its parent's peak memory, so a small one stands in between.
_LAUNCHER = """
import os, psutil, resource, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)  # its CPU times can still be read
taken, cpu = time.perf_counter() - start, psutil.Process(child.pid).cpu_times()
failure = child.wait()
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(taken, peak, cpu.user + cpu.system, cpu.children_user + cpu.children_system)
sys.exit(failure)
"""


class Cost(NamedTuple):
    """What a command took."""

    seconds: float
    megabytes: float  # the peak of its largest process, mapped files included
    parent_cpu: float  # in seconds
    workers_cpu: float


def hardware() -> str:
    """The processor, threads, memory and load, to print beside every figure."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return (
        f"{names[0] if names else platform.machine()}, {thread_count()} of {os.cpu_count()} "
        f"threads, {psutil.virtual_memory().total / 2**30:.0f} GiB, load {os.getloadavg()[0]:.1f}"
    )


def seconds(work: Callable[[], object]) -> float:
    """The wall-clock time of one call."""
    gc.collect()  # or else this call may pay for the garbage of the one before
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(command: list[str], folder: str | Path) -> Cost:
    """Run a command in a folder, on Linux."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "lib")}
    launch = [sys.executable, "-c", _LAUNCHER, *command]
    ran = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{ran.stderr}")
    return Cost(*map(float, ran.stdout.split()))


def compare(
    runs: Mapping[str, Callable[[], float]], repeats: int, amount: float, unit: str
) -> None:
    """Call the runs in turn, `repeats` times, and print their median rates.

    Each run does `amount` units of work and returns the seconds that count. Taking turns spreads a
    noisy neighbour over all of them. A ratio is the first run's speed over another's.
    """
    print(hardware(), flush=True)
    rounds = [[run() for run in runs.values()] for _ in range(repeats)]
    for column, name in enumerate(runs):
        taken = [times[column] for times in rounds]
        median = statistics.median(taken)
        ratio = statistics.median(times[column] / times[0] for times in rounds)
        print(
            f"{name:14}{amount / median:14,.0f} {unit}/s  {median:8.2f} s "
            f"({min(taken):.2f} to {max(taken):.2f})" + (f"  ratio {ratio:.2f}" if column else "")
        )
