"""The learner of any game file. Its sizes and scales come from the game itself."""

import numpy as np

from rollsim.compiled.structs import address
from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.players.learner import network
from rollsim.players.learner.encoding import Wiring
from rollsim.players.learner.planning import Planner
from rollsim.players.learner.self_play import NO_SCORE, add_gradients, play_for_targets
from rollsim.players.learner.survey import Survey
from rollsim.players.learner.trainer import BATCH, JOBS_PER_STEP, Experience, Learner, Trainer
from rollsim.system.fingerprint import fingerprint

_EXPLORATION = 0.04, 0.4  # the least and the greatest share of decisions that are made at random
_EXPLORED_PER_GAME = 1.5
_FIRST_LAMBDA, _LAST_LAMBDA, _LAMBDA_STEPS = 0.8, 0.3, 500
_RATE = 0.002
_LEAST_SPREAD = 0.05  # Scores are whole numbers.
_WORK_PER_JOB, _WORK_PER_GAME = 25_000, 2_000_000  # in leaves
_WORK_PER_ROLL = 128  # that listing its throws may cost
_WORK_PER_SAMPLE = 4  # that learning from it costs
_MOST_REUSE = 4
_WORK_PER_TEST, _TEST_GAMES = 20_000_000, (32, 50_000)
_LARGEST_JOB = 1 << 28  # in bytes


class GeneralLearner(Learner):
    def __init__(self, game: Game, rules: Rules, seats: int) -> None:
        self._game, self._opening, self._seats = game, game.opening(rules, seats), seats
        survey = Survey(game, self._opening, seats)
        self.encoding, self._seen, self._active = survey.encoding()
        self.can_repeat = survey.can_repeat() or not survey.ended.all()
        self._wiring = Wiring(game, seats, self.encoding)
        size, longest = self._opening.position.nbytes, survey.lengths[survey.ended].max(initial=0)
        most_steps = int(min(max(4 * longest, 1_000), _LARGEST_JOB // size))
        self._limits = most_steps, _WORK_PER_GAME, int(_WORK_PER_ROLL / max(survey.mean_moves, 1))
        self._most_games = _LARGEST_JOB // (most_steps * (size + 32 * seats + 16)) or 1
        self.games_per_job, self.batches = min(4, self._most_games), 4
        self._exploration = _EXPLORATION[0]
        # Scores are learned as their distance from a center, in units of a spread.
        self.state = {"scale": np.array([0.0, 1.0]), "lambda": np.array(_FIRST_LAMBDA)}
        # Its name keeps a checkpoint from being used with other inputs.
        self.state[fingerprint(self.encoding)] = np.zeros(0)
        self._folded = network.new_weights(self.encoding.rows)
        self._for_gradients = self.planner(self._folded)

    def planner(self, weights: np.ndarray) -> Planner:
        return Planner(self._game, self._opening, self._seats, self._wiring, weights)

    def games_in_test(self, network: np.ndarray) -> int:
        work = max(self.play(network, 0).work / self.games_per_job, 1)
        return int(np.clip(_WORK_PER_TEST / work, *_TEST_GAMES))

    def first_weights(self) -> np.ndarray:
        weights, random = network.new_weights(2 * self.encoding.rows), np.random.default_rng(0)
        dense, steps = network.dense_of(weights), network.table_of(weights)[self.encoding.rows :]
        steps[:] = random.normal(0, 0.5 / np.sqrt(1 + self._active), steps.shape)
        steps[~self._seen] = 0
        for name, spread in {"bias": 0.1, "to_top": 0.1, "to_output": 0.05}.items():
            dense[name] = random.normal(0, spread, dense[name].shape)
        dense["top_bias"] = 0.1
        return weights

    def rate(self, planned_seconds: float) -> float:
        return float(_RATE * max(planned_seconds / 60, 0.1) ** -0.25)

    def network(self, weights: np.ndarray) -> np.ndarray:
        folded = network.new_weights(self.encoding.rows)
        network.fold(weights.ctypes.data, self._wiring.inputs, folded.ctypes.data)
        self._rescale(folded, self.state["scale"], (0, 1))
        return folded

    def play(self, network: np.ndarray, start: int) -> Experience:
        planner = self.planner(network)
        outputs = planner.struct["outputs"]
        room = self.games_per_job * self._limits[0]
        positions = np.empty((room, self._opening.position.nbytes // 8))
        targets, scores = np.empty((room, 2 * outputs + 2)), np.empty(self.games_per_job, np.int64)
        style = self._exploration, float(self.state["lambda"])
        opening = address(self._opening.position)
        count = play_for_targets(
            planner.struct, opening, start, style, self._limits, scores, positions, targets
        )
        samples = np.hstack([positions[:count], targets[:count, :outputs]])
        return Experience(samples, scores[scores != NO_SCORE], int(planner.struct["work"]))

    def add_gradients(
        self, weights: np.ndarray, gradients: np.ndarray, samples: np.ndarray, key: int
    ) -> None:
        gradients_at, inputs = gradients.ctypes.data, self._wiring.inputs
        network.fold(weights.ctypes.data, inputs, self._folded.ctypes.data)
        center, spread = self.state["scale"]
        add_gradients(self._for_gradients.struct, gradients_at, samples, center, spread, key)
        network.unfold(gradients_at, inputs)

    def after_step(self, trainer: Trainer, played: list[Experience], _progress: float) -> None:
        targets = np.concatenate([each.samples[:, -self._seats :] for each in played])
        work = max(sum(each.work for each in played), 1)
        game_count = len(played) * self.games_per_job
        share = _EXPLORED_PER_GAME * game_count / max(len(targets), 1)
        self._exploration = float(np.clip(share, *_EXPLORATION))
        games = _WORK_PER_JOB * game_count // work
        self.games_per_job = max(min(games, 2 * self.games_per_job, self._most_games), 1)
        # Learning should take about as long as play, and it has one thread to itself.
        affordable = work / _WORK_PER_SAMPLE * JOBS_PER_STEP / len(played)
        self.batches = max(int(min(affordable, _MOST_REUSE * len(targets)) / BATCH), 4)
        # Far targets teach a novice quickly; near ones are less noisy.
        falling = _FIRST_LAMBDA - len(trainer.history) / _LAMBDA_STEPS
        self.state["lambda"][...] = max(falling, _LAST_LAMBDA)
        if len(targets):
            self._follow(trainer, targets)

    def _follow(self, trainer: Trainer, targets: np.ndarray) -> None:
        """Move the scale toward the targets, and all the way if they are far outside it."""
        scale = self.state["scale"]
        spread = max(np.sqrt(np.mean((targets - scale[0]) ** 2)), _LEAST_SPREAD)
        wanted = np.array([targets.mean(), spread])
        if len(trainer.history) > 1:
            wanted = scale + (1 if spread > 3 * scale[1] else 0.05) * (wanted - scale)
            for weights in trainer.weights, trainer.averaged:
                self._rescale(weights, scale, wanted)
        scale[:] = wanted

    def _rescale(
        self, weights: np.ndarray, old: np.ndarray, new: np.ndarray | tuple[int, int]
    ) -> None:
        """Change the scores' units, but not what they mean (van Hasselt and others, 2016)."""
        dense, scores = network.dense_of(weights), slice(network.first_score(self._seats), None)
        dense["to_output"][scores] *= np.float32(old[1] / new[1])
        biases = dense["output_bias"][scores].astype(np.float64)
        dense["output_bias"][scores] = (biases * old[1] + old[0] - new[0]) / new[1]
