"""The key `keep`: how many of each cell's first games go into each game-by-game table."""

from collections.abc import Sequence

from rollsim.errors import InputError
from rollsim.experiment.model import Cell
from rollsim.inputs.node import Node
from rollsim.text.words import fold

ALL = "all"
# Games over all cells, each counted once for each of its seats.
MAX_KEPT = {"games": 1_000_000_000, "rounds": 100_000_000, "turns": 10_000_000}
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
    given = node.fields(MAX_KEPT, what="table")
    keep = {name: _count(given[name]) for name in MAX_KEPT if name in given}
    seats = sum(len(cell.table.seats) for cell in cells)
    for name in keep:
        if (count := kept_games(keep, name, games)) * seats > MAX_KEPT[name]:
            raise given[name].error(
                f"'keep' asks for {count:,} games of each cell in the table '{name}', which makes "
                f"{count * seats:,} over all cells and seats. The limit is {MAX_KEPT[name]:,}. "
                f"Write '{name}: {MAX_KEPT[name] // seats}' or less."
            )
    return {name: count for name, count in keep.items() if count}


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
