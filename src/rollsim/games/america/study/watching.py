"""What `expert` does when left alone: its openings, its guards, and its best game."""

import math

import numpy as np

from rollsim.analysis.studies import Field, Schedule
from rollsim.engine.game import GameRecord
from rollsim.engine.habits.lines import Line
from rollsim.engine.match import matches, play
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.facts import FACTS
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import step_of
from rollsim.games.america.study import scope
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.conditions import Among, Condition, Joined
from rollsim.inputs.documents import from_python
from rollsim.runner.cells import table_records
from rollsim.stats.moments import Moments, moment_sums

# The rules treat a 1 as they do a 6, and so on.
PAIRS = ((1, 6), (2, 5), (3, 4))
_BLOCKS = 256


def watch(table: Table, seed: int, start: int, stop: int) -> Tallies:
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
                spent = bool(move & packed.GUARD) + bool(move & packed.GUARD_SECOND)
                blanks = position["blank"] & state.setup["regions"][color]
                guards[:, game - start] += spent * bool(blanks & position["accepts"][number]), spent
            elif position["turn"] < packed.TURNS_PER_ROUND and 0 <= place < openings.shape[1]:
                openings[min(number, 7 - number) - 1, place] += sheet_map.region_of[place] == color
    return {"openings": openings, "guards": moment_sums(guards)}


class Openings:
    """For each pair of numbers, expert's favorite state in each region."""

    def __init__(self, counts: np.ndarray, sheet_map: SheetMap) -> None:
        self._map, regions = sheet_map, np.array(sheet_map.region_of)
        self.states = {
            pair: [int(np.where(regions == n, row, -1).argmax()) for n in range(packed.WILD)]
            for pair, row in zip(PAIRS, counts, strict=True)
        }

    def names(self, pair: tuple[int, int]) -> list[str]:
        return [self._map.states[state] for state in self.states[pair]]

    @property
    def lines(self) -> list[Line]:
        """As habits. They are not parsed from text, since a name may hold any sign."""
        plain, lines = parse_condition(from_python("not power"), FACTS.names), []
        assert plain.tree
        for pair in PAIRS:
            when = from_python(f"round == 1 and number in {list(pair)} and not wild")
            tree = Joined("and", (plain.tree, Among("state", tuple(self.names(pair)))))
            there = Condition(f"{plain.text} and state in [{', '.join(self.names(pair))}]", tree)
            lines.append(Line("prefer", there, parse_condition(when, FACTS.position_names)))
        return lines


class Watched:
    def __init__(self, table: Table, schedule: Schedule) -> None:
        sums = schedule.tally(scope.WATCHING, watch, table)
        guards = Moments(sums["guards"])
        self.openings = Openings(sums["openings"], table.rules["map"])
        self.guards_on_fits = guards.ratio(0, 1).trusted(guards.games)


def count_scores(inputs: tuple[Table, int, int], seed: int, start: int, stop: int) -> Tallies:
    """The games that end on a score, counted in blocks of some size."""
    table, score, size = inputs
    games = start + np.flatnonzero(play(table, seed, start, stop).scores[0] == score)
    return {"blocks": np.bincount(games // size, minlength=_BLOCKS)}


def best_game(table: Table, ladder: Field, schedule: Schedule) -> GameRecord:
    """The first of the lowest scores that expert's own judgment made on the ladder."""
    score, seed = min(ladder.counts(scope.OWN_JUDGMENT)), schedule.seed_for(scope.LADDER.title)
    size = math.ceil(scope.LADDER.games(schedule.games) / _BLOCKS)
    blocks = schedule.tally(scope.LADDER, count_scores, (table, score, size))["blocks"]
    start = size * int(np.flatnonzero(blocks)[0])
    scores = play(table, seed, start, start + size).scores[0].tolist()
    return table_records(table, seed, start + scores.index(score))[0]
