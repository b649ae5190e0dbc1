"""The best few of many rows, kept in order by insertion.

A list is a tuple of int64 arrays of one length, which are its columns. Its owner counts the rows,
and keeps the best k by letting the count stop at k. The columns then need k + 1 places.
"""

import numpy as np

from rollsim.compiled.bits import select
from rollsim.compiled.jit import inline

HIGHEST_FIRST, LOWEST_FIRST = True, False
VACANT = -(1 << 62)  # marks a free place for `insert_distinct`


@inline
def insert(
    columns: tuple[np.ndarray, ...], count: int, row: tuple[int, ...], order: bool, keys: int = 1
) -> None:
    """Put a row among the first `count`, which are in order, behind any that tie with it.

    The first column decides the order. With `keys=2`, the second one breaks its ties.
    """
    place = count
    while place > 0:
        key = keys - 1 if row[0] == columns[0][place - 1] else 0
        held = columns[key][place - 1]
        if row[key] <= held if order == HIGHEST_FIRST else row[key] >= held:
            break
        for column in range(len(columns)):
            columns[column][place] = columns[column][place - 1]
        place -= 1
    for column in range(len(columns)):
        columns[column][place] = row[column]


@inline
def insert_distinct(entries: np.ndarray, size: int, entry: int) -> None:
    """Keep the `size` highest different entries of one column, which starts out VACANT.

    No branch depends on the entries, so this is the faster way to keep very few of very many.
    """
    for place in range(size):
        held = entries[place]
        entries[place] = max(held, entry)
        entry = select(held == entry, VACANT, min(held, entry))
