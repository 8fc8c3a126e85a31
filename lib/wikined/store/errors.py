"""The one error that users are meant to see, and how a program reports it."""

import atexit
import gc
import logging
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
    """Show the library's messages, and end with one on bad input, a full disk or Ctrl-C."""
    # Python's last collections, over all that Numba imports, would delay the end noticeably.
    atexit.register(gc.freeze)
    # Not the root logger, which would also show what other libraries log.
    log, to_stderr = logging.getLogger("wikined"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(to_stderr)
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
    finally:
        log.removeHandler(to_stderr)
