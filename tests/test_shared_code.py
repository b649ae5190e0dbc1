"""What the import contracts cannot see."""

import re
from pathlib import Path

import rollsim

SOURCE = Path(rollsim.__file__).parent
OWN_HOMES = "games", "america.py", "bears.py", "__init__.py"


def test_shared_code_names_no_game():
    shared = [p for p in SOURCE.rglob("*.py") if p.relative_to(SOURCE).parts[0] not in OWN_HOMES]
    assert len(shared) > 100
    names = re.compile("america|japan|bears|wuppertal|hollandica", re.IGNORECASE)
    assert [path for path in shared if names.search(path.read_text("utf-8"))] == []
