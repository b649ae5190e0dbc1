"""Following a table of steps in one position: for the position, its families of moves, or moves.

Each fact of the position is read once at most, and a batch of moves takes each step together.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import has_bit, select, wrapping_add
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import address_of, layout, local, struct_at
from rollsim.engine.any_game import GAME, read_fact
from rollsim.engine.conditions import NO, STEP, YES
from rollsim.engine.fact_reader import BATCH, BATCH_SIZE, choose_one

_REMEMBERED = 64  # facts
READING = layout(
    game_at=np.int64,
    position=np.int64,
    steps_at=np.int64,
    known=np.int64,  # the facts that are in `values`, as bits
    zero=np.int64,  # facts that are 0 for every move that is still to be read, as bits
    values=(np.int64, _REMEMBERED),
    batch=BATCH,
)
_STEP_SIZE = STEP.size
# The steps that a walk has yet to come back to, and who goes on from each.
_MOST_VISITS = 2 * BATCH_SIZE
_WAITING = layout(steps=(np.int64, _MOST_VISITS), members=(np.int64, _MOST_VISITS))


@inline
def begin(reading: Struct, game: Struct, position: int, steps_at: int) -> None:
    """A reading serves until the position changes."""
    reading.game_at, reading.position = address_of(game), position
    reading.steps_at, reading.known, reading.zero = steps_at, 0, 0


@inline
def game_of(reading: Struct) -> Struct:
    return struct_at(GAME, reading.game_at)


@inline
def _step(reading: Struct, at: int) -> Struct:
    return struct_at(STEP, reading.steps_at + at * _STEP_SIZE)


@intrinsic
def _keep_branch(_context: Any) -> Any:
    """Stop LLVM from computing the next step, as the processor is quicker to guess it."""

    def generate(_context: Any, builder: Any, _signature: Any, _given: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate


@inline
def _after(step: Struct, has_passed: bool) -> int:
    if has_passed:
        _keep_branch()
        return step.passed
    return step.failed


@inline
def _passes(step: Struct, total: int) -> bool:
    return wrapping_add(total & step.mask, step.offset) <= step.limit


@inline
def _position_fact(reading: Struct, index: int) -> int:
    if index >= _REMEMBERED:
        return read_fact(game_of(reading), reading.position, index, reading.batch)
    if not has_bit(reading.known, index):
        value = read_fact(game_of(reading), reading.position, index, reading.batch)
        reading.known, reading.values[index & _REMEMBERED - 1] = reading.known | 1 << index, value
    return reading.values[index & _REMEMBERED - 1]


@routine
def _further_terms(reading: Struct, step: Struct) -> int:
    total = 0
    for term in range(1, step.position_terms):
        total += step.weights[term] * _position_fact(reading, step.facts[term])
    return total


@inline
def _position_sum(reading: Struct, step: Struct) -> int:
    """Nearly every test has one fact, and a loop for the others would slow it."""
    if step.position_terms == 0:
        return 0
    total = step.weights[0] * _position_fact(reading, step.facts[0])
    return total + _further_terms(reading, step) if step.position_terms > 1 else total


@routine
def outcome(reading: Struct, at: int) -> int:
    """YES, NO or AUTO, for a condition on the position that starts `at`."""
    while at >= 0:
        step = _step(reading, at)
        at = _after(step, _passes(step, _position_sum(reading, step)))
    return at


@inline
def holds(reading: Struct, at: int) -> bool:
    return at == YES or outcome(reading, at) == YES


@inline
def sum_moves(reading: Struct, at: int, chosen: int, sign: int) -> None:
    """Fill the batch's sums with a step's facts of a move, times their weights."""
    step, batch = _step(reading, at), reading.batch
    batch.chosen, batch.carry = chosen, 0
    for term in range(step.position_terms, step.terms):
        if not has_bit(reading.zero, step.facts[term] & 63):
            batch.weight = sign * step.weights[term]
            read_fact(game_of(reading), reading.position, step.facts[term], batch)
            batch.carry = -1


@inline
def tells_moves_apart(reading: Struct, at: int) -> bool:
    return _step(reading, at).move_facts & ~reading.zero != 0


@inline
def _test_moves(reading: Struct, at: int, chosen: int) -> int:
    """Those that pass one step. Nearly every step has one fact of a move, which needs no sums."""
    step, batch = _step(reading, at), reading.batch
    constant, last = _position_sum(reading, step), step.terms - 1
    if last == step.position_terms and step.weights[last] == 1:
        batch.chosen, batch.weight, batch.mask, batch.limit = chosen, 0, step.mask, step.limit
        batch.offset = wrapping_add(step.offset, constant)
        return read_fact(game_of(reading), reading.position, step.facts[last], batch)
    sum_moves(reading, at, chosen, 1)
    passing = 0
    for index in each_bit(chosen):
        passing |= _passes(step, constant + batch.sums[index]) << index
    return passing


@routine
def prospects(reading: Struct, at: int, families: int) -> tuple[int, int]:
    """Of these families, those where a move may pass, and those where one may fail.

    No move is looked at, so most of a long list never needs to be made.
    """
    waiting, count, here, yes, no = local(_WAITING), 0, families, 0, 0
    for _ in range(_MOST_VISITS):
        while at >= 0:
            step = _step(reading, at)
            if not step.move_facts:
                at = _after(step, _passes(step, _position_sum(reading, step)))
                continue
            passing = here & step.families
            failing = here ^ passing if step.by_family else here
            if passing and failing:
                if count == _MOST_VISITS:
                    return families, families
                waiting.steps[count], waiting.members[count] = step.failed, failing
                count += 1
            at, here = _after(step, passing != 0), passing or failing
        yes, no = yes | select(at == YES, here, 0), no | select(at == NO, here, 0)
        if count == 0:
            return yes, no
        count -= 1
        at, here = waiting.steps[count], waiting.members[count]
    # A long condition may have too many paths to follow, and then anything may happen.
    return families, families


@routine
def passing_moves(reading: Struct, at: int, chosen: int, families: int) -> int:
    """Those of the batch's chosen moves that pass. They are all in these families."""
    waiting, count, yes = local(_WAITING), 0, 0
    while True:
        while at >= 0:
            step = _step(reading, at)
            if not tells_moves_apart(reading, at):
                at = _after(step, _passes(step, _position_sum(reading, step)))
            elif step.by_family and families & step.families in (0, families):
                at = _after(step, families & step.families != 0)
            else:
                passing = _test_moves(reading, at, chosen)
                if step.failed < 0:
                    yes |= select(step.failed == YES, chosen ^ passing, 0)
                elif passing != chosen:
                    waiting.steps[count], waiting.members[count] = step.failed, chosen ^ passing
                    count += 1
                chosen = passing
                if not chosen:
                    break
                at = step.passed
        yes |= select(at == YES, chosen, 0)
        if count == 0:
            return yes
        count -= 1
        at, chosen = waiting.steps[count], waiting.members[count]


@inline
def move_passes(reading: Struct, start: int, move: int) -> bool:
    choose_one(reading.batch, move)
    return passing_moves(reading, start, 1, -1) != 0
