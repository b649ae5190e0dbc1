"""A question put to a game: where it arises, the game is played on once for each option.

The asked player's seats are played by a policy that forks the game before it moves. Every branch
meets the dice that the game itself goes on to meet, so the player's own move needs no branch, and
neither does an option that makes the same move.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import address, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.any_game import ask, copy_position
from rollsim.engine.conditions import StepTable
from rollsim.engine.game import Played
from rollsim.engine.habits.lines import Line
from rollsim.engine.loop import ENDLESS, MATCH, NOBODY, IllegalMoveError, play_out
from rollsim.engine.protocol import MAX_SEATS, NO_MOVE, bot_for_any_game
from rollsim.engine.reading import READING, begin, holds
from rollsim.engine.stepping import Stepper
from rollsim.engine.totals import Totals
from rollsim.errors import RollsimError
from rollsim.inputs.condition_parser import MAX_COMPARISONS
from rollsim.inputs.conditions import Condition
from rollsim.luck import meter as luck_meter
from rollsim.players.obeying import HABITS, MAX_OPTIONS, NO_OPTION, has_a_move, obeying
from rollsim.simulation.match import Match
from rollsim.simulation.rivals import RIVALS
from rollsim.stats.wins import WIN_UNIT

MAX_GROUPINGS = 2
NO_SEAT = -1

# The columns of a row. A fork has a row whose branch is FORK, and one for each branch played:
# an option's number if it is taken once, or AS_HABIT more if it is a habit from there on.
# In one game, equal signatures mean the same move at the same decision.
# LUCK is that of the whole game through the branch, as the bits of a float.
GAME, BRANCH, SIGNATURE, SCORE, UTILITY, WINS, LUCK, GROUP = range(8)
FORK, AS_HABIT = -1, MAX_OPTIONS
_COLUMNS = GROUP + MAX_GROUPINGS
_LIKELY_ROWS = 1 << 21  # Memory that is not written to costs nothing.
_WANTED = -1

_ROWS = layout(rows=(np.int64, (1 << 24, _COLUMNS)))  # as many are there as `capacity` says
_FLOAT_ROWS = layout(rows=(np.float64, (1 << 24, _COLUMNS)))
_LUCKS = layout(by_seat=(np.float64, MAX_SEATS))
_SEATS = layout(by_game=(np.int64, 1 << 24))
COUNTS = layout(
    decisions=np.int64,
    part_held=(np.int64, MAX_COMPARISONS),  # by part of `when`
    parts_held=(np.int64, MAX_COMPARISONS),  # with all the parts before it
    possible=(np.int64, MAX_OPTIONS),  # where `when` held
    differing=np.int64,  # forks where the options do not all make one move
)
_POSITIONS = "before_at", "after_at", "canonical_at", "example_at"
_ASKING = layout(
    habits_entry=np.int64,
    habits_at=np.int64,
    branch_entry=np.int64,  # the habits, as the match must call them
    branch_at=np.int64,
    match_at=np.int64,
    rivals_at=np.int64,  # 0 unless the seat plays apart and watches its rivals
    meter_at=np.int64,
    **dict.fromkeys(_POSITIONS, np.int64),
    asks_once=np.int64,  # The policy has state, and must not think twice about one decision.
    branch_count=np.int64,
    branch=np.int64,  # the latest, as in a row
    left_out=np.int64,  # the branches that are not played, as bits
    dice_seed=np.int64,
    seats=np.int64,
    asked_at=np.int64,
    period=np.int64,
    part_count=np.int64,
    parts=(np.int64, MAX_COMPARISONS),
    grouping_count=np.int64,
    groupings=(np.int64, MAX_GROUPINGS),
    rows_at=np.int64,
    capacity=np.int64,
    row_count=np.int64,  # Past the capacity, rows are only counted.
    game=np.int64,
    begun=np.int64,  # the options whose habit has parted from this game, as bits
    group=(np.int64, MAX_GROUPINGS),
    moves=(np.int64, MAX_OPTIONS + 1),
    once_rows=(np.int64, MAX_OPTIONS),
    counts=COUNTS,
    example_game=np.int64,
    must_differ=np.int64,
    example_moves=(np.int64, MAX_OPTIONS + 1),
)
_play_out = play_out(any_game, luck_meter, any_game)


class EndlessBranchError(RollsimError):
    """A game went on for ever under one of the options. The argument is the branch's number."""


@inline
def _when_holds(asking: Struct, habits: Struct, position: int) -> bool:
    asking.counts.decisions += 1
    reading, so_far = local(READING), True
    begin(reading, habits.game, position, habits.steps_at)
    for part in range(asking.part_count):
        held = holds(reading, asking.parts[part])
        so_far &= held
        asking.counts.part_held[part] += held
        asking.counts.parts_held[part] += so_far
    return so_far


@routine
def _add_row(asking: Struct, branch: int, signature: int) -> bool:
    """False if there is no room for it."""
    asking.row_count += 1
    if asking.row_count > asking.capacity:
        return False
    rows, row = struct_at(_ROWS, asking.rows_at).rows, asking.row_count - 1
    rows[row, GAME], rows[row, BRANCH], rows[row, SIGNATURE] = asking.game, branch, signature
    rows[row, LUCK] = 0
    for column in range(GROUP, _COLUMNS):
        rows[row, column] = asking.group[column - GROUP]
    return True


@inline
def _play_branch(asking: Struct, game: Struct, position: int, move: int) -> None:
    """Make the move and play on in the real position, so that any failure is blamed as usual."""
    match, seat = struct_at(MATCH, asking.match_at), any_game.to_move(game, position)
    player = match.thinking
    entry, memory = match.entries[player], match.memories[player]
    match.entries[player], match.memories[player] = asking.branch_entry, asking.branch_at
    match.thinking, match.move = NOBODY, move
    if not any_game.apply(game, position, move):
        raise IllegalMoveError
    asking.branch_count = match.branch = asking.branch_count + 1
    meter, so_far = struct_at(luck_meter.METER, asking.meter_at), local(_LUCKS).by_seat
    for each in range(meter.seats):
        so_far[each] = meter.luck[each]
    luck_meter.after_move(game, position, seat, move, meter)
    if _play_out(game, position, match, draw(asking.dice_seed, match.game), meter) == ENDLESS:
        raise EndlessBranchError
    match.branch = 0
    match.thinking, match.entries[player], match.memories[player] = player, entry, memory
    utility, ahead, level = any_game.utility(game, position, seat), 0, 0
    for other in range(asking.seats):
        ahead += any_game.utility(game, position, other) > utility
        level += any_game.utility(game, position, other) == utility
    if asking.rivals_at:
        rivals = struct_at(RIVALS, asking.rivals_at)
        ahead, level = rivals.best > utility, level + (rivals.best == utility) * rivals.best_count
    rows, row = struct_at(_ROWS, asking.rows_at).rows, asking.row_count - 1
    rows[row, SCORE], rows[row, UTILITY] = any_game.score(game, position, seat), utility
    rows[row, WINS] = 0 if ahead else WIN_UNIT // level
    struct_at(_FLOAT_ROWS, asking.rows_at).rows[row, LUCK] = meter.luck[seat]
    for each in range(meter.seats):
        meter.luck[each] = so_far[each]


@inline
def _fork(asking: Struct, habits: Struct, position: int, origin: int, own: int) -> None:
    """Play the branches that leave `origin`. They overwrite `position`."""
    game, rows = habits.game, struct_at(_ROWS, asking.rows_at).rows
    match = struct_at(MATCH, asking.match_at)
    for option in range(habits.option_count):
        copy_position(game, position, origin)
        habits.option, habits.own_move = option, own if asking.asks_once else NO_MOVE
        # To change the order of the dice a policy is asked again, which its state must not feel.
        asking.branch_count = match.branch = asking.branch_count + 1
        move = asking.moves[option] = ask(asking.habits_entry, asking.habits_at, game, position)
        match.branch = 0
        habits.own_move, stream = NO_MOVE, any_game.chance_of(game, position).stream
        twin = 0
        while asking.moves[twin] != move:
            twin += 1
        asking.once_rows[option] = asking.row_count
        for branch in option, AS_HABIT + option:
            if move == own or (asking.left_out | asking.begun << AS_HABIT) >> branch & 1:
                continue
            if not _add_row(asking, branch, draw(asking.counts.decisions, move)):
                continue
            if branch == option and twin < option and not asking.left_out >> twin & 1:
                for column in SCORE, UTILITY, WINS, LUCK:
                    rows[asking.row_count - 1, column] = rows[asking.once_rows[twin], column]
                continue
            asking.branch, habits.option = branch, NO_OPTION if branch == option else option
            copy_position(game, position, origin)
            any_game.chance_of(game, position).stream = stream
            _play_branch(asking, game, position, move)
        asking.begun |= (move != own) << option
    habits.option = NO_OPTION


@inline
def _note_example(asking: Struct, habits: Struct, swap: int) -> None:
    differs = False
    for option in range(1, max(habits.option_count, 2)):
        differs |= asking.moves[option] != asking.moves[0]
    asking.counts.differing += differs
    if asking.example_game == _WANTED and (differs or not asking.must_differ):
        asking.example_game = asking.game
        copy_position(habits.game, asking.example_at, asking.canonical_at)
        for option in range(habits.option_count + 1):
            asking.example_moves[option] = asking.moves[option] ^ swap


@kernel
def _fork_and_choose(setup: int, position: int, asking: Struct) -> int:
    habits, index = struct_at(HABITS, asking.habits_at), struct_at(MATCH, asking.match_at).game
    habits.asked_seat = struct_at(_SEATS, asking.asked_at).by_game[index % asking.period]
    game, canonical = habits.game, asking.canonical_at
    before, after = asking.before_at, asking.after_at
    game.setup = setup
    copy_position(game, before, position)
    own = ask(asking.habits_entry, asking.habits_at, game, position)
    copy_position(game, canonical, before)
    is_asked = any_game.to_move(game, before) == habits.asked_seat
    if not (is_asked and any_game.apply(game, canonical, own)):
        return own
    copy_position(game, canonical, before)
    swap = any_game.canonicalize(game, canonical, own)
    if not _when_holds(asking, habits, canonical):
        return own
    arises = True
    for option in range(habits.option_count):
        is_possible = has_a_move(habits, canonical, option, own ^ swap)
        asking.counts.possible[option] += is_possible
        arises &= is_possible
    if not arises:
        return own
    asking.begun, asking.game = asking.begun if asking.game == index else 0, index
    for which in range(asking.grouping_count):
        asking.group[which] = any_game.fact(game, canonical, NO_MOVE, asking.groupings[which])
    _add_row(asking, FORK, 0)
    copy_position(game, after, position)
    _fork(asking, habits, position, after if asking.asks_once else before, own)
    copy_position(game, position, after)
    asking.moves[habits.option_count] = own
    _note_example(asking, habits, swap)
    return own


@dataclass(frozen=True)
class Example:
    game: int  # its index
    state: Stepper
    moves: list[int]  # by option, and then the player's own


class Forking:
    """A match in which one player is asked. `asked` is the seat, or NO_SEAT, by game in turn.

    The branches with the numbers in `left_out` are not played.
    """

    def __init__(
        self,
        match: Match,
        player: int,
        asked: ArrayLike,
        when: Condition,
        options: Sequence[Sequence[Line]],
        by: Sequence[str],
        left_out: Collection[int] = (),
    ) -> None:
        game, table, asking = match.game, match.table, new_struct(_ASKING)
        self.match, self._asking, self._asked = match, asking, np.array(asked, np.int64)
        self._option_count = len(options)
        self._meter = match.meter.struct if match.meter else new_struct(luck_meter.METER)
        asking["meter_at"] = address(self._meter)
        self._positions = {name: new_struct(game.mechanics.POSITION) for name in _POSITIONS}
        for name, position in self._positions.items():
            asking[name] = address(position)
        steps = StepTable(game.facts, table.rules)
        for count, name, values in [
            ("part_count", "parts", [steps.add(part) for part in when.parts]),
            ("grouping_count", "groupings", [list(game.facts).index(name) for name in by]),
        ]:
            asking[count], asking[name][: len(values)] = len(values), values
        asking["asks_once"] = has_state = match.bots[player].follows_match
        own = match.bots[player] if has_state else game.own_bot(table.players[player], table)
        match.play_again = lambda other, *games: Forking(
            other, player, asked, when, options, by, left_out
        ).play(*games)
        limited = [[replace(first, when=when), *rest] for first, *rest in options]
        habits = obeying(game, table.players[player], table, own, steps, limited)
        asking["habits_entry"], asking["habits_at"] = habits.entry, habits.memory_address
        in_branches = match.seated(habits)
        asking["branch_entry"], asking["branch_at"] = in_branches.entry, in_branches.memory_address
        asking["rivals_at"] = address(match.rivals.struct) if match.rivals else 0
        asking["match_at"], asking["dice_seed"] = address(match.struct), match.dice_seed
        asking["asked_at"], asking["period"] = self._asked.ctypes.data, len(self._asked)
        asking["seats"], asking["left_out"] = len(table.seats), sum(1 << n for n in left_out)
        match.bots[player] = bot_for_any_game(
            _fork_and_choose, _ASKING, asking, keep_alive=in_branches
        )

    def play(self, start: int, stop: int) -> tuple[Played, np.ndarray, Totals]:
        """The games as they went, the rows of their forks, and the COUNTS."""
        needed, rows = _LIKELY_ROWS, np.empty(0)
        while len(rows) < needed:
            rows = np.empty((needed, _COLUMNS), np.int64)
            played, needed = self._play(start, stop, rows), int(self._asking["row_count"])
        counts = self._asking["counts"]
        return played, rows[:needed], {name: np.array(counts[name]) for name in COUNTS.fields}

    def example(self, start: int, stop: int, must_differ: bool) -> Example | None:
        """The first fork in these games. No branch is played."""
        asking = self._asking
        asking["example_game"], asking["must_differ"] = _WANTED, must_differ
        self._play(start, stop, np.empty(0))
        index, asking["example_game"] = int(asking["example_game"]), 0
        state = replace(self.match.latest, position=self._positions["example_at"].copy())
        moves = asking["example_moves"][: self._option_count + 1].tolist()
        return None if index == _WANTED else Example(index, state, moves)

    def _play(self, start: int, stop: int, rows: np.ndarray) -> Played:
        asking = self._asking
        asking["rows_at"], asking["capacity"] = rows.ctypes.data, len(rows)
        asking["row_count"] = asking["begun"] = 0
        asking["counts"] = new_struct(COUNTS)
        try:
            return self.match.play(start, stop)
        except EndlessBranchError:
            raise EndlessBranchError(int(asking["branch"])) from None
