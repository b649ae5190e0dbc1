"""Games and files for the tests of records, positions and the coach."""

import json

import numpy as np

from rollsim.coach.records import read_game_file
from rollsim.compiled.dice import seed_for
from rollsim.compiled.structs import new_struct
from rollsim.engine.table import Player
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.catalog import make_brain
from rollsim.games.america.rules.engine import SEAT, play_games
from rollsim.games.america.rules.position import make_setup
from rollsim.inputs.documents import from_python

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
    brain = make_brain(Player("greedy", "greedy", {}), rules)
    seat = new_struct(SEAT)
    seat["entry"], seat["memory"] = brain.entry, brain.memory_address
    scores = np.zeros(1, np.int64)
    play_games(make_setup(rules), seat, seed_for(seed, "dice"), 0, 0, scores, scores.copy())
    return write_record(game, rules, seat["log"][: 6 * rules["rounds"]]), int(scores[0])


def saved(folder, content, name="game.yaml"):
    path = folder / name
    if isinstance(content, dict):
        content = json.dumps(content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def document(folder, content):
    return read_game_file(saved(folder, content))
