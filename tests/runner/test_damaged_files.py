"""Whatever a stored JSON file holds, a command works or gives a message."""

import json
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import rollsim
from rollsim.errors import InputError
from rollsim.system.checksums import checksummed_json
from rollsim.workflows import redrawing, replaying, running
from tests.running import experiment_file

OUT = Path("reports/experiment")
STATE = OUT / "rollsim-state"
STORED = ("finished", "started", "files", "sheets", "report", "journal")
FILES = ("manifest.json", "records.jsonl", *(f"rollsim-state/{name}.json" for name in STORED))
WHOLES = (b"", b"{", b"[]", b"null", b"\xff\xfe\0", b"[" * 100_000, b'{"format_version": 1}')
VERSIONS = (b"1e999", b"NaN", b'"1"', b"null", b"9" * 5000)
VALUES = (5, -1, None, "x", [], {}, [[]], 1.5, 10**30)


@pytest.fixture(autouse=True)
def _finished(cli, no_pictures, monkeypatch):
    cli("run", experiment_file(games=20, policies=["greedy"], records=1))
    earlier = (STATE / "finished.json").read_bytes()
    cli("run", "experiment.yaml", "--games", 30)
    (STATE / "started.json").write_bytes(earlier)
    (STATE / "journal.json").write_text('{"format_version": 1, "stale": []}')
    shutil.copytree(OUT, "whole")
    for module in redrawing, running:
        monkeypatch.setattr(module, "render_report", lambda _: {"findings.json": b"{}"})


def use_with(name, content):
    """Anything but an InputError would reach the user as a traceback."""
    shutil.rmtree(OUT)
    shutil.copytree("whole", OUT)
    (OUT / name).write_bytes(content)
    for use in (
        lambda: rollsim.load(OUT),
        lambda: replaying.replay(OUT, 1, 1, print),
        lambda: redrawing.redraw(OUT),
        lambda: rollsim.run("experiment.yaml"),
    ):
        with suppress(InputError):
            use()


def places(value, depth=3):
    keys = value if isinstance(value, dict) else [0] if isinstance(value, list) and value else []
    for key in keys if depth else ():
        yield value, key
        yield from places(value[key], depth - 1)


@pytest.mark.parametrize("name", FILES)
def test_any_damage_gets_a_message(name):
    whole, chance = (OUT / name).read_bytes(), random.Random(name)
    for content in *WHOLES, *(b'{"format_version": %s}' % each for each in VERSIONS):
        use_with(name, content)
    for _ in range(12):
        data = json.loads(whole)
        needs_checksum = data.pop("checksum", None)
        holder, key = chance.choice(list(places(data)))
        holder[key] = chance.choice(VALUES)
        use_with(name, checksummed_json(data) if needs_checksum else json.dumps(data).encode())


def test_a_changed_figure_is_not_loaded():
    path = STATE / "sheets.json"
    path.write_text(path.read_text("utf-8").replace(", 30,", ", 31,"), "utf-8")
    with pytest.raises(InputError, match=r"sheets\.json"):
        rollsim.load(OUT)


@pytest.mark.parametrize(
    ("name", "content", "command"),
    [
        ("files", '{"format_version": 1, "files": 5}', ["run", "experiment.yaml", "--games", 9]),
        ("finished", '{"format_version": 1e999}', ["replay", OUT, 1]),
        ("sheets", '{"format_version": 1, "summary": 5}', ["replay", OUT, 1]),
    ],
)
def test_the_message_names_the_file(cli, name, content, command):
    (STATE / f"{name}.json").write_text(content)
    message = cli(*command, status=2).stderr
    assert f"{name}.json" in message
    assert "damaged" in message
