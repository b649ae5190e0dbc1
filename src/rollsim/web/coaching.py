"""The coach's considered word, from rollouts: full advice, and the review of a finished game."""

from dataclasses import asdict

from rollsim.coach import advice_text, review_text
from rollsim.coach.advising import advice_on
from rollsim.coach.reviewing import Review
from rollsim.inputs.node import Node
from rollsim.web.board import Json, board_of
from rollsim.web.folder import ServedFolder
from rollsim.web.table import after_own_moves, goes_on, numbers_in, read_position, stamp_of


def advice(folder: ServedFolder, request: Node) -> Json:
    """A whole choice that was `made` is ranked too. After half of one, the rest is advised on."""
    asked = request.fields(("position", "made"), required=["position"])
    history, made = read_position(folder, asked["position"]), numbers_in(asked.get("made"))
    board, target = board_of(history.setting.game), history.target()
    with history.setting.game.blaming():
        if goes_on(after := after_own_moves(history, made)):
            history, made = after, []
        given = advice_on(history, [history.choice(made)] if made else [], target)
        columns, parts = advice_text.columns(given), advice_text.explanation(given)
        moves = [
            board.choice_view(move.choice)
            | {
                "is_own": move.is_own,
                "figures": [[name, cells[row]] for name, cells in columns.items() if cells[row]],
                "reasons": [reason.text for reason in move.reasons],
            }
            for row, move in enumerate(given.moves)
        ]
        return asdict(parts) | {
            "moves": moves,
            "remarks": advice_text.remarks(given),
            "notes": [advice_text.method(given), *advice_text.warnings(given)],
        }


def review(folder: ServedFolder, request: Node) -> Json:
    """It is never stored, so that it shows the figures that advice has measured since."""
    history = folder.history(request.fields(["file"], ["file"])["file"])
    graded, board = Review(history), board_of(history.setting.game)
    with history.setting.game.blaming():
        mistakes = [
            board.explained(turn.verdict)
            | {"number": turn.number, "seat": turn.seat, "when": turn.verdict.played.when}
            | {"position": {"steps": turn.step, "stamp": stamp_of(history.until(turn.step))}}
            for turn in graded.mistakes()
        ]
    return {
        "headline": review_text.headline(graded),
        "findings": review_text.findings(graded),
        "parts": asdict(review_text.parts_listing(graded)),
        "noun": review_text.turn_noun(graded),
        "turns": [
            {"seat": turn.seat, "cost": turn.verdict.cost, "grade": turn.verdict.grade}
            for turn in graded.turns
        ],
        "mistakes": mistakes,
        "no_mistakes": review_text.NO_MISTAKES,
        "notes": [*review_text.method(graded), *review_text.warnings(graded)],
    }
