"""Saying in which cell or trial a policy or game failed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rollsim.engine.table import Table
from rollsim.errors import InputError, PolicyError
from rollsim.experiment.model import Cell
from rollsim.plugins.user_code.errors import CodeError


@contextmanager
def naming_values(place_of: Callable[[Table | None], str]) -> Iterator[None]:
    """Add a line to a failure's message. `place_of` gets the table that failed, if it is known."""
    try:
        yield
    except (PolicyError, CodeError, InputError) as error:
        if place := place_of(error.table if isinstance(error.table, Table) else None):
            line, error.table = f"\nThis happened in {place}.", None
            if isinstance(error, CodeError):
                error.cause += line
            else:
                error.args = (f"{error}{line}",)
        raise


def cell_at_fault(cells: Iterable[Cell], failed: Table | None) -> Cell | None:
    """The first cell with the table that failed. Where seats play apart, that is one seat."""
    return next((cell for cell in cells if failed and _plays(cell.table, failed)), None)


def _plays(table: Table, failed: Table) -> bool:
    seats, failed_seats = ([(p.name, p.settings) for p in t.seats] for t in (table, failed))
    if len(failed_seats) == 1:
        return failed_seats[0] in seats and table.rules | failed.seats[0].rules == failed.rules
    return (seats, table.rules) == (failed_seats, failed.rules)


def cell_place(cells: Iterable[Cell], failed: Table | None) -> str:
    """The failed cell in words, or nothing if the experiment has no case or sweep."""
    cell = cell_at_fault(cells, failed)
    return f"cell {cell.number} ({cell.point.label})" if cell and cell.point.label else ""
