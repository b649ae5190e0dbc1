"""What an experiment asks the study to look at: its rule sets, player counts and own policies."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollsim.engine.table import Rules
from rollsim.experiment.model import Cell, Experiment, Point
from rollsim.games.bears.rules.options import has_target, rule_notes, usual_rounds
from rollsim.inputs.options import resolve, shown
from rollsim.system.fingerprint import fingerprint

MAX_RULE_SETS = 4
MAX_GUESTS = 3


@dataclass(frozen=True)
class RuleSet:
    name: str
    options: Rules  # with no `rounds` if there are `rounds_each` for every player
    rounds_each: int = 1

    def rules(self, players: int) -> Rules:
        return {"rounds": players * self.rounds_each} | self.options

    def assumed(self, players: int) -> list[str]:
        """The options that are guesses."""
        notes = rule_notes(self.rules(players))
        return [note.option for note in notes if note.option and note.standing == "assumed"]


class Scope:
    """Every rule set is studied at every player count."""

    def __init__(self, experiment: Experiment) -> None:
        found = _distinct_rules(experiment)
        self.rule_sets = _named(found[:MAX_RULE_SETS])
        self.rule_sets_left_out = len(found[MAX_RULE_SETS:])
        # The options that the experiment varies, or moves from their defaults, are no guesses.
        usual = {option.name: option.default for option in experiment.game.rulebook.options}
        self.settled = {key.split(".")[1] for key in experiment.varied_keys if key[:6] == "rules."}
        self.settled |= {k for rules, _ in found for k, v in rules.items() if v != usual[k]}
        self.counts = sorted({len(cell.table.seats) for cell in experiment.cells})
        # Guests are the policies that are not simply a built-in one with its defaults.
        game = experiment.game
        defaults = {name: resolve(game.params_of(name), {}) for name in game.policies}
        seated = {each.name: each for cell in experiment.by_point[0] for each in cell.table.players}
        guests = [each for each in seated.values() if each.params != defaults.get(each.policy)]
        self.guests, self.guests_left_out = guests[:MAX_GUESTS], len(guests[MAX_GUESTS:])


def _distinct_rules(experiment: Experiment) -> list[tuple[Rules, set[str]]]:
    """Each rule set, with the labels of the points that play it.

    Cases that repeat one another exactly stay apart: they set a variant against itself.
    """
    cases = experiment.resolved["cases"]

    def varies_rounds(point: Point) -> bool:
        return "rules.rounds" in {*point.swept, *cases.get(point.case, ())}

    fixed_for_all = any(
        cell.table.rules["rounds"] != usual_rounds(cell.table.rules, len(cell.table.seats))
        for cell in experiment.cells
        if not varies_rounds(cell.point)
    )
    found: dict[tuple[str, int], tuple[Rules, set[str]]] = {}
    cases_playing: dict[str, dict[str, int]] = {}
    for cell, *_ in experiment.by_point:
        options = dict(cell.table.rules)
        if not (fixed_for_all or varies_rounds(cell.point) or has_target(options)):
            del options["rounds"]
        twins = cases_playing.setdefault(fingerprint([options, cell.table.seats]), {})
        twin = twins.setdefault(cell.point.case, len(twins))
        found.setdefault((fingerprint(options), twin), (options, set()))[1].add(_label(cell))
    return list(found.values())


def _label(cell: Cell) -> str:
    """A point's case and swept rules. It is empty if the rules would name it as well."""
    point, variant = cell.point, cell.table.rules["variant"]
    if not point.case:
        return ""
    case = variant.title() if point.case == variant else point.case
    swept = {key: value for key, value in point.swept.items() if key.startswith("rules.")}
    return Point(point.index, case, swept).label


def _named(found: Sequence[tuple[Rules, set[str]]]) -> list[RuleSet]:
    named: dict[str, RuleSet] = {}
    for options, labels in found:
        siblings = [other for other, _ in found if other["variant"] == options["variant"]]
        differences = [
            f"{option} = {shown(value)}"
            for option, value in options.items()
            if any(other.get(option) != value for other in siblings)
        ]
        described = ", ".join([options["variant"].title(), *differences])
        name = (min(labels) if len(labels) == 1 else "") or described
        while name in named:
            name += " again"
        named[name] = RuleSet(name, options)
    return list(named.values())
