"""Checks the reasons that `review` gives by the tests' plain implementation of the rules."""

from rollsim.games.america.coach.reviewing import checked, review_turns

from benchmarks.measuring import show
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.system.threads import in_threads
from tests.america.plain_reasons import Comparison, scenes
from tests.america.policy_bench import AMERICA, Seated

_GAMES = {"greedy": 12, "heuristic": 24}
_COSTLY = 0.5  # in Xs


def reasons() -> None:
    evaluator = ExpertEvaluator(AMERICA)
    for policy, games in _GAMES.items():
        mistakes, borne_out = [], []
        for log in map(Seated(policy).log, range(games)):
            unchecked = review_turns(evaluator, log, expected=0)  # which moves only luck and loss
            turns = in_threads(lambda turn: checked(evaluator, turn), unchecked)
            mistakes += [turn for turn in turns if turn.is_mistake]
            for turn, scene in zip(turns, scenes(AMERICA, log), strict=True):
                plain = Comparison(*scene, turn.best.steps, turn.played.steps)
                borne_out += [plain.bears_out(reason.text) for reason in turn.reasons]
        explained = [bool(turn.reasons) for turn in mistakes]
        costly = [bool(turn.reasons) for turn in mistakes if turn.cost > _COSTLY]
        show(f"{policy}, {games} games: mistakes with a reason", _share(explained))
        enough = sum(costly) >= 0.8 * len(costly)
        show(f"{policy}: those above {_COSTLY} Xs with a reason", _share(costly), "80%", enough)
        show(f"{policy}: reasons that are true", _share(borne_out), "all", all(borne_out))


def _share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"
