"""The rules and players that the study is about, and how many games each of its parts plays."""

import math
from dataclasses import dataclass
from typing import Any

from rollsim.analysis.claims import FEWEST_GAMES
from rollsim.compiled.dice import seed_for
from rollsim.engine.game import Game
from rollsim.engine.table import Player, Rules, Table
from rollsim.experiment.model import Experiment
from rollsim.experiment.players import built_in_player
from rollsim.games.america.policies.power_conditions import CONDITION_PARAMS
from rollsim.inputs.options import plain
from rollsim.stats.intervals import Estimate

EXPERT, HEURISTIC = PLAYERS = ("expert", "heuristic")

_MOST_PERIODS = 8
_MOST_STOCKS = 3


@dataclass(frozen=True)
class Part:
    """A part of the study. It has dice of its own, so no choice is tested on those that made it."""

    name: str
    multiple: float  # of the experiment's `games`
    each: str  # what plays that many games

    def games(self, games: int) -> int:
        return max(math.ceil(round(self.multiple * games, 6)), 2)


SURVEY = Part("Fitting rules", 0.2, "sampled games, with every die forked")
HEATS = Part("Rule heats", 0.4, "games for each shortlisted rule")
FINAL = Part("Rule final", 1, "games for each finalist")
LADDER = Part("Guard ladder", 1, "games for each rung and player")
WORTH = Part("Worth of powers", 1, "games for each number of powers and player")
TIMING = Part("Timing of powers", 0.3, "games for each starting round and player")
CARD = Part("Pocket card", 1, "sampled games, each forked several times")
PROBES = Part("Claims", 0.5, "sampled games, each forked several times")
DUEL = Part("Luck and skill", 0.3, "games of expert against heuristic")
SCOUTING = Part("Choosing examples", 0.05, "sampled games")
EXAMPLES = Part("Example sheets", 0.5, "pairs of endings for each sheet")
PARTS = (SURVEY, HEATS, FINAL, LADDER, WORTH, TIMING, CARD, PROBES, DUEL, SCOUTING, EXAMPLES)


@dataclass(frozen=True)
class Subject:
    game: Game
    rules: Rules
    setting: str  # the case and sweep point that has these rules; empty if there is only one
    seed: int
    params: dict[str, dict[str, Any]]  # by policy: the experiment's own changes, as typed

    def player(self, policy: str, rules: Rules | None = None, **conditions: str) -> Player:
        params = self.params[policy] | conditions
        return built_in_player(self.game, rules or self.rules, policy, **params)

    def solo(self, policy: str, rules: Rules | None = None, **conditions: str) -> Table:
        player = self.player(policy, rules, **conditions)
        return Table(self.game.name, rules or self.rules, (player,))

    def seed_of(self, part: Part) -> int:
        return seed_for(self.seed, f"powers/{part.name}")


def subject_of(experiment: Experiment) -> Subject:
    """The first of the experiment's settings among those with the most guards."""
    cells = max(experiment.by_point, key=lambda cells: cells[0].table.rules["guards"])
    players = [player for cell in cells for player in cell.table.players]
    params = {policy: _own_params(experiment.game, players, policy) for policy in PLAYERS}
    setting = cells[0].point.label if len(experiment.by_point) > 1 else ""
    return Subject(experiment.game, cells[0].table.rules, setting, experiment.seed, params)


def _own_params(game: Game, players: list[Player], policy: str) -> dict[str, Any]:
    """What the first entry of this policy changes, but for the conditions, which the study sets."""
    entry = next((each for each in players if each.policy == policy), None)
    return {
        option.name: plain(entry.params[option.name])
        for option in game.policies[policy].params
        if entry and option not in CONDITION_PARAMS and entry.params[option.name] != option.default
    }


def trusted(estimate: Estimate, games: int) -> Estimate:
    """Most paired differences are zero, so a few games can agree by chance and look certain."""
    return estimate if games >= FEWEST_GAMES else Estimate(estimate.mean, math.nan, math.nan)


def periods(rules: Rules) -> list[range]:
    """The rounds, from 1: one by one, or in a few runs if the game is long."""
    rounds = rules["rounds"]
    count = min(rounds, _MOST_PERIODS)
    return [range(1 + rounds * i // count, 1 + rounds * (i + 1) // count) for i in range(count)]


def stock_levels(rules: Rules) -> int:
    """How many numbers of guards left are told apart. The highest stands for any more, too."""
    return int(min(rules["guards"], _MOST_STOCKS))
