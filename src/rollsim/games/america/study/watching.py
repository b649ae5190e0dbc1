"""What `expert` does when left alone: its openings, its guards, and its best game."""

import math

import numpy as np

from rollsim.analyses.records.analysis import table_records
from rollsim.analyses.studies.advice.grammar import PLAIN_NAME
from rollsim.analyses.studies.schedule import Field, Schedule
from rollsim.engine.game import GameRecord
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import after_move, step_of
from rollsim.games.america.study import scope
from rollsim.simulation.match import matches, play
from rollsim.stats.moments import Moments, moment_sums

# The rules treat a 1 as they do a 6, and so on.
PAIRS = ((1, 6), (2, 5), (3, 4))
_BLOCKS = 256


def watch(table: Table, seed: int, start: int, stop: int) -> Totals:
    """Plain first-round moves, by pair and state; and guards on dice that fit, out of all."""
    match, sheet_map = next(matches(table, seed)), table.rules["map"]
    openings = np.zeros((len(PAIRS), len(sheet_map.states)), np.int64)
    guards = np.zeros((2, stop - start), np.int64)
    for game in range(start, stop):
        for state, chosen in match.steps(game):
            if chosen == NO_MOVE:
                continue
            position = state.position
            die, move = step_of(position, chosen)
            color, number = packed.color_of(die), packed.number_of(die)
            place = move - packed.WRITE
            if move & (packed.GUARD | packed.GUARD_SECOND):
                after = after_move(state.setup, position, chosen)
                spent = int((position["left"] - after["left"])[packed.GUARDS])
                blanks = position["blank"] & state.setup["regions"][color]
                guards[:, game - start] += spent * bool(blanks & position["accepts"][number]), spent
            elif position["turn"] < packed.TURNS_PER_ROUND and 0 <= place < openings.shape[1]:
                openings[min(number, 7 - number) - 1, place] += sheet_map.region_of[place] == color
    return {"openings": openings, "guards": moment_sums(guards)}


class Openings:
    """For each pair of numbers, expert's favorite state in each region."""

    def __init__(self, counts: np.ndarray, sheet_map: SheetMap) -> None:
        counts = counts * [bool(PLAIN_NAME.fullmatch(name)) for name in sheet_map.states]
        regions = [np.array(sheet_map.region_of) == color for color in range(packed.WILD)]
        self.names = {
            pair: [sheet_map.states[(row * at).argmax()] for at in regions if (row * at).any()]
            for pair, row in zip(PAIRS, counts, strict=True)
            if row.any()
        }
        terms = (f"number in {[*p]} and state in [{', '.join(n)}]" for p, n in self.names.items())
        self.condition = " or ".join(terms) or "never"


class Watched:
    def __init__(self, table: Table, schedule: Schedule) -> None:
        sums = schedule.add_up(scope.WATCHING, watch, table)
        guards = Moments(sums["guards"])
        self.openings = Openings(sums["openings"], table.rules["map"])
        self.guards_on_fits = guards.ratio(0, 1).trusted(guards.games)


def count_scores(inputs: tuple[Table, int, int], seed: int, start: int, stop: int) -> Totals:
    """The games that end on a score, counted in blocks of some size."""
    table, score, size = inputs
    games = start + np.flatnonzero(play(table, seed, start, stop).scores[0] == score)
    return {"blocks": np.bincount(games // size, minlength=_BLOCKS)}


def best_game(table: Table, ladder: Field, schedule: Schedule) -> GameRecord:
    """The first of the lowest scores that expert's own judgment made on the ladder."""
    score, seed = min(ladder.counts(scope.OWN_JUDGMENT)), schedule.seed_for(scope.LADDER.title)
    size = math.ceil(scope.LADDER.games(schedule.games) / _BLOCKS)
    blocks = schedule.add_up(scope.LADDER, count_scores, (table, score, size))["blocks"]
    start = size * int(np.flatnonzero(blocks)[0])
    scores = play(table, seed, start, start + size).scores[0].tolist()
    return table_records(table, seed, start + scores.index(score))[0]
