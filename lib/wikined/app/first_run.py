"""`make run`: build the checkout's model quietly, link a sentence, and say what to do next."""

import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from tqdm import tqdm

from wikined.app.project import repository
from wikined.app.project.files import PARAMS, PIPELINE
from wikined.app.project.stages import list_stages, members_until
from wikined.app.project.summary import what_was_built
from wikined.app.terminal import printable, table
from wikined.store.errors import InputError, short_errors
from wikined.store.params import read_params

_LOG = Path(".dvc/tmp/make-run.log")
_SENTENCE = "Aristotle studied in Athens under Plato, long before Albert Einstein."
_LINK = ["link", "--model", "model", "--format", "text"]
_NEXT = {
    "a real model": "wikined build --wiki simplewiki --contact YOUR_EMAIL --out simple",
    "your own names": "wikined build YOUR_TABLE.csv --out things   (see docs/catalogues.md)",
    "every command": "wikined --help",
}
_STAGE = re.compile(r"^(?:Running stage|Stage) '([^']+)'", re.MULTILINE)  # as DVC announces it


def main() -> None:
    """Run in the checkout's root."""
    build_quietly()
    print(*what_was_built(Path()), sep="\n")
    print(f'\n$ echo "{_SENTENCE}" | wikined {shlex.join(_LINK)}', flush=True)
    linked = subprocess.run([sys.executable, "-m", "wikined", *_LINK], input=_SENTENCE, text=True)
    if linked.returncode:
        sys.exit(linked.returncode)
    print("\nNext, run `. .venv/bin/activate`, and then:")
    print(table(((f"for {aim}", command) for aim, command in _NEXT.items()), indent="  "))


def build_quietly() -> None:
    """Run `dvc repro` into a log. If it fails, show what the last stage wrote."""
    stages = members_until(
        None, list_stages(Path(PIPELINE).read_bytes(), read_params(Path(PARAMS)))
    )
    print(f"Building a model. The first time takes a few minutes. The log is {_LOG}.", flush=True)
    with _LOG.open("wb") as log, ThreadPoolExecutor(1) as pool, _stage_bar(len(stages)) as bar:
        build = pool.submit(repository.reproduce, Path(), [], log)
        while not wait([build], timeout=1).done:
            if begun := list(dict.fromkeys(_STAGE.findall(_read_log()))):
                bar.set_description_str(begun[-1], refresh=False)
            bar.update(len(begun) - bar.n)
    if not build.result():
        written = _read_log()
        start = max((stage.start() for stage in _STAGE.finditer(written)), default=0)
        print(printable(written[start:].strip()), file=sys.stderr)
        raise InputError("the build failed (see above). Mend the cause, and run `make run` again")


def _stage_bar(stages: int) -> "tqdm[None]":
    """Its clock goes on within a stage. Stages differ too much in length to tell the time left."""
    return tqdm(
        desc="starting",
        total=stages,
        bar_format="{elapsed} stage {n} of {total}: {desc}",
        mininterval=0.5 if sys.stderr.isatty() else 30,
        miniters=0,
        leave=False,
    )


def _read_log() -> str:
    """Of a progress bar, only the last state is kept."""
    written = _LOG.read_bytes().decode(errors="replace")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in written.split("\n"))


if __name__ == "__main__":
    with short_errors():
        main()
