"""Any policy, made to obey habits: it keeps its own move if they leave it, and else its best."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rollsim.compiled import structs
from rollsim.compiled.bits import shift_down
from rollsim.compiled.dice import draw, next_bits
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, call_policy, copy_struct, local, new_struct, struct_at
from rollsim.engine import protocol
from rollsim.engine.conditions import NO, STEPS, YES, StepTable, outcome_of
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import MAX_LINES, Line, lines_of, mistakes_of
from rollsim.engine.habits.narrowing import GUARD, SIGN, START, is_unopposed, leaves_a_move, narrow
from rollsim.engine.protocol import NO_MOVE, RANKING, Mechanics, brain_of, routine_per_game
from rollsim.engine.table import Player, Table

MAX_OPTIONS, NO_OPTION = 8, -1
_OPTION_LINES, _IDLE_LINE = 2, (YES, 0, YES)
_MISTAKE_BITS = 30
_MISTAKE_KEY = 0x5EED

# A field that ends in `_at` holds an address, and an entry of 0 means that there is none.
HABITS = structs.layout(
    own_entry=np.int64,
    own_at=np.int64,
    own_move=np.int64,  # if the policy has been asked already, or else NO_MOVE
    best_entry=np.int64,
    families_entry=np.int64,
    ranking_at=np.int64,
    random_entry=np.int64,
    random_at=np.int64,
    mistakes=np.int64,
    steps_at=np.int64,
    first=np.int64,
    count=np.int64,
    lines=(np.int64, (_OPTION_LINES + MAX_LINES, 3)),
    options=(np.int64, (MAX_OPTIONS, _OPTION_LINES, 3)),  # a question's
    option=np.int64,  # the one whose lines come first where `asked_seat` moves, or NO_OPTION
    asked_seat=np.int64,
    is_counting=np.int64,
    decided=(np.int64, 1 + MAX_LINES),  # all decisions; then those that differ without a line
)


@routine_per_game
def _open_families(game: Mechanics) -> Callable[..., int]:
    def families(setup: Struct, position: Struct, habits: Struct) -> int:
        """Those that the policy's own settings allow."""
        if habits.families_entry:
            return call_policy(habits.families_entry, habits.own_at, setup, position)
        return (1 << game.FAMILIES) - 1

    return families


@routine_per_game
def _obey(game: Mechanics, facts: Any) -> Callable[..., int]:
    unopposed, narrowed, families_of = (
        is_unopposed(game, facts),
        narrow(game, facts),
        _open_families(game),
    )

    def obey(setup: Struct, position: Struct, habits: Struct, own: int) -> int:
        steps, lines = struct_at(STEPS, habits.steps_at), habits.lines[habits.first : habits.count]
        if own != NO_MOVE and unopposed(setup, position, own, steps, lines):
            return own
        moves, families = (
            struct_at(RANKING, habits.ranking_at).moves,
            families_of(setup, position, habits),
        )
        first_wins = habits.best_entry == 0
        if narrowed(setup, position, families, own, steps, lines, first_wins, moves) != NO_MOVE:
            return own
        if moves.count > 1 and not first_wins:
            return call_policy(habits.best_entry, habits.ranking_at, setup, position)
        first, earliest = moves.moves[0], game.precedence(setup, position, moves.moves[0])
        for index in range(1, moves.count):
            place = game.precedence(setup, position, moves.moves[index])
            if place < earliest:
                first, earliest = moves.moves[index], place
        return first

    return obey


@routine_per_game
def _count_lines(game: Mechanics, facts: Any) -> Callable[..., None]:
    obey = _obey(game, facts)

    def count(setup: Struct, position: Struct, habits: Struct, own: int) -> None:
        again = local(game.POSITION)
        copy_struct(again, position)
        move = obey(setup, again, habits, own)
        for index in range(_OPTION_LINES, habits.count):
            line = habits.lines[index]
            start, sign, line[START], line[SIGN] = line[START], line[SIGN], YES, 0
            copy_struct(again, position)
            habits.decided[1 + index - _OPTION_LINES] += obey(setup, again, habits, own) != move
            line[START], line[SIGN] = start, sign

    return count


@routine_per_game
def has_a_move(game: Mechanics, facts: Any) -> Callable[..., bool]:
    outcome, leaves, families_of = (
        outcome_of(facts),
        leaves_a_move(game, facts),
        _open_families(game),
    )

    def has_move(setup: Struct, position: Struct, habits: Struct, option: int, own: int) -> bool:
        """Whether the question's `when` holds, and a move meets the option."""
        steps, start = struct_at(STEPS, habits.steps_at), habits.options[option, 0, START]
        if own != NO_MOVE and outcome(setup, position, own, steps, start) == YES:
            return True
        scratch = struct_at(RANKING, habits.ranking_at).moves
        return leaves(setup, position, families_of(setup, position, habits), steps, start, scratch)

    return has_move


@routine_per_game
def _put_option_first(game: Mechanics, facts: Any) -> Callable[..., None]:
    has_move = has_a_move(game, facts)

    def put_first(setup: Struct, position: Struct, habits: Struct, own: int) -> None:
        lines = habits.options[habits.option]
        if lines[1, SIGN] == 0 or has_move(setup, position, habits, habits.option, own):
            habits.first = 0
            for column in START, SIGN, GUARD:
                habits.lines[0, column], habits.lines[1, column] = (
                    lines[0, column],
                    lines[1, column],
                )

    return put_first


@protocol.kernel_per_game
def _choose(game: Mechanics, facts: Any) -> Callable[..., int]:
    obey, count_lines = _obey(game, facts), _count_lines(game, facts)
    put_option_first = _put_option_first(game, facts)

    def choose_by_habits(setup: Struct, position: Struct, habits: Struct) -> int:
        habits.decided[0] += 1
        if habits.mistakes:
            chance = shift_down(draw(position.stream ^ _MISTAKE_KEY, 0), 64 - _MISTAKE_BITS)
            if chance < habits.mistakes:
                return call_policy(habits.random_entry, habits.random_at, setup, position)
            next_bits(position)
        own = habits.own_move
        if habits.own_entry and own == NO_MOVE:
            own = call_policy(habits.own_entry, habits.own_at, setup, position)
        faced = local(game.POSITION)
        copy_struct(faced, position)
        # Facts are only true of legal moves, and the loop must see an illegal one as it is.
        if habits.own_entry and not game.apply(setup, faced, own):
            return own
        copy_struct(faced, position)
        turned = game.face(faced, own) if own != NO_MOVE else 0
        habits.first = _OPTION_LINES
        if habits.option != NO_OPTION and game.to_move(setup, faced) == habits.asked_seat:
            put_option_first(setup, faced, habits, own ^ turned)
        if habits.is_counting:
            count_lines(setup, faced, habits, own ^ turned)
        move = obey(setup, faced, habits, own ^ turned)
        position.stream = faced.stream
        return move ^ turned

    return choose_by_habits


def _stored(line: Line, steps: StepTable) -> tuple[int, int, int]:
    if line.sign:
        return steps.add(line.condition), line.sign, steps.add(line.when)
    start = steps.add(line.condition, *((NO, YES) if line.verb == "avoid" else (YES, NO)))
    return steps.add(line.when, start), 0, YES


def obeying(
    game: Game,
    player: Player,
    table: Table,
    own: Brain | None,
    steps: StepTable,
    options: Sequence[Sequence[Line]] = (),
) -> Brain:
    """`own` is the policy without its habits, if it has a mind. `options` are a question's."""
    habits, ranking, mechanics = new_struct(HABITS), new_struct(RANKING), game.mechanics
    lines = [*[_IDLE_LINE] * _OPTION_LINES, *(_stored(line, steps) for line in lines_of(player))]
    habits["count"], habits["lines"][: len(lines)], habits["option"] = len(lines), lines, NO_OPTION
    for index, option in enumerate(options):
        stored = [*(_stored(line, steps) for line in option), _IDLE_LINE]
        habits["options"][index] = stored[:_OPTION_LINES]
    rows, random = steps.array, game.random_brain(table)
    habits["steps_at"], habits["ranking_at"] = rows.ctypes.data, structs.address(ranking)
    habits["random_entry"], habits["random_at"] = random.entry, random.memory_address
    habits["own_move"] = NO_MOVE
    habits["mistakes"] = round(mistakes_of(player) * 2**_MISTAKE_BITS)
    if own:
        habits["own_entry"] = own.entry
        habits["own_at"] = ranking["memory"] = own.memory_address
        kinds = mechanics.SETUP, mechanics.POSITION
        if own.best_of:
            habits["best_entry"] = structs.entry_address(own.best_of, *kinds, RANKING)
        if own.families:
            habits["families_entry"] = structs.entry_address(own.families, *kinds, own.kind)
    brain = brain_of(_choose(mechanics, game.facts), mechanics, HABITS, habits)
    uses_chance = bool(habits["mistakes"] or (own and own.uses_chance))
    return replace(brain, keep_alive=(own, random, rows, ranking), uses_chance=uses_chance)
