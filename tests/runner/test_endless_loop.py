import signal
import sys
from pathlib import Path
from subprocess import DEVNULL

import pytest

from tests import running
from tests.running import experiment_file, start

IMPATIENT = "import rollsim.text.notices as n; n.PATIENCE_SECONDS = 0.5; import rollsim.cli"
IN_A_MOVE = """
from rollsim.america import skip

def choose(sheet, die, params):
    while sheet.round > 0:
        pass
    return skip()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
@pytest.mark.parametrize(
    ("source", "is_loading"),
    [(IN_A_MOVE, False), ("while True: pass", True)],
    ids=["playing", "loading"],
)
def test_a_note_names_the_policy_and_ctrl_c_stops_it(here, monkeypatch, source, is_loading):
    command = sys.executable, "-c", f"{IMPATIENT}; rollsim.cli.main()"
    monkeypatch.setattr(running, "COMMAND", command)
    Path("spin.py").write_text(source)
    with start("run", experiment_file(policies=["greedy", "spin.py"])) as process:
        note = next(line for line in process.stderr if "for games" in line or is_loading)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert "spin.py" in note
    assert "endless loop" in note
    assert "greedy" not in note
    assert process.returncode == 130
    if not is_loading:
        with start("replay", "reports/experiment", 1, "--cell", 2, stdin=DEVNULL) as process:
            assert "spin" in next(line for line in process.stderr if "endless loop" in line)
            process.send_signal(signal.SIGINT)
            process.communicate()
        assert process.returncode == 130
