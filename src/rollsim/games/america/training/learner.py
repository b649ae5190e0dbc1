"""America's network and self-play, as the shared trainer teaches them."""

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import new_structs
from rollsim.engine.table import Rules
from rollsim.games.america.policies.expert import model_file, player
from rollsim.games.america.policies.expert.network import WEIGHTS, to_floats, to_integers
from rollsim.games.america.policies.luck import luck_model
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.training import descent, self_play
from rollsim.games.america.training.descent import flat, random_weights
from rollsim.players.learner.trainer import BATCH, DICE_SEED, Experience, Learner, Trainer

_STEPS_BETWEEN_REVIVALS = 150


class SheetLearner(Learner):
    """It learns the model that covers these rules, starting from a network or from nothing."""

    games_per_job, batches = 16, 32

    def __init__(self, rules: Rules, start: Struct | None) -> None:
        self._setup, self._start = make_setup(rules), start
        self._limits = np.array(model_file.Coverage.needed_for(rules).limits, np.int64)
        self.state = {"novice": np.array(start is None)}

    def first_weights(self) -> np.ndarray:
        return flat(random_weights(0) if self._start is None else to_floats(self._start))

    def rate(self, planned_seconds: float) -> float:
        """Long runs take smaller steps."""
        usual = 0.0035 if self.state["novice"] else 0.001
        return float(usual * max(planned_seconds / 60, 0.5) ** -0.35)

    def network(self, weights: np.ndarray) -> Struct:
        return to_integers(_as_struct(weights))

    def play(self, network: Struct, start: int) -> Experience:
        samples = new_structs(self_play.SAMPLE, self.games_per_job * self._setup["turns"])
        scores, luck = np.zeros(self.games_per_job, np.int64), luck_model().memory
        search = player.new_search_state(network, {}, mirrors=False)
        # Far targets teach a novice quickly; near ones are less noisy.
        td_lambda = max(0.7 - start / 500_000, 0.35) if self.state["novice"] else 0.5
        count = self_play.play_for_samples(
            self._setup, self._limits, search, luck, DICE_SEED, start, td_lambda, scores, samples
        )
        return Experience(samples[:count].view(np.uint8), scores[scores >= 0])

    def add_gradients(
        self, weights: np.ndarray, gradients: np.ndarray, samples: np.ndarray, key: int
    ) -> None:
        drawn = samples.view(self_play.SAMPLE.dtype)
        descent.add_gradients(
            _as_struct(weights), _as_struct(gradients), self._setup, drawn, key, BATCH
        )

    def after_step(self, trainer: Trainer, _played: list[Experience], progress: float) -> None:
        if len(trainer.history) % _STEPS_BETWEEN_REVIVALS == 0 and progress < 0.85:
            _revive(trainer)


def _as_struct(weights: np.ndarray) -> Struct:
    return weights.view(WEIGHTS.dtype)[0]


def _revive(trainer: Trainer) -> None:
    """Give units that have died a new start, in a way that leaves all values as they are."""
    marks = flat(descent.idle_units(trainer.squares))
    idle = marks != 0
    fresh = np.where(marks > 0, flat(random_weights(trainer.games)), 0)[idle]
    trainer.weights[idle] = trainer.averaged[idle] = fresh
    trainer.means[idle], trainer.squares[idle] = 0, 1
