"""Limits are read from made-up control groups."""

import math

import pytest

from wikined.store.parallel import limits, threads

GIB = 1 << 30


@pytest.fixture
def groups(tmp_path, monkeypatch):
    def make(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(limits, "_ROOT", tmp_path)
    monkeypatch.setattr(limits, "_MEMBERSHIP", tmp_path / "membership")
    for name in ("SLURM_MEM_PER_NODE", "WIKINED_THREADS"):
        monkeypatch.delenv(name, raising=False)
    threads._usable_cores.cache_clear()
    yield make
    threads._usable_cores.cache_clear()


def test_a_containers_quota_sets_the_threads(groups):
    groups("0::/", {"cpu.max": "50000 100000", "memory.max": GIB})
    assert (threads.thread_count(), limits.memory_limit()) == (1, GIB)


def test_the_tightest_group_above_the_process_counts(groups):
    files = {
        "slurm/job/memory.max": 8 * GIB,
        "slurm/job/cpu.max": "400000 100000",
        "slurm/job/step/memory.max": "max",
        "slurm/job/step/memory.high": 9 * GIB,
        "slurm/job/step/cpu.max": "max 100000",
        "other/memory.max": GIB,
    }
    groups("0::/slurm/job/step", files)
    assert (limits.cpu_quota(), limits.memory_limit()) == (4, 8 * GIB)


def test_groups_of_version_1(groups):
    files = {
        "memory/job/memory.limit_in_bytes": 2 * GIB,
        "cpu,cpuacct/cpu.cfs_quota_us": -1,
        "cpu,cpuacct/cpu.cfs_period_us": 100000,
        "cpu,cpuacct/job/cpu.cfs_quota_us": 250000,
        "cpu,cpuacct/job/cpu.cfs_period_us": 100000,
    }
    groups("5:memory:/job\n4:cpu,cpuacct:/job\n1:name=systemd:/", files)
    assert (limits.cpu_quota(), limits.memory_limit()) == (2.5, 2 * GIB)


def test_without_groups_only_slurms_variable_limits(groups, monkeypatch):
    assert limits.cpu_quota() == limits.memory_limit() == math.inf
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "3072")
    assert limits.memory_limit() == 3 * GIB
