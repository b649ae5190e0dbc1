"""A protected folder, as Windows shows it: `os.access` allows what every attempt is refused."""

import errno
import io
import os
import tempfile
from pathlib import Path

import pytest

from rollsim.errors import InputError
from rollsim.system import places
from rollsim.system.files import write_atomically
from rollsim.system.folder import Folder


@pytest.fixture
def protected(tmp_path, monkeypatch):
    (folder := tmp_path / "protected").mkdir()

    def guarded(function):
        def attempt(path, *arguments, **options):
            if folder in Path(str(path)).parents:
                raise PermissionError(errno.EACCES, "Access is denied", str(path))
            return function(path, *arguments, **options)

        return attempt

    for module, name in (os, "open"), (os, "mkdir"), (io, "open"):
        monkeypatch.setattr(module, name, guarded(getattr(module, name)))
    # On Windows, these would go on to two billion other names.
    for name in "TemporaryFile", "NamedTemporaryFile", "mkstemp", "mkdtemp":
        monkeypatch.setattr(tempfile, name, lambda *_, **__: pytest.fail("this would retry"))
    return folder


def test_a_protected_cache_gives_way_to_a_temporary_one(protected, tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLSIM_CACHE_DIR", str(protected))
    monkeypatch.delattr(os, "getuid", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert places.cache_folder.__wrapped__().parent == tmp_path
    monkeypatch.setattr(tempfile, "tempdir", str(protected))
    with pytest.raises(PermissionError):
        places.cache_folder.__wrapped__()


def test_a_protected_folder_is_not_said_to_be_in_use(protected):
    with pytest.raises(InputError, match="cannot write here"), Folder(protected).lock("lock"):
        pass


def test_a_refused_write_names_the_real_file(protected):
    with pytest.raises(PermissionError) as caught:
        write_atomically(protected / "game.yaml", b"")
    assert str(caught.value).endswith(f"denied: {str(protected / 'game.yaml')!r}")
