"""The one error that users are meant to see, and how a program reports it."""

import atexit
import errno
import gc
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SHORT_WRITE = re.compile(r"\d+ requested and \d+ written")  # all that NumPy says of a full disk


class InputError(ValueError):
    """A file, parameter, span or model cannot be used. The message names the cause."""


def damaged(path: Path, state: str = "damaged") -> InputError:
    """The error for a stored file or folder that is no longer as it was written."""
    return InputError(
        f"{path} is {state}; copy or build the model again, and check it with `wikined info`"
    )


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Make the error of a full disk name its cause and this place."""
    try:
        yield
    except OSError as error:
        if _SHORT_WRITE.search(str(error)):
            cause = "The disk is full, or a quota or size limit is reached"
            raise OSError(errno.ENOSPC, cause, str(path.absolute())) from None
        if error.errno in _NO_ROOM and error.filename is None:
            raise OSError(error.errno, error.strerror, str(path.absolute())) from None
        raise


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
