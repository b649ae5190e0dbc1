import json
from itertools import combinations, product

import numpy as np
import pytest

from rollsim.compiled.bits import members
from rollsim.games.america.coach.evaluator import Evaluator
from rollsim.games.america.coach.review_report import mistake_sentences, turn_listing
from rollsim.games.america.coach.reviewing import Review, expert_on_same_dice, review_turns
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.notation.records import read_record
from rollsim.games.america.rules.position import make_die
from rollsim.games.america.rules.stepping import sheets_of, with_dice
from rollsim.inputs.documents import from_python
from tests.america.sample_games import ODD_MAP, greedy_game, rules_of, saved

RULES = rules_of()


@pytest.fixture(scope="module")
def evaluator():
    return Evaluator(RULES)


@pytest.fixture(scope="module")
def game():
    return read_record(from_python(greedy_game(RULES, seed=3)[0]))


def test_luck_is_the_roll_less_the_mean_of_all_rolls(evaluator, game):
    turns = review_turns(evaluator, game.log, expected=6.5)
    luck, loss, mistakes = np.sum([(turn.luck, turn.loss, turn.mistake) for turn in turns], axis=0)
    assert 6.5 + luck + loss == pytest.approx(greedy_game(RULES, seed=3)[1])
    for index in 10, 23:
        sheet, turn = sheets_of(evaluator.setup, game.log)[index], turns[index]
        values = [
            evaluator.value(with_dice(sheet, *map(make_die, colors, numbers)))
            for colors in combinations(members(sheet["bag"]), 2)
            for numbers in product(range(1, 7), repeat=2)
        ]
        assert turn.luck == pytest.approx(
            evaluator.value(turn.played.before) - sum(values) / len(values)
        )
    assert loss > 4
    assert mistakes == pytest.approx(loss, abs=2.5)


def test_expert_makes_no_mistakes_and_matches_itself(evaluator, game):
    log = tuple(step for turn in expert_on_same_dice(evaluator, game.log) for step in turn.steps)
    found = Review(read_record(from_python(write_record(game.game, RULES, log))), evaluator)
    assert found.expert_score == found.score
    assert found.expected.mean == pytest.approx(found.expert_scores.mean(), abs=0.6)
    assert sum(turn.mistake for turn in found.turns) < 0.5 and abs(found.loss) < 2


def test_only_losses_that_rollouts_confirm_are_flagged(evaluator, game):
    found = Review(game, evaluator)
    largest = sorted((turn.mistake for turn in found.turns), reverse=True)[:3]
    assert {checked.mistake for checked in found.worst} == set(largest)
    beyond_noise = {str(checked.number) for checked in found.worst if checked.cost.low > 0}
    assert beyond_noise
    assert {row[0] for row in turn_listing(found, True).rows if row[5]} == beyond_noise
    assert sum("Better was" in line for line in mistake_sentences(found)) == len(beyond_noise)


def test_every_form_of_a_runs_record_can_be_reviewed(cli, here, no_pictures):
    experiment = {"game": "rolling-japan", "games": 1, "records": 1, "policies": "expert"}
    cli("run", saved(here, experiment, "experiment.yaml"), "--out", "out")
    saved(here, cli("replay", "out", 1, "--json").stdout, "replayed.json")
    data = json.loads(cli("review", "out/records.jsonl", "--json").stdout)
    score = json.loads((here / "replayed.json").read_text())["score"]
    assert data["score"] == data["expert_same_dice"] == score
    assert data["expected"] + data["luck"] + data["loss"] == pytest.approx(score)
    assert "approximation" in cli("review", "replayed.json").stdout


def test_rules_with_no_model_get_the_train_command(cli, here):
    rules = rules_of(map=str(saved(here, ODD_MAP, "odd.yaml")))
    saved(here, greedy_game(rules)[0], "my game.json")
    assert "rollsim train 'my game.json'" in cli("review", "my game.json", status=2).stderr


def test_the_report_replaces_only_its_own_files(cli, here, no_pictures):
    cli("init", "record")
    plots = here / "out" / "plots"
    plots.mkdir(parents=True)
    (plots / "mine.png").write_text("mine")
    cli("review", "record.yaml", "--out", "out")
    first = {path.name for path in plots.glob("turn-*.png")}
    assert first and "The worst mistakes" in (here / "out" / "report.html").read_text("utf-8")
    saved(here, greedy_game(RULES, seed=3)[0])
    data = json.loads(cli("review", "game.yaml", "--out", "out", "--json").stdout)
    drawn = {f"turn-{each['turn']}.png" for each in data["mistakes"] if each["confirmed"]}
    assert {path.name for path in plots.glob("turn-*.png")} == drawn != first
    assert (plots / "mine.png").read_text() == "mine"


@pytest.mark.parametrize("folder", [".", "report.md", "report.md/below"])
def test_a_folder_with_someone_elses_report_is_refused(cli, here, folder):
    cli("init", "record")
    (here / "report.md").write_text("mine")
    assert "new folder" in cli("review", "record.yaml", "--out", folder, status=2).stderr
    assert sorted(path.name for path in here.iterdir()) == ["record.yaml", "report.md"]
    assert (here / "report.md").read_text() == "mine"
