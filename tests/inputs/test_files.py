import os

import pytest

from rollsim.errors import InputError
from rollsim.inputs.files import MAX_FILE_BYTES, Sources, read_text
from rollsim.system.files import write_atomically

TEXT = "name: Zürich café\ngames: 2 000\n"


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", "file")

    return read


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_usual_encodings(read, encoding):
    assert read(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\r\r\n"),
        (" ", "\u00a0"),
        (" ", "\u202f"),
        (":", ":\u200b"),
    ],
)
def test_odd_spaces_and_line_ends(read, usual, odd):
    assert read(TEXT.replace(usual, odd).encode()) == TEXT


def test_the_size_limit(read):
    # Carriage returns are the worst case for the pattern that mends line ends.
    assert read(b"\r" * MAX_FILE_BYTES) == "\n" * MAX_FILE_BYTES
    with pytest.raises(InputError, match=r"too large\. The limit is 1,000,000 bytes"):
        read(b"a" * (MAX_FILE_BYTES + 1))


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\x14\x00", b"\x81\x8d\xff", TEXT.encode("utf-16")[:-1]]
)
def test_a_binary_file_is_refused(read, data):
    with pytest.raises(InputError, match="file: this is not a text file"):
        read(data)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "a folder"), ("absent", "no such file"), ("a" * 300, "cannot be read")]
)
def test_a_path_that_is_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path, monkeypatch):
    def full_disk(_file):
        raise OSError("No space left on device")

    path = tmp_path / "new" / "file"
    write_atomically(path, b"first")
    write_atomically(path, b"second")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"third")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"second"]


def test_sources_are_read_once_and_serve_without_their_folder(tmp_path):
    write_atomically(tmp_path / "maps" / "a.yaml", b"old")
    sources = Sources(tmp_path)
    assert sources.has("maps/a.yaml") and not sources.has("b.yaml")
    assert sources.read("maps\\a.yaml") == "old"
    write_atomically(tmp_path / "maps" / "a.yaml", b"new")
    assert sources.read("maps\\a.yaml") == "old"
    stored = Sources(None, sources.texts)
    assert stored.read("maps\\a.yaml") == "old"
    with pytest.raises(InputError, match="no such file among the stored inputs"):
        stored.read("b.yaml")
