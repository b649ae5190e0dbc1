"""An experiment given as Python data may hold whatever a notebook has at hand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rollsim.errors import InputError
from rollsim.workflows.loading import load_experiment

PLAIN = {"game": "rolling-america", "policies": ["greedy"], "sweep": {"rules.guards": [0, 1]}}
LISTS = [np.array, pd.Series, pd.Index, pd.array, pd.Categorical, tuple, iter]
LISTS += [lambda x: np.array(x, object), lambda x: dict.fromkeys(x).keys(), np.ma.array]


def resolved(**keys):
    return load_experiment(PLAIN | keys).resolved


@pytest.mark.parametrize("listed", LISTS)
def test_any_sequence_is_a_list(listed):
    assert (
        resolved(policies=listed(["greedy"]), sweep={"rules.guards": listed([0, 1])}) == resolved()
    )


def test_any_scalar_is_its_plain_value():
    def keys(name, policy, mistakes, games, rotate):
        policies = [{"policy": policy, "params": {"mistakes": mistakes}}]
        return resolved(name=name, policies=policies, games=games, rotate=rotate)

    expected = keys("a", "playbook", 0.1, 5, False)
    assert keys(Path("a"), np.str_("playbook"), np.float32(0.1), np.uint8(5), np.False_) == expected
    assert keys(*map(np.array, (b"a", "playbook", 0.1, 5, False))) == expected
    assert resolved(sweep={np.str_("rules.guards"): range(2)}) == resolved()
    assert resolved(tables=np.array([["greedy"] * 2]))["tables"] == [["greedy"] * 2]


@pytest.mark.parametrize(
    "value",
    [pd.DataFrame({"greedy": [1]}), [pd.NA], [np.nan], [np.ma.masked], np.zeros((1, 1)), [pd.NaT]],
)
def test_anything_else_is_refused(value):
    with pytest.raises(InputError):
        resolved(policies=value)
