"""The coach's considered word, from rollouts: full advice, and the review of a finished game."""

from functools import lru_cache
from pathlib import Path

from rollsim.coach import review_text
from rollsim.coach.saving import RecordFile
from rollsim.errors import InputError
from rollsim.games.america.coach import review_report
from rollsim.games.america.coach.advising import advice_for
from rollsim.games.america.coach.evaluator import TurnChoice
from rollsim.games.america.coach.hint_text import described
from rollsim.games.america.coach.reviewing import SCALE, SheetReview, Turn
from rollsim.games.america.notation.moves import parse_move
from rollsim.games.america.notation.records import read_record
from rollsim.games.america.page.board import sheet_view
from rollsim.games.america.page.shelf import read_game
from rollsim.games.america.page.table import GameView
from rollsim.games.america.page.trying import read_place, read_steps
from rollsim.games.america.rules.stepping import after_steps, waiting_dice
from rollsim.inputs.node import Node
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Json


def advice(folder: ServedFolder, request: Node) -> Json:
    """`moves` are one whole turn of the player's own. Reasons stand under the worse move only."""
    asked = request.fields(("position", "moves", "target"), required=["position"])
    table, situation = read_place(folder, asked["position"])
    position = situation.position
    own = [read_steps(table, position, asked["moves"])] if "moves" in asked else []
    if own and len(own[0]) != len(waiting_dice(position)):
        raise InputError("Your own move must play every die that waits.")
    target = asked["target"].integer(0, len(table.map.states)) if "target" in asked else None
    given = advice_for(situation, table.judge(), own, target)
    moves = []
    for row, move in enumerate(given.moves):
        steps = [parse_move(table.map, text) for text in move.move]
        moves.append(
            {
                "text": move.text,
                "is_own": move.own,
                "figures": [[name, cells[row]] for name, cells in given.columns.items()],
                "reasons": [reason.text for reason in move.reasons] if row else [],
                "sheet": sheet_view(table.map, after_steps(table.setup, position, steps), steps),
            }
        )
    parts = given.parts
    because = f"{parts.because[0].upper()}{parts.because[1:]}." if parts.because else ""
    return {
        "lead": f"Play {given.moves[0].text}",
        "moves": moves,
        "explanation": list(filter(None, (because, parts.finding, *parts.remarks))),
        "notes": list(filter(None, (parts.opinion, given.method, *given.warnings))),
    }


def review(folder: ServedFolder, request: Node) -> Json:
    path = folder.find(request.fields(["file"], ["file"])["file"])
    return _review(folder, path, RecordFile(path).version)


@lru_cache(maxsize=16)
def _review(folder: ServedFolder, path: Path, _version: str) -> Json:
    document = read_game(folder, path)
    game = read_record(document)
    graded = SheetReview(game, GameView(game.game, game.rules, document.file).judge())
    parts = review_report.score_parts(graded)
    return {
        "headline": review_report.headline(graded),
        "parts": {
            name: SCALE.text(part, "" if name == "expected" else "+")
            for name, part in parts.items()
        },
        "notes": [*review_report.comparisons(graded), review_text.UNEXPLAINED],
        "turns": [
            {"number": turn.number, "cost": turn.cost, "grade": turn.grade} for turn in graded.turns
        ],
        "mistakes": [_mistake(turn) for turn in graded.mistakes()],
        "no_mistakes": review_text.NO_MISTAKES,
    }


def _mistake(turn: Turn) -> Json:
    return {
        "number": turn.number,
        "when": turn.when,
        "grade": turn.grade,
        "cost": review_text.cost_text(turn),
        "played": _shown(turn.played),
        "best": _shown(turn.best),
        "reasons": [reason.text for reason in turn.reasons],
    }


def _shown(choice: TurnChoice) -> Json:
    return {"text": described(choice), "sheet": sheet_view(choice.map, choice.sheet, choice.steps)}
