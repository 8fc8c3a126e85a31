"""A large file is checked on its first use on a machine, and not read again."""

import os
import shutil
import time

import pytest

from wikined.store import digests
from wikined.store.damage import verify_model
from wikined.store.errors import InputError
from wikined.store.parts import open_part, write_part

SIZE = 9 << 20


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(digests, "_unsaved_notes", {})
    return tmp_path / "cache"


@pytest.fixture
def model(cache, tmp_path):
    with write_part(tmp_path / "model", "vectors") as folder:
        (folder / "data").write_bytes(bytes(SIZE))
    return tmp_path / "model"


@pytest.fixture
def reads(monkeypatch):
    paths, read = [], digests._read_digest
    monkeypatch.setattr(digests, "_read_digest", lambda path: paths.append(path) or read(path))
    return paths


def damage(model, keep_time):
    path = model / "vectors/data"
    before = path.stat()
    time.sleep(0.02)  # a file's times move in ticks
    with path.open("r+b") as file:
        file.seek(SIZE // 2)
        file.write(b"\1")
    if keep_time:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("keep_time", [False, True])
def test_damage_is_found_in_place_and_in_a_copy(model, tmp_path, keep_time):
    damage(model, keep_time)
    for folder in (model, model, shutil.copytree(model, tmp_path / "copy")):
        with pytest.raises(InputError, match="vectors/data is damaged"):
            open_part(folder, "vectors")


def test_what_was_written_here_is_not_read_again_nor_are_its_hard_links(model, tmp_path, reads):
    open_part(model, "vectors")
    open_part(shutil.copytree(model, tmp_path / "linked", copy_function=os.link), "vectors")
    open_part(model, "vectors")
    assert not reads


def test_a_copy_is_read_once_and_nothing_is_written_into_it(model, tmp_path, reads):
    copy = shutil.copytree(model, tmp_path / "copy")
    before = {path: path.stat().st_ctime_ns for path in [copy, *copy.rglob("*")]}
    for _ in range(2):
        open_part(copy, "vectors")
        digests._unsaved_notes.clear()  # as in a new process
    assert reads == [copy / "vectors/data"]
    assert before == {path: path.stat().st_ctime_ns for path in [copy, *copy.rglob("*")]}


def test_without_a_cache_a_process_reads_a_file_once(model, cache, reads):
    shutil.rmtree(cache)
    cache.write_text("no folder")
    open_part(model, "vectors"), open_part(model, "vectors")
    assert len(reads) == 1


def test_a_spoilt_note_costs_one_reading(model, cache, reads):
    [note] = (cache / "digests").iterdir()
    note.write_text("")
    open_part(model, "vectors"), open_part(model, "vectors")
    assert len(reads) == 1


def test_verifying_trusts_no_note_and_corrects_it(model, tmp_path):
    os.link(model / "vectors/data", tmp_path / "link")
    damage(model, keep_time=True)  # as a failing disk does it, this leaves no trace
    open_part(model, "vectors")
    with pytest.raises(InputError, match="is damaged"):
        verify_model(model)
    with pytest.raises(InputError, match="is damaged"):
        open_part(model, "vectors")
