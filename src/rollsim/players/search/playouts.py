"""Playing an imagined game to its end, and what that end is worth to each seat."""

from collections.abc import Callable

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout
from rollsim.engine.loop import OnlyPolicy, ask_by_address
from rollsim.engine.protocol import CHANCE, MAX_SEATS, OVER, Mechanics, kernel_per_game
from rollsim.errors import PolicyError

_NO_RESULT = 1e300
_WIDE_LEAD = 8  # times the usual gap; beyond that, more of a lead adds little

PLAYOUTS = layout(
    entry=np.int64,  # of the kernel that plays one
    policy_entry=np.int64,
    policy_at=np.int64,
    seats=np.int64,
    sign=np.int64,  # -1 where a lower score is better
    horizon=np.int64,  # the moves and rolls after which a playout is cut off
    # Of the latest playout, by seat: the score in solo play and else the utility, and its reward.
    standings=(np.float64, MAX_SEATS),
    rewards=(np.float64, MAX_SEATS),
    # Of all since `forget`.
    count=np.int64,
    ended=np.int64,
    worst=np.float64,  # the lowest solo result
    gaps=np.float64,  # the sum of the gaps between the best two seats
    lead_weight=np.float64,
    usual_gap=np.float64,
)


class IllegalPlayoutError(PolicyError):
    def __str__(self) -> str:
        return (
            "the 'playout' policy of 'search' made an illegal move in an imagined game. "
            "Let that policy play by itself, to see where it goes wrong."
        )


@kernel_per_game
def playout_kernel(game: Mechanics, *only: OnlyPolicy) -> Callable[..., int]:
    ask = only[0].ask if only else ask_by_address

    def play(setup: Struct, position: Struct, playouts: Struct, dice_key: int) -> int:
        """Play on to the end or the horizon, note the standings, and give the decisions made."""
        entry, memory, steps_left = playouts.policy_entry, playouts.policy_at, playouts.horizon
        seat, decisions = game.to_move(setup, position), 0
        while seat != OVER and steps_left > 0:
            if seat >= 0:
                if not game.apply(setup, position, ask(entry, memory, setup, position)):
                    raise IllegalPlayoutError
                seat, steps_left = game.to_move(setup, position), steps_left - 1
                decisions += 1
            if seat == CHANCE:
                game.roll(setup, position, dice_key)
                seat, steps_left = game.to_move(setup, position), steps_left - 1
        playouts.ended += seat == OVER
        if playouts.seats == 1:
            playouts.standings[0] = playouts.sign * game.score(setup, position, 0)
        else:
            for each in range(playouts.seats):
                playouts.standings[each] = game.utility(setup, position, each)
        return decisions

    return play


@inline
def forget(playouts: Struct) -> None:
    """Nothing passes from one real decision to the next."""
    playouts.count = playouts.ended = 0
    playouts.worst, playouts.gaps = _NO_RESULT, 0.0
    playouts.lead_weight, playouts.usual_gap = 0.0, 1.0


@inline
def play_out(playouts: Struct, setup: int, position: int, dice_key: int) -> int:
    """Fill `rewards`, and give the decisions made."""
    ended = playouts.ended
    decisions = call(playouts.entry, (setup, position, playouts, dice_key))
    playouts.count += 1
    if playouts.seats == 1:
        _reward_score(playouts, playouts.ended > ended)
    else:
        _reward_winners(playouts, playouts.ended > ended)
    return decisions


@inline
def _reward_score(playouts: Struct, has_ended: bool) -> None:
    """A game that was cut off counts as worse than any that ended, so stalling never pays."""
    score = playouts.standings[0]
    worst = min(playouts.worst, score)
    playouts.rewards[0] = score if has_ended else worst - 1
    if has_ended:
        playouts.worst = worst


@inline
def _reward_winners(playouts: Struct, has_ended: bool) -> None:
    """A share of the win, plus a little for the lead. A game that was cut off is half a win."""
    standings, best, second, winners = playouts.standings, -_NO_RESULT, -_NO_RESULT, 0
    for seat in range(playouts.seats):
        best, second = max(best, standings[seat]), max(second, min(best, standings[seat]))
    for seat in range(playouts.seats):
        winners += standings[seat] == best
    playouts.gaps += best - second
    for seat in range(playouts.seats):
        share, lead = 0.0, standings[seat] - best
        if standings[seat] == best:
            share, lead = (1.0 if has_ended else 0.5) / winners, best - second
        bounded_lead = lead / (abs(lead) + _WIDE_LEAD * playouts.usual_gap)
        playouts.rewards[seat] = share + playouts.lead_weight * bounded_lead
