"""The game of any file, with each set of rules and count of players that the file calls for."""

import json
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from rollsim.coach.records import (
    filled_in,
    given_rules,
    is_experiment,
    player_count,
    read_game_file,
)
from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.experiment.equipment import settings_played
from rollsim.inputs.documents import from_python, parse_document
from rollsim.inputs.files import Sources
from rollsim.inputs.node import Node
from rollsim.players.training import Training
from rollsim.plugins.registry import read_game
from rollsim.text.words import fold, quote
from rollsim.workflows.loading import experiment_keys, read_experiment

_OWN_KEYS = "game", "rules", "players"
_IN_RECORDS_TOO = *_OWN_KEYS, "format_version", "policies", "seed", "name"


class GameSettings(NamedTuple):
    game: Game
    played: list[tuple[Rules, int]]  # the rules, and the seats that affect one another


def read_game_or_file(path: Path) -> Node:
    """A game's own .py file stands for a file that names it, and nothing else."""
    if path.suffix.lower() == ".py":
        return parse_document(json.dumps({"game": path.name}), str(path), Sources(path.parent))
    return read_game_file(path)


def read_settings(document: Node, policy: str) -> GameSettings:
    """An experiment gives the settings in which this policy plays, or else all of them."""
    document.check_format_version()
    keys, known = {fold(key.text()) for key, _ in document.pairs()}, {*map(fold, experiment_keys())}
    has_experiments_key = keys & known - {*map(fold, _IN_RECORDS_TOO)}
    if not (is_experiment(document, ["turns"]) or has_experiments_key or keys <= known):
        return _of_record(document)
    if not (named := document.get("policies")) or named.is_empty:
        others = (pair for pair in document.pairs() if fold(pair[0].text()) != "policies")
        document = replace(document, value=(*others, *from_python({"policies": "random"}).pairs()))
    experiment = read_experiment(document, document.file)
    played = settings_played(experiment, policy) or settings_played(experiment)
    return GameSettings(experiment.game, played)


def _of_record(document: Node) -> GameSettings:
    """Its other keys are not read, so one that was meant for these must not pass unseen."""
    for key, _ in document.pairs():
        name = fold(key.text())
        if name not in _OWN_KEYS and (meant := get_close_matches(name, _OWN_KEYS, 1, 0.75)):
            raise key.error(f"unknown key {quote(key.text())}. Did you mean '{meant[0]}'?")
    fields = {key: node for key in _OWN_KEYS if (node := document.get(key))}
    if "game" not in fields:
        raise document.error("'game' is missing. Add 'game: ...'.")
    game, fields = read_game(fields["game"]), filled_in(fields)
    for training in game.offered(Training):
        if training.rules_of_record:
            return GameSettings(game, [(training.rules_of_record(document), 1)])
    for option in game.rulebook.options:
        misplaced = document.get(option.name)
        if misplaced and not (misplaced.is_list or misplaced.is_mapping):
            raise misplaced.error(f"'{option.name}' is a rule option. Put it under 'rules'.")
    by_seat = {key: node for key in ("scores", "seats") if (node := document.get(key))}
    players = player_count(fields | filled_in(by_seat), game.player_range)
    given, place = given_rules(fields, game.rulebook.options), fields.get("rules", document)
    rules = game.rulebook.resolve(given, players, place)
    game.check()
    return GameSettings(game, [(rules, game.seats_together(players))])
