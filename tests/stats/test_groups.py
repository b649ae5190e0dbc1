"""What a run keeps grows with its cells, and every comparison is still paired."""

import pytest

from rollsim.analyses.cells.pairings import compare
from rollsim.analyses.cells.playing import grouping_of
from rollsim.engine.table import Player, Table
from rollsim.errors import InputError
from rollsim.runner import groups
from rollsim.runner.checkpoints import Checkpoints, Memory
from rollsim.runner.groups import Grouping, play_group
from rollsim.runner.outcomes import Outcomes
from rollsim.runner.stages import Runner
from rollsim.workflows.loading import load_experiment
from tests.stats.test_outcomes import AMERICA

IDLE = Runner(Checkpoints(Memory()), None)


def round_robin(policies, players, **keys):
    named = [{"name": f"p{n}", "policy": "random"} for n in range(policies)]
    keys = {"policies": named, "players": players, "tables": "round-robin"} | keys
    return load_experiment(AMERICA | keys)


def test_the_products_kept_follow_the_cells():
    experiment = round_robin(60, 2)
    assert sum(len(g.pairs) for g in grouping_of(experiment, IDLE).groups) < 12 * len(
        experiment.cells
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"baseline": "p2", "sweep": {"rules.guards": [1, 2]}},
        {"tables": [["p1", "p2"], ["p0", "p1", "p1"], ["p3"], ["p0"], ["p3", "p2", "p1"]]},
    ],
)
def test_every_comparison_stays_paired_beyond_the_neighbors(monkeypatch, keys):
    def differences(rows):
        monkeypatch.setattr(groups, "GROUP_ROWS", rows)
        experiment = round_robin(4, 3, **keys)
        grouping = grouping_of(experiment, IDLE)
        sums = [(40, play_group(group, 1, 0, 40)) for group in grouping.groups]
        return compare(experiment, Outcomes(grouping, sums))

    assert differences(1) == differences(1000)


def test_too_many_meetings_or_seatings_are_refused():
    with pytest.raises(InputError, match="485,100 pairs"):  # 100 tables, each of 99 * 98 / 2
        grouping_of(round_robin(100, 99), IDLE)
    table = Table("", {}, tuple(Player(name, "random", {}) for name in "abcdefgh"), rotate=True)
    with pytest.raises(InputError, match="2,016,000 ways"):  # 50 times 8!
        Grouping([table] * 50, {}, ())
