"""Forks: one position played on in two ways, with the same coming dice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rollsim.compiled.dice import draw, seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.engine.match import Match
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies.expert import network, player
from rollsim.games.america.policies.expert.mind import play_turn
from rollsim.games.america.policies.power_conditions import ANY_MOVE
from rollsim.games.america.rules.position import GUARDS, TURNS_PER_ROUND, WILD, color_of, number_of
from rollsim.games.america.rules.stepping import after_move, score_of
from rollsim.games.america.study.scope import periods, stock_levels
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.moments import ONE, Moments, moment_sums

ForkResult = tuple[str, int, int]  # a label, the source game and what the fork showed

GAIN_UNIT = 1000  # in one X
_ALL_STATES = 2**64 - 1

_draw, _value = kernel(draw), kernel(player.value_of)


@kernel
def _play_best(setup: Struct, sheet: Struct, mind: Struct, die: int, other: int) -> tuple[int, int]:
    """`die` and `other` are the menus of moves for the two dice."""
    if not player.think(setup, sheet, mind, die, other):
        return NO_MOVE, 0
    play_turn(setup, sheet, mind.turns, 0)
    return mind.turns.first[0], mind.turns.value[0]


class Branch(NamedTuple):
    """A way to play the dice that wait."""

    after: Struct  # the sheet at the end of the turn
    first_move: int
    value: float  # the final score that expert expects


class WaitingDie(NamedTuple):
    """The states open to it are given as bits."""

    number: int
    is_wild: bool
    blanks: int
    fits: int

    @property
    def is_stuck(self) -> bool:
        return self.blanks != 0 and self.fits == 0

    @property
    def edge(self) -> int:
        """How far the number is from a 1 or a 6."""
        return min(self.number, 7 - self.number) - 1


class Forker:
    """The expert of a solo table, sampling games and playing their forks, on one thread."""

    def __init__(self, table: Table, seed: int) -> None:
        self.rules = table.rules
        self._match = Match(table, 0, 0)
        self._start = self._match.latest.copy().start()
        self.setup, self._mind = self._start.setup, self._match.brains[0].memory
        self._dice, self._futures = seed_for(seed, "dice"), seed_for(seed, "futures")
        self._picks = seed_for(seed, "picks")
        self._regions = [int(region) & _ALL_STATES for region in self.setup["regions"]]
        self._period_of = [n for n, span in enumerate(periods(table.rules)) for _ in span]

    def turns(self, game: int, guards: int | None = None) -> Iterator[Struct]:
        """Each position of a game, with two dice waiting.

        Given `guards`, that many are set aside at the start, and each position is shown with just
        those left. So the guards left are an assigned number, and say nothing about earlier luck.
        """
        state = self._start.copy()
        position = state.position
        position["left"][GUARDS] -= guards or 0
        for _ in range(int(self.setup["turns"])):
            state.roll(self._dice, game)
            shown = position.copy()
            if guards is not None:
                shown["left"][GUARDS] = guards
            yield shown
            _play_best(self.setup, position, self._mind, ANY_MOVE, ANY_MOVE)

    def assigned_guards(self, game: int) -> int:
        """Each number of guards left takes its turn, game by game."""
        return 1 + game % stock_levels(self.rules)

    def best(self, position: Struct, die: int = ANY_MOVE, other: int = ANY_MOVE) -> Branch | None:
        """The best turn within the menus for `position.die` and `position.other`, if any."""
        after = position.copy()
        move, value = _play_best(self.setup, after, self._mind, die, other)
        return None if move == NO_MOVE else Branch(after, move, value / network.ONE_X)

    def before_last_die(self, rolled: Struct) -> Struct:
        """The position after expert's first move of the turn, so that one move is at stake."""
        move, _ = _play_best(self.setup, rolled.copy(), self._mind, ANY_MOVE, ANY_MOVE)
        return after_move(self.setup, rolled, move)

    def value(self, position: Struct) -> float:
        return _value(self.setup, position, self._mind)

    def ending(self, position: Struct, game: int, fork: int) -> Struct:
        """The finished sheet, until the next call. Equal `game` and `fork` give equal dice."""
        self._match.dice_seed = _draw(self._futures, game)
        self._match.play(fork, fork + 1, position)
        return self._match.latest.position

    def saving(self, first: Struct, second: Struct, game: int, fork: int) -> int:
        """How many fewer Xs the first sheet ends with than the second, on the same dice."""
        if first.tobytes() == second.tobytes():
            return 0
        return score_of(self.ending(second, game, fork)) - score_of(self.ending(first, game, fork))

    def is_picked(self, game: int, fork: int, one_in: int) -> bool:
        """A random choice, which knows nothing of the position or the dice."""
        return _draw(_draw(self._picks, game), fork) % one_in == 0

    def die(self, position: Struct) -> WaitingDie:
        color, number = color_of(int(position["die"])), number_of(int(position["die"]))
        blanks = int(position["blank"]) & self._regions[color]
        return WaitingDie(number, color == WILD, blanks, blanks & int(position["accepts"][number]))

    def period(self, position: Struct) -> int:
        return self._period_of[position["turn"] // TURNS_PER_ROUND]


def both_ways(position: Struct) -> tuple[Struct, Struct]:
    """The position with each of its two dice as `die`."""
    swapped = position.copy()
    swapped["die"], swapped["other"] = position["other"], position["die"]
    return position, swapped


def fork_sums(results: Iterable[ForkResult]) -> Tallies:
    """By label. A game's forks count as one observation, and a game with none as none."""
    by_label: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for label, game, result in results:
        by_label[label][game].append(result)
    return {
        label: moment_sums(np.array([(sum(each), len(each)) for each in games.values()]).T)
        for label, games in by_label.items()
    }


class Forked(NamedTuple):
    """The mean result of one label's forks. It has no interval if they come from too few games."""

    estimate: Estimate
    forks: int

    def as_data(self) -> dict[str, float | None]:
        return self.estimate.as_data() | {"positions": self.forks}


def forked(tallies: Tallies, label: str, family: int = 1) -> Forked:
    if label not in tallies:
        return Forked(UNKNOWN, 0)
    moments = Moments(tallies[label])
    return Forked(moments.ratio(0, 1, family).trusted(moments.games), moments.product(1, ONE))
