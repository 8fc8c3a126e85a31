"""The one error that users are meant to see, and how a program reports it."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """A file, parameter, span or model cannot be used. The message names the cause."""


def damaged(path: Path, state: str = "damaged") -> InputError:
    """The error for a stored file or folder that is no longer as it was written."""
    return InputError(
        f"{path} is {state}; copy or build the model again, and check it with `wikined info`"
    )


@contextmanager
def short_errors() -> Iterator[None]:
    """End the program with a message, not a traceback, on bad input, a full disk or Ctrl-C."""
    # Python's last collections, over all that Numba imports, would delay the end noticeably.
    atexit.register(gc.freeze)
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
