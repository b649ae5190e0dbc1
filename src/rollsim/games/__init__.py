"""The games, by name. Each is imported only when it is asked for."""

import importlib

from rollsim.core.game import Game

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
