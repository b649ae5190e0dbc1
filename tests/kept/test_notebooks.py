"""`simulate`, and `Results` in a notebook."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rollsim

pytestmark = pytest.mark.usefixtures("here")

NOTEBOOK = Path(__file__).parents[2] / "examples/pandas.ipynb"
GREEDY = {"game": "rolling-america", "games": 200, "policies": ["greedy", "random"]}
EVERYTHING = {
    "game": "rolling-bears",
    "rules": {"variant": "wuppertal"},
    "policies": ["greedy", "random"],
    "tables": "round-robin",
    "keep": {"games": "all", "rounds": 20, "turns": 5},
    "questions": [
        {"ask": "Runs?", "when": "not rerolling", "options": {"a": "run", "b": "not run"}}
    ],
    "tune": {"goal": "fair_order", "trials": 2, "vary": {"rules.min_set": [2, 3]}},
}


def test_simulate_gives_every_table_of_a_run_and_writes_nothing(here, no_pictures):
    simulated = pickle.loads(
        pickle.dumps(rollsim.simulate(EVERYTHING, games=50, seed=2, threads=1))
    )
    assert not list(here.iterdir())
    ran = rollsim.run(EVERYTHING, games=50, seed=2)
    files = [*ran.folder.glob("*.csv"), *ran.folder.glob("*.parquet")]
    assert len(files) >= 10
    for file in files:
        table = getattr(simulated, file.stem)
        assert len(table)
        pd.testing.assert_frame_equal(table, getattr(ran, file.stem))
    assert (simulated.findings, simulated.manifest) == (ran.findings, ran.manifest)
    assert simulated._repr_html_() == ran._repr_html_()
    assert set(simulated.figures) == {path.stem for path in ran.folder.glob("plots/*.png")}
    with pytest.raises(rollsim.InputError, match=r"use rollsim\.run"):
        print(simulated.report)


def test_simulate_does_not_load_matplotlib():
    script = f"import sys, rollsim; rollsim.simulate({GREEDY}); print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_findings_and_charts_show_names_as_typed(no_pictures):
    names = ["<b>x</b>", r"$\nonsense^$"]
    policies = [{"name": n, "policy": p} for n, p in zip(names, ["greedy", "random"], strict=True)]
    results = rollsim.load(rollsim.run(GREEDY | {"policies": policies}).folder)
    claim = results.findings["comparison"]["findings"][0]["claim"]
    page = results._repr_html_()
    assert claim.replace("<", "&lt;").replace(">", "&gt;") in page
    assert "<b>" not in page
    for name in "distribution", "policy-score-differences":
        figure = results.figures[name]
        assert isinstance(figure, Figure)
        figure.savefig("chart.svg")  # as a formula, the second name would fail
    with pytest.raises(KeyError, match="'distribution'"):
        results.figures["distributon"]


def test_every_table_is_an_attribute_that_a_notebook_can_complete():
    results = rollsim.simulate({"game": "rolling-america", "games": 5, "policies": ["greedy"]})
    assert {"distribution", "comparisons", "questions", "trials"} <= set(dir(results))
    assert results.ranking.empty and "rank" in results.ranking
    assert results.distribution["count"].sum() == 5
    assert not hasattr(results, "rankings")
    assert copy.deepcopy(results).distribution.equals(results.distribution)


def test_the_example_notebook_runs_and_shows_progress(here, monkeypatch):
    for variable in "IPYTHONDIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(variable, str(here))
    notebook = nbformat.read(NOTEBOOK, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    hasty = "from rollsim.text import notices; notices._REDRAW_SECONDS = 0"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(hasty))
    nbclient.execute(notebook, timeout=300)
    shown = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", ())]
    pages = "".join(data.get("text/html", "") for data in shown)
    assert '<progress value="1.000">' in pages
    assert "How the policies compare" in pages
    assert sum("image/png" in data for data in shown) == 2
