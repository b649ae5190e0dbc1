"""Trained models for an experiment's players, chosen for the experiment as a whole."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from rollsim.engine.game import Game
from rollsim.engine.table import Player, Rules, Table
from rollsim.experiment.model import Cell, Experiment


@runtime_checkable
class SharedEquipment(Protocol):
    """A policy's `equip` that chooses better if it knows all the rules that will be played."""

    def among(self, settings: Sequence[Rules]) -> Callable[[Player, Rules], Player]: ...


def rules_played(experiment: Experiment, policy: str | None = None) -> list[Rules]:
    """By one policy, or by any: in the cells, and in whatever else the analyses play."""
    cells = [*experiment.cells, *experiment.other_cells]
    seated = [(player, cell.table.rules) for cell in cells for player in cell.table.players]
    played = [rules | each.rules for each, rules in seated if policy in (None, each.policy)]
    if experiment.seats_any_policy:  # Such a policy has no handicap.
        played += [cell.table.rules for cell in experiment.cells]
    return played


def sharing_models(experiment: Experiment) -> Experiment:
    """With a game that equips the players of its cells, its trials and its studies alike."""
    policies = dict(experiment.game.policies)
    for name, policy in policies.items():
        equip: object = policy.equip
        if isinstance(equip, SharedEquipment):
            policies[name] = replace(policy, equip=equip.among(rules_played(experiment, name)))
    if policies == experiment.game.policies:
        return experiment
    return replace(experiment, game=replace(experiment.game, policies=policies))


def equipped(game: Game, cells: Sequence[Cell]) -> tuple[Cell, ...]:
    def seated(table: Table) -> Table:
        ready = {each.name: game.equip(each, table.rules) for each in table.players}
        return replace(table, seats=tuple(ready[player.name] for player in table.seats))

    return tuple(replace(cell, table=seated(cell.table)) for cell in cells)
