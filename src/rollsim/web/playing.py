"""A real game, whose record each request reads and saves; and a position that is only tried."""

from rollsim.coach.in_play import GameInPlay
from rollsim.coach.saving import MovedOnError, RecordFile
from rollsim.coach.verdicts import instant_verdict
from rollsim.errors import InputError
from rollsim.inputs.node import Node
from rollsim.web.board import Json
from rollsim.web.folder import ServedFolder
from rollsim.web.table import TABLE_KEYS, Table, after_own_moves, goes_on, numbers_in, read_position

_ACTIONS = "look", "move", "deal", "roll", "bot", "undo"
_TUTOR_SPEAKS_AT = "mistake", "blunder"
_MOST_FRAMES = 40


def play(folder: ServedFolder, request: Node) -> Json:
    """Looking changes no file. Anything else needs the `version` that the page last saw."""
    try:
        return _play(folder, request)
    except MovedOnError:  # That version is no longer the file's, so the second answer only looks.
        return _play(folder, request)


def _play(folder: ServedFolder, request: Node) -> Json:
    asked = request.fields((*TABLE_KEYS, "do", "file", "version", "tutor"), ("do", "file"))
    action, file = asked["do"].choice(_ACTIONS, "action"), RecordFile(folder.find(asked["file"]))
    game = GameInPlay(folder.history(asked["file"]), file)
    is_current = "version" in asked and asked["version"].text() == file.version
    with game.history.setting.game.blaming():
        table, first = Table(game.history, asked if is_current else {}), len(game.history.steps)
        view: Json = _act(game, table, action) if is_current else {"was_behind": "version" in asked}
        history = game.history
        if game.due == "dice":
            view["next_die"] = table.board.next_die(history, table.faces)
        if not history.setting.is_solo:
            moments = map(history.until, range(first + 1, len(history.steps))[-_MOST_FRAMES:])
            view["frames"] = [table.frame(it) for it in moments if table.board.is_worth_showing(it)]
        view |= table.view(history, game.due == "move")
    return view | {
        "version": file.version,
        "due": game.due,
        "is_typed": history.is_typed,
        "is_seeded": history.seed is not None,
        "may_undo": game.may_undo,
        "original": file.original and file.original.name,
    }


def _act(game: GameInPlay, table: Table, action: str) -> Json:
    if action == "undo":
        if not game.undo():
            raise InputError("There is nothing to take back.")
    elif action != "look" and game.due != {"deal": "dice", "roll": "dice"}.get(action, action):
        raise InputError("That is not what the game waits for.")
    elif action == "roll":
        game.roll_from_now()
    elif action == "bot":
        game.bot_turn()
    elif action == "deal" and not table.board.next_die(game.history, table.faces):
        game.deal(table.board.landed(game.history, table.faces))
        table.faces = []
    elif action == "move" and (moves := table.moves_wanted(game.history)):
        made = game.history.choice(moves)
        game.play(moves)
        verdict = game.last_verdict(table.judge) if table.judge and table.is_on("tutor") else None
        if verdict and verdict.grade in _TUTOR_SPEAKS_AT:
            # Half a turn is judged with the best way to finish it.
            is_half = verdict.played.key[0] == made.key[0] and verdict.played.key != made.key
            return {"tutor": table.board.explained(verdict) | {"half": is_half and made.text}}
    return {}


def try_move(folder: ServedFolder, request: Node) -> Json:
    """Nothing is written. The page sends back the moves that it was told are `made`."""
    asked = request.fields((*TABLE_KEYS, "do", "position", "made"), ("do", "position"))
    start, made = read_position(folder, asked["position"]), numbers_in(asked.get("made"))
    with start.setting.game.blaming():
        table = Table(start, asked)
        history = after_own_moves(start, made)
        if asked["do"].text() == "move" and (not made or goes_on(history)):
            made += table.moves_wanted(history)
            history = after_own_moves(start, made)
        is_done = bool(made) and not goes_on(history)
        view = table.view(history, not is_done) | {"due": "over" if is_done else "move"}
        if is_done:
            verdict = instant_verdict(start.judge(), start.choice(made))
            view["verdict"] = table.board.explained(verdict)
    return view | {"made": list(map(str, made)), "progress": start.progress}
