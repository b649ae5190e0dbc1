"""The games, by name. Each is imported only when it is asked for."""

import importlib

from rollsim.core.game import Game, Template

_HOMES = {
    "rolling-america": ("america", "AMERICA"),
    "rolling-japan": ("america", "JAPAN"),
    "rolling-bears": ("bears", "BEARS"),
}
GAME_NAMES = tuple(_HOMES)


def find_game(name: str) -> Game:
    folder, record = _HOMES[name]
    game: Game = getattr(importlib.import_module(f"{__name__}.{folder}.game"), record)
    return game


def all_templates() -> dict[str, Template]:
    games = map(find_game, GAME_NAMES)
    return {name: template for game in games for name, template in game.templates.items()}
