"""Running `wikined` and `dvc` as a user does, in a process of their own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

# Small enough to build in seconds, large enough to learn the toy wiki's senses.
TOY_PARAMS = {"embed": {"dim": 32, "epochs": 10, "subsample": 0}, "rank": {"trees": 60}}
TOY_SETTINGS = [
    f"{section}.{name}={value}"
    for section, values in TOY_PARAMS.items()
    for name, value in values.items()
]


def environment(extra=None):
    """This process's environment, in which `wikined` is this checkout's."""
    return os.environ | {"PYTHONPATH": str(ROOT / "lib")} | (extra or {})


def run(program, *arguments, check=True, cwd=None, input=None, env=None):
    """Run a Python module, which must succeed unless `check` is off."""
    result = subprocess.run(
        [sys.executable, "-m", program, *map(str, arguments)],
        cwd=cwd,
        input=input or "",
        env=environment(env),
        capture_output=True,
        encoding="utf-8",
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def wikined(*arguments, env=None, **options):
    # Starting workers would take longer than the toy wiki's stages do.
    threads = {"WIKINED_THREADS": "1"} if arguments[:1] == ("build",) else {}
    return run("wikined", *arguments, env=threads | (env or {}), **options)


def build(dump, out, *settings, until=None, **options):
    """`wikined build` with the toy settings and these."""
    flags = [part for setting in (*TOY_SETTINGS, *settings) for part in ("-S", setting)]
    stop = ["--until", until] if until else []
    return wikined("build", dump, "--out", out, *flags, *stop, **options)
