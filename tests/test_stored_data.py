"""What format version 1 stored must open in every release. Never regenerate these fixtures."""

import html
import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import rollsim
from tests.running import rows_of

FIXTURES = Path(__file__).parent / "fixtures/format-1"
FOLDERS = sorted(
    state.parent.relative_to(FIXTURES).as_posix() for state in FIXTURES.rglob("rollsim-state")
)
TONES = {"clear": "yes", "clear once": "yes", "clear as a habit": "yes", "unfair": "no"}


@pytest.fixture(autouse=True)
def _stored(here):
    shutil.copytree(FIXTURES, here, dirs_exist_ok=True)


@pytest.mark.parametrize("folder", FOLDERS)
def test_an_output_folder_loads_whole(folder):
    results = rollsim.load(folder)
    assert results.findings == json.loads(Path(folder, "findings.json").read_text("utf-8"))
    assert results.manifest == json.loads(Path(folder, "manifest.json").read_text("utf-8"))
    for name in (
        "summary",
        "distribution",
        "comparisons",
        "questions",
        "fairness",
        "ranking",
        "trials",
    ):
        table, file = getattr(results, name), Path(folder, f"{name}.csv")
        if file.exists():
            loaded = pd.read_csv(io.StringIO(table.to_csv(index=False)))
            pd.testing.assert_frame_equal(loaded, pd.read_csv(file), check_dtype=False)
        else:
            assert table.empty
    for file in Path(folder).glob("*.parquet"):
        pd.testing.assert_frame_equal(getattr(results, file.stem), pd.read_parquet(file))
    assert "distribution" in results.figures


@pytest.mark.parametrize("folder", FOLDERS)
def test_an_output_folder_is_redrawn(cli, no_pictures, folder):
    before = {file: file.read_bytes() for file in Path(folder).glob("*.*")}
    findings = json.loads(before.pop(Path(folder, "findings.json")))
    printed = cli("report", folder).stdout
    assert {file: file.read_bytes() for file in before} == before
    assert json.loads(Path(folder, "findings.json").read_text("utf-8")) == findings
    page = html.unescape(Path(folder, "report.html").read_text("utf-8"))
    assert rows_of(folder)[0]["policy"] in page
    for chapter, content in findings.items():
        for finding in content["findings"]:
            claim, verdict = finding["claim"], finding["verdict"]
            badge = f'class="badge {TONES.get(verdict, "open")}">{verdict}</span> '
            assert (badge + claim if verdict else claim) in page
            if chapter in ("tune", "questions", "ranking", "comparison"):
                assert (claim in printed) == (chapter != "comparison")
    assert ("Rank" in printed) == ("ranking" in findings)


@pytest.mark.parametrize("folder", FOLDERS)
def test_an_output_folder_replays_with_its_records_and_without(cli, folder):
    lines = Path(folder, "records.jsonl").read_text("utf-8").splitlines()
    records = list(map(json.loads, lines))
    assert records
    for is_kept in True, False:
        for record in records:
            command = "replay", folder, record["number"], "--cell", record["cell"], "--trust"
            replayed = json.loads(cli(*command, "--json").stdout)
            if not is_kept and isinstance(record.get("rules"), dict):  # A game may gain options.
                replayed["rules"] = {name: replayed["rules"][name] for name in record["rules"]}
            assert replayed == record
            assert f"of cell {record['cell']}" in cli(*command).stdout
        if is_kept:
            Path(folder, "records.jsonl").unlink()


def test_a_model_and_a_saved_game_of_release_1_3_0_open(cli, no_pictures, here, monkeypatch):
    monkeypatch.chdir("release-1.3.0")
    assert "rollsim train" in cli("run", "trained.yaml", status=2).stderr
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(here / "release-1.3.0/models"))
    assert rollsim.simulate("trained.yaml").distribution.equals(
        rollsim.load("trained").distribution
    )
    review = json.loads(cli("review", "page-record.yaml", "--json").stdout)
    assert review["score"] == 17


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
