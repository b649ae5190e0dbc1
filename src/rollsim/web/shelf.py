"""The home screen: what the folder holds, and the games that can be begun."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rollsim.coach.in_play import GameInPlay, strongest_bot
from rollsim.coach.lookup import bot_names, variants_of
from rollsim.coach.records import is_experiment
from rollsim.coach.saving import RecordFile
from rollsim.coach.starting import PERSON, seated
from rollsim.engine.game import Game
from rollsim.errors import RollsimError
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.plugins.registry import find_game, game_names, own_games
from rollsim.web.board import Board, Json, board_of
from rollsim.web.folder import ServedFolder

MAX_LISTED = 200
_STRONGEST = "the strongest bot"


def shelf(folder: ServedFolder, _request: Node) -> Json:
    """The newest files first."""
    games, entries = dict(folder.games), list[Json]()
    for name in game_names():
        try:
            games[name] = find_game(name)
        except RollsimError as error:
            entries.append({"file": name, "problem": str(error)})
    files = sorted(((path.stat(), path) for path in folder.files()), key=lambda at: -at[0].st_mtime)
    for status, path in files[:MAX_LISTED]:
        try:
            entry = _summary(folder, path, (status.st_mtime_ns, status.st_size, status.st_ino))
        except RollsimError as error:
            entry = {"problem": str(error)}
        entries += [entry | {"file": path.name, "time": status.st_mtime}] if entry else []
    return {
        "folder": str(folder.path),
        "offers": [offer for word, game in games.items() for offer in _offers(word, game)],
        "files": entries,
        "unlisted": max(len(files) - MAX_LISTED, 0),
    }


def _named(board: Board) -> Json:
    return {"board": board.name, "has_editor": bool(board.actions)}


def _offers(word: str, game: Game) -> list[Json]:
    # No built-in game is small enough to solve, and finding that out takes seconds.
    bots = [name for name in bot_names(game) if game.code or name != "optimal"]
    shared = _named(board_of(game)) | {
        "players": game.player_range if game.seats_matter else (1, 1),
        "sitters": list(dict.fromkeys([PERSON, _STRONGEST if game.code else "expert", *bots])),
        "about": {name: game.policies[name].about for name in bots},
    }
    return [
        shared | {"title": title, "start": {"game": word, "rules": rules}}
        for title, rules in variants_of(game).items()
    ]


@lru_cache(maxsize=2 * MAX_LISTED)
def _summary(folder: ServedFolder, path: Path, _stamp: tuple[int, ...]) -> Json | None:
    """None for an experiment."""
    document = folder.read(path)
    for board in map(board_of, own_games()):
        if offer := board.offer(document):
            return {"offer": offer | _named(board) | {"players": (1, 1)}}
    if is_experiment(document, ["turns", "rounds"]) or any(map(document.get, ("study", "studies"))):
        return None
    history = folder.history_in(document)
    board = board_of(history.setting.game)
    with history.setting.game.blaming():
        return _named(board) | {
            "kind": "game" if history.is_from_opening else "position",
            "title": board.title(history.setting),
            "is_over": history.is_over,
            "progress": history.progress,
            "standing": board.standing(history),
        }


def new_game(folder: ServedFolder, request: Node) -> Json:
    """Without `seats`, the players are those of the file that it starts from."""
    asked = request.fields(("start", "seats", "typed_dice"), required=["start"])
    seats = asked["seats"].items() if "seats" in asked else []
    history = folder.opening(asked["start"], **({"players": len(seats)} if seats[1:] else {}))
    if len(seats) == history.setting.players > 1:
        valid = [PERSON, _STRONGEST, *bot_names(history.setting.game)]
        names = [seat.choice(valid, "player") for seat in seats]
        strongest = strongest_bot(history.setting) if _STRONGEST in names else ""
        history = seated(history, [strongest if name == _STRONGEST else name for name in names])
    file = RecordFile(folder.path / "my-game.yaml", is_new=True)
    game = GameInPlay(replace(history, seed=None), file)
    if "typed_dice" in asked and asked["typed_dice"].boolean():
        game.type_from_now()
    else:
        game.roll_from_now()
    return {"file": file.path.name}


def warm_up(folder: ServedFolder) -> None:
    """Load or compile what the first game on offer needs. Whoever plays it hears of any error."""
    word, game = next(iter(folder.games.items()), (game_names()[0], own_games()[0]))
    with suppress(RollsimError), game.blaming():
        history = folder.opening(from_python(_offers(word, game)[0]["start"]))
        judge = history.judge()
        judge.values(history.start.position)
        judge.roll_out([history.start], 2, "warming up")
