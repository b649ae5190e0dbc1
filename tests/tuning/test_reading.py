"""What `tune` accepts and refuses, and the file that it writes."""

from pathlib import Path

import pytest
import yaml

from rollsim.analyses.tuning.analysis import TuningAnalysis
from rollsim.analyses.tuning.tuned_file import tuned_file
from rollsim.inputs.documents import from_python
from rollsim.plugins.registry import all_templates
from rollsim.workflows.loading import load_experiment
from rollsim.workflows.training import courses_of
from tests.running import experiment_file

AMERICA = "game: rolling-america\npolicies: [heuristic]\n"
BEARS = "game: rolling-bears\nrules: {variant: wuppertal}\npolicies: [heuristic]\n"
TWO = "game: rolling-america\npolicies: [heuristic, expert]\n"


def vary(text, start=AMERICA, goal="score"):
    return f"{start}tune:\n  goal: {goal}\n  vary:\n    {text}\n"


def tuning_of(experiment):
    return experiment.asked(TuningAnalysis)[0].tuning


def loaded(text):
    Path("tuning.yaml").write_text(text, "utf-8")
    return load_experiment("tuning.yaml")


GUARDS = "rules.guards: [1, 2]"
FAULTS = {
    vary("rules.guards: {from: 3, to: 1}"): "line 6: the range of 'rules.guards' runs from 3 to 1",
    vary("rules.guards: {from: 2, to: 2}"): "'from' must be below 'to'",
    vary("rules.guards: {from: 0, to: 2.5}"): "'rules.guards' must be a whole number",
    vary("rules.guards: {from: 0, to: 500}"): "from 0 to 99, not '500'",
    vary("rules.guards: {from: 0}"): "'to' is missing",
    vary("rules.guards: {min: 0, max: 2}"): "unknown key 'min'",
    vary("rules.guards: 0..3"): "Write a range as {from: 0, to: 2}",
    vary("rules.guards: [2]"): "must list from 2 to 100 values",
    vary("rules.guards: [2, 02]"): "lists '2' twice",
    vary("rules.voluntary_x: {from: no, to: yes}"): "is not a number",
    vary("heuristic.guard_price: {from: 0, to: nan}"): "must be a number",
    vary("heuristic.guard_when: [stuck, rund > 2]"): "Did you mean 'round'?",
    vary("heuristic.habits: [[{avoid: dupe}], [{avoid: state == Narnia}]]"): "Narnia",
    vary("rules.gaurds: [1, 2]"): "Did you mean 'rules.guards'?",
    vary("heuristic.guards: [1, 2]"): "Did you mean 'heuristic.rules.guards'?",
    AMERICA + "sweep: {rules.guards: {from: 0, to: 2}}": "Only 'tune' takes a range",
    vary("players: [1, 2]"): "'players' cannot be tuned",
    vary(f"{GUARDS}\n    rules: {{guards: [3, 4]}}"): "given twice, on line 6 and line 7",
    vary(GUARDS, AMERICA + "sweep: {rules.guards: [1]}\n"): "both by 'tune' and by the sweep",
    vary("{}"): "'vary' is empty",
    vary(GUARDS, goal="scoar"): "Did you mean 'score'?",
    vary(GUARDS, goal="fair_order"): "does not fit Rolling America",
    vary(GUARDS, goal="win_rate"): "needs 'heuristic' to meet another policy",
    vary("rules.min_set: [2, 3]", BEARS, "even"): "needs 'heuristic' to meet another policy",
    vary(GUARDS, TWO): "Add 'player: ...'",
    vary(GUARDS, TWO) + "  player: bot": "'bot' is not among this experiment's policies",
    vary("expert.budget: [1, 2]", TWO) + "  player: heuristic": "would change nothing",
    vary("rules.guards: {from: 0, to: 9}", TWO) + "  player: expert": "rollsim train tuning.yaml",
    vary(GUARDS) + "  trials: 0": "from 1 to 2,000",
    vary(GUARDS, AMERICA + f"sweep: {{rules.rounds: {list(range(1, 50))}}}\n"): "The limit is 48",
    vary("rules.position_bonus: {from: 0, to: 5}", BEARS): "'rules.position_bonus.4'",
    vary("rules.position_bonus.5: [0, 1]", BEARS): "no such part",
    vary("rules.color_bonus.4: [0, 1]", BEARS): "belongs to Hollandica",
    vary("rules.variant: [wuppertal, hollandica]\n    rules.color_values.green: [1, 2]", BEARS): (
        "belongs to Wuppertal"
    ),
}


@pytest.mark.parametrize("text", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_before_anything_is_played(cli, text):
    Path("tuning.yaml").write_text(text, "utf-8")
    assert FAULTS[text] in cli("run", "tuning.yaml", status=2).stderr
    assert not Path("reports").exists()


def test_it_may_be_typed_loosely(here):
    clean = vary("rules.color_values.grey: {from: 0, to: 12}", BEARS, "fair_order")
    loose = vary("Rules: {Colour-Values: {gray: {From: '0', TO: 1.2e1}}}", BEARS, "Fair order")
    assert loaded(loose).resolved == loaded(clean).resolved


def test_a_range_has_the_type_of_its_setting(here):
    tuning = tuning_of(
        loaded(
            vary(
                "heuristic.denial: {from: 0.125, to: 2}\n    rules.rounds: {from: 2, to: 4}", BEARS
            )
        )
    )
    real, whole = (
        [each.values.value(n) for n in range(each.values.size)] for each in tuning.varied
    )
    assert real == [0.125, *(hundredths / 100 for hundredths in range(13, 201))]
    assert repr(whole) == "[2, 3, 4]"


def test_a_setting_that_cannot_matter_gets_a_warning(here):
    notes = loaded(vary("heuristic.columns: {from: 0, to: 2}", BEARS)).notes
    assert notes == ("'heuristic.columns' can have no effect where the variant is Wuppertal.",)


def test_a_bonus_for_a_place_that_is_not_there_gets_a_warning(here):
    note = "'rules.position_bonus.3' can have no effect where a round has only 2 places."
    both = "rules.position_bonus: {2: [0, 1], 3: [0, 1]}"
    assert loaded(vary(both, BEARS)).notes == (note,)
    assert loaded(f"{BEARS}sweep:\n  {both.replace('[0, 1],', '[1],')}").notes == (note,)


def test_the_stored_experiment_tries_the_same_rules(here):
    first = loaded(vary("rules.variant: [wuppertal, hollandica]\n    rules.min_set: [2, 3]", BEARS))
    stored = load_experiment(first.resolved)
    assert tuning_of(stored).cells_to_check() == tuning_of(first).cells_to_check()


def test_a_model_is_trained_for_every_set_of_rules_that_may_be_tried():
    ranges = "rules.rounds: {from: 6, to: 8}\n    rules.voluntary_x: [false, true]"
    text = vary(ranges, "game: rolling-america\npolicies: [expert]\n")
    wanted = [each.rules for each in courses_of(from_python(yaml.safe_load(text)))]
    found = sorted((rules["rounds"], rules["voluntary_x"]) for rules in wanted)
    assert found == [(rounds, is_on) for rounds in (6, 7, 8) for is_on in (False, True)]


def test_a_start_does_not_follow_another_tuned_setting(here):
    """A target raises the default of `rounds` to 100, yet the trial is reported with 2."""
    ranges = "rules.target_score: [none, 500]\n    rules.rounds: [1, 2]"
    experiment, values = loaded(vary(ranges, BEARS)), {"rules.target_score": 500}
    [played] = tuning_of(experiment).cells_with(values)
    assert played.table.rules["rounds"] == 2
    Path("tuned.yaml").write_bytes(tuned_file(experiment, tuning_of(experiment), values, Path()))
    assert load_experiment("tuned.yaml").cells[0].table == played.table


@pytest.mark.parametrize("name", ["<b>x</b>", "a: b #c", "null", "it\u2019s \u201cme\u201d", "a.b"])
def test_the_tuned_file_runs_from_its_folder_and_differs_only_by_the_values(here, name):
    Path("inputs").mkdir()
    for template in all_templates().values():
        for file in {"my_map.yaml", "my_policy.py"} & template.files.keys():
            if "bears" not in str(template.files[file]):
                Path("inputs", file).write_bytes(template.files[file].read_bytes())
    keys = {
        "policies": [{"name": name, "policy": "heuristic"}, "my_policy.py"],
        "tables": [name, "my_policy"],
        "rules": {"map": "my_map.yaml"},
        "sweep": {"rules.dupes": [1, 2]},
    }
    ranges = {f"{name}.rules.guards": [3, 5], f"{name}.fade": {"from": 1, "to": 2}}
    tune = {"goal": "even", "player": name, "vary": ranges}
    experiment = load_experiment(experiment_file("inputs/tuning.yaml", tune=tune, **keys))
    kept = dict(zip(ranges, [5, 1.5], strict=True))
    Path("far/away").mkdir(parents=True)
    Path("far/away/tuned.yaml").write_bytes(
        tuned_file(experiment, tuning_of(experiment), kept, Path("far/away"))
    )
    assert "tune" not in yaml.safe_load(Path("far/away/tuned.yaml").read_bytes())

    tuned = load_experiment("far/away/tuned.yaml")
    assert [cell.table.rules["dupes"] for cell in tuned.cells] == [1, 2]
    before, after = experiment.cells[0].table, tuned.cells[0].table
    assert after.rules["map"].shape_hash == before.rules["map"].shape_hash
    assert after.seats[1].code.source == before.seats[1].code.source
    assert (after.seats[0].name, after.seats[0].rules) == (name, {"guards": 5})
    assert after.seats[0].params == before.seats[0].params | {"fade": 1.5}


def test_a_stopped_run_is_drawn_without_its_tuning(cli, no_pictures, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    file = experiment_file(
        policies="greedy", tune={"goal": "score", "vary": {"rules.rounds": [4, 8]}}
    )
    with monkeypatch.context() as patch:
        patch.setattr("rollsim.analyses.tuning.search._Race.final", stop)
        cli("run", file, "--out", "out", status=130)
    assert "tuning is not done" in cli("report", "out").stdout
    assert "With rounds = 4" not in cli("run", file, "--out", "out").stdout
    cli("replay", "out", 1)
    cli("run", experiment_file(), "--out", "out")
    assert not Path("out/tuned.yaml").exists()
