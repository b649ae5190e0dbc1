"""Why one take or re-roll of Rolling Bears is worse than another in the same position.

Each finder compares one thing, and speaks only where the better move comes out ahead in it.
What the worse move gains is told once, after the first reason. Weights are rough guesses in points.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rollsim.coach.reasons import Kind, Reason, weightiest
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, kernel
from rollsim.games.bears.facts.table import wanted_dice
from rollsim.games.bears.notation.moves import die_names
from rollsim.games.bears.rules import mechanics, sets, takes
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.rules.position import ANIMAL, decode_take, dice_of_color
from rollsim.games.bears.rules.stepping import State
from rollsim.text.words import counted, listed

FEWER_POINTS = Kind("fewer_points", "taking fewer points")
SMALLER_HERD = Kind("smaller_herd", "falling behind in animals")
SET_LEFT = Kind("set_left", "leaving the next player a good set")
ANIMAL_LEFT = Kind("animal_left", "leaving an animal that an opponent wants")
COLUMN_SPENT = Kind("column_spent", "spending a high column too cheaply")
SET_BROKEN = Kind("set_broken", "re-rolling a good set")
ANIMAL_REROLLED = Kind("animal_rerolled", "re-rolling an animal that you want")
FEW_REROLLED = Kind("few_rerolled", "re-rolling too few dice")

_wanted_dice = kernel(wanted_dice)


def reasons_for(state: State, better: int, worse: int) -> list[Reason]:
    """The weightiest first. Both moves must be legal in the state."""
    reasons = weightiest(all_reasons(state, better, worse))
    if reasons:
        text = " ".join([reasons[0].text, *_gains(state, better, worse)])
        reasons[0] = replace(reasons[0], text=text)
    return reasons


def all_reasons(state: State, better: int, worse: int) -> list[Reason]:
    if not state.take_is_due:
        return [*_kept_dice(state, better, worse), *_animals_left(state, better, worse)]
    good, bad = _after(state, better), _after(state, worse)
    reasons = [*_points(state, good, bad), *_herds(state, good, bad)]
    if not bad.round_is_over:
        reasons += _sets_left(state, good, bad)
        reasons += _columns(state, good, better, worse)
        reasons += _animals_left(state, state.pool & ~good.pool, state.pool & ~bad.pool)
    return reasons


def _after(state: State, move: int) -> State:
    after = state.copy()
    after.apply(move)
    return after


def _gains(state: State, better: int, worse: int) -> Iterator[str]:
    """Sentences on where the worse move is ahead, without which a reason would mislead."""
    if not state.take_is_due:
        if (kept := _best_points(state, worse)) > (less := _best_points(state, better)):
            yield f"It does keep {_a_set(kept)}, against {less}."
        return
    moments = state, _after(state, better), _after(state, worse)
    points = [each.round_points(state.seat) for each in moments]
    held, less, more = (sum(each[:2]) for each in points)
    if more > less:
        yield f"It does add {counted(more - held, 'point')} for numbers, against {less - held}."
    held, less, more = (each[2] for each in points)
    _, smaller, larger = (int(each.position["herd"][state.seat]) for each in moments)
    if more > less:
        yield (
            f"It does add {counted(more - held, 'point')} for animals, against {less - held}, "
            "but only if it still has the Best Animal Set when the round ends."
        )
    elif larger > smaller and state.setup["animal_points"] > 0:
        yield f"It does bring the herd to {larger}, against {smaller}."


def _points(state: State, good: State, bad: State) -> Iterator[Reason]:
    held, more, fewer = (sum(each.round_points(state.seat)[:2]) for each in (state, good, bad))
    if more > fewer:
        added = counted(fewer - held, "point")
        text = f"it adds {added} for numbers; the better move adds {more - held}"
        yield FEWER_POINTS.reason(more - fewer, text)


def _herds(state: State, good: State, bad: State) -> Iterator[Reason]:
    larger, own = (int(each.position["herd"][state.seat]) for each in (good, bad))
    rival = int(np.delete(state.position["herd"], state.seat).max())
    if larger > own and state.setup["animal_points"] > 0:
        text = (
            f"it leaves the herd at {own}, where the largest of an opponent is {rival}; "
            f"the better move brings it to {larger}"
        )
        yield SMALLER_HERD.reason((larger - own) * int(state.setup["animal_points"]), text)


def _sets_left(state: State, good: State, bad: State) -> Iterator[Reason]:
    if bad.seat == state.seat:
        return
    left, less = _best_points(bad), 0 if good.round_is_over else _best_points(good)
    if left > less:
        other = "ends the round" if good.round_is_over else f"leaves {_a_set(less)}"
        text = f"it leaves seat {bad.seat + 1} {_a_set(left)} in the pool; the better move {other}"
        yield SET_LEFT.reason(0.5 * (left - less), text)


def _columns(state: State, good: State, better: int, worse: int) -> Iterator[Reason]:
    values = state.setup["values"].tolist()
    ours, theirs = (
        sorted(
            ((values[column], color) for color, column in decode_take(move)[1].items()),
            reverse=True,
        )
        for move in (worse, better)
    )
    for rank, (value, color) in enumerate(ours):
        other, instead = theirs[rank] if rank < len(theirs) else (0, color)
        start = f"it gives the column worth {value} to {_still_open(state, color)}; the better move"
        if other > value:
            return
        if other < value:
            if value in [values[n] for n in members(good.position["free"][state.seat])]:
                yield COLUMN_SPENT.reason(1.5 * min(value - other, 2), f"{start} keeps it free")
            return
        if (more := _unclaimed(state, instead) - _unclaimed(state, color)) != 0:
            if more > 0:
                yield COLUMN_SPENT.reason(
                    more, f"{start} gives it to {_still_open(state, instead)}"
                )
            return


def _animals_left(state: State, better: int, worse: int) -> Iterator[Reason]:
    """The moves are given as the dice that they take or re-roll."""
    wanted = _wanted_dice(state.setup, state.position)
    left, fewer = (Counter(state.kinds(wanted & ~dice)) for dice in (worse, better))
    if left.total() > fewer.total() and state.setup["animal_points"] > 0:
        dice = die_names(state.setup, (left - fewer).elements())
        text = (
            f"it leaves {_some(dice)} lying, which would add to an opponent's herd; the better "
            f"move {'takes' if state.take_is_due else 're-rolls'} {'them' if dice[1:] else 'it'}"
        )
        yield ANIMAL_LEFT.reason(2.0 * (left.total() - fewer.total()), text, dice=dice)


def _kept_dice(state: State, better: int, worse: int) -> Iterator[Reason]:
    sure, less = _best_points(state, better), _best_points(state, worse)
    if sure > less:
        text = f"the dice that it keeps hold {_a_set(less)}; the better move keeps {_a_set(sure)}"
        yield SET_BROKEN.reason(0.6 * (sure - less), text)
    if (more := better.bit_count() - worse.bit_count()) > 0 and sure >= less:
        text = (
            f"it re-rolls {_dice(worse.bit_count())}; the better move re-rolls {better.bit_count()}"
            + (f", and still keeps {_a_set(sure)}" if sure > 0 else "")
        )
        yield FEW_REROLLED.reason(0.4 * more, text)
    lost, fewer = (Counter(_own_animals(state, dice)) for dice in (worse, better))
    if lost.total() > fewer.total() and state.setup["animal_points"] > 0:
        dice = die_names(state.setup, (lost - fewer).elements())
        text = (
            f"it re-rolls {_some(dice)}, which would add to the player's own herd; "
            f"the better move keeps {'them' if dice[1:] else 'it'}"
        )
        yield ANIMAL_REROLLED.reason(2.0 * (lost.total() - fewer.total()), text, dice=dice)


def _own_animals(state: State, dice: int) -> list[int]:
    position = state.position
    wanted = 0 if state.setup["hollandica"] else position["herd"][state.seat]
    animals = state.kinds(dice & position["showing"][ANIMAL])
    return [kind for kind in animals if position["animals"][state.seat, kind % 5] == wanted]


def _best_points(state: State, lifted: int = 0) -> int:
    """The most that the seat to move could add for numbers, from the dice that are not lifted."""
    listed_sets = np.zeros(sets.MAX_SETS + 1, np.int64)
    return _most_points(state.setup, state.position.copy(), lifted, listed_sets)


@kernel
def _most_points(setup: Struct, position: Struct, lifted: int, listed_sets: np.ndarray) -> int:
    for die in each_bit(lifted):
        mechanics.lift(position, die)
    most = 0
    for index in range(sets.list_all_sets(setup, position, listed_sets)):
        most = max(most, takes.number_points(setup, position, listed_sets[index]))
    return most


def _unclaimed(state: State, color: int) -> int:
    return len(members(state.position["unclaimed"] & dice_of_color(color)))


def _still_open(state: State, color: int) -> str:
    return f"{COLORS[color]}, with {_dice(_unclaimed(state, color))} unclaimed before this take"


def _a_set(points: int) -> str:
    return f"a set worth {counted(points, 'point')}" if points else "no set that scores for numbers"


def _dice(count: int) -> str:
    return {0: "no dice", 1: "1 die"}.get(count, f"{count} dice")


def _some(dice: list[str]) -> str:
    return listed(f"a {die}" if n == 1 else counted(n, die) for die, n in Counter(dice).items())
