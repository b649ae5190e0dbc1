"""Built-in and starter policies play as they did in release 1.0.0, which wrote these fixtures.

A release that improves `heuristic` or `expert` replaces their rows. The others never change.
"""

import hashlib
import json
from pathlib import Path

import pytest

from tests.running import experiment_file

PINNED = Path(__file__).parent / "fixtures/pinned"
EXPERIMENTS = json.loads((PINNED / "experiments.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_same_seed_gives_the_same_games(cli, no_pictures, name):
    pinned = EXPERIMENTS[name]
    cli("init", "bears-policy" if pinned["experiment"]["game"] == "rolling-bears" else "policy")
    cli("run", experiment_file(**pinned["experiment"]), "--out", "out")
    assert Path("out/distribution.csv").read_text() == (PINNED / f"{name}.csv").read_text()
    for file, digest in pinned["sha256"].items():
        assert hashlib.sha256(Path("out", file).read_bytes()).hexdigest() == digest, file
