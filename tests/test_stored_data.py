"""What format version 1 stored must open in every release. Never regenerate these fixtures."""

import json
import shutil
from pathlib import Path

import pytest

import rollsim
from tests.running import rows_of

FIXTURES = Path(__file__).parent / "fixtures/format-1"


@pytest.fixture(autouse=True)
def _stored(here):
    shutil.copytree(FIXTURES, here, dirs_exist_ok=True)


@pytest.mark.parametrize("folder", ["america", "bears"])
def test_an_output_folder_opens(cli, folder):
    results = rollsim.load(folder)
    assert list(results.summary["mean"]) == [float(row["mean"]) for row in rows_of(folder)]
    assert (
        results.distribution["count"].sum() == (results.summary.games * results.summary.seats).sum()
    )
    cli("report", folder)
    assert results.summary.policy[0] in Path(folder, "report.html").read_text("utf-8")
    found = json.loads(Path(folder, "findings.json").read_text("utf-8"))
    assert found == results.findings
    for line in Path(folder, "records.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        replayed = cli("replay", folder, record["number"], "--cell", record["cell"], "--json")
        assert json.loads(replayed.stdout) == record
        assert cli("replay", folder, record["number"], "--cell", record["cell"]).stdout


@pytest.mark.parametrize("name", ["america", "bears"])
def test_an_experiment_gives_the_same_figures(no_pictures, name):
    stored = rollsim.load(name).summary
    assert list(rollsim.run(f"{name}.yaml", out=name).summary["mean"]) == list(stored["mean"])


def test_a_model_plays_and_a_record_is_reviewed(cli, here, monkeypatch):
    assert "rollsim train" in cli("review", "record.json", status=2).stderr
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(here / "models"))
    review = json.loads(cli("review", "record.json", "--json").stdout)
    assert review["score"] == json.loads(Path("record.json").read_text("utf-8"))["score"]
    assert review["expected"] < rollsim.load("america").summary["mean"].min() - 1


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("america/manifest.json", ["report", "america"]),
        ("america/manifest.json", ["replay", "america", 1]),
        ("america/manifest.json", ["run", "america.yaml", "--out", "america", "--fresh"]),
        ("record.json", ["review", "record.json"]),
    ],
)
def test_a_newer_format_is_refused(cli, file, command):
    newer = json.dumps(json.loads(Path(file).read_text("utf-8")) | {"format_version": 999})
    Path(file).write_text(newer, "utf-8")
    assert "Upgrade rollsim" in cli(*command, status=2).stderr
    assert Path(file).read_text("utf-8") == newer
