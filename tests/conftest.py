import gc
import os
import signal

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tests.running import CHILDREN

# The first example of a test may compile, so no example has a deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # As in the command: this process holds many objects to its end, and BLAS threads only idle.
    gc.set_threshold(50_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def _no_personal_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROLLSIM_MODEL_DIR", os.fspath(tmp_path_factory.mktemp("models")))
        patch.setenv("XDG_DATA_HOME", os.fspath(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """Only a power cut could show the difference."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _file: None)
        yield


@pytest.fixture(autouse=True)
def _no_child_left_running():
    before = len(CHILDREN)
    yield
    while len(CHILDREN) > before:
        CHILDREN.pop().end()


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(here):
    """Runs a command in this process, and checks its exit status."""
    from rollsim.cli import commands

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def no_second_process(monkeypatch):
    """Each new file that could make a set would otherwise start a process, to check its order."""
    monkeypatch.setattr("rollsim.plugins.user_code.loading.require_no_hash_order", lambda *_: None)


@pytest.fixture
def no_pictures(monkeypatch):
    """Drawing takes most of a small run's time."""
    monkeypatch.setattr("rollsim.report.plotting.figures.draw_figure", lambda *_: _ONE_PIXEL)


_ONE_PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010800000000"
    "3a7e9b550000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)
