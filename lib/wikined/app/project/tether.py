"""Running a command that ends, with all that it started, when this process does.

No handler runs after `kill -9`, but the system closes the process's pipes. So a small process in
between, this file run as a script, waits for the end of a pipe and then kills the command.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil


def run_tethered(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    log: IO[bytes] | None = None,
) -> bool:
    """Run a command, and tell whether it succeeded. It stays in our group, so Ctrl-C reaches it.

    With a `log`, all of its output goes there.
    """
    watched, held = os.pipe()
    os.set_inheritable(watched, True)
    watcher = [sys.executable, "-P", __file__, str(watched), *command]
    try:
        # The watcher also inherits the project's lock, and holds it until the command is gone.
        with subprocess.Popen(
            watcher, cwd=folder, env=environment, close_fds=False, stdout=log, stderr=log
        ) as process:
            try:
                return process.wait() == 0
            except KeyboardInterrupt:
                process.wait()  # the stage got the Ctrl-C too, and may be saving its work
                raise
    finally:
        os.close(watched)
        os.close(held)


def _watch(pipe: int, command: Sequence[str]) -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # the command would inherit SIG_IGN
    process = subprocess.Popen(command)
    killing = threading.Lock()

    def kill_once_the_pipe_ends() -> None:
        os.read(pipe, 1)
        with killing:
            for descendant in _suspend_descendants():
                with suppress(psutil.Error):
                    descendant.kill()

    threading.Thread(target=kill_once_the_pipe_ends, daemon=True).start()
    status = process.wait()
    with killing:  # the command may have been only the first to die
        return status


def _suspend_descendants() -> set[psutil.Process]:
    """Stop them all before any is killed, so that none starts another or loses its parent."""
    suspended: set[psutil.Process] = set()
    while running := set(psutil.Process().children(recursive=True)) - suspended:
        for process in running:
            with suppress(psutil.Error):
                process.suspend()
        suspended |= running
    return suspended


if __name__ == "__main__":
    sys.exit(_watch(int(sys.argv[1]), sys.argv[2:]))
