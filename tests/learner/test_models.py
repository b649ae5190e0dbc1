"""`train`, and how a game file's models are stored and found."""

import json
import re
from pathlib import Path

import pytest

from rollsim.authoring import check_game
from rollsim.errors import InputError, MissingModelError
from rollsim.players.learner.trainer import Trainer
from rollsim.workflows import training
from rollsim.workflows.loading import load_experiment
from tests.authoring.pig import PIG, pig_experiment, pig_file
from tests.authoring.throws import throws_file

RULES = {"target": 15}


@pytest.fixture
def train(cli, monkeypatch):
    def run(steps, *options, status=0, game="pig.py", judged=False):
        rules = RULES if game == "pig.py" else {}
        Path("game.yaml").write_text(json.dumps({"game": str(game), "rules": rules}), "utf-8")
        with monkeypatch.context() as patch:
            if not judged:
                patch.setattr(training, "how_strong", lambda *_: [])
            minutes = "--minutes", (steps - 0.5) / 60
            return cli("train", "game.yaml", *minutes, *options, status=status)

    pig_file()
    return run


def model_for(game="pig.py", rules=RULES):
    cell = load_experiment({"game": game, "rules": rules, "policies": ["expert"]}).cells[0]
    return cell.table.seats[0].model


def test_a_refused_run_works_after_training_and_keeps_its_model(cli, train, models, no_pictures):
    careless = {"name": "careless", "policy": "expert", "params": {"mistakes": 0.5}}
    file = pig_experiment(rules=RULES, policies=["expert", careless], games=50)
    assert f"rollsim train {file}" in cli("run", file, status=2).stderr
    said = train(25, judged=True).stdout
    assert re.search(r"Against 'search'.* won [\d.]+% ± [\d.]+% of 60 games", said)
    assert "Against best play" in said
    assert "exists" in train(1).stdout

    cli("run", file, "--out", "out")
    model = model_for()
    manifest = json.loads(Path("out/manifest.json").read_text("utf-8"))
    assert manifest["hashes"]["models"] == {model.name: model.sha256}
    assert model.name in Path("out/report.md").read_text("utf-8")
    before = cli("replay", "out", 1).stdout
    (models / model.name).unlink()
    assert cli("replay", "out", 1).stdout == before


def test_a_solo_result_is_set_beside_best_play(train):
    said = train(3, game=PIG.parents[1] / "shut-the-box/shut_the_box.py", judged=True).stdout
    assert "Best play averages 11.02" in said
    assert re.search(r"'search' averaged [\d.]+ ± ", said)


def test_a_model_follows_the_rules_and_not_the_text(train):
    train(1)
    model = model_for()
    harmless = (
        *("# The rules.", "\n\n# Some rules."),
        *("Make a move.", "Move."),
        *("GAME =", "def player(decision, params):\n    return ROLL\n\nGAME ="),
        *("policies=[", "policies=[policy(player), "),
    )
    assert model_for(pig_file(*harmless, name="moved.py")) == model
    for change in (
        ("dice.roll(6)", "dice.roll(8)"),
        ("ROLL, HOLD = 0, 1", "ROLL, HOLD = 1, 0"),
        ("1 - position.player", "position.player"),
        ('"banks": [0, 0]', '"banks": [0, 5]'),
    ):
        with pytest.raises(MissingModelError, match="no model"):
            model_for(pig_file(*change, name="changed.py"))
    with pytest.raises(MissingModelError, match="target: 16"):
        model_for(rules={"target": 16})
    doubled = "return position.banks[1 -", "return 2 * position.banks[1 -"
    with pytest.raises(MissingModelError, match="fact"):
        model_for(pig_file(*doubled, name="fact.py"))


def test_the_stronger_model_plays_and_none_is_lost(train, models):
    train(1)
    weak = model_for()
    assert "The new model plays" in train(30, "--fresh").stdout
    assert (strong := model_for()) != weak
    assert f"so your earlier model {strong.name} plays" in train(1, "--fresh").stdout
    assert model_for() == strong
    assert len(list(models.glob("*.model"))) == 3
    assert (models / weak.name).read_bytes() == weak.data


def test_training_resumes(train, monkeypatch):
    step = Trainer.step

    def interrupted(trainer, *arguments):
        if trainer.seconds >= 2:
            raise KeyboardInterrupt
        step(trainer, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", interrupted)
        train(4, status=130)
    assert "Resuming after" in train(4).stderr


def test_a_damaged_model_is_refused_by_name(train, models):
    train(1)
    model = model_for()
    (models / model.name).write_bytes(model.data[:-50] + bytes(50))
    with pytest.raises(InputError, match=f"{model.name}: this model is damaged"):
        model_for()


def test_a_game_needs_no_model_to_be_checked_or_to_have_its_own_expert(train):
    check_game("pig.py", rules=RULES, games=2)
    Path("own.py").write_text(PIG.read_text("utf-8").replace("hold_at", "expert"), "utf-8")
    assert "Nothing to train" in train(1, game="own.py").stdout
    assert model_for("own.py") is None


def test_a_false_tally_is_refused_before_training(train, models):
    game = throws_file("players=1,", "players=1, tally='throws_left',")
    assert "cannot be a tally" in train(1, game=game, status=2).stderr
    assert not list(models.glob("*.model"))


def test_two_lambdas_on_one_line_are_different_rules(train):
    score = "score=(lambda r, p, s: p.face) if {} else (lambda r, p, s: -p.face)"
    train(1, game=throws_file("score=score", score.format("KEEP")))
    with pytest.raises(MissingModelError):
        model_for(throws_file("score=score", score.format("AGAIN")), {})


def test_training_gives_a_field_only_values_that_it_can_have(train):
    """The score's loop would never end on an odd number."""
    loop = "left = position.face\n    while left != 0:\n        left -= 2\n    return position.face"
    game = throws_file(
        "face = dice.roll(6)", "face = 2 * dice.roll(6)", "return position.face", loop
    )
    assert "The new model plays" in train(1, game=game).stdout
