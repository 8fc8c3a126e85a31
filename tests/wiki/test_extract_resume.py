"""Extraction goes on after an interruption, and only from shards that still hold."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from made_dumps import dump, page, rows, run_extract

from wikined.wiki import extraction

ROOT = Path(__file__).parents[2]
FILES = 20


def write_dumps(folder, word="old"):
    folder.mkdir(exist_ok=True)
    for file in range(FILES):
        pages = (page(f"P{file} {number}", f"An {word} [[link]]. " * 20) for number in range(8))
        (folder / f"{file}.xml").write_bytes(dump(*pages))
    return folder


def start_stage(project, source, threads):
    project.mkdir(exist_ok=True)
    params = f"dump: {source}\nextract: {{language: null, allow_cut_off: false}}\n"
    (project / "params.yaml").write_text(params)
    env = os.environ | {"PYTHONPATH": str(ROOT / "lib"), "WIKINED_THREADS": str(threads)}
    command = [sys.executable, ROOT / "stages/extract.py"]
    return subprocess.Popen(command, cwd=project, env=env)


def files_of(project):
    paths = (path for path in project.rglob("*") if path.is_file())
    return {path.relative_to(project): path.read_bytes() for path in paths}


@pytest.mark.slow
def test_kills_at_random_moments_and_the_thread_count_change_no_byte(tmp_path):
    source, project = write_dumps(tmp_path / "dumps"), tmp_path / "killed"
    assert start_stage(tmp_path / "unbroken", source, threads=2).wait() == 0
    chance = random.Random(0)
    kills = 0
    for shards in sorted(chance.sample(range(1, 2 * FILES), 3)):
        stage = start_stage(project, source, threads=1)
        while stage.poll() is None and len(list(project.glob(".work/*/*/*.json"))) < shards:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.01))
        stage.kill()
        kills += stage.wait() == -signal.SIGKILL
    assert kills
    assert start_stage(project, source, threads=1).wait() == 0
    assert files_of(project) == files_of(tmp_path / "unbroken")


@pytest.mark.parametrize(
    ("change", "redone"), [(None, 10), ("input", 3 * FILES), ("params", 3 * FILES)]
)
def test_after_a_full_disk_only_valid_shards_are_kept(change, redone, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKINED_THREADS", "1")
    source, write_table = write_dumps(tmp_path / "dumps"), extraction.write_table
    written = []
    room = 2 * FILES + 10  # the first pass writes two tables a shard, and the second one

    def write_while_there_is_room(path, table):
        if len(written) == room:
            raise OSError(errno.ENOSPC, "No space left on device")
        written.append(path)
        write_table(path, table)

    monkeypatch.setattr(extraction, "write_table", write_while_there_is_room)
    with pytest.raises(OSError, match="No space"):
        run_extract(source, tmp_path)
    assert not (tmp_path / "articles").exists()

    written, room = [], None
    if change == "input":
        write_dumps(source, "new")
    run_extract(source, tmp_path, language="de" if change == "params" else None)
    assert len(written) == redone
    assert {row["text"][:6] for row in rows(tmp_path)} == {
        "An new" if change == "input" else "An old"
    }
