"""Playing a table. Players never affect one another, so each sheet is played on its own."""

from collections.abc import Iterator

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, new_struct
from rollsim.engine.game import GameRecord, Played
from rollsim.engine.table import Player, Table
from rollsim.engine.tallies import Tallies, add_tallies
from rollsim.engine.user_code.hooks import crashed, moved_illegally
from rollsim.games.america.notation.faults import explain_fault
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.policies.catalog import make_brain
from rollsim.games.america.rules.engine import SEAT, IllegalMoveError, play_games
from rollsim.games.america.rules.options import MAX_POWERS, POWERS
from rollsim.games.america.rules.position import TURNS_PER_ROUND, make_setup

_TIE_BREAK_SPAN = len(POWERS) * MAX_POWERS + 1


def play(table: Table, seed: int, start: int, stop: int) -> Played:
    scores = np.empty((len(table.seats), stop - start), np.int64)
    spent = np.empty_like(scores)
    details: Tallies = {}
    for index, seat in zip(
        table.seatings[0], _sheets(table, seed, start, scores, spent), strict=True
    ):
        sums = {
            f"{index}/spent": seat["spent"][:, : table.rules["rounds"]],
            f"{index}/unfilled": seat["unfilled"][: len(table.rules["map"].states)],
            f"{index}/sheets": np.array(stop - start),
        }
        add_tallies(details, sums)
    return Played(scores, -(scores * _TIE_BREAK_SPAN + spent), details)


def record(table: Table, seed: int, index: int) -> list[GameRecord]:
    scores, spent = np.empty((2, len(table.seats), 1), np.int64)
    dice = 2 * TURNS_PER_ROUND * table.rules["rounds"]
    records = [
        write_record(table.game, table.rules, seat["log"][:dice].tolist())
        for seat in _sheets(table, seed, index, scores, spent)
    ]
    if len(records) == 1:
        return records
    return [{"seat": number} | sheet for number, sheet in enumerate(records, 1)]


def _sheets(
    table: Table, seed: int, start: int, scores: np.ndarray, spent: np.ndarray
) -> Iterator[Struct]:
    """Fill in each seat's line of `scores` and `spent`, and yield its SEAT record."""
    setup = make_setup(table.rules)
    brains = {player.name: make_brain(player, table.rules) for player in table.players}
    earlier: dict[str, tuple[int, Struct]] = {}
    for number, player in enumerate(table.seats):
        brain = brains[player.name]
        if player.name in earlier and not brain.uses_chance:
            twin, seat = earlier[player.name]
            scores[number], spent[number] = scores[twin], spent[twin]
        else:
            seat = new_seat(brain)
            seeds = seed_for(seed, "dice"), seed_for(seed, f"policy/{number}")
            try:
                play_games(setup, seat, *seeds, start, scores[number], spent[number])
            except Exception as error:
                if seat["position"]["bag"] == 0:  # No game began, so the policy is not to blame.
                    raise
                raise _blame(table, player, setup, seat, error) from None
            earlier[player.name] = number, seat
        yield seat


def new_seat(brain: Brain) -> Struct:
    """A SEAT record for this brain, which the caller must keep alive."""
    seat = new_struct(SEAT)
    seat["entry"], seat["memory"] = brain.entry, brain.memory_address
    return seat


def _blame(
    table: Table, player: Player, setup: Struct, seat: Struct, error: Exception
) -> Exception:
    if not isinstance(error, IllegalMoveError):
        return crashed(player, int(seat["game"]), error)
    position = seat["position"]
    finished_rounds, turn = divmod(int(position["turn"]), TURNS_PER_ROUND)
    why = explain_fault(table.rules["map"], setup, position, int(seat["move"]))
    when = f"round {finished_rounds + 1}, turn {turn + 1}"
    return moved_illegally(player, int(seat["game"]), when, why)
