"""Why one turn of Rolling America is worse than another with the same dice.

Each finder compares one thing, and speaks only where the better turn comes out ahead in it.
Weights are rough guesses in Xs.
"""

from collections.abc import Iterable, Iterator, Sequence

from rollsim.coach.reasons import Kind, Reason, weightiest
from rollsim.games.america.coach.aftermath import NUMBERS, Aftermath, SheetMark
from rollsim.games.america.coach.evaluator import TurnChoice
from rollsim.games.america.notation.moves import die_text
from rollsim.games.america.notation.powers import POWER_NAMES, powers_text
from rollsim.games.america.rules.position import DUPES, GUARDS
from rollsim.games.america.rules.sheet_map import REGION_COUNT
from rollsim.text.words import counted, listed

KILLS = Kind("kills", "leaving states with no number")
SQUEEZES = Kind("squeezes", "leaving states with only one number")
NARROWS = Kind("narrows", "ruling out numbers next door")
SHUTS_OUT = Kind("shuts_out", "leaving a region no place for some numbers")
FEW_PLACES = Kind("few_places", "leaving a region few places for some numbers")
NEEDLESS_X = Kind("needless_x", "taking a needless X")
NEEDLESS_SKIP = Kind("needless_skip", "letting a die go unused")
WRONG_X = Kind("wrong_x", "crossing out the wrong state")
POWER_SPENT = Kind("power_spent", "spending a power too soon")
POWER_UNSPENT = Kind("power_unspent", "holding a power too long")
DUPE_MISSED = Kind("dupe_missed", "missing a good dupe")
FREE_STATE = Kind("free_state", "using a free state for a middle number")
EASY_STATE = Kind("easy_state", "filling an easy state before a hard one")
REGION_FILLED = Kind("region_filled", "filling a region ahead of its dice")
REGION_LAGS = Kind("region_lags", "neglecting a region that lags")

_MOST_NAMED = 4


def reasons_for(better: TurnChoice, worse: TurnChoice) -> list[Reason]:
    """The weightiest reason comes first. Both turns must resolve all the dice of one position."""
    return weightiest(all_reasons(better, worse))


def all_reasons(better: TurnChoice, worse: TurnChoice) -> list[Reason]:
    good, bad = Aftermath(better), Aftermath(worse)
    finders = [_unused_dice, _missed_dupes, _powers_unspent]
    if bad.turns_left:
        finders += [_kills, _squeezes, _narrows, _wrong_states, _powers_spent]
        finders += [_shut_out, _few_places, _regions_filled, _regions_lagging]
    return [reason for find in finders for reason in find(good, bad)]


def _kills(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    more = len(bad.cut_to(0)) - len(good.cut_to(0))
    if more > 0 and (states := _spared(good, bad.cut_to(0), 0)):
        text = f"{_leave(bad, states)} no number for {_names(bad, states, 'or')}"
        yield KILLS.reason(0.7 * more, text, _codes(bad, states))


def _squeezes(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    more = sum(len(bad.cut_to(count)) - len(good.cut_to(count)) for count in (0, 1))
    more = min(more, len(bad.cut_to(1)) - len(good.cut_to(1)))
    if more > 0 and (states := _spared(good, bad.cut_to(1), 1)):
        parts = [
            f"only a {number} for {_names(bad, alike)}"
            for number in sorted(NUMBERS)
            if (alike := [state for state in states if number in bad.after[state]])
        ]
        text = f"{_leave(bad, states)} {', and '.join(parts)}"
        yield SQUEEZES.reason(0.25 * more, text, _codes(bad, states))


def _narrows(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    lost, fewer = sum(bad.narrowed.values()), sum(good.narrowed.values())
    if lost > 1.2 * fewer + 1:
        states = list(bad.narrowed)
        marks = bad.culprits(states)
        few = len(states) <= _MOST_NAMED
        where = _names(bad, states) if few else f"{len(states)} blank states"
        text = (
            f"{_written(bad, marks)} {'rules' if len(marks) == 1 else 'rule'} out "
            f"{counted(lost, 'number')}{' in all' if len(states) > 1 else ''} for {where}; "
            f"the better move rules out {f'only {fewer}' if fewer else 'none'}"
        )
        yield NARROWS.reason(min(0.04 * (lost - fewer), 0.6), text, _codes(bad, states))


def _unused_dice(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    if len(good.writes) <= len(bad.writes):
        return
    for die in bad.moves:
        own, instead = bad.marks_of(die), good.marks_of(die)
        if any(mark.number for mark in own) or not any(mark.number for mark in instead):
            continue
        name, places = die_text(bad.map, die), [mark.state for mark in instead]
        spent = powers_text(good.cost_of(die))
        remedy = f"the better move writes it in {_names(bad, places)}"
        remedy += f" with {spent}" if spent else ""
        states = _codes(bad, [*(mark.state for mark in own), *places])
        if own:
            text = f"the {name} crosses out {_names(bad, [own[0].state])}; {remedy}"
            yield NEEDLESS_X.reason(1.0, text, states, [name])
        else:
            yield NEEDLESS_SKIP.reason(1.0, f"the {name} goes unused; {remedy}", states, [name])


def _missed_dupes(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    if len(good.writes) <= len(bad.writes) or good.left[DUPES] >= bad.left[DUPES]:
        return
    for die in bad.moves:
        own, copies = bad.marks_of(die), good.marks_of(die)
        if len(copies) == 2 and len(own) == 1 and own[0].number:
            name, states = die_text(bad.map, die), [mark.state for mark in copies]
            text = f"the {name} fills one state, where a dupe fills {_names(bad, states)}"
            yield DUPE_MISSED.reason(
                0.3 if bad.turns_left else 1.0, text, _codes(bad, states), [name]
            )


def _wrong_states(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    """A die should take a hard state off the sheet, and leave the easy ones for later."""
    for own, other in _swapped(good, bad):
        here, there = (_names(bad, [mark.state]) for mark in (own, other))
        states = _codes(bad, [own.state, other.state])
        fit, fewer = len(bad.before[own.state]), len(bad.before[other.state])
        near, more = bad.blank_neighbors(own.state), bad.blank_neighbors(other.state)
        mark = f"a {own.number}" if own.number else "the X"
        if fit == len(NUMBERS) and not near and (more or fewer < fit) and 1 < own.number < 6:
            text = f"{mark} uses up {here}, where a later 1 or 6 would harm no neighbor"
            yield FREE_STATE.reason(0.45, text, states[:1])
        elif fit > fewer:
            text = f"{mark} takes {here}, {_where(fit)}, and not {there}, {_where(fewer)}"
            weight = (0.07 if own.number else 0.15) * (fit - fewer) + 0.3 * (not fewer)
            yield (EASY_STATE if own.number else WRONG_X).reason(weight, text, states)
        elif fit == fewer > 0 and more > near:
            text = (
                f"{mark} takes {here}, {_beside(near)}, "
                f"and not the more crowded {there}, which had {more}"
            )
            yield (EASY_STATE if own.number else WRONG_X).reason(0.08 * (more - near), text, states)


def _powers_spent(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    if sum(good.left) < sum(bad.left):
        return
    for power, kept in enumerate(good.left):
        more = kept - bad.left[power]
        if more <= 0 or kept > 2 * bad.turns_left:
            continue
        marks = _spending(bad, power)
        idle = [mark for mark in marks if power == GUARDS and _needs_no_guard(bad, mark)]
        if idle:
            marks = idle[:1]
            text = f"a guard is spent on {_written(bad, marks)}, where it protects nothing"
        else:
            left, name = bad.left[power], POWER_NAMES[power]
            text = (
                f"spending {_powers(bad.spent, [power])} on {_written(bad, marks)} "
                f"leaves {counted(left, name) if left else 'none'} for the "
                f"{counted(bad.turns_left, 'turn')} to come; the better move keeps {kept}"
            )
        gain = min(max(len(bad.writes) - len(good.writes), 0), more)
        states = _codes(bad, [mark.state for mark in marks])
        yield POWER_SPENT.reason(0.9 * more - 0.3 * gain, text, states)


def _powers_unspent(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    idle = [
        power
        for power, left in enumerate(bad.left)
        if left > good.left[power] and 2 * left >= bad.turns_left
    ]
    if idle and (bad.turns_left or len(good.writes) > len(bad.writes)):
        held = sum(bad.left[power] for power in idle)
        when = f"with only {counted(bad.turns_left, 'turn')} to go"
        text = (
            f"{_powers(bad.left, idle)} {'is' if held == 1 else 'are'} still unspent "
            f"{when if bad.turns_left else 'at the end'}; "
            f"the better move spends {_powers(good.spent, idle)}"
        )
        yield POWER_UNSPENT.reason(min(0.5 * held / max(bad.turns_left, 1), 0.9), text)


def _shut_out(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    colors = [color for color in range(REGION_COUNT) if bad.dice_to_come[color]]
    more = {color: len(bad.shut_out(color)) - len(good.shut_out(color)) for color in colors}
    color = max(colors, key=more.__getitem__, default=0)
    if sum(more.values()) > 0 and bad.blanks(color):
        numbers = sorted(bad.shut_out(color) - good.shut_out(color))
        text = (
            f"{listed((f'a {number}' for number in numbers), 'or')} no longer fits anywhere in "
            f"the {bad.map.colors[color]} region, {_to_come(bad, color)}"
        )
        weight = min(0.12 * more[color] * min(bad.dice_to_come[color], 2), 0.6)
        yield SHUTS_OUT.reason(weight, text, _codes(bad, bad.blanks(color)))


def _few_places(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    """The fewer places a number has in a region, the more it hurts to lose another."""
    pairs = [
        (color, n) for color in range(REGION_COUNT) if bad.dice_to_come[color] for n in NUMBERS
    ]
    places = {pair: (bad.places(*pair), good.places(*pair)) for pair in pairs}
    harm = {pair: 1 / (1 + own) - 1 / (1 + other) for pair, (own, other) in places.items()}
    hurt = [pair for pair, (own, other) in places.items() if 0 < own < other - 1]
    if hurt and (net := sum(harm.values())) > 0:
        color, _ = worst = max(hurt, key=harm.__getitem__)
        own, other = places[worst]
        numbers = [n for n in sorted(NUMBERS) if places[color, n] == places[worst]]
        text = (
            f"{listed((f'a {number}' for number in numbers), 'or')} has only "
            f"{counted(own, 'place')} left in the {bad.map.colors[color]} region; "
            f"the better move leaves {other}"
        )
        yield FEW_PLACES.reason(min(0.25 * net, 0.2), text, _codes(bad, bad.blanks(color)))


def _regions_filled(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    more = [max(-_surplus(bad, c), 0) - max(-_surplus(good, c), 0) for c in range(REGION_COUNT)]
    color = more.index(max(more))
    blanks = len(bad.blanks(color))
    # Each round, one die of the seven stays in the bag.
    if sum(more) > 0 and (homeless := 6 / 7 * bad.dice_to_come[color] - blanks) > 0:
        state = f"down to {counted(blanks, 'blank state')}" if blanks else "full"
        text = f"the {bad.map.colors[color]} region is {state}, {_to_come(bad, color)}"
        filled = [mark.state for mark in bad.marks if bad.map.region_of[mark.state] == color]
        weight = sum(more) * (0.5 if homeless > 0.5 else 0.2)
        yield REGION_FILLED.reason(weight, text, _codes(bad, filled))


def _regions_lagging(good: Aftermath, bad: Aftermath) -> Iterator[Reason]:
    colors = range(REGION_COUNT)
    helped = [color for color in colors if _surplus(good, color) < _surplus(bad, color) > 0]
    instead = [_surplus(good, c) for c in colors if _surplus(good, c) > _surplus(bad, c)]
    if not helped or not instead:
        return
    color = max(helped, key=lambda each: _surplus(bad, each))
    states = [m.state for m in good.writes if m.state in bad.blanks(color)]
    if states and (lead := _surplus(bad, color) - min(instead)) > 0:
        text = (
            f"the {bad.map.colors[color]} region still has "
            f"{counted(len(bad.blanks(color)), 'blank state')}, {_to_come(bad, color, 'at most')}; "
            f"the better move fills {_names(bad, states)}"
        )
        yield REGION_LAGS.reason(min(0.15 * lead, 0.6), text, _codes(bad, states))


def _spared(good: Aftermath, states: list[int], count: int) -> list[int]:
    """Keep the states that the better move writes in, or leaves more numbers than this."""
    written = {mark.state for mark in good.writes}
    return [state for state in states if state in written or len(good.after.get(state, ())) > count]


def _swapped(good: Aftermath, bad: Aftermath) -> Iterator[tuple[SheetMark, SheetMark]]:
    """Pair each die's marks of one kind in the two moves, where the other move leaves a blank."""

    def ease(mark: SheetMark) -> tuple[int, int]:
        return len(bad.before[mark.state]), -bad.blank_neighbors(mark.state)

    for die in bad.moves:
        own = [mark for mark in bad.marks_of(die) if mark.state in good.after]
        other = [mark for mark in good.marks_of(die) if mark.state in bad.after]
        if own and other and own[0].number == other[0].number:
            yield max(own, key=ease), min(other, key=ease)


def _spending(turn: Aftermath, power: int) -> list[SheetMark]:
    """The numbers on which a power is spent."""
    if power == GUARDS:
        return [mark for mark in turn.writes if mark.guarded]
    if power == DUPES:
        return [mark for mark in turn.writes if len(turn.marks_of(mark.die)) == 2]
    return [mark for mark in turn.writes if turn.changes_color(mark)]


def _needs_no_guard(turn: Aftermath, mark: SheetMark) -> bool:
    return mark.number in turn.before[mark.state] and not turn.blank_neighbors(mark.state)


def _surplus(turn: Aftermath, color: int) -> int:
    return len(turn.blanks(color)) - turn.dice_to_come[color]


def _codes(turn: Aftermath, states: Iterable[int]) -> list[str]:
    return [turn.map.states[state] for state in dict.fromkeys(states)]


def _names(turn: Aftermath, states: Iterable[int], last: str = "and") -> str:
    return listed((turn.map.labels[state] for state in states), last)


def _written(turn: Aftermath, marks: Sequence[SheetMark]) -> str:
    return listed(f"a {mark.number} in {turn.map.labels[mark.state]}" for mark in marks)


def _leave(turn: Aftermath, states: list[int]) -> str:
    marks = turn.culprits(states)
    return f"{_written(turn, marks)} {'leaves' if len(marks) == 1 else 'leave'}"


def _powers(counts: Sequence[int], powers: list[int]) -> str:
    return powers_text([count * (power in powers) for power, count in enumerate(counts)])


def _where(fit: int) -> str:
    """Before the turn, since the turn's own numbers may have changed what fits."""
    numbers = {0: "no number", 1: "only 1 number"}.get(fit, f"{fit} numbers")
    return f"which was open to {numbers}"


def _beside(blanks: int) -> str:
    return f"which had {counted(blanks, 'blank neighbor') if blanks else 'no blank neighbor'}"


def _to_come(turn: Aftermath, color: int, bound: str = "up to") -> str:
    count = turn.dice_to_come[color]
    dice = f"{bound} {count} more {'die' if count == 1 else 'dice'}" if count else "no more dice"
    return f"with {dice} of its color to come"
