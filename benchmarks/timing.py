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

import psutil

from wikined.store.parallel.threads import thread_count

ROOT = Path(__file__).resolve().parent.parent
# A process inherits its parent's peak memory, so a small one stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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


def measure(command: list[str], folder: str | Path) -> tuple[float, int]:
    """Seconds, and the peak resident megabytes of the largest process, mapped files included."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "lib")}
    launch = [sys.executable, "-c", _LAUNCHER, *command]
    ran = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{ran.stderr}")
    taken, peak = ran.stdout.split()
    return float(taken), int(peak) >> (20 if sys.platform == "darwin" else 10)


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
