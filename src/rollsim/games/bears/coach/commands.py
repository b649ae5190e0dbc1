"""What `advise` and `review` call."""

from rollsim.coach.finished_games import FinishedGame, UnfinishedGameError
from rollsim.coach.lookup import Coach
from rollsim.games.bears.coach import review_report
from rollsim.games.bears.coach.advising import advise, assumptions
from rollsim.games.bears.coach.reviewing import Review
from rollsim.games.bears.notation.faults import turn_name
from rollsim.games.bears.notation.records import read_record
from rollsim.games.bears.rules.options import rule_notes
from rollsim.inputs.node import Node

_MOST_ROUNDS = 30


def review(document: Node) -> FinishedGame:
    replay = read_record(document)
    state, rounds = replay.state, document.get("rounds") or document
    if len(replay.rounds) > _MOST_ROUNDS:
        raise rounds.error(
            f"the game has {len(replay.rounds)} rounds, and a review takes at most {_MOST_ROUNDS}. "
            "Keep the first rounds, and set 'rounds' under 'rules' to match."
        )
    if not state.game_is_over:
        error = rounds.error(
            f"the game is not finished: it stops at {turn_name(state.position)}. Add the rest, or "
            "set 'rounds' under 'rules' for a shorter game. For a position, use 'rollsim advise'."
        )
        raise UnfinishedGameError(str(error))
    return FinishedGame(
        rules=state.rules | {"players": state.players},
        moves=tuple((*sorted(turn.landed), turn.take) for turns in replay.rounds for turn in turns),
        notes=rule_notes(state.rules),
        warnings=[assumptions(state)],
        grade=lambda _earlier: Review(replay),
        teller=review_report,
    )


COACH = Coach(advise, review)
