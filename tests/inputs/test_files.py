import os

import pytest

from rollsim.errors import InputError
from rollsim.inputs.files import MAX_FILE_BYTES, Sources, folder_name, read_text
from rollsim.system.files import write_atomically

TEXT = "name: Zürich café\ngames: 2 000\n"


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", "file")

    return read


UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
WESTERN = ["plain", "Zürich café", "“a” – ‘b’", "€5 ×½ ©®™", "é"]


@pytest.mark.parametrize("name", [*WESTERN, "→", "北海道 とうきょう", "🎲🐻 ✓", "Москва"])
@pytest.mark.parametrize("lines", [0, 500])
def test_usual_encodings(read, name, lines):
    text = "game: rolling-america\n" + "# a note\n" * lines + f"name: {name}"
    saved = [(mark + text).encode(encoding) for encoding in UNICODE for mark in ("", "\ufeff")]
    saved += [text.encode("cp1252")] if name in WESTERN else []
    assert [read(data) for data in saved] == [text] * len(saved)


@pytest.mark.parametrize("name", ["€5", "x≥5 a → b", "≤", "a # coding: cp1252 é"])
def test_a_short_file_with_symbols_is_utf_8(read, name):
    text = f"game: rolling-america\npolicies: [greedy]\nname: {name}\n"
    assert read(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be"])
def test_an_end_of_file_mark_is_dropped(read, encoding):
    assert read(f"{TEXT}\x1a".encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("name", "on_windows"),
    [
        ("a?b", "a_b"),
        ('<a>:"|*', "_a_____"),
        ("CON", "CON_"),
        ("nul.x", "nul_.x"),
        ("a.", "a"),
        ("Zürich 2", "Zürich 2"),
    ],
)
def test_a_folder_name_changes_only_on_windows(monkeypatch, name, on_windows):
    for platform, expected in ("linux", name), ("win32", on_windows):
        monkeypatch.setattr("sys.platform", platform)
        assert folder_name(name) == expected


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
    "data", [b"PK\x03\x04\x14\x00\x00\x00\x08\x00" * 4, b"\x81\x8d\xff", TEXT.encode("utf-16")[:-1]]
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
