"""Checking that a game's tallies only add, and finding what each adds to the score.

Each step of a game is taken again in a twin position whose tallies are different. The twin must do
the same in every other way.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from rollsim.engine.fields import Number, byte_mask, numbers_of
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.text.words import listed, quote

_SHIFTS = 1, 2, 5, 17, 60, 250, 1_000


class TallyError(InputError):
    def __init__(self, fields: Iterable[str], cause: str) -> None:
        named = listed(map(quote, fields), "or")
        super().__init__(
            f"the field {named} cannot be a tally, because {cause}. A tally may only add to the "
            "score. Take it out of 'tally'."
        )


@dataclass
class TallyCheck:
    """For the games under one set of rules."""

    opening: Stepper
    seats: int
    # What one more in a tally adds to each seat's score, once a game has been followed.
    worth: dict[Number, np.ndarray] = field(default_factory=dict)
    # The sides of its opening value, as 1 and -1, on which each tally has been seen.
    directions: dict[Number, set[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tallies = [each for each in numbers_of(self.opening.mechanics) if each.is_tally]
        self._rest = byte_mask(self.opening.mechanics, with_tallies=False)
        self._has_seen_an_end = False
        self._random = np.random.default_rng(0)

    def follow(self, steps: Iterable[tuple[Stepper, int]]) -> int:
        """Check a game as `Match.steps` gives it, and give the number of its steps."""
        state, count = None, 0
        for state, move in steps if self.tallies else ():
            count += 1
            number = self.tallies[self._random.integers(len(self.tallies))]
            self._check_step(state, move, number, self._other_value(state, number))
        # The steps have moved their last position on, to the end of the game if it has one.
        if state and not self._has_seen_an_end:
            self.worth = {number: self._gain(state, number, 1) for number in self.tallies}
        if state and state.to_move == OVER:
            self._has_seen_an_end = True
            for number in self.tallies:
                self._check_score(state, number)
        return count

    def _other_value(self, state: Stepper, number: Number) -> int:
        """The opening value half of the time, as solving puts tallies back to that."""
        now, first = (number.value_in(each.position) for each in (state, self.opening))
        if now != first:
            self.directions.setdefault(number, set()).add(1 if now > first else -1)
        if now != first and self._random.random() < 0.5:
            return first
        room = (int(np.iinfo(number.dtype).max) - now) // 2
        return now + min(int(self._random.choice(_SHIFTS)), room)

    def _check_step(self, state: Stepper, move: int, number: Number, value: int) -> None:
        real, twin, seat = state.copy(), _with_value(state, number, value), state.to_move
        if twin.to_move != seat:
            raise TallyError(
                [number.field], "who moves next, or the end of the game, depends on it"
            )
        if seat != CHANCE and twin.legal_moves() != real.legal_moves():
            raise TallyError([number.field], "the legal moves depend on it")
        before, key = self._gaps(real, twin), int(self._random.integers(1 << 62))
        for each in real, twin:
            if seat == CHANCE:
                each.roll(key, 0)
            else:
                each.apply(move)
        changed = np.frombuffer(real.position.data, np.uint8) ^ np.frombuffer(
            twin.position.data, np.uint8
        )
        if (changed & self._rest).any():
            raise TallyError([number.field], "another field depends on it")
        if self._gaps(real, twin) != before:
            raise TallyError([number.field], "what a move or a roll adds to a tally depends on it")
        if twin.to_move != real.to_move:
            raise TallyError(
                [number.field], "who moves next, or the end of the game, depends on it"
            )

    def _check_score(self, end: Stepper, number: Number) -> None:
        now, first = (number.value_in(each.position) for each in (end, self.opening))
        for value in now + 1, first, self._other_value(end, number):
            if (self._gain(end, number, value - now) != self.worth[number] * (value - now)).any():
                cause = "one more in it does not always add the same to the score"
                raise TallyError([number.field], cause)

    def _gain(self, state: Stepper, number: Number, more: int) -> np.ndarray:
        twin = _with_value(state, number, number.value_in(state.position) + more)
        return np.array([twin.score(seat) - state.score(seat) for seat in range(self.seats)])

    def _gaps(self, real: Stepper, twin: Stepper) -> list[int]:
        return [
            each.value_in(twin.position) - each.value_in(real.position) for each in self.tallies
        ]


def _with_value(state: Stepper, number: Number, value: int) -> Stepper:
    twin = state.copy()
    number.set_in(twin.position, value)
    return twin
