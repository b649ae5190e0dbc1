"""Learning by self-play, a fraction of a second at a time, so that it can stop and go on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import kernel
from rollsim.players.learner.rows import new_floats
from rollsim.stats.intervals import Estimate, mean_of
from rollsim.system.checksums import checksummed, pack_arrays, unpack_arrays, verified
from rollsim.system.threads import ThreadPool, result_of
from rollsim.version import FORMAT_VERSION

JOBS_PER_STEP = 8  # for every three cores: learning from them keeps one core of the three busy
BATCH = 256
DICE_SEED = seed_for(0, "training dice")  # No experiment's seed leads to these dice.

_WARM_UP_STEPS = 20
_STEPS_REMEMBERED, _BYTES_REMEMBERED = 32, 1 << 27
_CURVE_POINTS = 25

_MOMENTUM, _MEMORY = np.float32(0.9), np.float32(0.998)
_EPSILON = np.float32(1e-3)
_TINY = np.float32(1e-12)  # keeps idle averages from sinking into slow, denormal numbers
_DECAY = 0.01


@dataclass(frozen=True)
class Experience:
    """What one job's games gave."""

    samples: np.ndarray
    scores: np.ndarray  # of the games that were played without exploring
    work: int = 0  # the positions that were valued, if the learner counts them


class Learner(ABC):
    """A kind of network, and the way in which it plays to learn."""

    games_per_job: int
    batches: int  # in the next step
    state: dict[str, np.ndarray]  # what else a checkpoint must keep

    @abstractmethod
    def first_weights(self) -> np.ndarray: ...

    @abstractmethod
    def rate(self, planned_seconds: float) -> float:
        """The learning rate at the start. It falls to nothing by the end."""

    @abstractmethod
    def network(self, weights: np.ndarray) -> Any:
        """Turn the weights of training into the form that plays."""

    @abstractmethod
    def play(self, network: Any, start: int) -> Experience:
        """One job's games, from this index on. It changes nothing, as jobs run side by side."""

    @abstractmethod
    def add_gradients(
        self, weights: np.ndarray, gradients: np.ndarray, samples: np.ndarray, key: int
    ) -> None:
        """Add those of one batch, which the key draws from the samples."""

    @abstractmethod
    def after_step(self, trainer: "Trainer", played: list[Experience], progress: float) -> None:
        """Adjust the training. No job runs meanwhile."""


@kernel
def _adam_step(
    weights: np.ndarray, gradients: np.ndarray, means: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """AdamW (Loshchilov and Hutter, 2019). It also clears the gradients."""
    step, keep = np.float32(rate), np.float32(1 - rate * _DECAY)
    for index in range(len(weights)):
        gradient = gradients[index] + _TINY
        means[index] = gradient + _MOMENTUM * (means[index] - gradient)
        square = gradient * gradient
        squares[index] = square + _MEMORY * (squares[index] - square)
        change = step * means[index] / (np.sqrt(squares[index]) + _EPSILON)
        weights[index] = keep * weights[index] - change
        gradients[index] = 0


@kernel
def _pull(averaged: np.ndarray, weights: np.ndarray, share: float) -> None:
    for index in range(len(weights)):
        averaged[index] += np.float32(share) * (weights[index] - averaged[index])


class Trainer:
    """What a step does depends on its arguments alone, never on the threads or the clock."""

    def __init__(self, learner: Learner) -> None:
        self.learner, first = learner, learner.first_weights()
        self.weights, self.averaged, self._gradients, self.means, self.squares = (
            new_floats(len(first)) for _ in range(5)
        )
        # Games are played with a running average of the weights, which jitters less.
        self.weights[:], self.averaged[:], self.squares[:] = first, first, 1
        self._recent: list[np.ndarray] = []
        self.seconds = 0.0  # The caller keeps the time.
        # For each step: the games so far, and the count, sum and sum of squares of its scores.
        self.history: list[list[int]] = []

    @property
    def games(self) -> int:
        return self.history[-1][0] if self.history else 0

    def network(self) -> Any:
        return self.learner.network(self.averaged)

    def learning_curve(self) -> dict[float, Estimate]:
        """The mean score in equal parts of the history, by the games played at their ends."""
        history = np.array(self.history, object)
        parts = np.array_split(history, min(_CURVE_POINTS, len(history)))
        return {float(part[-1, 0]): mean_of(*part[:, 1:].sum(axis=0)) for part in parts}

    def step(
        self, pool: ThreadPool, progress: float, planned_seconds: float, jobs: int = JOBS_PER_STEP
    ) -> None:
        """Play some games and, meanwhile, learn from the latest ones. Progress goes up to 1."""
        learner, network = self.learner, self.network()
        rate = learner.rate(planned_seconds) * (1.005 - min(progress, 1))
        rate *= min(len(self.history) / _WARM_UP_STEPS, 1)
        starts = range(self.games, self.games + jobs * learner.games_per_job, learner.games_per_job)
        learning = pool.submit(self._learn, rate)
        playing = [pool.submit(learner.play, network, start) for start in starts]
        played = list(map(result_of, playing))
        result_of(learning)
        scores = np.concatenate([each.scores for each in played]).astype(object)
        self.history.append([starts.stop, len(scores), scores.sum(), (scores * scores).sum()])
        samples = np.concatenate([each.samples for each in played])
        room = min(_STEPS_REMEMBERED, max(_BYTES_REMEMBERED // max(samples.nbytes, 1), 1))
        self._recent = [*self._recent, samples][-min(1 + len(self.history) // 20, room) :]
        learner.after_step(self, played, progress)

    def _learn(self, rate: float) -> None:
        if not sum(map(len, self._recent)):
            return
        samples = np.concatenate(self._recent)
        pull = max(0.15 / (1 + len(self.history) / 200), 0.01)
        for batch in range(self.learner.batches):
            key = seed_for(self.games, f"training batch {batch}")
            self.learner.add_gradients(self.weights, self._gradients, samples, key)
            _adam_step(self.weights, self._gradients, self.means, self.squares, rate)
            if batch % 4 == 3:
                _pull(self.averaged, self.weights, pull)

    def _arrays(self) -> dict[str, np.ndarray]:
        own = "weights", "averaged", "means", "squares"
        return {name: getattr(self, name) for name in own} | self.learner.state

    def checkpoint(self) -> bytes:
        progress = {
            "format_version": FORMAT_VERSION,
            "seconds": self.seconds,
            "history": np.array(self.history, np.float64),  # Squares may not fit an integer.
        }
        return checksummed(pack_arrays(progress | self._arrays()))

    def restore(self, checkpoint: bytes) -> bool:
        """Go on from a checkpoint. If it is damaged or of another format, change nothing."""
        try:
            stored = unpack_arrays(verified(checkpoint))
            fits = all(stored[name].shape == own.shape for name, own in self._arrays().items())
            if stored["format_version"] != FORMAT_VERSION or not fits:
                return False
            seconds, history = float(stored["seconds"]), stored["history"].tolist()
        except (ValueError, KeyError):
            return False
        for name, array in self._arrays().items():
            array[...] = stored[name]
        self.seconds, self.history = seconds, [list(map(int, step)) for step in history]
        return True
