"""How strong a newly trained model is: beside other models, `search` and best play."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rollsim.compiled.structs import Bot
from rollsim.engine.table import Player, Table
from rollsim.errors import RollsimError
from rollsim.players.learner.contest import Contest, ContestResult
from rollsim.players.learner.store import StoredModel
from rollsim.players.lookahead import lookahead_bot
from rollsim.players.solver.solution import Solution
from rollsim.players.strong import default_player, small_solution
from rollsim.players.training import Course
from rollsim.simulation.match import make_bot
from rollsim.stats.intervals import FEWEST_GAMES, Estimate, difference
from rollsim.text.notices import notice
from rollsim.text.words import counted, listed

TEST_SECONDS = 4.0  # for each of at most two tests
MOST_GAMES = 400_000


def which_plays(course: Course, path: Path) -> str:
    """The new model at `path`, or another."""
    ranked, new = course.strongest_first(), _stored(course, path)
    if len(ranked) < 2:
        return f"The new model plays for {course.title}."
    rival = next(each for each in ranked if each.path != path)
    name = "the shipped model" if rival.is_shipped else f"your earlier model {rival.path.name}"
    verdict = (
        "The new model plays."
        if ranked[0].path == path
        else f"The new model is kept, but has not proved stronger, so {name} plays."
    )
    return f"{_beside_rival(course, new, rival, name)} {verdict}"


def _beside_rival(course: Course, new: StoredModel, rival: StoredModel, name: str) -> str:
    games, own, other = course.compare(new, rival)
    if math.isnan(own) or math.isnan(other):
        return f"The new model cannot be measured beside {name}, as a test game did not end."
    opening = f"In {counted(games, 'test game')} for {course.title}, the new model"
    if course.seats > 1:
        return f"{opening} won {own:.1%} against {name}, which won {other:.1%} against it."
    return f"{opening} averaged {own:.2f} {course.game.score_unit}, and {name} {other:.2f}."


def how_strong(course: Course, path: Path, threads: int | None) -> Iterator[str]:
    game = course.game

    def test(bot: Callable[[], Bot], rival: Callable[[], Bot] | None = None) -> ContestResult:
        contest = Contest(game, course.rules, course.seats, bot, rival)
        return contest.play(MOST_GAMES, threads, TEST_SECONDS)

    model = _stored(course, path).model
    expert = _maker(course, replace(default_player(game, "expert"), model=model))
    search = _maker(course, default_player(game, "search"))
    solution = _solution(course, threads)
    if course.seats == 1:
        own = test(expert)
        yield _shortfall("the new model", own) or (
            f"In {counted(own.games, 'test game')}, the new model averaged "
            f"{own.estimate.text()} {game.score_unit}."
        )
        yield _beside_search(course, own, test(search))
        if solution and _is_telling(own):
            best = solution.value[0]
            gap = _gap(course, own.estimate.shifted(-best))
            yield f"Best play averages {best:.2f}, so the new model is {gap}."
    else:
        yield _at_a_table(course, "'search'", test(expert, search))
        if solution:
            best_play = test(expert, lambda: lookahead_bot(solution.evaluator(), False))
            yield _at_a_table(course, "best play", best_play)
    if not solution:
        yield "No solution is stored or quick to find, so there is no comparison with best play."
    yield "The ranges are 95% intervals."
    notes = game.rulebook.notes(course.rules)
    if assumed := [note.option for note in notes if note.standing == "assumed" and note.option]:
        yield f"These figures rest on assumed rules: {listed(assumed)}."


def _stored(course: Course, path: Path) -> StoredModel:
    return next(each for each in course.strongest_first() if each.path == path)


def _maker(course: Course, player: Player) -> Callable[[], Bot]:
    game = course.game
    seats = (player,) * course.seats
    return partial(make_bot, player, Table(game.name, course.rules, seats, code=game.code))


def _solution(course: Course, threads: int | None) -> Solution | None:
    """The model is stored by now, so a game that the solver refuses is no reason to fail."""
    try:
        return small_solution(course.game, course.rules, course.seats, threads)
    except RollsimError as error:
        notice(f"The solver refuses this game: {error}")
        return None


def _is_telling(outcome: ContestResult) -> bool:
    return not outcome.is_endless and outcome.games >= FEWEST_GAMES


def _shortfall(who: str, outcome: ContestResult) -> str:
    if outcome.is_endless:
        return f"A test game of {who} did not end, so there is no figure for it."
    if outcome.games < FEWEST_GAMES:
        return f"Too few test games of {who} ended within {TEST_SECONDS:g} seconds for a figure."
    return ""


def _beside_search(course: Course, own: ContestResult, search: ContestResult) -> str:
    if shortfall := _shortfall("'search'", search):
        return shortfall
    result = f"In {counted(search.games, 'game')}, 'search' averaged {search.estimate.text()}"
    if not _is_telling(own):
        return f"{result}."
    gap = _gap(course, difference(own.estimate, search.estimate))
    return f"{result}, so the new model is {gap}."


def _gap(course: Course, excess: Estimate) -> str:
    """In words, from the new model's score less the other's."""
    lead = excess.scaled(-1 if course.game.lower_is_better else 1)
    if not lead.sign:
        return f"level with it, within the noise (the difference is {excess.text()})"
    size = f"{lead.scaled(lead.sign).text()} {course.game.score_unit}"
    return f"{'better' if lead.sign > 0 else 'worse'} by {size}"


def _at_a_table(course: Course, rival: str, outcome: ContestResult) -> str:
    if shortfall := _shortfall(f"the new model against {rival}", outcome):
        return shortfall
    even = 1 / course.seats
    verdict = {
        1: "so it is the stronger",
        0: "so the two are level, within the noise",
        -1: "so it is the weaker",
    }[outcome.estimate.shifted(-even).sign]
    return (
        f"Against {rival}, taking each seat in turn, the new model won "
        f"{outcome.estimate.percent()} of {counted(outcome.games, 'game')}. "
        f"An even share is {even:.1%}, {verdict}."
    )
