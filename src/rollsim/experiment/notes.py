"""Warnings about settings that are valid, but have no effect."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from rollsim.engine.game import Game
from rollsim.engine.habits.lines import conditions_of
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Cell
from rollsim.experiment.settings import Setting, Settings, part_at
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data, parts_of
from rollsim.text.words import cut_short, listed, match, quote

_MOST_NAMED = 8


def notes_on(plan: Plan, cells: Sequence[Cell], names_players: bool) -> tuple[str, ...]:
    notes = [*_seating_notes(plan, cells, names_players), *_resets(plan), *_idle(plan, cells)]
    players = [player for cell in cells for player in cell.table.players]
    for name in plan.entries:
        conditions = (c for each in players if each.name == name for c in conditions_of(each))
        notes += solo_notes(plan.game, cells, name, {f for c in conditions for f in c.facts})
    # A swept part gets no note of its own if its whole option has one.
    said = " ".join(notes)
    parts = [s for s in plan.variations.sweep if s.part and quote(s.root.key) not in said]
    return tuple(dict.fromkeys([*notes, *never_of_use(parts, cells)]))


def never_of_use(settings: Iterable[Setting], cells: Sequence[Cell]) -> Iterator[str]:
    """A note on each of these settings that matters in none of the cells."""
    places = _places(cells)
    for setting in settings:
        option = setting.option
        assert option
        causes = [
            (setting.part and option.idle_part(rules, setting.part[0]))
            or option.idle_because(rules, params)
            for _, rules, params in places[setting.policy]
        ]
        if all(causes):
            yield f"{quote(setting.key)} can have no effect where {causes[0]}."


def solo_notes(game: Game, cells: Sequence[Cell], name: str, facts: Container[str]) -> list[str]:
    """A note if one of these facts is about rivals, and the named policy never has any."""
    if not game.standing or game.standing.fact not in facts:
        return []
    if any(len(c.table.seats) > 1 for c in cells if name in (p.name for p in c.table.players)):
        return []
    return [
        f"{quote(game.standing.fact)} is always 0 where {quote(name)} plays solo, so it can have "
        "no effect. Set 'players' to 2 or more."
    ]


def _named(words: list[str], last: str = "and") -> str:
    return listed(cut_short([quote(word) for word in words], _MOST_NAMED), last)


def _seating_notes(plan: Plan, cells: Sequence[Cell], names_players: bool) -> Iterator[str]:
    seated = {player.name for cell in cells for player in cell.table.players}
    if idle := [name for name in plan.entries if name not in seated]:
        yield f"No table seats {_named(idle, 'or')}."
    if plan.tables and names_players and plan.players not in map(len, plan.tables):
        yield f"'tables' sets the number of players, so 'players: {plan.players}' has no effect."


def _resets(plan: Plan) -> Iterator[str]:
    """Notes where a case or sweep replaces a mapping under `rules`, and so drops a part of it."""
    for case, changes in plan.variations:
        for setting, node in changes.items():
            written = plan.rules.get(setting.name) if setting.is_rule and not setting.part else None
            if not (setting.option and written and written.is_mapping):
                continue
            before, after = (as_data(setting.option.parse(each)) for each in (written, node))
            given = _keys(node, after)
            lost = [
                key
                for key in _keys(written, before)
                if key not in given and setting.inner(key) not in changes
                if part_at(before, (key,)) != part_at(after, (key,))
            ]
            if lost:
                who = "The sweep" if setting in plan.variations.sweep else f"The case {quote(case)}"
                remedy = _named([setting.inner(key).key for key in given or lost])
                yield (
                    f"{who} replaces all of {quote(setting.key)}, so what 'rules' says of "
                    f"{_named(lost)} is lost there. To change only a part, set {remedy}."
                )


def _keys(node: Node, value: Any) -> list[str]:
    """The parts of a checked value that its node names."""
    typed = node.pairs() if node.is_mapping else []
    return [key for word, _ in typed if (key := match(word.text(), parts_of(value)))]


def _places(cells: Sequence[Cell]) -> dict[str, list[tuple[Cell, Any, Any]]]:
    """Each cell with the rules and parameters in force: by policy, and for the rules under ''."""
    places: dict[str, list[tuple[Cell, Any, Any]]] = {"": []}
    for cell in cells:
        for player in cell.table.players:
            rules = {"players": len(cell.table.seats)} | cell.table.rules | player.rules
            places[""].append((cell, rules, {}))
            places.setdefault(player.name, []).append((cell, rules, player.params))
    return places


def _idle(plan: Plan, cells: Sequence[Cell]) -> Iterator[str]:
    """A swept setting should matter in every cell, a case's in that case, and others somewhere."""
    places = _places(cells)
    by_cause: dict[str, list[str]] = {}
    for setting in Settings(plan.game, plan.entries).all:
        if not (option := setting.option) or not option.needs:
            continue
        causes: dict[str, list[str]] = {}  # by case
        is_set = False
        for cell, rules, params in places.get(setting.policy, ()):
            values = rules if setting.is_rule else params
            is_set |= values.get(option.name, option.default) != option.default
            cause = option.idle_because(rules, params)
            causes.setdefault(cell.point.case, []).append(cause)
        is_swept = any(each.root == setting for each in plan.variations.sweep)
        counts_everywhere = is_swept or (is_set and all(map(all, causes.values())))
        for case, found in causes.items():
            is_of_case = any(each.root == setting for each in plan.variations.cases.get(case, ()))
            if counts_everywhere or (is_of_case and all(found)):
                for cause in filter(None, found):
                    by_cause.setdefault(cause, []).append(setting.key)
    for cause, keys in by_cause.items():
        yield f"{_named(list(dict.fromkeys(keys)))} can have no effect where {cause}."
