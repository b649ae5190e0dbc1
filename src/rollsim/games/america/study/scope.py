"""The rules and players that the study is about, and how many games each of its parts plays."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from rollsim.analyses.questions.answers import Asked
from rollsim.analyses.questions.model import question_for
from rollsim.analyses.studies.schedule import Part
from rollsim.engine.habits.lines import lines_of, mistakes_of
from rollsim.engine.table import Rules, Table
from rollsim.experiment.model import Experiment
from rollsim.experiment.players import built_in_player
from rollsim.games.america.policies.action_masks import CONDITION_PARAMS
from rollsim.games.america.rules.options import POWERS
from rollsim.inputs.options import as_data

EXPERT, HEURISTIC = PLAYERS = ("expert", "heuristic")
GUARDS, DUPES, COLOR_CHANGES = POWERS
NEVER, WHEN_STUCK, OWN_JUDGMENT = "never", "stuck", "auto"  # values of `guard_when`

_MOST_PERIODS = 8

# A part's title seeds its dice, so a new title gives new figures.
_part = partial(Part, fewest=2)
HEATS = _part("Rule heats", 0.4, "games for each guard rule")
FINAL = _part("Rule final", 1.5, "games for each finalist")
LADDER = _part("Guard ladder", 1, "games for each rung and player")
WATCHING = _part("Watching expert", 0.5, "games, for its openings and its guards")
SEARCH = _part("Searching for lists", 80, "games in each round of the search")
LISTS = _part("Measuring the lists", 4, "games with each list, and with each change to it")
WORTH = _part("Worth of powers", 0.4, "games for each number of powers and player")
TIMING = _part("Timing of powers", 0.2, "games for each starting round and player")
STUCK_DICE = _part("Guarding stuck dice", 0.15, "games, with every such die forked")
FITTING_DICE = _part("Guarding dice that fit", 0.02, "games, with every such die forked")
CLAIMS = _part("Claims", 0.3, "games for each question")
DUEL = _part("Luck and skill", 0.3, "games of expert against heuristic")
SCOUTING = _part("Choosing examples", 0.03, "pairs of endings for each sheet")
EXAMPLES = _part("Example sheets", 0.25, "pairs of endings for each sheet")
GUARD_PARTS = (HEATS, FINAL, STUCK_DICE, FITTING_DICE, SCOUTING, EXAMPLES)
PARTS = (LADDER, WATCHING, SEARCH, LISTS, WORTH, TIMING, CLAIMS, DUEL, *GUARD_PARTS)


class Subject:
    """The first of an experiment's settings among those with the most guards."""

    def __init__(self, experiment: Experiment) -> None:
        cells = max(experiment.by_point, key=lambda cells: cells[0].table.rules[GUARDS])
        self.game, self.rules = experiment.game, cells[0].table.rules
        self.powers = [power for power in POWERS if self.rules[power]]
        self.setting = cells[0].point.label if len(experiment.by_point) > 1 else ""
        # By policy: what its first entry changes, but for the conditions, which the study sets.
        self.params: dict[str, dict[str, Any]] = {}
        players = [player for cell in cells for player in cell.table.players]
        self.has_quirks = any(lines_of(p) or mistakes_of(p) or p.rules for p in players)
        for policy in PLAYERS:
            own = next((each.params for each in players if each.policy == policy), None)
            self.params[policy] = {
                option.name: as_data(own[option.name])
                for option in self.game.policies[policy].params
                if own and option not in CONDITION_PARAMS and own[option.name] != option.default
            }

    def table(self, *policies: str, **changes: Any) -> Table:
        """Each change is to the number of a power, or to the condition for spending one."""
        rules = self.rules | {power: changes.pop(power) for power in POWERS if power in changes}
        seats = (
            built_in_player(self.game, rules, p, **self.params.get(p, {}), **changes)
            for p in policies
        )
        return Table(self.game.name, rules, tuple(seats))

    def question(self, table: Table, when: str, *options: Any, by: Sequence[str] = ()) -> Asked:
        return Asked(table, question_for(table.seats[0].name, self.game.facts, when, options, by))


def periods(rules: Rules) -> list[range]:
    """The rounds, from 1: one by one, or in a few runs if the game is long."""
    rounds = rules["rounds"]
    count = min(rounds, _MOST_PERIODS)
    return [range(1 + rounds * i // count, 1 + rounds * (i + 1) // count) for i in range(count)]
