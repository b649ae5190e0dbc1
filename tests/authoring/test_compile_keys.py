"""A game file is compiled anew only after a change to code that its kernels run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rollsim
from tests.authoring.pig import pig_file
from tests.running import NO_COLLECTING

PRINT_KEY = """\
from rollsim.workflows.loading import load_experiment
print(load_experiment({"game": "pig.py", "policies": ["random"]}).game.mechanics.__name__)
"""


def test_the_key_follows_the_guards_but_not_the_tools(here):
    package = here / "site/rollsim"
    shutil.copytree(Path(rollsim.__file__).parent, package)
    pig_file("import CHANCE,", "import check_game, CHANCE,")

    def key_after_editing(*paths):
        for path in paths:
            path.write_bytes(path.read_bytes() + b"# An edit.\n")
        settings = os.environ | {"PYTHONPATH": str(package.parent)}
        return subprocess.check_output(
            [sys.executable, "-c", f"{NO_COLLECTING}\n{PRINT_KEY}"], env=settings
        )

    first = key_after_editing()
    tools = [path for room in ("workflows", "report") for path in (package / room).rglob("*.py")]
    assert key_after_editing(*tools) == first
    assert key_after_editing(package / "compiled/lossless.py") != first
