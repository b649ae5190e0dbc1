"""A game under one set of rules, as the solver sees it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import address, new_struct
from rollsim.engine.fields import byte_mask
from rollsim.engine.game import Game
from rollsim.engine.hashing import key_of, scramblers
from rollsim.engine.protocol import CHANCE, NO_MOVE, OVER
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Rules
from rollsim.engine.tally_check import TallyCheck
from rollsim.players.solver.expansion import IDENTITY, TALLY

_CHECKED_STEPS, _CHECKED_STEPS_PER_GAME = 2_000, 400
_LONGEST_GAME = 20_000  # steps
_key_of = kernel(key_of)


class Problem:
    def __init__(self, game: Game, rules: Rules, seats: int) -> None:
        self.game, self.rules, self.seats = game, rules, seats
        self.opening = game.opening(rules, seats)
        self.sign = -1 if game.lower_is_better and seats == 1 else 1
        self._scramblers = scramblers(byte_mask(game.mechanics, with_tallies=seats > 1))
        self._check = TallyCheck(self.opening, seats)

    @cached_property
    def tallies(self) -> np.ndarray:
        """Each with what it adds to the score. At a table there are none, as every field counts."""
        self.check_tallies_at_random()
        worth = self._check.worth if self.seats == 1 else {}
        return np.array([(n.stored, self.sign * worth[n][0]) for n in worth], TALLY.dtype)

    @property
    def identity(self) -> Struct:
        identity = new_struct(IDENTITY)
        identity["scramblers_at"] = self._scramblers.ctypes.data
        identity["words"], identity["sign"] = len(self._scramblers), self.sign
        identity["tallies_at"] = self.tallies.ctypes.data
        identity["tally_count"] = len(self.tallies)
        return identity

    def shifted_openings(self, shifts: Sequence[int]) -> np.ndarray:
        """The opening with its tallies moved by each shift, in the directions that they go."""
        openings = np.array([self.opening.position] * len(shifts))
        for number in self._check.tallies if len(self.tallies) else ():
            first, limits = number.value_in(self.opening.position), np.iinfo(number.dtype)
            for index, shift in enumerate(shifts):
                signs = sorted(self._check.directions.get(number, {1}))
                moved = first + signs[index % len(signs)] * shift
                if shift:
                    number.set_in(openings[index], np.clip(moved, limits.min // 2, limits.max // 2))
        return openings

    def key_of(self, position: Struct) -> int:
        return _key_of(address(position), self._scramblers.ctypes.data, len(self._scramblers))

    def check_tallies_at_random(self) -> None:
        random = np.random.default_rng(0)
        self.check_tallies(lambda state: int(random.choice(state.legal_moves())))

    def check_tallies(self, choose: Callable[[Stepper], int]) -> None:
        """Check them in games whose moves `choose` makes."""
        left, index = _CHECKED_STEPS if self._check.tallies else 0, 0
        while left > 0:
            left -= 1 + self._check.follow(self._steps(choose, index))
            index += 1

    def _steps(self, choose: Callable[[Stepper], int], index: int) -> Iterator[tuple[Stepper, int]]:
        """A long game gives only a sample of its later steps, and is cut off in the end."""
        state = self.opening.copy()
        state.seed_policies(0, index)
        for count in range(_LONGEST_GAME):
            if (seat := state.to_move) == OVER:
                return
            move = NO_MOVE if seat == CHANCE else choose(state)
            if count < _CHECKED_STEPS_PER_GAME or count % _CHECKED_STEPS_PER_GAME == 0:
                yield state, move
            if seat == CHANCE:
                state.roll(0, index)
            else:
                state.apply(move)
