"""What `advise`, `review`, `play` and `serve` call."""

from rollsim.coach.finished_games import FinishedGame, UnfinishedGameError
from rollsim.coach.lookup import Coach
from rollsim.errors import InputError
from rollsim.games.america.coach import review_report
from rollsim.games.america.coach.advising import advise
from rollsim.games.america.coach.evaluator import Evaluator
from rollsim.games.america.coach.reviewing import Review
from rollsim.games.america.coach.session import Session
from rollsim.games.america.notation import records
from rollsim.games.america.rules import options
from rollsim.inputs.node import Node
from rollsim.web.folder import Folder
from rollsim.web.site import Site


def review(document: Node) -> FinishedGame:
    try:
        game = records.read_record(document)
    except InputError as error:
        raise UnfinishedGameError(str(error)) if _is_under_way(document) else error from None
    evaluator = Evaluator(game.rules, document.file)

    def grade(earlier: Review | None) -> Review:
        return Review(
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


def serve(folder: Folder) -> Site:
    from rollsim.games.america.page.site import site_for

    return site_for(folder)


def _is_under_way(document: Node) -> bool:
    """For a file that is no whole record."""
    try:
        records.read_situation(document)
    except InputError:
        return False
    return True


COACH = Coach(advise, review, Session, serve)
