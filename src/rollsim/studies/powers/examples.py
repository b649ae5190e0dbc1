"""Three example sheets with a stuck die: picked by expert's judgment, then played out afresh."""

from dataclasses import dataclass

import numpy as np

from rollsim.core.bits import members
from rollsim.core.intervals import Estimate
from rollsim.core.jit import Record
from rollsim.core.table import Table
from rollsim.core.tallies import Tallies
from rollsim.games.america.power_conditions import WITH_DUPE, WITH_GUARD
from rollsim.games.america.state import GUARDS, POSITION
from rollsim.games.america.stepping import after_move
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.studies.powers.fitting import GAIN_UNIT
from rollsim.studies.powers.forks import Branch, Forker, Ledger, forked
from rollsim.studies.powers.subject import EXAMPLES, EXPERT, SCOUTING, Subject

GUARD, HOLD, CLOSE_CALL = KINDS = ("guard", "hold", "close call")

_FEWEST_SCOUTED, _MOST_SCOUTED = 40, 200
_CLEAR = 0.9  # an example is clearer than this share of its kind, and so not a freak


@dataclass(frozen=True)
class Example:
    kind: str  # what it was picked to show
    position: Record  # with one die waiting
    guard_move: int
    other_move: int
    saving: Estimate  # of guarding
    endings: int


def scouted_games(games: int) -> int:
    return min(max(SCOUTING.games(games), _FEWEST_SCOUTED), _MOST_SCOUTED)


def find_examples(subject: Subject, games: int, runner: Runner) -> list[Example]:
    table = subject.solo(EXPERT)
    scouting = Task(scout, table, subject.seed_of(SCOUTING), scouted_games(games))
    found = runner.stage(SCOUTING.name, [scouting])[0].tallies
    picks = _pick({name: int(row[0]) for name, row in found.items()})
    seed, endings = subject.seed_of(EXAMPLES), EXAMPLES.games(games)
    tasks = [Task(play_example, (table, found[name][3:]), seed, endings) for name in picks.values()]
    return [
        Example(
            kind,
            _position(found[name][3:]),
            int(found[name][1]),
            int(found[name][2]),
            forked(sums, "saving", len(picks)).estimate,
            endings,
        )
        for (kind, name), sums in zip(
            picks.items(), runner.stage(EXAMPLES.name, tasks), strict=True
        )
    ]


def _pick(gains: dict[str, int]) -> dict[str, str]:
    """The name of a position for each kind of example that there is."""
    ranked = sorted(gains, key=lambda name: (abs(gains[name]), name))
    picks = {}
    for kind, sign in ((GUARD, 1), (HOLD, -1)):
        if names := [name for name in ranked[1:] if gains[name] * sign > 0]:
            picks[kind] = names[int(_CLEAR * len(names))]
    return picks | ({CLOSE_CALL: ranked[0]} if ranked else {})


def scout(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """A row for each stuck last die before the last round: gain, both moves and the position."""
    forker = Forker(table, seed)
    found = {}
    for game in range(start, stop):
        for turn, rolled in enumerate(forker.turns(game, forker.assigned_guards(game))):
            best = forker.best(rolled)
            assert best is not None
            position = after_move(forker.board, rolled, best.first_move)
            if _is_instructive(forker, position) and (branches := _branches(forker, position)):
                guarded, held = branches
                gain = round((held.value - guarded.value) * GAIN_UNIT)
                words = np.frombuffer(position.tobytes(), np.int64)
                found[f"{game}/{turn}"] = np.r_[gain, guarded.first_move, held.first_move, words]
    return found


def _is_instructive(forker: Forker, position: Record) -> bool:
    """A stuck die with some game left to play, on a sheet that accounts for every guard."""
    guards = len(members(position["guarded"])) + position["left"][GUARDS]
    is_early = position["turn"] < 0.75 * forker.board["turns"]
    return bool(forker.die(position).is_stuck and is_early and guards == forker.rules["guards"])


def _branches(forker: Forker, position: Record) -> tuple[Branch, Branch] | None:
    guarded, held = forker.best(position, WITH_GUARD), forker.best(position, ~WITH_GUARD)
    plain = forker.best(position, WITH_GUARD & ~WITH_DUPE)
    if guarded and held and plain and plain.value == guarded.value:
        return guarded, held
    return None


def _position(words: np.ndarray) -> Record:
    return words.copy().view(POSITION.dtype)[0]


def play_example(inputs: tuple[Table, np.ndarray], seed: int, start: int, stop: int) -> Tallies:
    table, words = inputs
    forker, ledger = Forker(table, seed), Ledger()
    branches = _branches(forker, _position(words))
    assert branches is not None
    for game in range(start, stop):
        ledger.add("saving", forker.saving(branches[0].after, branches[1].after, game, 0))
        ledger.close_game()
    return dict(ledger.tallies)
