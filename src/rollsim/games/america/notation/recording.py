"""A simulated game as records, one for each sheet."""

from collections.abc import Sequence

from rollsim.engine.game import GameRecord, Playback
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.rules.stepping import Step, step_of


def log_of(match: Playback, index: int) -> list[Step]:
    return [step_of(state.position, move) for state, move in match.steps(index) if move != NO_MOVE]


def record(table: Table, matches: Sequence[Playback], index: int) -> list[GameRecord]:
    sheets = [write_record(table.game, m.table.rules, log_of(m, index)) for m in matches]
    if len(sheets) == 1:
        return sheets
    return [{"seat": number} | sheet for number, sheet in enumerate(sheets, 1)]
