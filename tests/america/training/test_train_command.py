import itertools
import json
import shlex
from types import SimpleNamespace

import pytest

from rollsim.coach.records import read_game_file
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.games.america.training import course
from rollsim.players.learner.trainer import Trainer
from rollsim.workflows import training
from tests.america.policy_bench import AMERICA, Seated, player_with
from tests.america.sample_games import greedy_game, rules_of

SHORT_GAME = "game: rolling-america\nrules: {rounds: 2}\n"


def rules_to_train(document):
    return [each.rules for each in training.courses_of(document)]


@pytest.fixture
def models(here, monkeypatch):
    """An empty model folder, and a clock on which each step of training takes one second."""
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(here / "models"))
    monkeypatch.setattr(training, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr("rollsim.games.america.policies.expert.strength.TEST_TURNS", 960)
    monkeypatch.setattr(training, "how_strong", lambda *_: [])
    return here / "models"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("policies: [expert]\nsweep: {rules.guards: [0, 5, 4]}", [(8, 5)]),
        ("policies: [expert, greedy]\nsweep: {rules.rounds: [7, 9]}", [(7, 3), (9, 3)]),
        ("policies: [greedy]\nrules: {rounds: 5, guards: 1}\nstudies: [powers]", [(5, 3)]),
        ("rules: {guards: 4}\nturns: []", [(8, 4)]),
        ("cell: 1\nnumber: 1\npolicies: [greedy]\nrules: {rounds: 2}\nturns: []", [(2, 3)]),
    ],
)
def test_what_a_file_needs(here, text, expected):
    (here / "file.yaml").write_text(f"game: rolling-america\n{text}\n")
    covers = map(Coverage.needed_for, rules_to_train(read_game_file(here / "file.yaml")))
    assert [(each.rounds, each.guards) for each in covers] == expected


def test_a_refused_run_works_after_the_command_that_it_names(cli, here, models, no_pictures):
    (here / "short.yaml").write_text(SHORT_GAME + "games: 20\npolicies: [expert]\n")
    assert "rollsim train short.yaml" in cli("run", "short.yaml", status=2).stderr
    cli("train", "short.yaml", "--minutes", "0.02")
    assert sorted(path.suffix for path in models.iterdir()) == [".model", ".png"]
    cli("run", "short.yaml")
    assert "exists" in cli("train", "short.yaml").stdout


@pytest.mark.parametrize("names", [["all.jsonl"], ["./-1.json", "./-2.json"]])
def test_a_refused_review_works_after_the_commands_that_it_names(
    cli, here, models, monkeypatch, names
):
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    monkeypatch.setattr("rollsim.games.america.coach.judge.ROLLOUT_TURNS", 100)
    lines = [json.dumps(greedy_game(rules_of(rounds=rounds))[0]) for rounds in (1, 2)]
    (here / "all.jsonl").write_text("\n".join(lines))
    for number, line in enumerate(lines, 1):
        (here / f"-{number}.json").write_text(line)
    for line in cli("review", *names, status=2).stderr.splitlines():
        if line.startswith("    rollsim "):
            cli(*shlex.split(line)[1:], "--minutes", "0.01", "--threads", "1")
    cli("review", *names)


@pytest.mark.parametrize("rounds", [8, 7])
def test_a_weaker_result_is_kept_and_does_not_play(cli, here, models, monkeypatch, rounds):
    """The stronger model is the shipped one, or else the user's own."""
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    (here / "file.yaml").write_text(f"game: rolling-america\nrules: {{rounds: {rounds}}}\n")
    arguments = "train", "file.yaml", "--minutes", "0.01", "--threads", "1"
    cli(*arguments)
    strong = player_with("expert", AMERICA | {"rounds": rounds}).model
    before = {path: path.read_bytes() for path in models.glob("*.model")}
    monkeypatch.setattr(course, "_starting_network", lambda *_: None)
    winner = "the shipped model" if rounds == 8 else f"your earlier model {strong.name}"
    assert f"so {winner} plays" in cli(*arguments, "--fresh").stdout
    assert player_with("expert", AMERICA | {"rounds": rounds}).model == strong
    after = {path: path.read_bytes() for path in models.glob("*.model")}
    assert before.items() < after.items()


def test_a_stronger_result_plays(cli, here, models, monkeypatch):
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    (here / "file.yaml").write_text("game: rolling-america\nrules: {rounds: 7}\n")
    arguments = "train", "file.yaml", "--fresh", "--minutes", "0.01", "--threads", "1"
    with monkeypatch.context() as patch:
        patch.setattr(course, "_starting_network", lambda *_: None)
        cli(*arguments)
    said = cli(*arguments).stdout
    assert "The new model plays" in said
    assert f"Model: {models / player_with('expert', AMERICA | {'rounds': 7}).model.name}" in said


def test_training_resumes_and_fresh_does_not(cli, here, models, monkeypatch):
    (here / "short.yaml").write_text(SHORT_GAME)
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    step = Trainer.step

    def interrupted(trainer, *arguments):
        if trainer.seconds >= 2:
            raise KeyboardInterrupt
        step(trainer, *arguments)

    arguments = "train", "short.yaml", "--minutes", "0.05", "--threads", "1"
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", interrupted)
        cli(*arguments, status=130)
        assert "Resuming" not in cli(*arguments, "--fresh", status=130).stderr
    assert not list(models.glob("*.model"))
    assert "Resuming after 384 games" in cli(*arguments).stderr
    assert sorted(path.suffix for path in models.iterdir()) == [".model", ".png"]


def test_a_little_training_beats_heuristic_on_a_new_map(cli, here, models, monkeypatch):
    monkeypatch.setattr(training, "draw_figure", lambda _figure: b"")
    cells = list(itertools.product(range(6), range(8)))
    regions = {f"c{row}": {} for row in range(6)}
    for row, column in cells:
        near = [f"s{r}{c}" for r, c in cells if abs(r - row) + abs(c - column) == 1]
        regions[f"c{row}"][f"s{row}{column}"] = near
    (here / "grid.json").write_text(json.dumps({"regions": regions}))
    (here / "grid.yaml").write_text("game: rolling-america\nrules: {map: grid.json}\n")
    cli("train", "grid.yaml", "--minutes", "0.05", "--threads", "1")
    rules = rules_to_train(read_game_file(here / "grid.yaml"))[0]
    assert (
        Seated("expert", rules).scores(150).mean()
        < Seated("heuristic", rules).scores(150).mean() - 0.5
    )


@pytest.mark.parametrize("game", ["rolling-japan", "rolling-bears"])
def test_nothing_is_trained_where_nothing_is_needed(cli, here, models, game):
    (here / "file.yaml").write_text(f"game: {game}\n")
    assert cli("train", "file.yaml").stdout.startswith(("A model", "Nothing to train"))
    assert not list(models.glob("*"))


@pytest.mark.parametrize("minutes", ["0", "-1", "nan", "soon"])
def test_minutes_must_be_a_positive_number(cli, here, minutes):
    (here / "short.yaml").write_text(SHORT_GAME)
    assert "minutes" in cli("train", "short.yaml", "--minutes", minutes, status=2).stderr
