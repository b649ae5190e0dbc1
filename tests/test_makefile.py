import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
POSING_AS_OLD = f"""#!/bin/sh
exec "{sys.executable}" -c 'import sys; sys.version_info = (3, 9, 18); exec(sys.argv[2])' "$@"
"""


@pytest.mark.skipif(not shutil.which("make") or sys.platform == "win32", reason="needs make and sh")
def test_too_old_a_python_is_named_and_a_good_one_then_works(tmp_path):
    def make(target, python):
        command = ["make", "-C", ROOT, target, f"VENV={venv}", f"PYTHON={python}"]
        return subprocess.run(command, capture_output=True, text=True)

    old, venv = tmp_path / "old-python", tmp_path / "venv"
    old.write_text(POSING_AS_OLD)
    old.chmod(0o755)
    for python in old, "no-such-python":
        refused = make("demo", python)
        assert refused.returncode and "needs Python 3.11" in refused.stderr
        assert not venv.exists()

    (venv / "bin").mkdir(parents=True)
    (venv / "bin" / "python").symlink_to(old)
    (venv / "pyvenv.cfg").write_text("version = 3.9.18\n")
    (venv / "notes.txt").write_text("mine")
    assert make("environment", sys.executable).returncode == 0
    version = subprocess.check_output(
        [venv / "bin" / "python", "-c", "import sys; print(sys.version)"]
    )
    assert version.decode().strip() == sys.version
    assert (venv / "notes.txt").read_text() == "mine"
    assert make("environment", old).returncode == 0
