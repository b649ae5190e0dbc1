"""Learning by self-play, a fraction of a second at a time, so that it can stop and go on."""

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import new_struct, new_structs
from rollsim.engine.table import Rules
from rollsim.games.america.policies.expert import model_file, player
from rollsim.games.america.policies.expert.network import WEIGHTS, to_floats, to_integers
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.training import descent, self_play
from rollsim.games.america.training.descent import flat, random_weights
from rollsim.stats.intervals import Estimate, mean_of
from rollsim.system.checksums import checksummed, pack_arrays, unpack_arrays, verified
from rollsim.system.threads import ThreadPool, result_of
from rollsim.version import FORMAT_VERSION

_GAMES_PER_JOB = 16
_JOBS_PER_STEP = 8  # for every three cores: learning from them keeps one core of the three busy
_BATCHES_PER_STEP = 32
_BATCH = 256
_WARM_UP_STEPS = 20
_STEPS_REMEMBERED = 32
_STEPS_BETWEEN_REVIVALS = 150
_CURVE_POINTS = 25

# No experiment's seed leads to these streams.
_DICE_SEED = seed_for(0, "training dice")


class Trainer:
    """Trains the model that covers these rules, from a network or from nothing."""

    def __init__(self, rules: Rules, start: Struct | None) -> None:
        self._setup = make_setup(rules)
        self._limits = np.array(model_file.Coverage.needed_for(rules).limits, np.int64)
        self._weights = random_weights(0) if start is None else to_floats(start)
        self._gradients, self._luck = new_struct(WEIGHTS), new_struct(self_play.LUCK)
        self._means = np.zeros_like(flat(self._weights))
        self._squares = np.ones_like(self._means)
        # Games are played with a running average of the weights, which jitters less.
        self._averaged = new_struct(WEIGHTS)
        flat(self._averaged)[:] = flat(self._weights)
        self._recent: list[np.ndarray] = []
        self._novice = start is None
        self.seconds = 0.0  # the caller keeps the time
        # For each step: the games so far, and the count, sum and sum of squares of the scores of
        # those of its games that followed the rules exactly.
        self.history: list[list[int]] = []

    @property
    def games(self) -> int:
        return self.history[-1][0] if self.history else 0

    def network(self) -> Struct:
        return to_integers(self._averaged)

    def learning_curve(self) -> dict[float, Estimate]:
        """The mean score in equal parts of the history, by the games played at their ends."""
        parts = np.array_split(np.array(self.history), min(_CURVE_POINTS, len(self.history)))
        return {float(part[-1, 0]): mean_of(*part[:, 1:].sum(axis=0)) for part in parts}

    def step(self, pool: ThreadPool, planned_seconds: float) -> None:
        """Play some games and, meanwhile, learn from the latest ones."""
        progress = min(self.seconds / planned_seconds, 1.0)
        # Long runs take smaller steps, and all runs slow to a halt.
        rate = (0.0035 if self._novice else 0.001) * max(planned_seconds / 60, 0.5) ** -0.35
        rate *= (1.005 - progress) * min(len(self.history) / _WARM_UP_STEPS, 1)
        # Far targets teach a novice quickly; near ones are less noisy.
        td_lambda = max(0.7 - self.games / 500_000, 0.35) if self._novice else 0.5
        if len(self.history) % _STEPS_BETWEEN_REVIVALS == 0 and progress < 0.85:
            self._revive()
        network = self.network()
        jobs = _JOBS_PER_STEP * -(-pool.size // 3)
        starts = range(self.games, self.games + jobs * _GAMES_PER_JOB, _GAMES_PER_JOB)
        learning = pool.submit(self._learn, rate)
        playing = [pool.submit(self._play, network, start, td_lambda) for start in starts]
        samples, scores = map(np.concatenate, zip(*map(result_of, playing), strict=True))
        result_of(learning)
        self.history.append([starts.stop, len(scores), int(scores.sum()), int(scores @ scores)])
        remembered = min(1 + len(self.history) // 20, _STEPS_REMEMBERED)
        self._recent = [*self._recent, samples][-remembered:]

    def _play(self, network: Struct, start: int, td_lambda: float) -> tuple[np.ndarray, np.ndarray]:
        samples = new_structs(self_play.SAMPLE, _GAMES_PER_JOB * self._setup["turns"])
        scores = np.zeros(_GAMES_PER_JOB, np.int64)
        search = player.new_search_state(network, {}, mirrors=False)
        # Threads share the luck estimates unlocked: a lost update only leaves a little noise in.
        count = self_play.play_for_samples(
            self._setup,
            self._limits,
            search,
            self._luck,
            _DICE_SEED,
            start,
            td_lambda,
            scores,
            samples,
        )
        return samples[:count].view(np.uint8), scores[scores >= 0]

    def _learn(self, rate: float) -> None:
        if not self._recent:
            return
        samples = np.concatenate(self._recent).view(self_play.SAMPLE.dtype)
        weights, averaged = flat(self._weights), flat(self._averaged)
        pull = np.float32(max(0.15 / (1 + len(self.history) / 200), 0.01))
        for batch in range(_BATCHES_PER_STEP):
            key = seed_for(self.games + batch, "training batch")
            descent.add_gradients(self._weights, self._gradients, self._setup, samples, key, _BATCH)
            descent.adam_step(weights, flat(self._gradients), self._means, self._squares, rate)
            if batch % 4 == 3:
                averaged += pull * (weights - averaged)

    def _revive(self) -> None:
        """Give units that have died a new start, in a way that leaves all values as they are."""
        marks = flat(descent.idle_units(self._squares))
        idle = marks != 0
        fresh = np.where(marks > 0, flat(random_weights(self.games)), 0)[idle]
        flat(self._weights)[idle] = flat(self._averaged)[idle] = fresh
        self._means[idle], self._squares[idle] = 0, 1

    def _arrays(self) -> dict[str, np.ndarray]:
        return {
            "weights": flat(self._weights),
            "averaged": flat(self._averaged),
            "means": self._means,
            "squares": self._squares,
            "luck": self._luck["effect"],
        }

    def checkpoint(self) -> bytes:
        progress = {
            "format_version": FORMAT_VERSION,
            "seconds": self.seconds,
            "novice": self._novice,
            "history": np.array(self.history, np.int64),
        }
        return checksummed(pack_arrays(progress | self._arrays()))

    def restore(self, checkpoint: bytes) -> bool:
        """Go on from a checkpoint. If it is damaged or of another format, change nothing."""
        try:
            stored = unpack_arrays(verified(checkpoint))
            fits = all(stored[name].shape == own.shape for name, own in self._arrays().items())
            if stored["format_version"] != FORMAT_VERSION or not fits:
                return False
            seconds, novice, history = stored["seconds"], stored["novice"], stored["history"]
        except (ValueError, KeyError):
            return False
        for name, array in self._arrays().items():
            array[:] = stored[name]
        self.seconds, self._novice, self.history = float(seconds), bool(novice), history.tolist()
        return True
