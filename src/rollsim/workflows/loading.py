"""From a file or a dict to a checked experiment, with the analyses that it asks for."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollsim.analyses.registry import ANALYSES
from rollsim.errors import InputError
from rollsim.experiment.equipment import equipped, sharing_models
from rollsim.experiment.loading import KEYS, check_words, naming_train_command, read_cells
from rollsim.experiment.model import Experiment
from rollsim.inputs.documents import from_python, read_document
from rollsim.inputs.node import Node
from rollsim.workflows.deciding import require_something_to_decide

Source = str | os.PathLike[str] | Mapping[str, Any]


def load_experiment(
    source: Source,
    equip: bool = True,
    games: int | str | None = None,
    seed: int | str | None = None,
    debug: bool = False,
) -> Experiment:
    """`games` and `seed` replace the file's. Without `equip`, no trained model is looked for."""
    if isinstance(source, Mapping):
        file, document = "", from_python(source)
    elif isinstance(source, str | os.PathLike):
        file, document = os.fspath(source), read_document(Path(source))
    else:
        remedy = " Convert it with .to_dict()." if hasattr(source, "to_dict") else ""
        raise InputError(
            f"an experiment is a file's path or a dict, but this is of the type "
            f"{type(source).__name__}.{remedy}"
        )
    document.sources.is_debugging = debug
    given = {"games": games, "seed": seed}
    overrides = from_python(given, "the options").fields(given)
    experiment = read_experiment(document, file, overrides)
    if not equip:
        return experiment
    with naming_train_command(file):
        equipped(experiment.game, experiment.other_cells)  # A missing model should show now.
        return replace(experiment, cells=equipped(experiment.game, experiment.cells))


def experiment_keys() -> list[str]:
    return [*KEYS, *(key for kind in ANALYSES for key in kind.keys)]


def read_experiment(
    document: Node, file: str, overrides: Mapping[str, Node] | None = None
) -> Experiment:
    document.check_format_version()
    fields = document.fields(experiment_keys(), required=["game", "policies"])
    fields = {key: node for key, node in fields.items() if key != "tables" or node.items()}
    plan, experiment = read_cells(document, fields, file, overrides or {})
    for kind in ANALYSES:
        experiment = kind.read(fields, plan, experiment)
    if "subtract_luck" in fields:
        experiment = experiment.adding(subtract_luck=fields["subtract_luck"].boolean())
        experiment = replace(experiment, asks_to_subtract_luck=experiment.subtracts_luck)
    elif experiment.decide or experiment.resolved["studies"]:
        experiment = experiment.adding(subtract_luck=True)
    if experiment.decide:
        require_something_to_decide(experiment, fields["decide"])
    check_words(experiment.game, experiment.other_cells)
    experiment.game.check()
    return sharing_models(replace(experiment, sources=dict(document.sources.texts)))
