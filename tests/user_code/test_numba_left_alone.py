"""A user's own numba functions behave the same before and after rollsim has played."""

import subprocess
import sys
from pathlib import Path

from tests.authoring.pig import pig_file
from tests.running import NO_COLLECTING
from tests.user_code.test_first_policies import PRINTING

SCRIPT = """
import numba, numpy as np
from numba.core import callconv, cpu, lowering
from numba.np import arrayobj

def behavior():
    def texts(x):
        return str(x), f"{x > 0} {(1, x)}", repr(None)
    def cut(cells):
        cells[0] = 2.5
        return cells[:2][3], cells[:2].flat[3], cells[0]
    def checked_flat(cells):
        return cells[:2].flat[3]
    numba.njit(lambda: 0)()
    parts = lowering.Lower, callconv.CPUCallConv, cpu.CPUContext
    return (
        numba.njit(texts)(0.5),
        numba.njit(cut)(np.arange(9)),
        numba.njit(checked_flat, boundscheck=True)(np.arange(9)),
        [{name: getattr(part, name) for name in dir(part) if name[:2] != "__"} for part in parts],
        arrayobj.make_array_flat_cls,
    )

before = behavior()
import rollsim
games = {"rolling-america": "mine.py", "rolling-bears": "greedy", "pig.py": "hold_at"}
for game, policy in games.items():
    rules = {"variant": "wuppertal"} if game == "rolling-bears" else {}
    rollsim.simulate({"game": game, "policies": [policy], "rules": rules}, games=2)
for old, new in zip(before, behavior()):
    assert old == new, (old, new)
"""


def test_numba_is_as_it_was(here):
    pig_file()
    Path("mine.py").write_text(PRINTING)
    done = subprocess.run(
        [sys.executable, "-c", NO_COLLECTING + SCRIPT], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
