"""A simulated game as records, one for each sheet."""

from rollsim.engine.game import GameRecord
from rollsim.engine.match import Match, matches
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.rules.stepping import Step, step_of


def log_of(match: Match, index: int) -> list[Step]:
    return [step_of(state.position, move) for state, move in match.steps(index) if move != NO_MOVE]


def record(table: Table, seed: int, index: int) -> list[GameRecord]:
    sheets = [
        write_record(table.game, m.table.rules, log_of(m, index)) for m in matches(table, seed)
    ]
    if len(sheets) == 1:
        return sheets
    return [{"seat": number} | sheet for number, sheet in enumerate(sheets, 1)]
