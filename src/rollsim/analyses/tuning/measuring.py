"""Measuring sets of values, so that a failure names the set that caused it."""

from collections.abc import Sequence

from rollsim.analyses.tuning.goals import Goal, Measured
from rollsim.analyses.tuning.model import Tuning, Values
from rollsim.engine.table import Table
from rollsim.experiment.equipment import equipped
from rollsim.experiment.failures import cell_at_fault, naming_values
from rollsim.inputs.options import shown


def measure(
    tuning: Tuning,
    goal: Goal,
    variants: Sequence[Values],
    games: int,
    seed: int,
    title: str = "",
    trial: int | None = None,
) -> list[Measured]:
    def place_of(failed: Table | None) -> str:
        for values in variants:
            cells = equipped(tuning.plan.game, tuning.cells_with(values)) if failed else ()
            if (cell := cell_at_fault(cells, failed)) or len(variants) == 1:
                every = {each.key: values.get(each.key, each.start) for each in tuning.varied}
                words = [f"{key} = {shown(v)}" for key, v in every.items() if v is not None]
                words += [cell.point.label] if cell and cell.point.label else []
                return f"{f'trial {trial}' if trial else 'the tuning'}, with {', '.join(words)}"
        return ""

    with naming_values(place_of):
        return goal.measure(variants, games, seed, title)
