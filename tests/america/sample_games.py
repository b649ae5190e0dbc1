"""Games and files for the tests of records, positions and the coach."""

import json

from rollsim.coach.records import read_game_file
from rollsim.engine.table import Player, Table
from rollsim.games.america.notation.records import read_rules
from rollsim.inputs.documents import from_python
from rollsim.simulation.match import play, records_of_game

# Names that look like other things: a number, a YAML word, and full names with X and guard in them.
ODD_MAP = """
name: odd
regions:
  rot: {"1": [no], no: ["1", Zürich]}
  grün: {Zürich: [no], "a,b": []}
  gray: {p: [q], q: [p]}
  pink: {r: [], s: []}
  teal: {t: [], u: []}
  "7": {v: [], w: []}
labels: {p: Planet X, q: Old Guard, r: Twin, s: Twin, t: u}
"""


def rules_of(game="rolling-america", **options):
    return read_rules(from_python({"game": game, "rules": options}))[1]


def greedy_game(rules, seed=0, game="rolling-america"):
    """A record of one game by `greedy`, and the score that the engine gave it."""
    table = Table(game, rules, (Player("greedy", "greedy", {}),))
    return records_of_game(table, seed, 0)[0], int(play(table, seed, 0, 1).scores[0, 0])


def saved(folder, content, name="game.yaml"):
    path = folder / name
    if isinstance(content, dict):
        content = json.dumps(content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def document(folder, content):
    return read_game_file(saved(folder, content))
