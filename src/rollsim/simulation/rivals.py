"""What a seat that plays apart knows of its rivals: its lead over them as each turn begins.

A rival who never looks at the lead plays the same whatever happens, so its games are played
beforehand. One who does look reacts, so it is played along, turn by turn, in forks too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import (
    Bot,
    address,
    copy_struct,
    layout,
    new_struct,
    new_structs,
    struct_at,
)
from rollsim.engine.game import MID_TURN, Game
from rollsim.engine.loop import MATCH, IllegalMoveError
from rollsim.engine.protocol import Mechanics, bot_of, inline_per_game, kernel_per_game
from rollsim.engine.stepping import Stepper

_HIGHEST = 1 << 62
_NUMBERS = layout(at=(np.int64, 1 << 27))  # an array of any length
_REACTING = layout(entry=np.int64, memory=np.int64, setup_at=np.int64, policy_seed=np.int64)
_REACTING_SIZE = _REACTING.size
RIVALS = layout(
    match_at=np.int64,
    dice_seed=np.int64,
    turns=np.int64,
    # These arrays begin at the first game. The seat's scores and the lowest of the rivals who
    # played beforehand are by game and turn; those rivals' utilities are by game and rival.
    first_game=np.int64,
    scores_at=np.int64,
    lowest_at=np.int64,
    utilities_at=np.int64,
    played_count=np.int64,
    # The positions of those who react are kept by turn and rival, so a fork can go back to any.
    reacting_count=np.int64,
    reacting_at=np.int64,
    positions_at=np.int64,
    position_size=np.int64,
    # Once the last turn has begun: the highest utility of any rival, and how many have it.
    best=np.int64,
    best_count=np.int64,
)
_WATCHER = layout(entry=np.int64, memory=np.int64, rivals_at=np.int64)


@dataclass(frozen=True)
class Reacting:
    bot: Bot
    opening: Stepper
    policy_seed: int


# From a range of games: a rival's scores by game and turn, and its utilities by game.
Beforehand = Callable[[int, int], tuple[np.ndarray, np.ndarray]]


@inline
def _seat(rivals: Struct, rival: int) -> Struct:
    return struct_at(_REACTING, rivals.reacting_at + rival * _REACTING_SIZE)


@inline
def _note_utility(rivals: Struct, utility: int) -> None:
    if utility > rivals.best:
        rivals.best, rivals.best_count = utility, 0
    rivals.best_count += utility == rivals.best


@inline
def _position_at(rivals: Struct, turn: int, rival: int) -> int:
    """Where a reacting rival's position is, as it stands before this turn."""
    return rivals.positions_at + (turn * rivals.reacting_count + rival) * rivals.position_size


@inline_per_game
def _turn_player(game: Mechanics) -> Callable[..., None]:
    def play_turn(rivals: Struct, index: int, turn: int, rival: int, lead: int) -> None:
        seat = _seat(rivals, rival)
        setup = struct_at(game.SETUP, seat.setup_at)
        position = struct_at(game.POSITION, _position_at(rivals, turn + 1, rival))
        copy_struct(position, struct_at(game.POSITION, _position_at(rivals, turn, rival)))
        if turn == 0:
            game.seed_policies(position, draw(seat.policy_seed, index))
        game.roll(setup, position, draw(rivals.dice_seed, index))
        position.lead = lead
        while game.to_move(setup, position) >= 0:
            if not game.apply(setup, position, call(seat.entry, (setup, position, seat.memory))):
                raise IllegalMoveError
        if turn + 1 == rivals.turns:
            _note_utility(rivals, game.utility(setup, position, 0))

    return play_turn


@kernel_per_game
def _watching_kernel(game: Mechanics, turn_begun: Any, score_of: Any) -> Callable[..., int]:
    play_turn = _turn_player(game)

    def watch_and_choose(setup: Struct, position: Struct, watcher: Struct) -> int:
        turn, rivals = turn_begun(position), struct_at(RIVALS, watcher.rivals_at)
        if turn != MID_TURN:
            index = struct_at(MATCH, rivals.match_at).game
            row, own = index - rivals.first_game, score_of(setup, position, 0)
            struct_at(_NUMBERS, rivals.scores_at).at[row * rivals.turns + turn] = own
            # Whoever has the table's lowest score is set against the second lowest.
            played = struct_at(_NUMBERS, rivals.lowest_at).at[row * rivals.turns + turn]
            lowest, second = min(own, played), max(own, played)
            for rival in range(rivals.reacting_count):
                theirs = struct_at(game.POSITION, _position_at(rivals, turn, rival))
                score = score_of(setup, theirs, 0)
                lowest, second = min(lowest, score), min(second, max(lowest, score))
            position.lead = (second if own == lowest else lowest) - own
            rivals.best, rivals.best_count = -_HIGHEST, 0
            utilities = struct_at(_NUMBERS, rivals.utilities_at).at
            for rival in range(rivals.played_count if turn + 1 == rivals.turns else 0):
                _note_utility(rivals, utilities[row * rivals.played_count + rival])
            for rival in range(rivals.reacting_count):
                theirs = struct_at(game.POSITION, _position_at(rivals, turn, rival))
                score = score_of(setup, theirs, 0)
                lead = (second if score == lowest else lowest) - score
                play_turn(rivals, index, turn, rival, lead)
        return call(watcher.entry, (setup, position, watcher.memory))

    return watch_and_choose


class Rivals:
    """One seat's rivals, for one thread. With none, it only notes the seat's own `scores`."""

    def __init__(
        self, game: Game, turns: int, dice_seed: int, others: Sequence[Beforehand | Reacting] = ()
    ) -> None:
        reacting = [each for each in others if isinstance(each, Reacting)]
        played = [each for each in others if not isinstance(each, Reacting)]
        self._game, self._played, self._reacting = game, played, reacting
        self._seats = new_structs(_REACTING, len(reacting))
        self._positions = new_structs(game.mechanics.POSITION, (turns + 1) * len(reacting))
        for n, rival in enumerate(reacting):
            bot, setup_at = rival.bot, address(rival.opening.setup)
            self._seats[n] = bot.entry, bot.memory_address, setup_at, rival.policy_seed
            self._positions[n] = rival.opening.position
        self.struct = struct = new_struct(RIVALS)
        struct["dice_seed"], struct["turns"] = dice_seed, turns
        struct["played_count"], struct["reacting_count"] = len(played), len(reacting)
        struct["reacting_at"] = self._seats.ctypes.data
        struct["position_size"] = game.mechanics.POSITION.size
        struct["positions_at"] = self._positions.ctypes.data

    def prepare(self, match: Struct, start: int, stop: int) -> None:
        """Call this before a MATCH plays these games."""
        struct = self.struct
        self.scores = np.zeros((stop - start, struct["turns"]), np.int64)
        self._lowest = np.full_like(self.scores, _HIGHEST)
        self._utilities = np.zeros((stop - start, len(self._played)), np.int64)
        for rival, play in enumerate(self._played):
            scores, self._utilities[:, rival] = play(start, stop)
            np.minimum(self._lowest, scores, out=self._lowest)
        struct["match_at"], struct["first_game"] = address(match), start
        struct["scores_at"], struct["lowest_at"] = self.scores.ctypes.data, self._lowest.ctypes.data
        struct["utilities_at"] = self._utilities.ctypes.data

    def watched_by(self, bot: Bot) -> Bot:
        """The same policy, whose position is told its lead before each turn."""
        game, watcher = self._game, new_struct(_WATCHER)
        assert game.standing
        watcher["entry"], watcher["memory"] = bot.entry, bot.memory_address
        watcher["rivals_at"] = address(self.struct)
        score_of = game.notation.bookkeeping.score_so_far
        choose = _watching_kernel(game.mechanics, game.standing.turn_begun, score_of)
        return bot_of(choose, game.mechanics, _WATCHER, watcher, keep_alive=bot)
