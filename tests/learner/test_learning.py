"""What the learner learns, against values that are published or worked out by hand."""

import pytest

from rollsim.errors import MissingModelError
from rollsim.inputs.documents import from_python
from rollsim.players import strong
from rollsim.players.learner.contest import Contest
from rollsim.players.learner.trainer import Trainer
from rollsim.players.lookahead import lookahead_bot
from rollsim.system.threads import ThreadPool
from rollsim.workflows.training import courses_of
from tests.authoring.pig import PIG
from tests.learner import odd_games
from tests.learner.odd_games import odd_file

EXAMPLES = PIG.parents[1]


def course_for(game, **keys):
    (course,) = courses_of(from_python({"game": str(game)} | keys))
    return course


def taught(course, steps):
    """A function that makes planners."""
    trainer = Trainer(course.learner())
    with ThreadPool(2) as pool:
        for step in range(steps):
            trainer.step(pool, step / steps, 1)
    return lambda: trainer.learner.planner(trainer.network())


def result(course, planner, games, rival=None):
    contest = Contest(course.game, course.rules, course.seats, lambda: planner().bot(), rival)
    outcome = contest.play(games, 2)
    assert not outcome.is_endless
    return outcome.estimate.mean


def test_a_set_of_bits_is_learned():
    """Best play leaves 11.02 in Shut the Box, and random play about 20."""
    course = course_for(EXAMPLES / "shut-the-box/shut_the_box.py")
    assert result(course, taught(course, 50), 20_000) < 11.4


def test_odd_fields_facts_and_idle_moves_do_no_harm():
    course = course_for(odd_file(odd_games.KEEP_ONE))
    planner, best = taught(course, 35), 1_000_000 + 14_000 / 3
    assert result(course, planner, 10_000) == pytest.approx(best, abs=50)
    opening = course.game.opening(course.rules, 1)
    assert planner().evaluator().values(opening.position) == pytest.approx([best], abs=100)


def test_thousands_of_moves_at_a_table_of_three():
    """Any of the top 200 numbers ties for the win, and one who names less loses."""
    course = course_for(odd_file(odd_games.HIGHEST))
    planner = taught(course, 130)
    state = course.game.opening(course.rules, 3)
    assert planner().evaluator().values(state.position) == pytest.approx([1 / 3] * 3, abs=0.05)
    for _ in range(3):
        state.apply(state.ask(planner().bot()))
    assert [state.score(seat) for seat in range(3)] == [9, 9, 9]


def test_a_game_that_untaught_play_never_ends():
    course = course_for(odd_file(odd_games.LADDER))
    assert result(course, taught(course, 150), 1) == 0


def test_pig_comes_close_to_best_play():
    course = course_for(PIG, rules={"target": 20})
    solution = strong.small_solution(course.game, course.rules, 2)
    rival = lambda: lookahead_bot(solution.evaluator(), False)  # noqa: E731
    assert 0.48 < result(course, taught(course, 50), 40_000, rival) < 0.51


def test_a_small_game_is_solved_and_a_large_one_learned(monkeypatch, tmp_path):
    course = course_for(PIG, rules={"target": 12})
    assert strong.strong_player(course.game, course.rules, 2).policy == "optimal"

    monkeypatch.setattr(strong, "SMALL_GAME", 10)
    setting = course.game, {"target": 300}, 2
    with pytest.raises(MissingModelError):
        strong.strong_player(*setting)
    players = []
    for threads in 1, 3:
        monkeypatch.setattr(strong, "trained_folder", lambda n=threads: tmp_path / str(n))
        players.append(strong.strong_player(*setting, 300, threads))
    assert players[0].policy == "expert"
    assert players[0].model.data == players[1].model.data
    evaluator = strong.evaluator_of(course.game, players[0], *setting[1:])
    opening = course.game.opening(*setting[1:])
    assert evaluator.values(opening.position).sum() == pytest.approx(1)
