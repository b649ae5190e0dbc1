"""What `review` calls."""

from rollsim.coach.finished_games import FinishedGame, UnfinishedGameError
from rollsim.errors import InputError
from rollsim.games.america.coach import review_report
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.coach.reviewing import SheetReview
from rollsim.games.america.notation import records
from rollsim.games.america.rules import options
from rollsim.inputs.node import Node


def review(document: Node) -> FinishedGame:
    try:
        game = records.read_record(document)
    except InputError as error:
        raise UnfinishedGameError(str(error)) if _is_under_way(document) else error from None
    evaluator = ExpertEvaluator(game.rules, document.file)

    def grade(earlier: SheetReview | None) -> SheetReview:
        return SheetReview(
            game, evaluator, (earlier.expert_scores, earlier.expected) if earlier else None
        )

    return FinishedGame(
        rules=game.rules,
        moves=tuple(game.log),
        notes=options.rule_notes(records.OPTIONS_BY_GAME[game.game], game.rules),
        warnings=options.caveats(game.rules),
        grade=grade,
        teller=review_report,
    )


def _is_under_way(document: Node) -> bool:
    """Whether a file that is not a whole record holds a legal game in progress."""
    try:
        records.read_situation(document)
    except InputError:
        return False
    return True
