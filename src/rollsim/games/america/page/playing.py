"""A real game. Each request reads its record, and saves it if anything changed."""

from rollsim.coach.saving import MovedOnError, RecordFile
from rollsim.errors import InputError
from rollsim.games.america.coach.game_in_play import GameInPlay
from rollsim.games.america.coach.hint_text import described
from rollsim.games.america.notation.faults import draw_problem
from rollsim.games.america.page import hints
from rollsim.games.america.page.board import sheet_view
from rollsim.games.america.page.hand import Hand
from rollsim.games.america.page.shelf import read_game, rules_document
from rollsim.games.america.page.table import (
    Fields,
    GameView,
    Outcome,
    die_view,
    is_on,
    read_die,
    read_request,
    standing,
)
from rollsim.games.america.rules.position import color_of
from rollsim.games.america.rules.stepping import blank_sheet
from rollsim.inputs.node import Node
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Json

_STALE = "The game had moved on elsewhere, so nothing was played. This is how it stands now."
_TUTOR_SPEAKS_AT = ("mistake", "blunder")


def new_game(folder: ServedFolder, request: Node) -> Json:
    asked = request.fields(("rules", "typed_dice"), required=["rules"])
    file = RecordFile(folder.path / "my-game.yaml", is_new=True)
    start = rules_document(folder, asked["rules"])
    GameInPlay(start, file, typed=is_on(asked, "typed_dice")).advance()
    return {"file": file.path.name}


def play(folder: ServedFolder, request: Node) -> Json:
    """Looking changes no file. Anything else needs the `version` that the page last saw."""
    try:
        return _play(folder, request)
    except MovedOnError:  # That version is no longer the file's, so the second answer refuses.
        return _play(folder, request)


def _play(folder: ServedFolder, request: Node) -> Json:
    keys = "version", "tutor", "dice"
    asked = read_request(request, ("undo", "take_back", "roll", "deal"), *keys, required="file")
    file = RecordFile(folder.find(asked["file"]))
    document = read_game(folder, file.path)
    game = GameInPlay(document, file)
    table = GameView(game.name, game.rules, document.file)
    if "version" not in asked or asked["version"].text() != file.version:
        refusal = "" if asked["do"].text() == "look" else _STALE
        view = _view(game, table, Outcome(Hand(), refusal=refusal), asked)
        return view | {"version": file.version, "was_behind": "version" in asked}
    before, typed = game.position(), game.dice if _has_fresh_typed_dice(game) else []
    outcome = table.outcome(before, asked)
    if outcome.step:
        game.play([outcome.step])
    elif asked["do"].text() not in ("look", "tap", "skip"):
        outcome = Outcome(Hand(), refusal=_between_moves(game, asked))
    view = _view(game, table, outcome, asked) | {"version": file.version}
    if typed and asked["do"].text() == "undo":  # A record has no half roll, so the page keeps it.
        view["typed"] = [die_view(typed[0])]
    if outcome.step and table.evaluator and is_on(asked, "tutor"):
        verdict = hints.verdict(table.evaluator, before, [outcome.step])
        view["tutor"] = verdict if verdict["grade"] in _TUTOR_SPEAKS_AT else None
    return view


def _between_moves(game: GameInPlay, asked: Fields) -> str:
    """Gives the refusal, if there is one."""
    action = asked["do"].text()
    if action in ("undo", "take_back"):
        if action == "undo" and _has_fresh_typed_dice(game):
            game.deal([])
        elif game.log:
            game.take_back(1)
        else:
            return "There is nothing to take back."
    elif game.dice or game.is_over:
        return "No dice are due."
    elif action == "roll":
        game.advance()
    else:
        dice = [read_die(die) for die in asked["dice"].items()] if "dice" in asked else []
        if len(dice) != 2:
            raise InputError("A turn has two dice.")
        if problem := draw_problem(game.map, game.position(), [color_of(die) for die in dice]):
            return problem[:1].upper() + problem[1:]
        game.seed = None  # A record with no dice of its own goes on as it is begun.
        game.deal(dice)
    return ""


def _has_fresh_typed_dice(game: GameInPlay) -> bool:
    return game.seed is None and len(game.dice) == 2


def _view(game: GameInPlay, table: GameView, outcome: Outcome, asked: Fields) -> Json:
    position, begun = game.position(), game.log[len(game.whole_turns) :]
    view = table.view(position, begun, outcome, is_on(asked, "hint") and not outcome.step)
    view |= {
        "file": game.file.path.name,
        "sheet": sheet_view(game.map, position, begun or game.log[-2:]),
        "is_over": game.is_over,
        "bag": [] if game.is_over else view["bag"],
        "is_typed": game.seed is None,
        "may_undo": bool(game.log) or _has_fresh_typed_dice(game),
        "original": game.file.original and game.file.original.name,
    }
    if table.evaluator:
        last = [None, *game.expert_turns()][-1]
        sheet = last.sheet if last else blank_sheet(game.setup)
        view["expert"] = standing(sheet) | {
            "sheet": sheet_view(game.map, sheet, last.steps if last else ()),
            "move": last and described(last),
        }
    return view
