"""The installed games, by name. Each is imported only when it is asked for."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from rollsim.engine.game import Game, Template
from rollsim.engine.table import Table


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {each.name: each for each in entry_points(group="rollsim.games")}


def game_names() -> list[str]:
    return list(_entry_points())


@cache
def find_game(name: str) -> Game:
    game: Game = _entry_points()[name].load()
    return game


def game_of(table: Table) -> Game:
    return find_game(table.game)


def all_templates() -> dict[str, Template]:
    games = map(find_game, game_names())
    return {name: template for game in games for name, template in game.templates.items()}
