"""An analysis needs only its class and its place in the list, and refuses before any writing."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import pandas as pd
import pytest

import rollsim
from rollsim.analyses.interface import Analysis, DataTable, Output
from rollsim.analyses.registry import ANALYSES
from rollsim.report.content import Chapter, Finding
from tests.running import experiment_file

EXPERIMENT = {"game": "rolling-america", "games": 40, "policies": ["greedy"]}


@dataclass(frozen=True)
class CountAbove(Analysis):
    score: int

    keys = ("above",)
    tables: ClassVar = {"above": ["count"]}

    @classmethod
    def read(cls, fields, plan, experiment):
        if "above" not in fields:
            return experiment
        score = fields["above"].integer(0, 50)
        return experiment.adding(cls(score), above=score)

    def play(self, run):
        outcomes = run.results.outcomes
        counts = outcomes.counts(outcomes.rows(0)[0]).tolist()
        count = sum(n for score, n in counts if score > self.score)
        chapter = Chapter("above", "Above", [Finding(f"{count} games")], [])
        return Output([chapter], tables={"above": DataTable(["count"], [[count]])})


def test_a_listed_analysis_reads_its_key_and_gives_its_findings(monkeypatch):
    monkeypatch.setattr("rollsim.workflows.loading.ANALYSES", (CountAbove, *ANALYSES))
    results = rollsim.simulate(EXPERIMENT | {"above": 15})
    count = results.distribution.query("score > 15")["count"].sum()
    assert 0 < count < 40
    assert results.findings["above"]["findings"][0]["claim"] == f"{count} games"
    assert list(results.findings) == ["above", "comparison"]
    assert results.manifest["experiment"]["above"] == 15
    assert "above" not in rollsim.simulate(EXPERIMENT).findings


RIVALS = [{"name": f"p{n}", "policy": "random"} for n in range(90)]


@pytest.mark.parametrize(
    ("keys", "limit"),
    [
        ({"games": 10**9, "keep": {"turns": "all"}}, "500,000,000"),
        ({"policies": RIVALS, "tables": "round-robin", "players": 89}, "250,000"),
    ],
)
def test_too_large_a_table_is_refused_before_the_folder_is_made(cli, keys, limit):
    assert f"The limit is {limit}" in cli("run", experiment_file(**keys), status=2).stderr
    assert not Path("reports").exists()


@pytest.mark.parametrize("given", [pd.Series(EXPERIMENT), [EXPERIMENT], None])
def test_an_experiment_is_a_path_or_a_dict(given):
    with pytest.raises(rollsim.InputError, match="a file's path or a dict"):
        rollsim.simulate(given)
