"""Any policy, made to obey habits: it keeps its own move if they leave it, and else its best."""

from collections.abc import Sequence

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
from rollsim.engine.habits.narrowing import SIGN, START, WHEN, is_unopposed, leaves_a_move, narrow
from rollsim.engine.protocol import NO_MOVE, RANKING, bot_for_any_game
from rollsim.engine.reading import READING, begin, move_passes
from rollsim.engine.table import Player, Table

MAX_OPTIONS, NO_OPTION = 8, -1
OPTION_LINES = 2  # A question's option takes the first places among the lines.
NOT_ASKED, _NO_FACT = -2, -1
_IDLE_LINE = YES, 0, YES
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
    affordable=np.int64,  # the index at which the game's reader gives them, or _NO_FACT
    ranking_at=np.int64,
    random_entry=np.int64,
    random_at=np.int64,
    mistakes=np.int64,
    steps_at=np.int64,
    line_count=np.int64,
    lines=(np.int64, (OPTION_LINES + MAX_LINES, 3)),
    option_count=np.int64,
    options=(np.int64, (MAX_OPTIONS, OPTION_LINES, 3)),  # a question's
    option=np.int64,  # the one whose lines come first where `asked_seat` moves, or NO_OPTION
    asked_seat=np.int64,
    # The latest decision as the lines saw it, and the policy's own move there, or NOT_ASKED.
    canonical_at=np.int64,
    canonical_move=np.int64,
)


@routine
def open_families(habits: Struct, position: int) -> int:
    """Those that the policy's own settings allow, less some that have no move."""
    if habits.families_entry:
        return ask(habits.families_entry, habits.own_at, habits.game, position)
    if habits.affordable != _NO_FACT:
        return any_game.fact(habits.game, position, NO_MOVE, habits.affordable)
    return habits.game.all_families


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
def has_a_move(habits: Struct, position: int, option: int, own: int) -> bool:
    """Whether the question's `when` holds, and a move meets the option."""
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
def _obey(habits: Struct, position: int, own: int) -> int:
    reading, first = local(READING), OPTION_LINES
    begin(reading, habits.game, position, habits.steps_at)
    if _option_applies(habits, position, own):
        first = 0
        for line in range(OPTION_LINES):
            for column in START, SIGN, WHEN:
                habits.lines[line, column] = habits.options[habits.option, line, column]
    lines = habits.lines[first : habits.line_count]
    if own != NO_MOVE and is_unopposed(reading, own, lines):
        return own
    moves, families = struct_at(RANKING, habits.ranking_at).moves, open_families(habits, position)
    if narrow(reading, families, own, lines, habits.best_entry == 0, moves) == NO_MOVE:
        return best_listed(habits, position)
    return own


@kernel
def _choose_by_habits(setup: int, position: int, habits: Struct) -> int:
    game, canonical, own = habits.game, habits.canonical_at, habits.own_move
    game.setup, habits.canonical_move = setup, NOT_ASKED
    chance = any_game.chance_of(game, position)
    if habits.mistakes:
        if shift_down(draw(chance.stream ^ _MISTAKE_KEY, 0), 64 - _MISTAKE_BITS) < habits.mistakes:
            return ask(habits.random_entry, habits.random_at, game, position)
        next_bits(chance)
    if not habits.own_entry:
        habits.canonical_move = NO_MOVE
        return _obey(habits, position, NO_MOVE)
    if own == NO_MOVE:
        own = ask(habits.own_entry, habits.own_at, game, position)
    copy_position(game, canonical, position)
    # Facts are only true of legal moves, and the loop must see an illegal one as it is.
    if not any_game.apply(game, canonical, own):
        return own
    copy_position(game, canonical, position)
    swap = any_game.canonicalize(game, canonical, own)
    habits.canonical_move = own ^ swap
    move = _obey(habits, canonical, own ^ swap)
    chance.stream = any_game.chance_of(game, canonical).stream
    return move ^ swap


def _stored(line: Line, steps: StepTable) -> tuple[int, int, int]:
    if line.sign:
        return steps.add(line.condition), line.sign, steps.add(line.when)
    start = steps.add(line.condition, *((NO, YES) if line.verb == "avoid" else (YES, NO)))
    return steps.add(line.when, start), 0, YES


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
    rows, canonical, random = steps.array, new_struct(mechanics.POSITION), None
    reader = game.facts.reader if len(rows) or options else None
    habits["game"] = any_game.function_table(mechanics, reader)
    habits["affordable"] = len(game.facts) if reader and game.facts.affordable else _NO_FACT
    habits["steps_at"], habits["ranking_at"] = rows.ctypes.data, address(ranking)
    habits["canonical_at"] = address(canonical)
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
        if own.families:
            habits["families_entry"] = entry_address(own.families, *kinds, own.kind)
    return bot_for_any_game(
        _choose_by_habits,
        HABITS,
        habits,
        keep_alive=(own, random, rows, ranking, canonical),
        uses_chance=bool(habits["mistakes"] or (own and own.uses_chance)),
    )
