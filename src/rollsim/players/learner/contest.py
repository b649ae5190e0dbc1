"""Test games on fixed dice, which show how strong a player is."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from time import monotonic

import numpy as np

from rollsim.compiled.dice import draw, seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import Bot, address
from rollsim.engine import any_game
from rollsim.engine.game import Game
from rollsim.engine.loop import MAX_STEPS, IllegalMoveError
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.engine.table import Rules
from rollsim.stats.intervals import Estimate, mean_of, share_of
from rollsim.stats.wins import WIN_UNIT, win_shares
from rollsim.system.threads import WAKE_SECONDS, ThreadPool, result_of

_DICE_SEED, _POLICY_SEED = seed_for(0, "test games"), seed_for(0, "test policies")
_PLAYING, _TIME_IS_UP, _ENDLESS = range(3)


@kernel
def _play(
    game: Struct,
    opening: int,
    at: int,
    bots: np.ndarray,
    share: tuple[int, int, int],
    status: np.ndarray,
    results: np.ndarray,
) -> int:
    """Give the first of this thread's games that it did not finish.

    The first bot takes each seat in turn, and the last takes the others.
    """
    (index, stride, most_steps), seats = share, results.shape[1]
    while index < len(results):
        any_game.copy_position(game, at, opening)
        any_game.seed_policies(game, at, draw(_POLICY_SEED, index))
        for steps in range(most_steps + 1):
            mover = any_game.to_move(game, at)
            if mover == OVER:
                break
            if steps == most_steps:
                status[0] = _ENDLESS
            if status[0] != _PLAYING:
                return index
            if mover == CHANCE:
                any_game.roll(game, at, draw(_DICE_SEED, index))
                continue
            bot = 0 if mover == index % seats else len(bots) - 1
            if not any_game.apply(game, at, any_game.ask(bots[bot, 0], bots[bot, 1], game, at)):
                raise IllegalMoveError
        for seat in range(seats):
            results[index, seat] = (
                any_game.utility(game, at, seat) if seats > 1 else any_game.score(game, at, seat)
            )
        index += stride
    return len(results)


@dataclass(frozen=True)
class ContestResult:
    games: int
    estimate: Estimate  # the score in solo play, and the share of the wins at a table
    is_endless: bool  # a game was cut off, which ended the test


@dataclass(frozen=True)
class Contest:
    game: Game
    rules: Rules
    seats: int
    bot: Callable[[], Bot]  # Each thread needs one of its own.
    rival: Callable[[], Bot] | None = None  # has the other seats, if not the same bot

    def play(
        self,
        games: int,
        threads: int | None = None,
        seconds: float = np.inf,
        most_steps: int = MAX_STEPS,
    ) -> ContestResult:
        """Without a limit on the time, the result is the same on any threads."""
        opening, status = self.game.opening(self.rules, self.seats), np.array([_PLAYING])
        results = np.zeros((games, self.seats), np.int64)
        table = any_game.function_table(self.game.mechanics, lists_moves=False)
        table["setup"] = address(opening.setup)

        def play(bots: list[Bot], first: int, stride: int) -> int:
            entries = np.array([(bot.entry, bot.memory_address) for bot in bots], np.int64)
            position, share = opening.position.copy(), (first, stride, most_steps)
            places = address(opening.position), address(position)
            return _play(table, *places, entries, share, status, results)

        with self.game.blaming(), ThreadPool(threads) as pool:
            makers = [self.bot, self.rival] if self.rival else [self.bot]
            teams = [[make() for make in makers] for _ in range(pool.size)]
            play(teams[0], games, 1)  # This compiles before the clock starts.
            jobs = [pool.submit(play, team, first, pool.size) for first, team in enumerate(teams)]
            deadline = monotonic() + seconds
            try:
                while wait(jobs, WAKE_SECONDS).not_done and monotonic() < deadline:
                    pass
            finally:
                status[0] = status[0] or _TIME_IS_UP
            done = min(map(result_of, jobs)) // self.seats * self.seats
        return ContestResult(done, self._estimate(results[:done]), status[0] == _ENDLESS)

    def _estimate(self, results: np.ndarray) -> Estimate:
        games = np.arange(len(results))
        own = (win_shares(results) if self.seats > 1 else results)[games, games % self.seats]
        sums = len(own), int(own.sum()), (own.astype(object) ** 2).sum()
        return share_of(*sums, unit=WIN_UNIT) if self.seats > 1 else mean_of(*sums)
