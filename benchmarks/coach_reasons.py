"""Checks the reasons that `review` gives by the tests' plain implementation of the rules."""

from benchmarks.measuring import show
from rollsim.coach.lookup import read_history
from rollsim.coach.reviewing import Review
from rollsim.games.america.notation.moves import write_record
from rollsim.inputs.documents import from_python
from tests.america.plain_reasons import Comparison, scenes
from tests.america.policy_bench import AMERICA, Seated

_GAMES = {"greedy": 12, "heuristic": 24}
_COSTLY = 0.5  # in Xs


def reasons() -> None:
    for policy, games in _GAMES.items():
        mistakes, borne_out = [], []
        for log in map(Seated(policy).log, range(games)):
            record = from_python(write_record("rolling-america", AMERICA, log))
            turns = [turn.verdict for turn in Review(read_history(record)).turns]
            mistakes += [turn for turn in turns if turn.is_mistake]
            for turn, scene in zip(turns, scenes(AMERICA, log), strict=True):
                plain = Comparison(*scene, turn.best.turn.steps, turn.played.turn.steps)
                borne_out += [plain.bears_out(reason.text) for reason in turn.reasons]
        explained = [bool(turn.reasons) for turn in mistakes]
        costly = [bool(turn.reasons) for turn in mistakes if turn.cost > _COSTLY]
        show(f"{policy}, {games} games: mistakes with a reason", _share(explained))
        enough = sum(costly) >= 0.8 * len(costly)
        show(f"{policy}: those above {_COSTLY} Xs with a reason", _share(costly), "80%", enough)
        show(f"{policy}: reasons that are true", _share(borne_out), "all", all(borne_out))


def _share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"
