import re

import pytest

from tests.america.sample_games import saved


@pytest.mark.parametrize("command", ["advise", "review", "play", "train"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("turns: []", "'game' is missing"),
        ("turns: []\ngaem: rolling-japan", "line 2: .*'gaem'"),
        ("game: rolling-japn", "Did you mean 'rolling-japan'"),
    ],
)
def test_a_file_must_name_its_game(cli, here, command, text, cause):
    saved(here, text)
    assert re.search(cause, cli(command, "game.yaml", status=2).stderr)


@pytest.mark.parametrize("template", ["experiment", "bears"])
def test_an_experiment_is_told_from_a_position(cli, template):
    cli("init", template)
    assert "this is an experiment" in cli("advise", "experiment.yaml", status=2).stderr


def test_a_saved_game_stays_the_game_that_it_is(cli, here):
    saved(here, "game: rolling-japan\n")
    refusal = cli("play", "game.yaml", "--game", "rolling-america", status=2).stderr
    assert "game.yaml is a game of rolling-japan" in refusal
