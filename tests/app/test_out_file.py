"""No command overwrites what it reads, and a file holds what its name says."""

import gzip
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from wikined import InputError
from wikined.app import cli, link, look_up

TABLE, CORRECTIONS = "text\nVenus\n", "action,name\nblock,Venus\n"


@pytest.fixture(autouse=True)
def folder(toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toy_model, "model")
    Path("in.csv").write_text(TABLE)
    Path("c.csv").write_text(CORRECTIONS)
    Path("same.csv").symlink_to("in.csv")


def run(command, *arguments):
    parsed = cli._parser().parse_args([command, "--model", "model", *arguments])
    {"link": link.link, "export": look_up.export}[command](parsed)


@contextmanager
def redirected(descriptor, name, mode):
    original = os.dup(descriptor)
    try:
        with Path(name).open(mode) as file:
            os.dup2(file.fileno(), descriptor)
            yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)


@pytest.mark.parametrize(
    "command",
    [
        "link --input-format csv --out in.csv",
        "link same.csv --out in.csv",
        "link in.csv --corrections c.csv --out c.csv",
        "link in.csv --out model/words/part.json",
        "export model/vectors/vectors.npy",
    ],
)
def test_a_file_that_is_read_is_not_overwritten(command):
    out = Path(command.split()[-1])
    before = out.read_bytes()
    with redirected(0, "in.csv", "r"), pytest.raises(InputError, match="would overwrite the input"):
        run(*command.split())
    assert out.read_bytes() == before


def test_standard_output_is_not_appended_to_an_input():
    with redirected(1, "in.csv", "a"), pytest.raises(InputError, match="would overwrite the input"):
        run("link", "in.csv")


def test_an_earlier_output_beside_the_parts_may_be_replaced():
    Path("model/vectors.txt").write_text("earlier")
    run("export", "model/vectors.txt")
    assert "ENTITY/Venus" in Path("model/vectors.txt").read_text()


def test_an_export_is_packed_as_its_name_says():
    for name in ("vectors.bin", "vectors.bin.gz"):
        run("export", "--format", "word2vec-binary", name)
    assert gzip.decompress(Path("vectors.bin.gz").read_bytes()) == Path("vectors.bin").read_bytes()
    run("export", "vectors.parquet")
    assert "Venus" in pq.read_table("vectors.parquet")["name"].to_pylist()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export vectors.txt.bz2", "only gzip"),
        ("export vectors.parquet.gz", "leave out the .gz"),
        ("link in.csv --out links.parquet.gz", "leave out the .gz"),
        ("link in.csv --format csv --out links.zip", "only gzip"),
        ("export model", "not a plain file"),
    ],
)
def test_a_name_that_would_mislead_is_refused(command, message):
    with pytest.raises(InputError, match=message):
        run(*command.split())
