"""Checking `tune`, so that all that is wrong with it shows before any game is played."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rollsim.analyses.tuning.model import GOALS, Tuning, Varied
from rollsim.analyses.tuning.ranges import read_values
from rollsim.engine.table import Table
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Cell
from rollsim.experiment.players import policy_named
from rollsim.experiment.settings import PLAYERS, Changes, Setting, Settings, checked_part, part_at
from rollsim.experiment.variations import flattened, is_range
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data, parts_of
from rollsim.text.words import listed, quote

DEFAULT_TRIALS = 100
MAX_TRIALS = 2000
MAX_SETTINGS = 40
MAX_LISTED = 200  # values, over all settings
MAX_TUNED_CELLS = 48


def read_tuning(node: Node, plan: Plan, cells: Sequence[Cell]) -> Tuning:
    fields = node.fields(["goal", "player", "trials", "vary"], required=["goal", "vary"])
    if len(cells) > MAX_TUNED_CELLS:
        raise node.error(
            f"every trial would play {len(cells):,} cells. The limit is {MAX_TUNED_CELLS}."
        )
    goal = fields["goal"].choice(GOALS)
    trials = fields["trials"].integer(1, MAX_TRIALS) if "trials" in fields else DEFAULT_TRIALS
    if goal == "fair_order" and not plan.game.seats_matter:
        raise fields["goal"].error(
            f"the goal 'fair_order' does not fit {plan.game.title}, where the order of play "
            "makes no difference. Choose 'score', 'win_rate' or 'even'."
        )
    tuning = Tuning(goal, _player(goal, fields, plan, cells), trials, (), plan)
    tables = [cell.table for cell in cells if tuning.counts(cell)]
    if not tables:
        raise fields["goal"].error(_why_nothing_counts(tuning))
    wanted = _settings(fields["vary"], plan)
    return replace(tuning, varied=tuple(_varied(*each, plan, tables) for each in wanted.items()))


def _player(goal: str, fields: Mapping[str, Node], plan: Plan, cells: Sequence[Cell]) -> str:
    seated = list(dict.fromkeys(each.name for cell in cells for each in cell.table.players))
    if "player" in fields:
        if (name := policy_named(fields["player"], plan.entries)) not in seated:
            raise fields["player"].error(f"the player {quote(name)} is at no table. Add it to one.")
        return name
    if goal != "fair_order" and len(seated) > 1:
        raise fields["goal"].error(
            f"the goal {quote(goal)} needs to know whose it is. "
            f"Add 'player: ...' under 'tune', such as {quote(seated[0])}."
        )
    return "" if goal == "fair_order" else seated[0]


def _why_nothing_counts(tuning: Tuning) -> str:
    if tuning.goal == "fair_order":
        return "the goal 'fair_order' needs a table of two or more players. Set 'players'."
    return (
        f"the goal {quote(tuning.goal)} needs {quote(tuning.player)} to meet another policy: "
        "alone or among copies of itself, its share of wins cannot change. Seat it with one under "
        "'tables', or choose the goal 'score'."
    )


def _settings(vary: Node, plan: Plan) -> Changes:
    known, found = Settings(plan.game, plan.entries), dict[Setting, Node]()
    elsewhere = dict.fromkeys(plan.variations.sweep, "the sweep")
    for case, changes in plan.variations.cases.items():
        elsewhere |= dict.fromkeys(changes, f"the case {quote(case)}")
    for key, given in flattened(vary, plan.entries):
        for setting, node in _nested(known.find(key, given), given):
            if setting == PLAYERS:
                raise node.error("'players' cannot be tuned. Sweep it, to tune for every count.")
            for other in (each for each in found if _overlap(each, setting)):
                raise node.repeats(found[other], min(other.key, setting.key, key=len))
            for other in (each for each in elsewhere if _overlap(each, setting)):
                raise node.error(
                    f"{quote(setting.key)} is set both by 'tune' and by {elsewhere[other]}. "
                    "Keep one."
                )
            found[setting] = node
            if len(found) > MAX_SETTINGS:
                raise vary.error(f"'vary' has too many settings. The limit is {MAX_SETTINGS}.")
    if not found:
        raise vary.error("'vary' is empty. Add a setting, as in 'rules.rounds: {from: 4, to: 8}'.")
    if sum(len(node.items()) for node in found.values()) > MAX_LISTED:
        raise vary.error(f"'vary' lists too many values. The limit is {MAX_LISTED}; use ranges.")
    return found


def _nested(setting: Setting, node: Node) -> Iterator[tuple[Setting, Node]]:
    if node.is_mapping and node.pairs() and parts_of(setting.default) and not is_range(node):
        for key, value in node.pairs():
            yield from _nested(setting.inner(key.text()), value)
    else:
        yield setting, node


def _overlap(first: Setting, second: Setting) -> bool:
    ways = zip(first.part, second.part, strict=False)
    return first.root == second.root and all(one == other for one, other in ways)


def _varied(setting: Setting, node: Node, plan: Plan, tables: Sequence[Table]) -> Varied:
    option = setting.option
    assert option
    if setting.is_rule:
        written = plan.rules.get(setting.name)
        root_value = as_data(option.parse(written) if written else option.default)
    else:
        root_value = as_data(plan.entries[setting.policy].player.settings.get(setting.name))

    def check(value: Node) -> Any:
        value = replace(value, key=setting.key)
        if setting.part:
            return checked_part(setting, root_value, {setting: value})
        return as_data(option.parse(value))

    if node.is_mapping and (parts := parts_of(part_at(root_value, setting.part))):
        keys = [quote(setting.inner(part).key) for part in parts]
        raise node.error(f"{quote(setting.key)} has parts. Give a range to {listed(keys, 'or')}.")
    starts: list[Any] = []
    for value in _in_force(setting, tables):
        if (start := part_at(as_data(value), setting.part)) not in starts:
            starts.append(start)
    if not starts:
        raise node.error(
            f"{quote(setting.key)} would change nothing: {quote(setting.policy)} is at no table "
            "that the goal counts."
        )
    return Varied(setting, read_values(setting.key, node, check), node, root_value, starts)


def _in_force(setting: Setting, tables: Sequence[Table]) -> Iterator[Any]:
    for table in tables:
        if setting.is_rule:
            yield table.rules.get(setting.name, setting.root.default)
        for player in (each for each in table.players if each.name == setting.policy):
            yield replace(player, rules=table.rules | player.rules).settings[setting.name]
