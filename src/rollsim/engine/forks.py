"""A question put to a game: where it arises, the game is played on once for each option.

The asked player's seats are played by a policy that forks the game before it moves. Every branch
meets the dice that the game itself goes on to meet, so the player's own move needs no branch, and
neither does an option that makes the same move.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rollsim.compiled import structs
from rollsim.compiled.bits import wide
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import address, copy_struct, layout, local, new_struct, struct_at
from rollsim.engine import no_details
from rollsim.engine.conditions import STEPS, YES, StepTable, outcome_of
from rollsim.engine.game import WIN_UNIT, Played
from rollsim.engine.habits.lines import Line
from rollsim.engine.habits.obeying import HABITS, MAX_OPTIONS, NO_OPTION, has_a_move, obeying
from rollsim.engine.loop import MATCH, NOBODY, IllegalMoveError, play_out
from rollsim.engine.match import Match
from rollsim.engine.protocol import NO_MOVE, Mechanics, brain_of, kernel_per_game, routine_per_game
from rollsim.engine.stepping import Stepper
from rollsim.engine.tallies import Tallies
from rollsim.inputs.condition_parser import MAX_COMPARISONS
from rollsim.inputs.conditions import Condition

MAX_GROUPINGS = 2
NO_SEAT = -1

# The columns of a row. A fork has a row whose branch is FORK, and one for each branch played:
# an option's number if it is taken once, or MAX_OPTIONS more if it is a habit from there on.
# In one game, equal signatures mean the same move at the same decision.
GAME, BRANCH, SIGNATURE, SCORE, MERIT, WINS, GROUP = range(7)
FORK = -1
_COLUMNS = GROUP + MAX_GROUPINGS
_LIKELY_ROWS = 1 << 21  # memory that is not written to costs nothing
_WANTED = -1
_ROWS = layout(rows=(np.int64, (1 << 24, _COLUMNS)))  # as many are there as `capacity` says
_SEATS = layout(by_game=(np.int64, 1 << 24))

COUNTS = layout(
    decisions=np.int64,
    part_held=(np.int64, MAX_COMPARISONS),  # by part of `when`
    parts_held=(np.int64, MAX_COMPARISONS),  # with all the parts before it
    possible=(np.int64, MAX_OPTIONS),  # where `when` held
    differing=np.int64,  # forks where the options do not all make one move
)
_ASKING = layout(
    habits_entry=np.int64,
    habits_at=np.int64,
    match_at=np.int64,
    asks_once=np.int64,  # the policy has state, and must not think twice about one decision
    branches=np.int64,
    dice_seed=np.int64,
    seats=np.int64,
    asked_at=np.int64,
    period=np.int64,
    part_count=np.int64,
    parts=(np.int64, MAX_COMPARISONS),
    option_count=np.int64,
    grouping_count=np.int64,
    groupings=(np.int64, MAX_GROUPINGS),
    rows_at=np.int64,
    capacity=np.int64,
    row_count=np.int64,  # past the capacity, rows are only counted
    game=np.int64,
    begun=np.int64,  # the options whose habit has parted from this game, as bits
    group=(np.int64, MAX_GROUPINGS),
    moves=(np.int64, MAX_OPTIONS + 1),
    counts=COUNTS,
    example_at=np.int64,
    example_game=np.int64,
    must_differ=np.int64,
    example_moves=(np.int64, MAX_OPTIONS + 1),
)
_MADE = layout(rows=(np.int64, MAX_OPTIONS))


@routine_per_game
def _holds(facts: Any) -> Callable[..., bool]:
    outcome = outcome_of(facts)

    def holds(setup: Struct, position: Struct, asking: Struct, steps: Struct) -> bool:
        asking.counts.decisions += 1
        so_far = True
        for part in range(asking.part_count):
            held = outcome(setup, position, wide(NO_MOVE), steps, asking.parts[part]) == YES
            so_far &= held
            asking.counts.part_held[part] += held
            asking.counts.parts_held[part] += so_far
        return so_far

    return holds


@routine_per_game
def _branch(game: Mechanics) -> Callable[..., None]:
    play = play_out(game, no_details)

    def branch(setup: Struct, position: Struct, asking: Struct, move: int, row: Any) -> None:
        """Make the move and play on, in place, so that any failure is blamed as usual."""
        match, seat = struct_at(MATCH, asking.match_at), game.to_move(setup, position)
        player, entry, memory = (
            match.thinking,
            match.entries[match.thinking],
            match.memories[match.thinking],
        )
        match.entries[player], match.memories[player] = asking.habits_entry, asking.habits_at
        match.thinking, match.move = NOBODY, move
        if not game.apply(setup, position, move):
            raise IllegalMoveError
        asking.branches = match.branch = asking.branches + 1
        play(setup, position, match, draw(asking.dice_seed, match.game), 0)
        match.branch = 0
        match.thinking, match.entries[player], match.memories[player] = player, entry, memory
        row[SCORE], row[MERIT] = (
            game.score(setup, position, seat),
            game.merit(setup, position, seat),
        )
        ahead = level = 0
        for other in range(asking.seats):
            ahead += game.merit(setup, position, other) > row[MERIT]
            level += game.merit(setup, position, other) == row[MERIT]
        row[WINS] = 0 if ahead else WIN_UNIT // level

    return branch


@routine_per_game
def _fork(game: Mechanics) -> Callable[..., None]:
    branch = _branch(game)

    def fork(
        setup: Struct, position: Struct, asking: Struct, before: Struct, own: int, is_once: bool
    ) -> None:
        """Play the branches that leave the position `before`. They use `position` as they go."""
        habits, rows = struct_at(HABITS, asking.habits_at), struct_at(_ROWS, asking.rows_at).rows
        chosen, made = local(game.POSITION), local(_MADE)
        for option in range(asking.option_count):
            copy_struct(chosen, before)
            habits.option, habits.own_move = option, own if asking.asks_once else NO_MOVE
            move = asking.moves[option] = structs.call_policy(
                asking.habits_entry, asking.habits_at, setup, chosen
            )
            twin, habits.own_move = 0, NO_MOVE
            while asking.moves[twin] != move:
                twin += 1
            made.rows[option], starts_habit = asking.row_count, not asking.begun >> option & 1
            for number, is_due in (option, is_once), (MAX_OPTIONS + option, starts_habit):
                if move == own or not is_due:
                    continue
                asking.row_count += 1
                if asking.row_count > asking.capacity:
                    continue
                row = rows[asking.row_count - 1]
                row[GAME], row[BRANCH] = asking.game, number
                row[SIGNATURE] = draw(asking.counts.decisions, move)
                for column in range(GROUP, _COLUMNS):
                    row[column] = asking.group[column - GROUP]
                if number == option and twin < option:
                    for column in SCORE, MERIT, WINS:
                        row[column] = rows[made.rows[twin], column]
                    continue
                habits.option = NO_OPTION if number == option else option
                copy_struct(position, chosen)
                branch(setup, position, asking, move, row)
            asking.begun |= (move != own) << option
        habits.option = NO_OPTION

    return fork


@kernel_per_game
def _choose(game: Mechanics, facts: Any) -> Callable[..., int]:
    holds, has_move, fork, value = _holds(facts), has_a_move(game, facts), _fork(game), facts.value

    def fork_and_choose(setup: Struct, position: Struct, asking: Struct) -> int:
        habits, index = struct_at(HABITS, asking.habits_at), struct_at(MATCH, asking.match_at).game
        habits.asked_seat = struct_at(_SEATS, asking.asked_at).by_game[index % asking.period]
        before, after, faced = local(game.POSITION), local(game.POSITION), local(game.POSITION)
        copy_struct(before, position)
        own = structs.call_policy(asking.habits_entry, asking.habits_at, setup, position)
        copy_struct(faced, before)
        if game.to_move(setup, before) != habits.asked_seat or not game.apply(setup, faced, own):
            return own
        copy_struct(faced, before)
        turned = game.face(faced, own)
        if not holds(setup, faced, asking, struct_at(STEPS, habits.steps_at)):
            return own
        asking.begun, asking.game = asking.begun * (asking.game == index), index
        is_once = True
        for option in range(asking.option_count):
            can = has_move(setup, faced, habits, option, own ^ turned)
            asking.counts.possible[option] += can
            is_once &= can
        for which in range(asking.grouping_count):
            asking.group[which] = value(setup, faced, wide(NO_MOVE), asking.groupings[which])
        asking.row_count += is_once
        if is_once and asking.row_count <= asking.capacity:
            row = struct_at(_ROWS, asking.rows_at).rows[asking.row_count - 1]
            row[GAME], row[BRANCH] = index, FORK
            for column in range(GROUP, _COLUMNS):
                row[column] = asking.group[column - GROUP]
        copy_struct(after, position)
        fork(setup, position, asking, after if asking.asks_once else before, own, is_once)
        copy_struct(position, after)
        asking.moves[asking.option_count], differs = own, False
        for option in range(1, max(asking.option_count, 2)):
            differs |= asking.moves[option] != asking.moves[0]
        asking.counts.differing += is_once and differs
        if is_once and asking.example_game == _WANTED and (differs or not asking.must_differ):
            asking.example_game = index
            copy_struct(struct_at(game.POSITION, asking.example_at), faced)
            for option in range(asking.option_count + 1):
                asking.example_moves[option] = asking.moves[option] ^ turned
        return own

    return fork_and_choose


@dataclass(frozen=True)
class Example:
    game: int  # its index
    state: Stepper
    moves: list[int]  # by option, and then the player's own


class Forking:
    """A match in which one player is asked. `asked` is the seat, or NO_SEAT, by game in turn."""

    def __init__(
        self,
        match: Match,
        player: int,
        asked: ArrayLike,
        when: Condition,
        options: Sequence[Sequence[Line]],
        by: Sequence[str],
    ) -> None:
        game, table, asking = match.game, match.table, new_struct(_ASKING)
        self.match, self._asking, self._asked = match, asking, np.array(asked, np.int64)
        steps = StepTable(game.facts, table.rules)
        for count, name, values in [
            ("part_count", "parts", [steps.add(part) for part in when.parts]),
            ("grouping_count", "groupings", [list(game.facts).index(name) for name in by]),
        ]:
            asking[count], asking[name][: len(values)] = len(values), values
        asking["asks_once"] = has_state = match.brains[player].follows_match
        own = match.brains[player] if has_state else game.own_brain(table.players[player], table)
        match.play_again = lambda other, *games: Forking(
            other, player, asked, when, options, by
        ).play(*games)
        guarded = [[replace(first, when=when), *rest] for first, *rest in options]
        habits = obeying(game, table.players[player], table, own, steps, guarded)
        asking["habits_entry"], asking["habits_at"] = habits.entry, habits.memory_address
        asking["match_at"], asking["dice_seed"] = address(match.struct), match.dice_seed
        asking["asked_at"], asking["period"] = self._asked.ctypes.data, len(self._asked)
        asking["seats"], asking["option_count"] = len(table.seats), len(options)
        choose = _choose(game.mechanics, game.facts)
        match.brains[player] = brain_of(choose, game.mechanics, _ASKING, asking, keep_alive=habits)

    def play(self, start: int, stop: int) -> tuple[Played, np.ndarray, Tallies]:
        """The games as they went, the rows of their forks, and the COUNTS."""
        needed, rows = _LIKELY_ROWS, np.empty(0)
        while len(rows) < needed:
            rows = np.empty((needed, _COLUMNS), np.int64)
            played, needed = self._play(start, stop, rows), int(self._asking["row_count"])
        counts = self._asking["counts"]
        return played, rows[:needed], {name: np.array(counts[name]) for name in COUNTS.fields}

    def example(self, start: int, stop: int, must_differ: bool) -> Example | None:
        """The first fork in these games. No branch is played."""
        asking, state = self._asking, self.match.latest.copy()
        asking["example_at"], asking["example_game"] = address(state.position), _WANTED
        asking["must_differ"] = must_differ
        self._play(start, stop, np.empty(0))
        index, asking["example_game"] = int(asking["example_game"]), 0
        moves = asking["example_moves"][: asking["option_count"] + 1].tolist()
        return None if index == _WANTED else Example(index, state, moves)

    def _play(self, start: int, stop: int, rows: np.ndarray) -> Played:
        asking = self._asking
        asking["rows_at"], asking["capacity"] = rows.ctypes.data, len(rows)
        asking["row_count"] = asking["begun"] = 0
        asking["counts"] = new_struct(COUNTS)
        return self.match.play(start, stop)
