"""The strongest player to be had, for the tools that need one."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rollsim.engine.evaluator import CompiledEvaluator
from rollsim.engine.game import Game
from rollsim.engine.table import Model, Player, Rules
from rollsim.errors import InputError, MissingModelError
from rollsim.inputs.options import resolve
from rollsim.players.expert import FileCourse
from rollsim.players.learner import store
from rollsim.players.learner.model import planner_of, unpack_learned
from rollsim.players.learner.trainer import JOBS_PER_STEP, Trainer
from rollsim.players.solver.solution import Solution
from rollsim.players.solver.solving import TooLargeError
from rollsim.players.solver.store import solution_of
from rollsim.players.training import Training
from rollsim.system import files, places
from rollsim.system.fingerprint import fingerprint, package_fingerprint
from rollsim.system.threads import ThreadPool
from rollsim.text.notices import milestones
from rollsim.text.words import counted

SMALL_GAME = 3_000_000  # positions
_STEPS_PER_SECOND = 15  # roughly, on two cores


def small_solution(
    game: Game, rules: Rules, seats: int, threads: int | None = None
) -> Solution | None:
    """The stored solution, or a new one if the game is small, or else None."""
    try:
        return solution_of(game, rules, seats, SMALL_GAME, threads)
    except TooLargeError:
        return None


def default_player(game: Game, policy: str) -> Player:
    return Player(policy, policy, resolve(game.params_of(policy), {}))


def strong_player(
    game: Game, rules: Rules, seats: int, training_games: int = 0, threads: int | None = None
) -> Player:
    """`optimal` or else `expert`, ready to play. Its `policy` says which.

    If a game file's `expert` has no model, one is trained on `training_games` games. With none of
    those, MissingModelError is raised.
    """
    if not game.policies["optimal"].is_authored and small_solution(game, rules, seats, threads):
        return default_player(game, "optimal")
    expert = default_player(game, "expert")
    try:
        return game.equip(expert, rules, seats)
    except MissingModelError:
        if not (training_games and (course := _file_course(game, rules, seats))):
            raise
    return replace(expert, model=_counted_model(course, training_games, threads))


def evaluator_of(game: Game, player: Player, rules: Rules, seats: int) -> CompiledEvaluator | None:
    """The values that a strong player goes by, for one thread. None for a game's own `expert`."""
    if player.policy == "optimal":
        return solution_of(game, rules, seats).evaluator()
    if player.model and _file_course(game, rules, seats):
        return planner_of(player.model, game, rules, seats).evaluator()
    return None


def _file_course(game: Game, rules: Rules, seats: int) -> FileCourse | None:
    courses = (c for tool in game.offered(Training) for c in tool.courses(game, [(rules, seats)]))
    return next((course for course in courses if isinstance(course, FileCourse)), None)


def trained_folder() -> Path:
    return places.cache_folder() / "trained"


def _counted_model(course: FileCourse, games: int, threads: int | None) -> Model:
    """A model that is trained on a count of games, so that any threads give the same bytes.

    As it can be made again, it is kept in the cache.
    """
    version = fingerprint([course.hashes.facts, package_fingerprint("rollsim.players.learner")])
    path = trained_folder() / f"{course.stem}-{games}-{version[:12]}{store.SUFFIX}"
    with suppress(InputError):
        return store.open_model(path, unpack_learned).model
    title = f"Training 'expert' for {course.title}"
    with course.game.blaming(), ThreadPool(threads) as pool, milestones(title, games) as reach:
        trainer = Trainer(course.learner())
        while trainer.games < games:
            steps = games / (JOBS_PER_STEP * trainer.learner.games_per_job)
            trainer.step(pool, trainer.games / games, steps / _STEPS_PER_SECOND)
            reach(min(trainer.games, games), lambda: counted(trainer.games, "game"))
        files.write_atomically(path, course.pack(trainer, ""))
    return store.open_model(path, unpack_learned).model
