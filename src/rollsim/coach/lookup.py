"""How the commands reach a game's coach, the module that `Game.coach` names.

Each of its functions serves the command of that name, and a game may lack any of them:

    advise(document) -> Advice
    review(document) -> FinishedGame
    play(document, file, seed, typed_dice) -> with its RecordFile `file`, and `run(ask) -> finished`
    serve(folder) -> the Site that the server shows
"""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

from rollsim.engine.game import Game
from rollsim.engine.registry import find_game, game_names, own_games
from rollsim.inputs.node import Node
from rollsim.text.words import fold, listed, quote


def game_of(document: Node) -> Game | None:
    """None for a game in a .py file: it has no coach or trainer, so its code is not run."""
    named = document.get("game")
    if named is None:
        for key, _ in document.pairs():
            if get_close_matches(fold(key.text()), ["game"], cutoff=0.7):
                raise key.error(f"'game' is missing. Did you mean it by {quote(key.text())}?")
        raise document.error(f"'game' is missing. Add one of {listed(game_names(), 'or')}.")
    return None if named.text().lower().endswith(".py") else find_game(named.choice(game_names()))


def games_with(command: str) -> Iterator[Game]:
    return (game for game in own_games() if _has(game, command))


def coach_with(command: str) -> ModuleType:
    """That of the first game that has the command."""
    return import_module(next(games_with(command)).coach)


def coach_for(document: Node, command: str) -> ModuleType:
    game = game_of(document)
    if game and _has(game, command):
        return import_module(game.coach)
    named = document.get("game") or document
    title = game.title if game else quote(named.text())
    instead = (
        "'rollsim advise' ranks the moves in a position"
        if game and _has(game, "advise")
        else "'rollsim run' plays experiments, and 'rollsim replay' shows their games"
    )
    served = listed(each.title for each in games_with(command))
    raise named.error(f"this command is for {served}. For {title}, {instead}.")


def _has(game: Game, command: str) -> bool:
    return bool(game.coach) and hasattr(import_module(game.coach), command)
