"""Named integer sums over games. They add exactly, so the way a run is split cannot matter."""

from collections.abc import Mapping

import numpy as np

Totals = dict[str, np.ndarray]  # each of int64, or a histogram

# Only the values that were seen, in rising order, so that far-flung values cost no memory.
HISTOGRAM = np.dtype([("value", np.int64), ("count", np.int64)])


def histogram(values: np.ndarray) -> np.ndarray:
    """How often each of these integers occurs."""
    lowest = values.min()
    if values.max() - lowest > values.size:
        return _histogram(*np.unique(values, return_counts=True))
    counts = np.bincount(values.ravel() - lowest)  # much faster than sorting
    return _histogram(np.flatnonzero(counts) + lowest, counts[counts > 0])


def _histogram(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    pairs = np.empty(len(values), HISTOGRAM)
    pairs["value"], pairs["count"] = values, counts
    return pairs


def _merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    both = np.concatenate([first, second])
    both = both[np.argsort(both["value"], kind="stable")]
    starts = np.flatnonzero(np.r_[True, np.diff(both["value"])])
    return _histogram(both["value"][starts], np.add.reduceat(both["count"], starts))


def add_totals(total: Totals, more: Mapping[str, np.ndarray]) -> None:
    """Add in place. Of two arrays that differ in length, the shorter ends in zeros."""
    for name, array in more.items():
        if array.dtype == HISTOGRAM:
            total[name] = _merged(total[name], array) if name in total else array
        elif name not in total:
            total[name] = np.array(array, np.int64)
        elif total[name].shape == array.shape:
            total[name] += array
        else:
            grown = np.zeros(np.maximum(total[name].shape, array.shape), np.int64)
            for part in (total[name], array):
                grown[tuple(slice(size) for size in part.shape)] += part
            total[name] = grown


def prefixed(prefix: str, totals: Mapping[str, np.ndarray]) -> Totals:
    return {f"{prefix}/{name}": array for name, array in totals.items()}


def under(prefix: str, totals: Mapping[str, np.ndarray]) -> Totals:
    """The inverse of `prefixed`."""
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in totals.items() if name.startswith(start)}
