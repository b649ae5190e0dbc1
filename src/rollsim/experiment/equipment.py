"""Trained models for an experiment's players, chosen for the experiment as a whole."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from rollsim.engine.table import Player, Rules
from rollsim.experiment.model import Experiment


@runtime_checkable
class SharedEquipment(Protocol):
    """A policy's `equip` that chooses better if it knows all the rules that will be played."""

    def among(self, settings: Sequence[Rules]) -> Callable[[Player, Rules], Player]: ...


def rules_played(experiment: Experiment, policy: str | None = None) -> list[Rules]:
    """By one policy, or by any: in the cells, at the ends of a search, and in the studies."""
    cells = [*experiment.cells, *(experiment.tuning.cells_to_check() if experiment.tuning else ())]
    seated = [(player, cell.table.rules) for cell in cells for player in cell.table.players]
    played = [rules | each.rules for each, rules in seated if policy in (None, each.policy)]
    if experiment.studies:  # They seat any policy, with no handicap.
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
    game = replace(experiment.game, policies=policies)
    tuning = experiment.tuning
    if tuning:
        tuning = replace(tuning, plan=replace(tuning.plan, game=game))
    return replace(experiment, game=game, tuning=tuning)
