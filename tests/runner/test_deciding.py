"""The key `decide`, from end to end."""

import re
from pathlib import Path

import pytest

import rollsim
from benchmarks.deciding import allowed_games, decided, duel, exact_lead
from rollsim.runner import tasks
from rollsim.workflows.loading import load_experiment
from tests.running import SHEETS, experiment_file, sheet_bytes

pytestmark = pytest.mark.usefixtures("here")

SLOPPY = {"name": "sloppy", "policy": "heuristic", "params": {"mistakes": 0.002}}
CLOSE = {"game": "rolling-america", "games": "1000k", "policies": ["heuristic", SLOPPY]}
SIXES = {
    "ask": "Where should a 6 go?",
    "when": "number == 6 and round <= 2",
    "options": {"edge": "neighbors <= 3 and not power", "middle": "neighbors >= 5 and not power"},
}


def claims(results, chapter="comparison"):
    return " ".join(each["claim"] for each in results.findings[chapter]["findings"])


def test_each_comparison_gets_its_verdict_and_the_run_stops():
    twin = {"name": "twin", "policy": "greedy"}
    policies = ["greedy", "random", "heuristic", twin]
    results = rollsim.simulate(CLOSE | {"policies": policies, "decide": {"score": 0.1}})
    assert results.comparisons["verdict"].tolist() == ["worse", "better", "equal"]
    assert set(results.summary["games"]) == {500}


@pytest.mark.parametrize("points", [20, 30, 15])
def test_pig_is_decided_as_its_exact_values_say_in_few_games(points):
    """Against holding at 20, these differ by nothing, by the threshold and by three times that."""
    truth, threshold = exact_lead(points, 20), exact_lead(30, 20)
    false, games = decided(duel(points, 20) | {"subtract_luck": False}, truth, threshold, seeds=12)
    assert false < 0.1 and games <= allowed_games(truth, threshold)


def test_the_threshold_says_whether_a_small_difference_matters():
    for threshold, verdict in (0.3, "equal"), (0.005, "worse"):
        row = rollsim.simulate(CLOSE | {"decide": {"score": threshold}}).comparisons.iloc[0]
        assert row["verdict"] == verdict and row["games"] < 100_000


def test_a_run_that_is_cut_short_says_what_it_would_take():
    for keys in {}, {"decide": {"score": 0.001}}:
        results = rollsim.simulate(CLOSE | {"games": 100} | keys)
        needed = re.search(r"about ([\d,]+) games would", claims(results))
        assert int(needed[1].replace(",", "")) > 100
        assert list(results.comparisons.get("verdict", [])) == ["undecided"] * len(keys)


def test_the_intervals_are_wider_than_those_of_a_fixed_run_with_the_same_means():
    stopped = rollsim.simulate(CLOSE | {"decide": {"score": 0.3}})
    fixed = rollsim.simulate(CLOSE, games=int(stopped.summary["games"][0]))
    assert stopped.distribution.equals(fixed.distribution)
    for name in "summary", "comparisons":
        assert (getattr(stopped, name)["ci_high"] > getattr(fixed, name)["ci_high"]).all()


def test_threads_and_extending_change_no_byte_and_a_repeat_plays_nothing(no_pictures, monkeypatch):
    experiment = CLOSE | {"decide": {"score": 0.005}, "keep": {"games": 10}}
    rollsim.run(experiment, out="whole", threads=1)
    rollsim.run(experiment, out="parts", games=601)
    assert rollsim.run(experiment, out="parts", threads=2).summary["games"][0] > 700
    assert sheet_bytes("whole") == sheet_bytes("parts") and not Path("parts/earlier").exists()
    monkeypatch.setattr(tasks.Task, "run", None)
    rollsim.run(experiment, out="parts")
    assert all(Path("parts", name).read_bytes() == sheet_bytes("whole")[name] for name in SHEETS)


def test_a_stopped_run_can_be_drawn(no_pictures, monkeypatch, cli):
    run = tasks.Task.run

    def interrupted(task, start, stop):
        if stop > 700:
            raise KeyboardInterrupt
        return run(task, start, stop)

    monkeypatch.setattr(tasks.Task, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rollsim.run(CLOSE | {"decide": {"score": 0.001}}, out="out")
    cli("report", "out")
    page = Path("out/report.md").read_text("utf-8")
    assert "unfinished" in page and "at the limit of" not in page


def test_the_terminal_shows_what_was_decided(no_pictures, cli):
    shown = cli("run", experiment_file(**CLOSE, decide={"score": 0.3})).stdout
    assert "sloppy has about the same score as heuristic" in shown and "The run stopped" in shown


def test_a_question_is_played_until_it_is_settled():
    keys = {"policies": ["heuristic"], "questions": [SIXES], "decide": {"score": 0.05}}
    results = rollsim.simulate(CLOSE | keys)
    verdicts = results.questions.set_index(["kind", "option"])["verdict"]
    assert verdicts["habit", "middle"] == "worse" and "undecided" not in set(verdicts)
    assert results.summary["games"][0] < 100_000


@pytest.mark.parametrize("typed", [{"Score": "2e-1"}, {"SCORE": " 0.2"}, {"score": 0.2}])
def test_it_may_be_typed_in_any_way(typed):
    assert load_experiment(CLOSE | {"Decide": typed}).decide == {"score": 0.2}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"decide": {"score": 0.1}, "precision": 0.1}, "'precision'"),
        ({"decide": 0.1}, "score: 0.02"),
        ({"decide": {}}, "score: 0.02"),
        ({"decide": {"scroe": 0.1}}, "Did you mean 'score'"),
        ({"decide": {"score": 0}}, "'score' must be a number"),
        ({"decide": {"win_rate": 2}}, "'win_rate' must be a number"),
        ({"decide": {"win rate": 0.01}}, "nothing to decide"),
        ({"decide": {"score": 0.1}, "policies": ["greedy"]}, "nothing to decide"),
    ],
)
def test_bad_input_is_refused(keys, words):
    with pytest.raises(rollsim.InputError, match=words):
        load_experiment(CLOSE | keys)
