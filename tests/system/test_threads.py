import builtins
import io
import os
import sys

import pytest

from rollsim.system.threads import core_count

QUOTA_FILE = "/sys/fs/cgroup/cpu.max"


@pytest.mark.skipif(sys.platform != "linux", reason="quotas are Linux's")
@pytest.mark.parametrize(("quota", "cores"), [("max", 64), ("250000", 3), ("50000", 1)])
def test_the_default_thread_count_respects_a_cpu_quota(monkeypatch, quota, cores):
    real_open, exists = open, os.path.exists

    def open_(path, *arguments, **options):
        if path == QUOTA_FILE:
            return io.StringIO(f"{quota} 100000\n")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(builtins, "open", open_)
    monkeypatch.setattr(os.path, "exists", lambda path: path == QUOTA_FILE or exists(path))
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    assert core_count() == cores
