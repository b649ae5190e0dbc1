"""The key `decide`, from end to end."""

import re
from pathlib import Path

import pytest

import rollsim
from benchmarks.deciding import allowed_games, decided, duel, exact_lead
from rollsim.runner import stages, tasks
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
        if start >= 701:
            raise KeyboardInterrupt
        return run(task, start, stop)

    monkeypatch.setattr(tasks.Task, "run", interrupted)
    monkeypatch.setattr(stages, "_JOB_GROWTH", 2)  # so that it stops between two looks
    with pytest.raises(KeyboardInterrupt):
        rollsim.run(CLOSE | {"decide": {"score": 0.001}}, out="out")
    cli("report", "out")
    page = Path("out/report.md").read_text("utf-8")
    assert "unfinished" in page and "its limit" not in page
    assert set(re.findall(r"([\d,]+) games in each|\| +(\d{3}) \|", page)) == {
        ("700", ""),
        ("", "700"),
    }


def test_the_terminal_shows_what_was_decided(no_pictures, cli):
    shown = cli("run", experiment_file(**CLOSE, decide={"score": 0.3})).stdout
    assert "sloppy has about the same score as heuristic" in shown and "The run stopped" in shown


def test_a_question_is_played_until_it_is_settled():
    keys = {"policies": ["heuristic"], "questions": [SIXES], "decide": {"score": 0.05}}
    results = rollsim.simulate(CLOSE | keys)
    verdicts = results.questions.set_index(["kind", "option"])["verdict"]
    assert verdicts["habit", "middle"] == "worse" and "undecided" not in set(verdicts)
    assert results.summary["games"][0] < 100_000


def test_the_terminal_shows_that_a_run_ended_undecided(no_pictures, cli):
    keys = CLOSE | {"games": 100, "questions": [SIXES], "decide": {"score": 0.001}}
    shown = cli("run", experiment_file(**keys)).stdout
    assert "Note: The run reached its limit of 100 games with something still undecided" in shown


def test_the_terminal_shows_a_difference_without_decide(no_pictures, cli):
    assert (
        "Xs more than heuristic."
        in cli("run", experiment_file(policies=["heuristic", "random"])).stdout
    )


def test_a_question_that_never_arises_does_not_hold_up_the_run():
    never = {"ask": "Never", "when": "round == 99", "options": {"a": "guard"}}
    keys = {"policies": ["heuristic"], "questions": [never], "decide": {"score": 0.001}}
    results = rollsim.simulate(CLOSE | keys | {"games": 20_000})
    assert results.summary["games"][0] == 3000
    assert claims(results, "questions").startswith("Never. This never arose in 3,000 games")


def test_a_headline_agrees_with_its_verdicts():
    options = {"early": {"first": "wild"}, "late": {"first": "not wild"}}
    keys = {"policies": ["heuristic"], "players": 3, "games": 3000, "decide": {"score": 0.05}}
    results = rollsim.simulate(CLOSE | keys | {"questions": [{"ask": "Wild?", "options": options}]})
    rows = results.questions.query("option == 'late' and metric == 'score'")
    assert rows["verdict"].tolist() == ["equal", "worse"] and (rows["ci_low"] > 0).all()
    assert rows["diff"].max() < 0.05
    told = claims(results, "questions")
    assert "'early' as a habit; taken once, the choice does not matter" in told
    assert told.count("That may be too small to matter") == 1


def test_a_lead_that_is_sure_but_too_small_to_matter_makes_no_winner():
    worse = SLOPPY | {"params": {"mistakes": 0.05}}
    keys = {"policies": ["heuristic", worse], "decide": {"score": 2}}
    results = rollsim.simulate(CLOSE | keys)
    row = results.comparisons.iloc[0]
    assert row["verdict"] == "equal" and row["ci_low"] > 0
    assert "does best" not in claims(results) and claims(results).count("are equal") == 1
    results = rollsim.simulate(CLOSE | keys | {"policies": ["heuristic", worse, "random"]})
    assert "No policy is clearly best: heuristic and sloppy share first place." in claims(results)


def test_the_difference_is_told_in_the_metric_that_decides():
    keys = {"policies": ["heuristic", "greedy"], "tables": [["heuristic", "greedy"]]}
    results = rollsim.simulate(CLOSE | keys | {"decide": {"win_rate": 0.02}})
    gap = results.comparisons.set_index("metric")["diff"]["win_rate"]
    assert re.search(
        rf"greedy wins {-100 * gap:.1f} [^a-z]+(to \S+ )?percentage points less", claims(results)
    )


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"subtract_luck": True}, "playing more games is quicker"),
        ({"subtract_luck": True, "games": 50}, "at least 200 games"),
        ({"subtract_luck": True, "policies": ["greedy"]}, "only a run that compares by score"),
        ({"decide": {"score": 1}}, ""),
    ],
)
def test_a_run_says_why_it_left_in_luck_that_it_was_told_to_subtract(no_pictures, cli, keys, cause):
    shown = cli("run", experiment_file(**CLOSE | {"games": 200} | keys)).stdout
    assert ("'subtract_luck' had no effect" in shown) == bool(cause) and cause in shown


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
