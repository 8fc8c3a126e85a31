import os
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from pydantic import Field

from wikined.store.arrays import offsets_of, open_array
from wikined.store.atomic import atomic_file, atomic_folder, write_json
from wikined.store.batches import batched
from wikined.store.errors import InputError
from wikined.store.parallel.threads import thread_count
from wikined.store.params import Params, read_params
from wikined.store.tables import shard_paths
from wikined.store.textfile import decode


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.parquet"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as partial:
        partial.write_text("half")
        assert shard_paths(tmp_path) == [path]
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "out"
    write_json(path / "earlier", 1)
    with pytest.raises(OSError, match="disk"), atomic_folder(path) as folder:
        (folder / "half").touch()
        raise OSError("disk full")
    assert sorted(tmp_path.rglob("*")) == [path, path / "earlier"]
    with atomic_folder(path) as folder:
        (folder / "later").touch()
        (folder / ".later.123.partial").touch()  # of a worker that was killed
    assert sorted(tmp_path.rglob("*")) == [path, path / "later"]


def test_the_earlier_folder_outlives_a_rename_that_fails(tmp_path, monkeypatch):
    path, rename = tmp_path / "out", Path.rename
    write_json(path / "earlier", 1)

    def refuse_the_new_folder(source, target):
        if (source / "later").exists():
            raise OSError("no room for the name")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_the_new_folder)
    with pytest.raises(OSError, match="no room"), atomic_folder(path) as folder:
        (folder / "later").touch()
    assert sorted(tmp_path.rglob("*")) == [path, path / "earlier"]


def test_a_folder_that_a_kill_left_aside_is_put_back(tmp_path):
    write_json(tmp_path / ".out.earlier/earlier", 1)
    with atomic_folder(tmp_path / "out"):
        assert (tmp_path / "out/earlier").is_file()


@pytest.mark.parametrize("durable, waits", [(True, 2), (False, 0)])
def test_only_a_durable_file_waits_for_the_disk(tmp_path, monkeypatch, durable, waits):
    synced = []
    monkeypatch.setattr(os, "fsync", synced.append)
    with atomic_file(tmp_path / "out", durable=durable) as partial:
        partial.write_text("whole")
    assert ((tmp_path / "out").read_text(), len(synced)) == ("whole", waits)


def test_a_folder_is_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    path, was_named = tmp_path / "out", {}
    monkeypatch.setattr(
        os, "fsync", lambda fd: was_named.update({os.fstat(fd).st_ino: path.exists()})
    )
    with atomic_folder(path) as folder:
        (folder / "inner").mkdir()
        (folder / "inner/file").touch()
        (folder / "dangling").symlink_to("nowhere")
    expected = {path: False, path / "inner": False, path / "inner/file": False, tmp_path: True}
    assert was_named == {synced.stat().st_ino: named for synced, named in expected.items()}


def test_a_batch_ends_at_its_size_or_its_count():
    words = ["a", "bbbbb", "cc", "d", "", "", "", "e"]
    assert list(batched(words, 3, len, 3)) == [["a", "bbbbb"], ["cc", "d"], ["", "", ""], ["e"]]
    assert list(batched(range(4), 2)) == [[0, 1], [2, 3]]
    assert list(batched([], 2)) == []


def test_offsets_pass_32_bits_and_arrays_open_read_only(tmp_path):
    np.save(tmp_path / "a.npy", offsets_of(np.int32([2**30] * 3)))
    offsets = open_array(tmp_path / "a.npy")
    assert offsets.tolist() == [0, 2**30, 2**31, 3 * 2**30] and not offsets.flags.writeable
    assert offsets_of([]).dtype == np.int64


class Example(Params):
    section = "example"
    rate: float = Field(gt=0)
    language: str


def load(tmp_path, text):
    (tmp_path / "params.yaml").write_bytes(text.encode())
    return Example.load(read_params(tmp_path / "params.yaml"))


def test_parameters_read_as_in_dvc(tmp_path):
    params = load(tmp_path, "\ufeffexample:\r\n  rate: 1e-3\r\n  language: no\r\n")
    assert (params.rate, params.language) == (0.001, "no")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("example: {rate: 0, language: en}", r"example.rate: .*greater than 0 \(got 0\)"),
        ("example: {rate: true, language: en}", "example.rate"),
        ("example: {rate: .inf, language: en}", "example.rate"),
        ("example: {rate: 1}", "example.language: field required"),
        ("example: {rate: 1, language: en, x: 1}", "unknown parameter example.x; there are: rate"),
        ("example: {rat: 1, language: en}", "unknown parameter example.rat;"),
        ("other: 1", "parameter example"),
        ("example: [", "not a YAML mapping"),
        ("just words", "not a YAML mapping"),
        ("", "not a YAML mapping"),
    ],
)
def test_a_bad_parameter_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_text_keeps_its_line_ends_and_a_bad_byte_is_placed():
    assert decode(b"\xef\xbb\xbfa\r\nb", "f") == "a\r\nb"
    with pytest.raises(InputError, match="f, line 3: not UTF-8"):
        decode(b"\xef\xbb\xbfa\nb\n\xe9", "f")


@pytest.mark.parametrize("setting", ["0", "-1", "two", "1.5"])
def test_a_bad_thread_count_is_refused(monkeypatch, setting):
    monkeypatch.setenv("WIKINED_THREADS", setting)
    with pytest.raises(InputError, match="WIKINED_THREADS"):
        thread_count()


@pytest.mark.parametrize("write", [np.save, lambda path, array: path.write_bytes(array.data)])
def test_a_write_without_room_names_the_cause_and_the_place(tmp_path, write):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    message = f"(disk is full.*|too large): '{re.escape(str(tmp_path))}/part'"
    with pytest.raises(OSError, match=message), atomic_folder(tmp_path / "part") as folder:
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            write(folder / "a.npy", np.zeros(10_000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
