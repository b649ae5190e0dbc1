"""A recorded game told move by move, for `replay` and for the report's sample game."""

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.notation.moves import parse_move
from rollsim.games.america.notation.powers import powers_spent
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.position import TURNS_PER_ROUND, make_setup
from rollsim.games.america.rules.stepping import score_of, sheets_of
from rollsim.report.content import Figure, Listing, Paragraph, Section
from rollsim.text.words import counted


def narrate(table: Table, record: GameRecord) -> list[str]:
    """A generated record as lines of text, ending with the sheet."""
    sheet_map = table.rules["map"]
    turns, sheets = _replayed(table, record)
    width = max(map(len, turns), default=0)
    lines = [_player(table, record)]
    for turn, text in enumerate(turns):
        if turn % TURNS_PER_ROUND == 0:
            lines.append(f"Round {turn // TURNS_PER_ROUND + 1}")
        spent = powers_spent(sheets[turn], sheets[turn + 1])
        lines.append(f"  {text:<{width}}  spends {spent}" if spent else f"  {text}")
    lines += ["", f"Score: {_score_words(sheets[-1])}", ""]
    return lines + sheet_text(sheet_map, sheets[-1])


def sample_section(table: Table, records: list[GameRecord]) -> Section:
    """The first seat's game, drawn on the map at half time and at the end."""
    sheet_map, rounds = table.rules["map"], table.rules["rounds"]
    turns, sheets = _replayed(table, records[0])
    panels = [
        sheet_sketch(sheet_map, sheets[n * TURNS_PER_ROUND], f"After round {n}", is_narrow=True)
        for n in sorted({(rounds + 1) // 2, rounds})
    ]
    opening = Paragraph(
        f"One game as {_player(table, records[0])} played it, to show the style of play. "
        f"It ends with {_score_words(sheets[-1])}."
    )
    caption = "The sheet as the game goes on. A circled number is guarded."
    figure = Figure("sample-game", caption, panels, is_narrow=True)
    return Section("A sample game", [opening, figure, _moves_listing(turns, sheets)])


def _moves_listing(turns: list[str], sheets: list[Struct]) -> Listing:
    rows = []
    for start in range(0, len(turns), TURNS_PER_ROUND):
        end = start + TURNS_PER_ROUND
        spent = powers_spent(sheets[start], sheets[end])
        rows.append([str(end // TURNS_PER_ROUND), *turns[start:end], spent])
    columns = ["Round", "Turn 1", "Turn 2", "Turn 3", "Powers spent"]
    caption = "Each die and where it went, in the order resolved. A '+' is a dupe."
    return Listing(columns, rows, caption)


def _score_words(sheet: Struct) -> str:
    crossed, blank = (len(members(sheet[kind])) for kind in ("crossed", "blank"))
    return f"{counted(score_of(sheet), 'X')} ({crossed} crossed out, {blank} left blank)"


def _replayed(table: Table, record: GameRecord) -> tuple[list[str], list[Struct]]:
    """Each turn as text, and the sheet before the first and after each."""
    log = [parse_move(table.rules["map"], move) for turn in record["turns"] for move in turn]
    # The record has the powers of its player's handicap.
    setup = make_setup(table.rules | {power: int(record["rules"][power]) for power in POWERS})
    return [", ".join(turn) for turn in record["turns"]], sheets_of(setup, log)


def _player(table: Table, record: GameRecord) -> str:
    seat = int(record.get("seat", 1))
    name = table.seats[seat - 1].name
    return f"{name} (seat {seat})" if len(table.seats) > 1 else name
