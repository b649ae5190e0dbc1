"""A first look at a game, in untaught play, from which its encoding is made."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from rollsim.compiled.dice import draw, next_below, next_fraction, seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import address, local, new_struct
from rollsim.engine import any_game
from rollsim.engine.chance import MAX_DICE, THROW
from rollsim.engine.fields import Number, byte_mask, numbers_of
from rollsim.engine.game import Game
from rollsim.engine.protocol import CHANCE, MOVES, OVER
from rollsim.engine.stepping import Stepper
from rollsim.players.learner.encoding import (
    MAX_COUNTED,
    REAL,
    Encoding,
    FieldInputs,
    Wiring,
    fields_of,
    read_values,
)
from rollsim.players.learner.planning import Planner, advance, list_moves
from rollsim.players.learner.rows import item_at

_SEED = seed_for(0, "survey")
_STEPS, _BYTES, _FEWEST_GAMES = 100_000, 1 << 26, 8
_LONGEST_GAME = 10_000
_LEAVES, _ENDS, _DECISIONS = 20_000, 24, 100  # how many of each are examined
_HUGE = 1e100  # Knots that reach past this might overflow.
_EXACT_KNOTS, _SPREAD_KNOTS = 24, 13


@kernel
def _roam(planner: Struct, key: int, positions: np.ndarray, steps: np.ndarray) -> int:
    """Play one game from the first position. A step notes who moves, and among how many moves.

    Each game favors some moves, since pure chance seldom goes to extremes.
    """
    game, moves = planner.evaluation.game, local(MOVES)
    planner.stream = draw(key, -1)
    loyalty = 0.9 * next_fraction(planner)
    for count in range(len(positions)):
        at = np.int64(positions.ctypes.data) + count * game.position_size
        steps[count, 0] = mover = any_game.to_move(game, at)
        if mover == OVER or count + 1 == len(positions):
            break
        if mover == CHANCE:
            any_game.copy_position(game, at + game.position_size, at)
            any_game.roll(game, at + game.position_size, key)
            continue
        list_moves(planner, at, moves)
        steps[count, 1], move = moves.count, moves.moves[next_below(planner, moves.count)]
        for index in range(moves.count if next_fraction(planner) < loyalty else 0):
            if draw(~key, moves.moves[index]) > draw(~key, move):
                move = moves.moves[index]
        advance(planner, at, move, at + game.position_size)
    return count + 1


@kernel
def _read_all(planner: Struct, positions: np.ndarray, values: np.ndarray) -> None:
    game, encoder = planner.evaluation.game, planner.encoder
    for row in range(len(positions)):
        at = np.int64(positions.ctypes.data) + row * game.position_size
        read_values(encoder, game, at, any_game.to_move(game, at))
        for index in range(encoder.inputs):
            values[index, row] = item_at(REAL, encoder.values_at, index).value


class Survey:
    def __init__(self, game: Game, opening: Stepper, seats: int) -> None:
        self._game, self._opening, self._seats = game, opening, seats
        self._fields = fields_of(game)
        plain = dict.fromkeys(self._fields, FieldInputs())
        worths = [(0, 0.0)] * len(numbers_of(game.mechanics))
        planner, size = self._planner(Encoding(plain, worths, [], [], [])), opening.position.nbytes
        wanted = min(_STEPS, _BYTES // size)
        room = np.zeros((min(_LONGEST_GAME, wanted), size), np.uint8)
        room[0] = np.frombuffer(opening.position.tobytes(), np.uint8)
        self._games: list[np.ndarray] = []
        steps: list[np.ndarray] = []
        total = 0
        while (total < wanted and len(steps) < 2_000) or len(steps) < _FEWEST_GAMES:
            noted = np.zeros((len(room), 2), np.int64)
            count = _roam(planner.struct, seed_for(_SEED, str(len(steps))), room, noted)
            self._games.append(room[:count].copy())
            steps.append(noted[:count])
            total += count
        self._positions = np.concatenate(self._games)
        self._movers, self._choices = np.concatenate(steps).T
        self._has_next = np.ones(total, bool)
        self._has_next[np.cumsum(list(map(len, steps))) - 1] = False
        self.lengths = np.array([len(each) for each in steps])
        self.ended = np.array([each[-1, 0] == OVER for each in steps])
        self.mean_moves = self._choices.sum() / max(np.count_nonzero(self._choices), 1)

    def can_repeat(self) -> bool:
        """Whether a game was seen to come back to a position, tallies aside."""
        mask = byte_mask(self._game.mechanics, with_tallies=False)
        return any(len(set(map(bytes, each & mask))) < len(each) for each in self._games)

    def encoding(self) -> tuple[Encoding, np.ndarray, float]:
        """Give the encoding, which knots lie among the values seen, and the mean active inputs."""
        is_probed, worths = self._rolls_discard(), self._worths()
        fields = {name: self._inputs_of(each, is_probed) for name, each in self._fields.items()}
        facts = [name for name, fact in self._game.facts.items() if not fact.of_move]
        encoding = Encoding(fields, worths, facts, [], [])
        leaves = self._positions[self._leaves]
        bounds = Wiring(self._game, self._seats, encoding).bounds
        values = np.zeros((len(bounds), len(leaves)))
        planner = self._planner(encoding)
        _read_all(planner.struct, leaves, values)
        seen, active = [], 0.0
        for column, limits in zip(values, bounds, strict=True):
            found = column[abs(column) < _HUGE]
            found = found if len(found) else np.zeros(1)
            distinct, counts = np.unique(found, return_counts=True)
            knots = _knots(found, distinct, limits, usual := distinct[counts.argmax()])
            encoding.knots.append(knots.tolist())
            encoding.usual.append(int(np.searchsorted(knots, usual)))
            seen.append((distinct[0] <= knots) & (knots <= distinct[-1]))
            active += np.count_nonzero(found != usual) / max(len(leaves), 1)
        unused = [len(np.unique(each[np.isfinite(each)])) < 2 for each in values]
        first = int(planner.struct["encoder"]["first_fact"])
        # A fact that tells nothing is left out, so that the model does not depend on it.
        idle = [first + index for index in range(len(facts)) if unused[first + index]]
        for index in reversed(idle):
            del facts[index - first], encoding.knots[index], encoding.usual[index], seen[index]
        return encoding, np.concatenate(seen), active

    def _planner(self, encoding: Encoding) -> Planner:
        wiring = Wiring(self._game, self._seats, encoding)
        return Planner(self._game, self._opening, self._seats, wiring, np.zeros(0))

    @cached_property
    def _leaves(self) -> np.ndarray:
        """A sample of the positions that the network will have to value."""
        follows_move = np.roll((self._movers >= 0) & self._has_next, 1)
        found = np.flatnonzero((self._movers == CHANCE) | follows_move & (self._movers != OVER))
        return _sample(found, _LEAVES)

    def _state(self, position: np.ndarray) -> Stepper:
        record = position.copy().view(self._opening.position.dtype)[0]
        return replace(self._opening, position=record)

    def _inputs_of(self, numbers: list[Number], is_probed: bool) -> FieldInputs:
        if numbers[0].is_tally and self._seats == 1:
            return FieldInputs(is_hidden=True)
        values, steps = self._values_of(*numbers), np.flatnonzero(self._has_next)
        before, after = values[steps], values[steps + 1]
        is_probed = is_probed and bool((before != after)[self._movers[steps] == CHANCE].any())
        seen = values if is_probed else values[self._leaves]
        if values.dtype.kind not in "iu" or not seen.size:
            return FieldInputs(is_probed=is_probed)
        low, high = int(seen.min()), int(seen.max())
        is_counted = len(numbers) > 2 and 1 < high - low < MAX_COUNTED and abs(low) < 1 << 30
        lowest, counted = (low, high - low + 1) if is_counted else (0, 0)
        return FieldInputs(_bits_of(before, after, low, high), lowest, counted, is_probed)

    def _rolls_discard(self) -> bool:
        """Whether different moves often come to the same, whatever is thrown next."""
        decisions, merging = _sample(np.flatnonzero(self._choices > 1), _DECISIONS), 0
        for state in map(self._state, self._positions[decisions]):
            outcomes = {}
            for move in state.legal_moves()[:64]:
                if (after := state.copy()).apply(move) and after.to_move == CHANCE:
                    throws = ([1], [1 << 30], [2, 5, 3, 4])
                    outcomes[after.position.tobytes()] = tuple(_thrown(after, f) for f in throws)
            merging += len(set(outcomes.values())) < len(outcomes)
        return merging > len(decisions) / 10

    def _values_of(self, *numbers: Number) -> np.ndarray:
        """A row for each position, of some numbers that lie side by side in one field."""
        start, dtype = numbers[0].offset, numbers[0].dtype
        return self._positions[:, start : start + len(numbers) * dtype.itemsize].copy().view(dtype)

    def _worths(self) -> list[tuple[int, float]]:
        """What one more in each number adds to a seat's score, if that is nearly always the same.

        The network then learns only the rest, whether or not a total is declared a tally.
        """
        numbers, seats = numbers_of(self._game.mechanics), range(self._seats)
        order = np.argsort(~self.ended, kind="stable")[:_ENDS]
        seen = [Counter({(0, 0.0): 0}) for _ in numbers]
        known = [np.unique(self._values_of(number)) for number in numbers]
        for turn, index in enumerate(order):
            end = self._state(self._games[index][-1])
            for number, values, counter in zip(numbers, known, seen, strict=True):
                # The game never promised to score a position that it cannot reach. So a number
                # gets only values that it has had, and an error is no fault.
                now = number.value_in(end.position)
                others = values[values != now]
                with suppress(Exception):
                    if number.dtype.kind in "iu" and len(others):
                        twin, value = end.copy(), int(others[-1 - turn % len(others)])
                        number.set_in(twin.position, value)
                        gains = ((s, (twin.score(s) - end.score(s)) / (value - now)) for s in seats)
                        counter[next((each for each in gains if each[1]), (0, 0.0))] += 1
        common = (counter.most_common(1)[0] for counter in seen)
        return [worth if count >= 0.8 * len(order) else (0, 0.0) for worth, count in common]


def _sample(indices: np.ndarray, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(indices)[:most]


def _thrown(state: Stepper, faces: list[int]) -> bytes:
    after, throw = state.copy(), new_struct(THROW)
    throw["given"], throw["faces"] = MAX_DICE, np.resize(faces, MAX_DICE)
    step = any_game.step_kernel(state.mechanics)
    step(after.setup, after.position, any_game.THROW_DICE, address(throw))
    return bytes(after.position.tobytes())


def _bits_of(before: np.ndarray, after: np.ndarray, low: int, high: int) -> int:
    """How many bits to show, if the number seems to be a set or several numbers packed in one.

    A set only gains or only loses members in one step, which a count seldom does.
    """
    changes = (before != after) & (before != 0) & (after != 0)
    both = before[changes] & after[changes]
    nested = np.count_nonzero((both == before[changes]) | (both == after[changes]))
    if high - low < 7 or (nested < 0.9 * len(both) and high - low < 1 << 14):
        return 0
    return 8 * before.itemsize if low < 0 else min(high.bit_length() + 1, 8 * before.itemsize)


def _knots(
    found: np.ndarray, distinct: np.ndarray, bounds: tuple[float, float], usual: float
) -> np.ndarray:
    """They reach far past the values seen, since a taught player goes where no other does."""
    low, high = distinct[0], distinct[-1]
    is_whole, span = bool((distinct == distinct.round()).all()), high - low
    if is_whole and span <= _EXACT_KNOTS:
        inside = low + np.arange(span + 1)
    elif len(distinct) <= _EXACT_KNOTS:
        inside = distinct
    else:
        shares = np.linspace(0, 1, _SPREAD_KNOTS)
        inside = np.r_[np.quantile(found, shares, method="nearest"), low + span * shares]
        inside = np.r_[inside, distinct[:3], distinct[-3:]]
    reach = (span or 1) * np.array([0.25, 0.5, 1, 3, 15])
    below = low - reach if low < 0 else np.maximum(low - reach, 0)
    outside = np.clip(np.r_[below, high + reach, [low - 1, high + 1] * is_whole], *bounds)
    knots = np.r_[inside, outside[np.isfinite(outside)], usual]
    return np.unique(knots.round() if is_whole else knots)
