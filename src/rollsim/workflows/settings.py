"""The game of any file, with each set of rules and count of players that the file calls for."""

from dataclasses import dataclass, replace
from difflib import get_close_matches

from rollsim.coach.records import filled_in, given_rules, is_experiment
from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.experiment.equipment import settings_played
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.players.training import Training
from rollsim.plugins.registry import read_game
from rollsim.text.words import fold, quote
from rollsim.workflows.loading import experiment_keys, read_experiment

_OWN_KEYS = "game", "rules", "players"


@dataclass(frozen=True)
class Settings:
    game: Game
    tables: list[tuple[Rules, int]]  # the rules, and the seats that affect one another


def read_settings(document: Node, policy: str) -> Settings:
    """Of an experiment, those in which this policy plays, or else all."""
    document.check_format_version()
    keys = {fold(key.text()) for key, _ in document.pairs()}
    if is_experiment(document, ["turns"]) or keys <= set(map(fold, experiment_keys())):
        if not document.get("policies"):
            anyone = from_python({"policies": "random"}).value
            document = replace(document, value=(*document.value, *anyone))
        experiment = read_experiment(document, document.file)
        played = settings_played(experiment, policy) or settings_played(experiment)
        return Settings(experiment.game, played)
    return _of_record(document)


def _of_record(document: Node) -> Settings:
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
            return Settings(game, [(training.rules_of_record(document), 1)])
    for option in game.rulebook.options:
        if (misplaced := document.get(option.name)) and not (
            misplaced.is_list or misplaced.is_mapping
        ):
            raise misplaced.error(f"'{option.name}' is a rule option. Put it under 'rules'.")
    players = fields["players"].integer(*game.player_range) if "players" in fields else 0
    players = players or game.player_range[0]
    given, place = given_rules(fields, game.rulebook.options), fields.get("rules", document)
    rules = game.rulebook.resolve(given, players, place)
    game.check()
    return Settings(game, [(rules, game.seats_together(players))])
