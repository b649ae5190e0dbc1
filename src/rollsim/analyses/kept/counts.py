"""The key `keep`: how many of each cell's first games go into each game-by-game table."""

from collections.abc import Sequence

from rollsim.errors import InputError
from rollsim.experiment.model import Cell
from rollsim.inputs.node import Node
from rollsim.text.words import fold

ALL = "all"
MAX_ROWS = {"games": 1_000_000_000, "rounds": 1_000_000_000, "turns": 500_000_000}
_MOST_TYPED = 10**12

Keep = dict[str, int | str]  # a count or ALL, by table; those that keep nothing are left out


def read_keep(node: Node | None, games: int, cells: Sequence[Cell]) -> Keep:
    if node is None or (isinstance(node.value, str) and fold(node.value) == "none"):
        return {}
    if not node.is_mapping:
        raise node.expected("a mapping", "Write it like {games: all, rounds: 10000, turns: 1000}.")
    for key, _ in node.pairs():
        if key.text().isdigit():
            raise key.error("between braces, a comma ends a number. Write it in digits alone.")
    given = node.fields(MAX_ROWS, what="table")
    keep = {name: _count(given[name]) for name in MAX_ROWS if name in given}
    seats = sum(len(cell.table.seats) for cell in cells)
    # The other tables' rows are known only once a few games have been played.
    if fault := too_many_rows("games", kept_games(keep, "games", games), seats):
        raise given["games"].error(fault)
    return {name: count for name, count in keep.items() if count}


def too_many_rows(table: str, games: int, rows_each: float) -> str:
    """Why so many games cannot be kept, if so. One game of every cell makes `rows_each` rows."""
    if games * rows_each <= MAX_ROWS[table]:
        return ""
    return (
        f"'keep' asks for {games:,} games of each cell in the table '{table}', which makes about "
        f"{roughly(games * rows_each)} rows. The limit is {MAX_ROWS[table]:,}. "
        f"Write '{table}: {int(MAX_ROWS[table] // rows_each)}' or less."
    )


def roughly(rows: float) -> str:
    return f"{float(f'{rows:.2g}'):,.0f}"


def kept_games(keep: Keep, table: str, games: int) -> int:
    """Of a cell that plays `games`."""
    count = keep.get(table, 0)
    return min(count, games) if isinstance(count, int) else games


def _count(node: Node) -> int | str:
    if isinstance(node.value, str) and fold(node.value) in (ALL, "none"):
        return ALL if fold(node.value) == ALL else 0
    try:
        return node.integer(0, _MOST_TYPED)
    except InputError:
        allowed = f"'all' or a whole number of games, from 0 to {_MOST_TYPED:,}"
        raise node.expected(allowed, "Write a number in digits alone, like 1000.") from None
