import shutil
import subprocess
import sys

import pytest

from command import environment

HEADER = "from wikined.store.compiled import compiled\n"
REPORT = "from {}.caller import outer; print(outer(), sum(outer.stats.cache_hits.values()))"
# Like HASH_BASE and the gradient, the constant and the plain function lie in files that compile
# nothing, and the caller imports neither itself.
FILES = {
    "base.py": "BASE = 1\n",
    "rules/__init__.py": "",
    "rules/rule.py": "def step(): return 10\n",
    "unrelated.py": HEADER + "@compiled()\ndef other(): return 0\n",
    "callee.py": HEADER
    + "from own.base import BASE\nfrom own.rules import (\n    rule,\n)\nSTEP = rule.step()\n"
    + "@compiled()\ndef inner(): return BASE + STEP + 100\n",
    "first/caller.py": HEADER
    + "from own.callee import inner\n@compiled()\ndef outer(): return inner()\n",
}


@pytest.fixture
def source(tmp_path):
    for name, code in FILES.items():
        path = tmp_path / "source/own" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    return tmp_path / "source"


def value_and_cache_hits(folder, home, package="own.first"):
    homeless = {
        k: v for k, v in environment().items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
    }
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", REPORT.format(package)],
        cwd=folder,
        env=homeless | {"HOME": str(home)},
    )
    return tuple(map(int, output.split()))


def test_a_copy_shares_the_cache_until_what_it_imports_changes(source, tmp_path):
    assert value_and_cache_hits(source, tmp_path) == (111, 0)
    copy = shutil.copytree(source, tmp_path / "copy", copy_function=shutil.copy)
    for name, old, new, expected in [
        ("unrelated.py", "0", "5", (111, 1)),
        ("base.py", "1", "2", (112, 0)),
        ("rules/rule.py", "10", "20", (122, 0)),
        ("callee.py", "100", "200", (222, 0)),
    ]:
        (copy / "own" / name).write_text(FILES[name].replace(old, new))
        assert value_and_cache_hits(copy, tmp_path) == expected, name


def test_a_module_that_moved_to_another_folder_is_compiled_again(source, tmp_path):
    assert value_and_cache_hits(source, tmp_path) == (111, 0)
    (source / "own/first").rename(source / "own/second")
    assert value_and_cache_hits(source, tmp_path, "own.second") == (111, 0)


def test_a_home_that_cannot_be_written_to_only_costs_the_compile(source, tmp_path):
    home = tmp_path / "home"
    home.touch()  # a file, since permissions do not stop root
    assert value_and_cache_hits(source, home) == (111, 0)


SUMS = """
import numpy as np

@compiled(_nrt=False, fastmath=True)
def normalise(rows, width):
    squares = np.float32(0)
    for i in range(len(rows)):
        for j in range(width):
            squares += rows[i, j] * rows[i, j]
    for i in range(len(rows)):
        own, total = rows[i, 1:width], np.float32(0)
        for j in range(len(own)):
            total -= own[j]
        for j in range(len(own)):
            own[j] *= squares / total

@compiled(_nrt=False)
def normalise_all(blocks):
    for width in range(2, blocks.shape[2]):
        normalise(blocks[width], width)

def outer():
    blocks = np.random.default_rng(0).random((99, 9, 99), np.float32)
    normalise_all(blocks)
    return blocks.view(np.int32).sum()

outer.stats = normalise_all.stats
"""


def test_code_from_the_cache_rounds_as_freshly_compiled_code_does(source, tmp_path):
    (source / "own/first/caller.py").write_text(HEADER + SUMS)
    checksum, hits = value_and_cache_hits(source, tmp_path)
    assert hits == 0
    assert value_and_cache_hits(source, tmp_path) == (checksum, 1)
