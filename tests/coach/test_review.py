import json
import re
from itertools import combinations, product

import numpy as np
import pytest

from rollsim.coach.advising import advice_on
from rollsim.coach.judging import memory_of
from rollsim.coach.review_text import review_data
from rollsim.coach.reviewing import Review
from rollsim.coach.verdicts import final_verdict, hint, instant_verdict
from rollsim.compiled.bits import members
from rollsim.games.america.coach.judge import SCALE
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.rules.position import make_die
from rollsim.games.america.rules.stepping import sheets_of, with_dice
from tests.america.policy_bench import Seated
from tests.america.sample_games import ODD_MAP, greedy_game, rules_of, saved
from tests.coach.asking import history_of

RULES = rules_of()


@pytest.fixture(scope="module")
def game():
    return history_of(greedy_game(RULES, seed=3)[0])


def test_luck_is_the_roll_less_the_mean_of_all_rolls(game):
    review = Review(game)
    turns, evaluator = review.turns, review.judge.evaluator
    luck, loss = np.sum([(turn.luck, turn.loss) for turn in turns], axis=0)
    assert review.expected[0].mean + luck + loss == pytest.approx(greedy_game(RULES, seed=3)[1])
    for index in 10, 23:
        sheet, turn = sheets_of(evaluator.setup, game.log)[index], turns[index]
        values = [
            evaluator.values(with_dice(sheet, *map(make_die, colors, numbers)))[0]
            for colors in combinations(members(sheet["bag"]), 2)
            for numbers in product(range(1, 7), repeat=2)
        ]
        rolled = review.judge.values(turn.verdict.played.before.position)[0]
        assert turn.luck == pytest.approx(rolled - sum(values) / len(values))
    assert loss > 4
    assert review.cost() == pytest.approx(loss, abs=2.5)


def test_expert_makes_no_mistakes_and_matches_itself(game):
    found = review_data(Review(game.rival()))
    assert found["expert_same_dice"] == found["score"]
    assert found["cost"] < 0.2 and abs(found["loss"]) < 2


def test_expert_on_the_same_dice_makes_the_moves_that_it_makes_in_a_run():
    for log in map(Seated("expert").log, range(20)):
        assert history_of(write_record("rolling-america", RULES, log)).rival().log == log


@pytest.mark.parametrize(
    ("cost", "grade"),
    [(-1, ""), (0.004, ""), (0.24, "slip"), (0.246, "mistake"), (0.74, "mistake"), (3, "blunder")],
)
def test_a_grade_goes_by_the_figure_as_it_is_shown(cost, grade):
    assert SCALE.grade(cost) == grade


def test_every_suspect_move_is_measured_and_only_those_beyond_noise_are_charged(game):
    found = Review(game)
    verdicts = [turn.verdict for turn in found.turns]
    suspects = [each for each in verdicts if each.played.value - each.best.value >= 0.05]
    charged = [each for each in suspects if each.gap.low > 0]
    assert len(suspects) > len(charged) > 3 and not any(each.is_estimate for each in suspects)
    assert [each for each in verdicts if each.grade] == charged
    assert found.cost() == pytest.approx(sum(each.gap.mean for each in charged))
    assert not any(each.reasons for each in verdicts if not each.grade)
    assert sum(found.parts(0).values()) == pytest.approx(game.scores[0])


def test_a_move_that_has_been_rolled_out_keeps_its_figure(game):
    worst = next(turn for turn in Review(game).mistakes() if turn.verdict.rollouts)
    before, judge = game.until(worst.step), game.judge()
    # The same turn, tried again with its dice in the other order.
    again = before.until(worst.step - 1)
    again = again.then(again.dealt(before.dice[::-1]))
    choice = again.choice(again.moves_for(worst.verdict.played.turn.steps))
    assert instant_verdict(judge, choice).figure == worst.verdict.figure
    memory_of.cache_clear()
    assert instant_verdict(game.judge(), choice).figure.startswith("about ")
    assert final_verdict(game.judge(), choice).figure == worst.verdict.figure


def test_advice_gives_its_figures_to_the_hints_and_the_review(game):
    step, played = list(game.choices().items())[8]
    advice = advice_on(game.until(step), [played])
    ranked = [(move.choice.text, move.verdict.figure) for move in advice.moves]
    assert [(it.played.text, it.figure) for it in hint(game.judge(), played.before)] == ranked
    assert (played.text, Review(game).turns[8].verdict.figure) in ranked


def test_a_move_has_one_figure_and_one_grade_wherever_it_is_shown(cli, here, no_pictures):
    saved(here, greedy_game(RULES, seed=3)[0])
    printed = cli("review", "game.yaml", "--out", "out").stdout
    data = json.loads(cli("review", "game.yaml", "--json").stdout)
    pages = [(here / "out" / f"report.{form}").read_text("utf-8") for form in ("md", "html")]
    mistakes = [each for each in data["mistakes"] if each["confirmed"]]
    assert len(mistakes) > 3 and mistakes[0]["reasons"]
    for each in mistakes:
        number, cost, grade = each["turn"], each["cost"], each["grade"]
        assert grade == ("blunder" if cost >= 0.75 else "mistake" if cost >= 0.25 else "slip")
        assert each["ci_low"] <= cost == data["turns"][number - 1]["mistake"] <= each["ci_high"]
        assert re.search(rf"^ *{number} .* {cost:.2f} +{grade}", printed, re.M)
        for text in printed, *pages:
            assert re.search(rf"Turn {number} .* a {grade}: .* cost (exactly )?{cost:.2f} ", text)
            assert all(reason in text for reason in each["reasons"])
    assert f"the play cost {sum(turn['mistake'] for turn in data['turns']):.2f} Xs" in printed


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
    assert first and "The mistakes" in (here / "out" / "report.html").read_text("utf-8")
    saved(here, greedy_game(RULES, seed=3)[0])
    data = json.loads(cli("review", "game.yaml", "--out", "out", "--json").stdout)
    drawn = {f"turn-{each['turn']}.png" for each in data["mistakes"][:6] if each["confirmed"]}
    assert {path.name for path in plots.glob("turn-*.png")} == drawn != first
    assert (plots / "mine.png").read_text() == "mine"


@pytest.mark.parametrize("folder", [".", "report.md", "report.md/below"])
def test_a_folder_with_someone_elses_report_is_refused(cli, here, folder):
    cli("init", "record")
    (here / "report.md").write_text("mine")
    assert "new folder" in cli("review", "record.yaml", "--out", folder, status=2).stderr
    assert sorted(path.name for path in here.iterdir()) == ["record.yaml", "report.md"]
    assert (here / "report.md").read_text() == "mine"
