"""Any policy, made to obey habits: it keeps its own move if they leave it, and else its best."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.bits import shift_down
from rollsim.compiled.calls import entry_address
from rollsim.compiled.dice import draw, next_bits
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import Bot, address, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.any_game import GAME, ask, copy_position
from rollsim.engine.conditions import NO, YES, StepTable
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import MAX_LINES, Line, lines_of, mistakes_of
from rollsim.engine.habits.narrowing import (
    COLUMNS,
    ORDER,
    START,
    is_unopposed,
    leaves_a_move,
    list_alternatives,
    narrow,
)
from rollsim.engine.protocol import NO_MOVE, RANKING, SPENT_SHIFT, bot_for_any_game
from rollsim.engine.reading import READING, begin, holds, move_passes
from rollsim.engine.table import Player, Table

MAX_OPTIONS, NO_OPTION = 8, -1
OPTION_LINES = 2  # A question's option takes the first places among the lines.
NOT_ASKED = -2
_IDLE_LINE = YES, 0, YES, NO, 0
NO_LINE = -1
_MISTAKE_BITS = 30
_MISTAKE_KEY = 0x5EED

# A field that ends in `_at` holds an address, and an entry of 0 means that there is none.
HABITS = layout(
    game=GAME,
    own_entry=np.int64,
    own_at=np.int64,
    own_move=np.int64,  # if the policy has been asked already, or else NO_MOVE
    best_entry=np.int64,
    families_entry=np.int64,
    promising_entry=np.int64,
    ranking_at=np.int64,
    random_entry=np.int64,
    random_at=np.int64,
    mistakes=np.int64,
    steps_at=np.int64,
    line_count=np.int64,
    lines=(np.int64, (OPTION_LINES + MAX_LINES, COLUMNS)),
    orders_dice=np.int64,  # whether one of the lines does
    other_first=np.int64,  # as in the game's vocabulary
    option_count=np.int64,
    options=(np.int64, (MAX_OPTIONS, OPTION_LINES, COLUMNS)),  # a question's
    orders=(np.int64, MAX_OPTIONS),  # whether each orders the dice
    option=np.int64,  # the one whose lines come first where `asked_seat` moves, or NO_OPTION
    asked_seat=np.int64,
    # The latest decision as the lines saw it, and the policy's own move there, or NOT_ASKED.
    seen_at=np.int64,
    seen_move=np.int64,
    ordering_line=np.int64,  # the line that told its two dice apart, or NO_LINE
    is_reordered=np.int64,  # whether that line overruled the policy
    canonical_at=np.int64,  # room for a position
    trial_at=np.int64,
)


@routine
def open_families(habits: Struct, position: int) -> int:
    """Those that the policy's own settings allow, less some that have no move."""
    if habits.families_entry:
        return ask(habits.families_entry, habits.own_at, habits.game, position)
    return any_game.affordable(habits.game, position)


@routine
def best_listed(habits: Struct, position: int) -> int:
    """The policy's best among the moves in its ranking. If it cannot rank, the game's first."""
    game, moves = habits.game, struct_at(RANKING, habits.ranking_at).moves
    first = moves.moves[0]
    if moves.count == 1:
        return first
    if habits.best_entry:
        return ask(habits.best_entry, habits.ranking_at, game, position)
    earliest = any_game.precedence(game, position, first)
    for index in range(1, moves.count):
        place = any_game.precedence(game, position, moves.moves[index])
        if place < earliest:
            first, earliest = moves.moves[index], place
    return first


@routine
def _holds(habits: Struct, position: int, start: int) -> bool:
    reading = local(READING)
    begin(reading, habits.game, position, habits.steps_at)
    return holds(reading, start)


@routine
def _favored_die(habits: Struct, position: int, line: Any) -> int:
    """1 if a line puts the position's die first, -1 if it puts the other first, or else 0."""
    game, swapped = habits.game, habits.trial_at
    if line[ORDER] == NO or not _holds(habits, position, line[START]):
        return 0
    copy_position(game, swapped, position)
    any_game.canonicalize(game, swapped, habits.other_first)
    if any_game.to_move(game, swapped) < 0:
        return 0
    return int(_holds(habits, position, line[ORDER])) - int(_holds(habits, swapped, line[ORDER]))


@routine
def has_a_move(habits: Struct, position: int, option: int, own: int) -> bool:
    """Whether the question's `when` holds, and a move meets the option.

    Options that order the dice count where any of them tells the two apart.
    """
    if habits.orders[option]:
        favored = 0
        for each in range(habits.option_count):
            favored |= _favored_die(habits, position, habits.options[each, 0])
        return favored != 0
    reading = local(READING)
    begin(reading, habits.game, position, habits.steps_at)
    start, scratch = habits.options[option, 0, START], struct_at(RANKING, habits.ranking_at).moves
    if own != NO_MOVE and move_passes(reading, start, own):
        return True
    return leaves_a_move(reading, start, open_families(habits, position), scratch)


@inline
def _option_applies(habits: Struct, position: int, own: int) -> bool:
    """Options act only where all of them can, so that each is tried in the same situations."""
    if habits.option == NO_OPTION or any_game.to_move(habits.game, position) != habits.asked_seat:
        return False
    option = 0
    while option < habits.option_count and has_a_move(habits, position, option, own):
        option += 1
    return option == habits.option_count


@routine
def _is_legal(habits: Struct, position: int, move: int) -> bool:
    """If it is, the trial position is the one after it."""
    copy_position(habits.game, habits.trial_at, position)
    return any_game.apply(habits.game, habits.trial_at, move)


@routine
def _own_move_for_die(habits: Struct, position: int) -> int:
    """The policy's move for this position's die, although it chose the other."""
    game, moves = habits.game, struct_at(RANKING, habits.ranking_at).moves
    move = ask(habits.own_entry, habits.own_at, game, position)
    if not (move & habits.other_first and _is_legal(habits, position, move)):
        return move
    # It insists. Most often its two moves can simply change places, and then it loses nothing.
    second = ask(habits.own_entry, habits.own_at, game, habits.trial_at)
    families = open_families(habits, position)
    if _is_legal(habits, position, second) and any_game.apply(
        game, habits.trial_at, move ^ habits.other_first
    ):
        spends = any_game.precedence(game, position, second) >> SPENT_SHIFT
        if (families & 1 and not spends) or not any_game.list_moves(
            game, position, ~families, moves
        ):
            return second
    any_game.list_moves(game, position, families, moves)
    return best_listed(habits, position)


@inline
def _swap_dice(habits: Struct, position: int) -> int:
    """Gives the policy's move in the new order, or NO_MOVE if it has no judgment."""
    any_game.canonicalize(habits.game, position, habits.other_first)
    return _own_move_for_die(habits, position) if habits.own_entry else NO_MOVE


@routine
def _lines_swap_dice(habits: Struct, position: int) -> bool:
    """The first line that tells the two dice apart decides."""
    for line in range(OPTION_LINES, habits.line_count):
        favored = _favored_die(habits, position, habits.lines[line])
        if favored:
            habits.ordering_line, habits.is_reordered = line, favored < 0
            return favored < 0
    return False


@routine
def _obey(habits: Struct, position: int, own: int, with_option: bool) -> int:
    reading = local(READING)
    begin(reading, habits.game, position, habits.steps_at)
    habits.seen_at, habits.seen_move = position, own
    for line in range(OPTION_LINES if with_option else 0):
        for column in range(COLUMNS):
            habits.lines[line, column] = habits.options[habits.option, line, column]
    lines = habits.lines[0 if with_option else OPTION_LINES : habits.line_count]
    if own != NO_MOVE and is_unopposed(reading, own, lines):
        return own
    moves, families = struct_at(RANKING, habits.ranking_at).moves, open_families(habits, position)
    # Once the policy has one move to beat, it can rule out most of the long lists.
    found = list_alternatives(reading, families, own, lines, moves) if habits.promising_entry else 0
    if found:
        moves.moves[0] = best = best_listed(habits, position)
        families &= found | ask(habits.promising_entry, habits.ranking_at, habits.game, position)
        if families == found:
            return best
        own = NO_MOVE
    if narrow(reading, families, own, lines, habits.best_entry == 0, moves) == NO_MOVE:
        return best_listed(habits, position)
    return own


@kernel
def _choose_by_habits(setup: int, position: int, habits: Struct) -> int:
    game, canonical, own = habits.game, habits.canonical_at, habits.own_move
    game.setup, habits.seen_move, habits.ordering_line = setup, NOT_ASKED, NO_LINE
    chance = any_game.chance_of(game, position)
    if habits.mistakes:
        if shift_down(draw(chance.stream ^ _MISTAKE_KEY, 0), 64 - _MISTAKE_BITS) < habits.mistakes:
            return ask(habits.random_entry, habits.random_at, game, position)
        next_bits(chance)
    if not (habits.own_entry or habits.orders_dice or habits.option != NO_OPTION):
        return _obey(habits, position, NO_MOVE, False)
    swap = 0
    if habits.own_entry and own == NO_MOVE:
        own = ask(habits.own_entry, habits.own_at, game, position)
    copy_position(game, canonical, position)
    if habits.own_entry:
        # Facts are only true of legal moves, and the loop must see an illegal one as it is.
        if not _is_legal(habits, position, own):
            return own
        swap = any_game.canonicalize(game, canonical, own)
        own ^= swap
    if habits.orders_dice and _lines_swap_dice(habits, canonical):
        own, swap = _swap_dice(habits, canonical), swap ^ habits.other_first
    with_option = _option_applies(habits, canonical, own)
    if with_option and _favored_die(habits, canonical, habits.options[habits.option, 0]) < 0:
        own, swap = _swap_dice(habits, canonical), swap ^ habits.other_first
        if habits.own_entry and not _is_legal(habits, canonical, own):
            return own ^ swap
    move = _obey(habits, canonical, own, with_option)
    chance.stream = any_game.chance_of(game, canonical).stream
    return move ^ swap


def _stored(line: Line, steps: StepTable) -> tuple[int, ...]:
    facts = steps.move_facts(line.condition.facts)
    if line.verb == "first":
        return steps.add(line.when), 0, YES, steps.add(line.condition), facts
    if line.sign:
        return steps.add(line.condition), line.sign, steps.add(line.when), NO, facts
    start = steps.add(line.condition, *((NO, YES) if line.verb == "avoid" else (YES, NO)))
    return steps.add(line.when, start), 0, YES, NO, facts


def obeying(
    game: Game,
    player: Player,
    table: Table,
    own: Bot | None,
    steps: StepTable,
    options: Sequence[Sequence[Line]] = (),
) -> Bot:
    """`own` is the policy without its habits, if it has judgment. `options` are a question's."""
    habits, ranking, mechanics = new_struct(HABITS), new_struct(RANKING), game.mechanics
    lines = [*[_IDLE_LINE] * OPTION_LINES, *(_stored(line, steps) for line in lines_of(player))]
    habits["line_count"], habits["lines"][: len(lines)] = len(lines), lines
    habits["option_count"], habits["option"], habits["own_move"] = len(options), NO_OPTION, NO_MOVE
    for index, option in enumerate(options):
        stored = [*(_stored(line, steps) for line in option), _IDLE_LINE]
        habits["options"][index] = stored[:OPTION_LINES]
        habits["orders"][index] = option[0].verb == "first"
    habits["orders_dice"] = any(line.verb == "first" for line in lines_of(player))
    habits["other_first"] = game.facts.other_first
    rows, random = steps.array, None
    canonical, trial = new_struct(mechanics.POSITION), new_struct(mechanics.POSITION)
    reader = game.facts.reader if len(rows) or options else None
    habits["game"] = any_game.function_table(mechanics, reader)
    habits["game"]["shortcuts"] = len(game.facts) if reader and game.facts.shortcuts else 0
    habits["steps_at"], habits["ranking_at"] = rows.ctypes.data, address(ranking)
    habits["canonical_at"], habits["trial_at"] = address(canonical), address(trial)
    habits["mistakes"] = round(mistakes_of(player) * 2**_MISTAKE_BITS)
    if habits["mistakes"]:
        random = game.random_bot(table)
        habits["random_entry"], habits["random_at"] = random.entry, random.memory_address
    if own:
        habits["own_entry"] = own.entry
        habits["own_at"] = ranking["memory"] = own.memory_address
        kinds = (types.int64,) * 2 if own.serves_any_game else (mechanics.SETUP, mechanics.POSITION)
        if own.best_of:
            habits["best_entry"] = entry_address(own.best_of, *kinds, RANKING)
        if own.promising:
            habits["promising_entry"] = entry_address(own.promising, *kinds, RANKING)
        if own.families:
            habits["families_entry"] = entry_address(own.families, *kinds, own.kind)
    return bot_for_any_game(
        _choose_by_habits,
        HABITS,
        habits,
        keep_alive=(own, random, rows, ranking, canonical, trial),
        uses_chance=bool(habits["mistakes"] or (own and own.uses_chance)),
        is_pure=own is None,
    )
