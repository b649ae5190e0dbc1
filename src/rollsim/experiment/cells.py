"""Expanding tables, cases and sweeps into cells, and spelling out what was resolved."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rollsim.engine.game import Game
from rollsim.engine.table import Player, Table
from rollsim.experiment.model import Cell, Point
from rollsim.experiment.players import Entry
from rollsim.experiment.round_robin import table_count
from rollsim.experiment.settings import PLAYERS, Changes, Setting, checked_part, with_parts
from rollsim.experiment.variations import MAX_CELLS, Variations
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data, shown
from rollsim.text.words import quote


@dataclass(frozen=True)
class Plan:
    """What the file says about who plays what."""

    game: Game
    rules: Mapping[str, Node]
    rules_place: Node  # where a missing option is reported
    players: int
    entries: Mapping[str, Entry]
    tables: list[tuple[str, ...]] | None
    rotate: bool
    variations: Variations
    round_robin: bool = False  # then there are no `tables`

    @property
    def written_rules(self) -> dict[str, Any]:
        """The rules that the file sets, as JSON data."""
        given = (option for option in self.game.rulebook.options if option.name in self.rules)
        return {option.name: as_data(option.parse(self.rules[option.name])) for option in given}

    def players_at(self, changes: Changes) -> int:
        given = changes.get(PLAYERS)
        return given.integer(*self.game.player_range) if given else self.players

    def seatings(self, changes: Changes) -> list[tuple[str, ...]]:
        count = self.players_at(changes)
        if self.round_robin:
            return list(combinations(self.entries, count))
        return self.tables or [(name,) * count for name in self.entries]


def require_few_cells(plan: Plan, fields: Mapping[str, Node], document: Node) -> None:
    """Refuse too many cells, before any is made."""
    points, policies = plan.variations.count, len(plan.entries)
    if points * (1 if plan.round_robin else len(plan.tables or plan.entries)) > MAX_CELLS:
        raise fields.get("sweep", document).error(
            f"the tables, cases and sweep make too many cells. The limit is {MAX_CELLS:,}."
        )
    cells = 0
    for _, changes in plan.variations if plan.round_robin else ():
        place = changes.get(PLAYERS) or fields.get("players") or fields["tables"]
        cells += table_count(plan.game, plan.players_at(changes), policies, place)
        if cells > MAX_CELLS:
            raise fields["tables"].error(
                f"a round robin of {policies:,} policies makes too many cells, one for each choice "
                f"of players at each setting. The limit is {MAX_CELLS:,}. List fewer policies, or "
                "write the 'tables' out."
            )


def expand(plan: Plan) -> tuple[tuple[Cell, ...], dict[str, Any]]:
    """The cells, and the `rules`, `sweep` and `cases` that give them, as checked JSON data."""
    cells: list[Cell] = []
    sweep: dict[Setting, dict[int, Any]] = {setting: {} for setting in plan.variations.sweep}
    cases: dict[str, dict[str, Any]] = {}
    unvaried: dict[str, list[Any]] = {option.name: [] for option in plan.game.rulebook.options}
    for index, (case, changes) in enumerate(plan.variations):
        roots = {setting: node for setting, node in changes.items() if not setting.part}
        base = _tables(plan, roots)
        values = {setting: _value(setting, base) for setting in roots}
        for root in dict.fromkeys(setting.root for setting in changes if setting.part):
            parts = {each: changes[each] for each in changes if each.part and each.root == root}
            start = _value(root, base)
            roots[root] = with_parts(start, parts)
            values |= {setting: checked_part(setting, start, parts) for setting in parts}
        tables = base if roots == changes else _tables(plan, roots)
        for setting in sweep:
            sweep[setting][id(changes[setting])] = values[setting]
        if case:
            cases[case] = {each.key: values[each] for each in changes if each not in sweep}
        for name, seen in unvaried.items():
            if Setting(name, is_rule=True) not in changes:
                seen.extend(table.rules.get(name) for table in base)
        point = Point(index, case, {setting.key: values[setting] for setting in sweep})
        cells += [Cell(len(cells) + 1 + slot, point, table) for slot, table in enumerate(tables)]
    for setting, seen_values in sweep.items():
        _refuse_repeats(setting, plan.variations.sweep[setting], list(seen_values.values()))
    # A default that differs between cells, as one that follows the player count, stays unsaid.
    rules = {
        name: as_data(seen[0])
        for name, seen in unvaried.items()
        if seen and seen[0] is not None and all(value == seen[0] for value in seen)
    }
    swept = {setting.key: list(values.values()) for setting, values in sweep.items()}
    return tuple(cells), {"rules": rules, "sweep": swept, "cases": cases}


def _tables(plan: Plan, changes: Changes) -> list[Table]:
    game = plan.game
    given = dict(plan.rules) | {each.name: node for each, node in changes.items() if each.is_rule}
    seatings = plan.seatings(changes)
    players: dict[str, Player] = {}
    for name in dict.fromkeys(name for names in seatings for name in names):
        own = {each.name: node for each, node in changes.items() if each.policy == name}
        players[name] = plan.entries[name].varied(own)
    sizes = dict.fromkeys(map(len, seatings))
    rules = {size: game.rulebook.resolve(given, size, plan.rules_place) for size in sizes}
    seated = [tuple(players[name] for name in names) for names in seatings]
    return [Table(game.name, rules[len(seats)], seats, plan.rotate, game.code) for seats in seated]


def _value(setting: Setting, tables: list[Table]) -> Any:
    if setting.is_rule:
        return as_data(tables[0].rules.get(setting.name, setting.default))
    if setting == PLAYERS:
        return len(tables[0].seats)
    player = next(each for table in tables for each in table.seats if each.name == setting.policy)
    return as_data(player.settings.get(setting.name))


def _refuse_repeats(setting: Setting, nodes: list[Node], values: list[Any]) -> None:
    seen = set()
    for node, text in zip(nodes, map(shown, values), strict=True):
        if text in seen:
            raise node.error(
                f"the sweep over {quote(setting.key)} lists {quote(text)} twice. Keep one."
            )
        seen.add(text)
