"""Trained models for an experiment's players, chosen for the experiment as a whole."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from rollsim.engine.game import Game
from rollsim.engine.table import Player, Rules, Table
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.options import as_data
from rollsim.system.fingerprint import fingerprint


@runtime_checkable
class SharedEquipment(Protocol):
    """A policy's `equip` that chooses better if it knows all the rules that will be played."""

    def among(self, settings: Sequence[Rules]) -> Callable[[Game, Player, Rules, int], Player]: ...


def _with_playouts(game: Game, table: Table) -> list[Player]:
    return [*table.players, *filter(None, map(game.playout_of, table.players))]


def settings_played(experiment: Experiment, policy: str | None = None) -> list[tuple[Rules, int]]:
    """Where this policy plays, or any: the rules, and how many seats affect one another."""
    tables = [cell.table for cell in (*experiment.cells, *experiment.other_cells)]
    seated = [
        (table, player.rules)
        for table in tables
        for player in _with_playouts(experiment.game, table)
        if policy in (None, player.policy)
    ]
    if experiment.seats_any_policy:  # Such a policy has no handicap.
        seated += [(cell.table, {}) for cell in experiment.cells]
    together = experiment.game.seats_together
    played = [(table.rules | own, together(len(table.seats))) for table, own in seated]
    return list({fingerprint(as_data(each)): each for each in played}.values())


def prepare_policies(experiment: Experiment) -> None:
    """Let the policies in the experiment's own cells do their slow work, such as solving."""
    game = experiment.game
    for table in (cell.table for cell in experiment.cells):
        for player in _with_playouts(game, table):
            if not player.code and (prepare := game.policies[player.policy].prepare):
                prepare(game, table.rules | player.rules, game.seats_together(len(table.seats)))


def sharing_models(experiment: Experiment) -> Experiment:
    """The experiment, changed so that its cells, trials and studies all use the same models."""
    policies = dict(experiment.game.policies)
    for name, policy in policies.items():
        equip: object = policy.equip
        if isinstance(equip, SharedEquipment):
            played = [rules for rules, _ in settings_played(experiment, name)]
            policies[name] = replace(policy, equip=equip.among(played))
    if policies == experiment.game.policies:
        return experiment
    return replace(experiment, game=replace(experiment.game, policies=policies))


def equipped(game: Game, cells: Sequence[Cell]) -> tuple[Cell, ...]:
    def seated(table: Table) -> Table:
        count = len(table.seats)
        ready = {each.name: game.equip(each, table.rules, count) for each in table.players}
        return replace(table, seats=tuple(ready[player.name] for player in table.seats))

    return tuple(replace(cell, table=seated(cell.table)) for cell in cells)
