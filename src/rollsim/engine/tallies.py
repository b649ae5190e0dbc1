"""Named integer sums over games. They add exactly, so the way a run is split cannot matter."""

from collections.abc import Mapping

import numpy as np

Tallies = dict[str, np.ndarray]


def add_tallies(total: Tallies, more: Mapping[str, np.ndarray]) -> None:
    """Add in place. Arrays may differ in length, as histograms do: the shorter ends in zeros."""
    for name, array in more.items():
        if name not in total:
            total[name] = np.array(array, np.int64)
        elif total[name].shape == array.shape:
            total[name] += array
        else:
            grown = np.zeros(np.maximum(total[name].shape, array.shape), np.int64)
            for part in (total[name], array):
                grown[tuple(slice(size) for size in part.shape)] += part
            total[name] = grown


def prefixed(prefix: str, tallies: Mapping[str, np.ndarray]) -> Tallies:
    return {f"{prefix}/{name}": array for name, array in tallies.items()}


def under(prefix: str, tallies: Mapping[str, np.ndarray]) -> Tallies:
    """The inverse of `prefixed`."""
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in tallies.items() if name.startswith(start)}
