"""The CSV files, and what a handful of games may claim in them and in the report."""

import math

import pandas as pd
import pytest

import rollsim
from rollsim.report.tables import as_csv, as_stored

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

AMERICA = {"game": "rolling-america", "policies": ["greedy", "random"], "seed": 3}
BEARS = AMERICA | {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}


def test_values_keep_their_form_and_text_is_no_formula():
    rows = [[1, True, "=1+1", -1e-05], [2.5, False, 'Jürgen, "J"', math.nan]]
    frame = pd.DataFrame(rows, columns=["@a.b", "on", "policy", "mean"], dtype=object)
    lines = ["'@a.b,on,policy,mean", "1,true,'=1+1,-1e-05", '2.5,false,"Jürgen, ""J""",', ""]
    assert as_csv(frame) == "\n".join(lines).encode()
    assert as_stored(frame)["rows"][1] == [2.5, False, 'Jürgen, "J"', None]


def test_a_table_with_no_rows_keeps_its_heading():
    results = rollsim.run(AMERICA | {"policies": ["greedy"]}, games=1, threads=1)
    assert (results.folder / "comparisons.csv").read_text() == (
        "cell,policy,baseline_cell,baseline_policy,metric,games,diff,ci_low,ci_high\n"
    )


@pytest.mark.parametrize(
    ("experiment", "games"),
    [
        (AMERICA, 2),
        (AMERICA | {"precision": 5, "sweep": {"rules.guards": [0, 1, 3]}}, 29),
        (BEARS | {"tables": [["greedy", "random"]]}, 29),
    ],
)
def test_a_handful_of_games_gives_no_verdict_and_no_zero_width(experiment, games):
    results = rollsim.run(experiment, games=games, threads=1)
    report = (results.folder / "report.md").read_text("utf-8")
    verdicts = {each["verdict"] for each in results.findings["comparison"]["findings"]}
    assert not verdicts & {"clear", "within noise", "met"}
    assert results.comparisons["diff"].notna().all() and results.comparisons.ci_low.isna().all()
    assert not (results.summary.ci_low == results.summary.ci_high).any()
    assert "± 0.00 " not in report and "favors" not in report


def test_thirty_games_may_give_a_verdict():
    results = rollsim.run(AMERICA, games=30, threads=1)
    assert {each["verdict"] for each in results.findings["comparison"]["findings"]} == {"clear"}
