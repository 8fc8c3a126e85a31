"""Functions for worker processes to import."""

import os
import signal
import time
from functools import cache
from pathlib import Path

from wikined.store.errors import InputError


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def square_early_ones_slowly(number):
    time.sleep(0.2 if number < 1 else 0)
    return number * number


def process_id(_):
    return os.getpid()


def refuse_three(number):
    if number == 3:
        raise InputError("three will not do")
    return number


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def sign_in_and_hang(folder):
    Path(folder, str(os.getpid())).touch()
    time.sleep(600)


def library_threads(_):
    import pyarrow

    from wikined.store.parallel.threads import thread_count

    return pyarrow.cpu_count(), thread_count(), os.environ["OPENBLAS_NUM_THREADS"]


@cache
def read_once(path):
    return path.read_text()
