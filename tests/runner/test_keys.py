"""Keys are compared across edited copies of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rollsim

KEYS = """
import json
from rollsim.engine.table import Player, Table, UserCode
from rollsim.runner.tasks import Task
from rollsim.runner.groups import Group, play_group

seats = {"built in": Player("p", "greedy", {}), "own": Player("p", "p.py", {}, UserCode("", ""))}
tables = {
    "america": Table("rolling-america", {}, (seats["built in"],)),
    "bears": Table("rolling-bears", {}, (seats["built in"],)),
    "own policy": Table("rolling-america", {}, (seats["own"],)),
    "own game": Table("coin", {}, (seats["built in"],), code=UserCode("coin.py", "")),
}
tasks = {name: Task(play_group, Group((t,), (), ((0,),)), 0, 1) for name, t in tables.items()}
print(json.dumps({name: task.key for name, task in tasks.items()}))
"""
OUTSIDERS = {"own policy", "own game"}
EDITS = [
    (["rollsim/cli/starting.py", "rollsim/report/html.py", "rollsim/workflows/running.py"], set()),
    (["rollsim/games/america/study/study.py"], OUTSIDERS),
    (["rollsim/games/bears/policies/weights.py"], {"bears"} | OUTSIDERS),
    (["rollsim/compiled/dice.py"], {"america", "bears"} | OUTSIDERS),
]


def test_an_edit_changes_only_the_keys_of_tasks_that_it_may_affect(here):
    shutil.copytree(Path(rollsim.__file__).parent, "rollsim")

    def keys():
        environment = os.environ | {"PYTHONPATH": str(here)}
        return json.loads(subprocess.check_output([sys.executable, "-c", KEYS], env=environment))

    after = keys()
    for files, affected in EDITS:
        for file in map(Path, files):
            file.write_bytes(file.read_bytes() + b"# edited\n")
        before, after = after, keys()
        assert {name for name in after if after[name] != before[name]} == affected, files
