"""Finding a game: rollsim's own, an installed one, or a file. Each is loaded only when needed."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files

from rollsim.engine.game import Game, Template
from rollsim.engine.table import Table, UserCode
from rollsim.inputs.node import Node
from rollsim.text.words import match, quote, suggest


@cache
def _entry_points() -> dict[str, EntryPoint]:
    found = entry_points(group="rollsim.games")
    own = {each.name: each for each in found if _is_own(each)}
    # No other package can take one of rollsim's names.
    return own | {each.name: each for each in found} | own


def _is_own(entry: EntryPoint) -> bool:
    return entry.module.startswith("rollsim.games.")


def own_module(name: str) -> str:
    return _entry_points()[name].module


def game_names() -> list[str]:
    return list(_entry_points())


def own_games() -> list[Game]:
    return [find_game(name) for name, entry in _entry_points().items() if _is_own(entry)]


@cache
def find_game(name: str) -> Game:
    entry = _entry_points()[name]
    if _is_own(entry):
        game: Game = entry.load()
        return game
    from rollsim.plugins.user_code.loading import installed_code

    return _authored(name, installed_code(entry.module))


def read_game(node: Node) -> Game:
    """The game that an experiment names."""
    word = node.text()
    if word.lower().endswith(".py"):
        from rollsim.plugins.user_code.loading import read_code

        return _authored(word, read_code(node))
    if name := match(word, game_names()):
        return find_game(name)
    remedy = suggest(word, game_names())
    raise node.error(f"unknown game {quote(word)}. {remedy} Or name a .py file.")


def game_of(table: Table) -> Game:
    return _authored(table.game, table.code) if table.code else find_game(table.game)


def _authored(name: str, code: UserCode) -> Game:
    from rollsim.plugins.authored.game import authored_game

    entry = _entry_points().get(name) if code.installed else None
    return authored_game(name, code, (entry and entry.attr) or "GAME")


def all_templates() -> dict[str, Template]:
    pig = {name: files("rollsim_examples") / "pig" / name for name in ("pig.py", "experiment.yaml")}
    found = {name: template for game in own_games() for name, template in game.templates.items()}
    return found | {"game": Template("a game of your own, starting from Pig", pig)}
