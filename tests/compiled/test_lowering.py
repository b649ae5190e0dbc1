"""rollsim's own lowering gives what numpy and Python give."""

from types import SimpleNamespace

import numpy as np
import pytest

from rollsim.compiled.jit import inline, kernel, routine
from rollsim.compiled.structs import layout, new_struct

GRID = layout(row=(np.int8, 5), cube=(np.int32, (2, 3, 4)), ratios=(np.float32, 3))


def shuffle(grid, a, b, c):
    grid.cube[a, b, c] += grid.row[c] * 1000
    grid.row[b] = grid.cube[a][b][c] % 100
    grid.ratios[b] = grid.row[-1] / 4
    return grid.cube[-1, b, 0] + len(grid.row) + grid.cube.shape[2] + grid.row[1:][a]


def test_a_structs_arrays_are_indexed_as_in_numpy():
    compiled = kernel(shuffle)
    for place in np.ndindex(4, 6, 8):
        a, b, c = (index - half for index, half in zip(place, (2, 3, 4), strict=True))
        grid = new_struct(GRID)
        grid["row"], grid["cube"] = range(-2, 3), np.arange(24).reshape(2, 3, 4)
        row, cube, ratios = np.arange(-2, 3), np.arange(24).reshape(2, 3, 4), np.zeros(3)
        expected = shuffle(SimpleNamespace(row=row, cube=cube, ratios=ratios), a, b, c)
        assert compiled(grid, a, b, c) == expected
        for name, values in {"row": row, "cube": cube, "ratios": ratios}.items():
            assert np.array_equal(grid[name], values)


def test_an_error_passes_through_helpers_that_raise_nothing_themselves():
    @routine
    def checked(number):
        if number < 0:
            raise ValueError("negative")
        return number

    between = inline(lambda number: checked(number) + 1)
    outer = kernel(lambda number: between(number) * 2)
    assert outer(3) == 8
    with pytest.raises(ValueError, match="negative"):
        outer(-1)


def test_a_module_is_refused_as_an_argument_since_the_cache_would_miss_its_changes():
    read = inline(lambda module: module.pi)
    with pytest.raises(TypeError, match="module cannot be an argument"):
        kernel(lambda: read(np))()
