import builtins
import io
import os
import sys
import threading

import pytest

from rollsim.system.threads import core_count, in_threads, watched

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


@pytest.mark.parametrize(
    "call", [lambda work: in_threads(work, [60], 1), lambda work: watched("it", work, 60)]
)
def test_ctrl_c_is_heard_where_only_a_timed_wait_ends_for_it(monkeypatch, call):
    wait, release = threading.Condition.wait, threading.Event()

    def as_on_windows(condition, timeout=None):
        if threading.current_thread() is not threading.main_thread():
            return wait(condition, timeout)
        if timeout is not None and timeout < 1:
            raise KeyboardInterrupt
        assert wait(condition, 10), "this wait is deaf to Ctrl-C"
        return True

    monkeypatch.setattr(threading.Condition, "wait", as_on_windows)
    with pytest.raises(KeyboardInterrupt):
        call(release.wait)
    release.set()
