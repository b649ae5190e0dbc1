import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import rollsim
from rollsim.plugins.registry import all_templates
from tests.running import claims, experiment_file, rows_of

OUT = Path("reports/experiment")
quick = pytest.mark.usefixtures("no_pictures")


def test_the_output_folder(cli):
    file = experiment_file(sweep={"rules.rounds": [4, 8]}, records=300)
    assert f"Report: {OUT / 'report.html'}" in cli("run", file).stdout
    summary = rows_of(OUT)
    assert " ".join(summary[0]) == (
        "cell policy table case rules.rounds seats games mean sd ci_low ci_high "
        "win_rate win_ci_low win_ci_high"
    )
    assert {row["win_rate"] for row in summary} == {""}
    records = pd.read_json(OUT / "records.jsonl", lines=True)
    scores = records.pivot(index="number", columns="cell", values="score")
    assert [float(row["mean"]) for row in summary] == pytest.approx(list(scores.mean()))
    assert [float(row["sd"]) for row in summary] == pytest.approx(list(scores.std()))
    counts = {(r["cell"], r["score"]): int(r["count"]) for r in rows_of(OUT, "distribution.csv")}
    assert counts == Counter(zip(records.cell.map(str), records.score.map(str), strict=True))
    gaps = pd.read_csv(OUT / "comparisons.csv")
    assert list(zip(gaps.cell, gaps.baseline_cell, strict=True)) == [(2, 1), (3, 1), (4, 3), (4, 2)]
    for gap in gaps.itertuples():
        paired = scores[gap.cell] - scores[gap.baseline_cell]
        # Four intervals at once: Student's t for 299 degrees of freedom at 0.05 / 4 is 2.513.
        assert gap.ci_high == pytest.approx(paired.mean() + 2.513 * paired.sem(), abs=1e-3)
    manifest = json.loads((OUT / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["experiment"]["rules"]["dupes"]) == (1, 3)

    pages = {path: path.read_bytes() for path in [*OUT.glob("report.*"), *OUT.glob("plots/*")]}
    assert len(pages) >= 7
    for path in [*pages, Path(file)]:
        path.unlink()
    cli("report", OUT)
    assert {path: path.read_bytes() for path in pages} == pages


@quick
def test_replay_shows_the_recorded_game(cli):
    cli("run", experiment_file(records=5))
    recorded = json.loads((OUT / "records.jsonl").read_text().splitlines()[7])
    (OUT / "records.jsonl").unlink()
    assert json.loads(cli("replay", OUT, 3, "--cell", 2, "--json").stdout) == recorded
    assert recorded["turns"][5][1] in cli("replay", OUT, 3, "--cell", 2).stdout
    assert "1 to 300" in cli("replay", OUT, 301, status=2).stderr
    assert "1 to 2" in cli("replay", OUT, 1, "--cell", 3, status=2).stderr
    assert "holds no run" in cli("replay", ".", 1, status=2).stderr


@quick
def test_findings_name_the_best_and_those_within_noise(cli):
    cli("run", experiment_file(policies=["random", "greedy", {"name": "twin", "policy": "greedy"}]))
    best, gap, _ = claims(OUT)
    assert best.startswith(
        "No policy is clearly best: greedy and twin share first place. They play"
    )
    assert gap.endswith("Xs fewer than random.")


@quick
def test_precision_sizes_the_run(cli):
    cli("run", experiment_file(games="1e6", precision=0.1))
    summary = rows_of(OUT)
    # random's sd of 2.236 needs (1.96 * 2.236 / 0.1) ** 2 = 1,921 games.
    assert 1921 < int(summary[0]["games"]) == int(summary[1]["games"]) < 2700
    assert "was met" in claims(OUT)[-1]
    cli("run", "experiment.yaml", "--games", 500)
    assert "was not met" in claims(OUT)[-1]


@quick
@pytest.mark.parametrize("games", [1, 2])
def test_the_smallest_runs(cli, games):
    tables = [["greedy", "random"], ["random"] * 99]
    cli("run", experiment_file(games=games, precision=1, tables=tables))
    # An interval takes two games that differ.
    first = rows_of(OUT)[0]
    assert (first["ci_low"] == "") == (first["sd"] in ("", "0.0"))
    assert "nan" not in (OUT / "report.md").read_text("utf-8").split()


def test_names_stay_text(cli):
    names = ["<b>x</b>", "a|b", "$x^2$", "[red]x", "=1+1", "a/b"]
    policies = [{"name": name, "policy": "random"} for name in names]
    output = cli("run", experiment_file(policies=policies, cases={"-1": {}})).stdout
    assert all(name in output for name in names)
    assert [row["policy"] for row in rows_of(OUT)] == [*names[:4], "'=1+1", "a/b"]
    assert rows_of(OUT)[0]["case"] == "'-1"
    assert "<b>x" not in (OUT / "report.html").read_text("utf-8")
    assert list(rollsim.load(OUT).summary.policy) == names


@quick
def test_a_large_sweep_keeps_a_short_report(cli):
    sweep = {"rules.guards": list(range(20)), "rules.rounds": list(range(1, 6))}
    cli("run", experiment_file(games=100, sweep=sweep))
    assert len(rows_of(OUT)) == 200
    assert len(claims(OUT)) < 10
    assert len((OUT / "report.md").read_text("utf-8").splitlines()) < 250
    # Neither policy spends a guard, so paired dice leave no difference, in any group of cells.
    gaps = pd.read_csv(OUT / "comparisons.csv").query("cell == 192 and baseline_cell == 2")
    [[diff, low, high]] = gaps[["diff", "ci_low", "ci_high"]].to_numpy().tolist()
    assert -0.2 < low < diff == 0 < high < 0.2


@quick
def test_the_python_interface(here):
    given = {"game": "rolling-japan", "policies": ["greedy", "random"], "games": 1e3}
    results = rollsim.run(given | {"sweep": {"rules.rounds": range(7, 9)}}, seed=2, threads=1)
    from_csv = pd.read_csv(OUT / "summary.csv").drop(columns="case")
    pd.testing.assert_frame_equal(results.summary.drop(columns="case"), from_csv)
    assert results.distribution["count"].sum() == 4000
    assert results.manifest["experiment"]["seed"] == 2
    assert "approximation" in results.report.read_text("utf-8")
    with pytest.raises(rollsim.InputError, match="gredy"):
        rollsim.run(given | {"policies": "gredy"})


def test_init_never_overwrites(cli):
    Path("experiment.yaml").write_text("mine")
    assert "already exists" in cli("init", "policy", status=2).stderr
    assert Path("experiment.yaml").read_text() == "mine"
    assert not Path("my_policy.py").exists()
    assert "'policy'" in cli("init", "polcy", status=2).stderr


@quick
@pytest.mark.parametrize(
    "name", [n for n, t in all_templates().items() if "experiment.yaml" in t.files]
)
def test_each_starter_experiment_runs(cli, name):
    cli("init", name)
    cli("run", "experiment.yaml", "--games", 6)
    assert rows_of(next(Path("reports").iterdir()))[0]["games"] == "6"


def test_list_names_what_can_be_typed(cli):
    output = cli("list").stdout
    for word in "rolling-japan", "wild_dupe_splits", "min_set", "guard_when", "bears-policy":
        assert word in output


def test_list_says_which_rules_are_assumed(cli):
    output = " ".join(cli("list").stdout.split())
    for row in "min_set 2 assumed", "guards 3 printed", "animal_points published":
        assert row in output


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rollsim", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "review" in result.stdout
    assert not [name for name in ("numpy", "numba", "pandas", "rich") if name in result.stderr]


@quick
def test_the_baseline_is_always_among_the_cells_drawn(cli):
    cli("run", experiment_file(policies=[{"name": f"p{n}", "policy": "random"} for n in range(8)]))
    page = (OUT / "report.md").read_text("utf-8")
    assert "p0" in page.partition("## How scores are spread")[2].partition("## Paired")[0]


@quick
@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_a_file_name_in_another_encoding(cli):
    cli("run", experiment_file("caf\udce9.yaml"))
    assert rows_of("reports/caf")
