import numpy as np
import pytest

from rollsim.compiled.structs import new_struct, new_structs
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.policies.expert.model_catalog import network_of
from rollsim.games.america.policies.expert.network import WEIGHTS, to_floats
from rollsim.games.america.rules import stepping
from rollsim.games.america.training.descent import add_gradients, flat, random_weights
from rollsim.games.america.training.learner import SheetLearner
from rollsim.games.america.training.self_play import SAMPLE
from rollsim.players.learner.trainer import Trainer
from rollsim.system.threads import ThreadPool
from tests.america.policy_bench import AMERICA, Seated, player_with


@pytest.fixture
def lesson():
    """The shipped weights, and one sample whose target is zero."""
    table = Seated("greedy")
    samples = new_structs(SAMPLE, 1)
    samples["position"][0] = stepping.sheets_of(table.setup, table.log(0))[7]
    return to_floats(network_of(player_with("expert", AMERICA), AMERICA)), table.setup, samples


def test_floats_and_integers_agree(lesson):
    weights, setup, samples = lesson
    position = samples["position"][0]
    value = ExpertEvaluator(AMERICA).values(position)[0]
    to_come = value - int(position["crossed"]).bit_count()
    # Some of these draws are mirrored, and some are not.
    outputs = [add_gradients(weights, new_struct(WEIGHTS), setup, samples, k, 1) for k in range(8)]
    assert min(abs(square**0.5 - to_come) for square in outputs) < 0.01
    assert len(set(outputs)) == 2


@pytest.mark.parametrize("table", WEIGHTS.dtype.names)
def test_gradients_match_finite_differences(lesson, table):
    _, setup, samples = lesson
    weights = random_weights(1)
    gradients = new_struct(WEIGHTS)
    add_gradients(weights, gradients, setup, samples, 0, 1)
    slope = float(np.linalg.norm(gradients[table]))
    step = 0.01 / slope * gradients[table] / slope
    losses = []
    for direction in 1, -2:
        weights[table] += direction * step
        losses.append(add_gradients(weights, new_struct(WEIGHTS), setup, samples, 0, 1) / 2)
    assert losses[0] - losses[1] == pytest.approx(0.02, rel=0.05)


def test_a_novice_learns_and_a_checkpoint_keeps_it():
    rules = AMERICA | {"rounds": 1}
    trainer, second = (Trainer(SheetLearner(rules, None)) for _ in range(2))
    with ThreadPool(1) as pool:
        for _ in range(25):
            trainer.step(pool, 0, 10)
    # Six dice and three dupes write at most nine of the 50 states.
    _, count, total, _ = trainer.history[-1]
    assert total / count < 42

    checkpoint = trainer.checkpoint()
    untrained = flat(to_floats(second.network())).copy()
    for damaged in b"", checkpoint[:-100], checkpoint[:9000] + b"?" * 9 + checkpoint[9009:]:
        assert not second.restore(damaged)
    assert np.array_equal(flat(to_floats(second.network())), untrained)
    assert second.restore(checkpoint)
    assert second.network().tobytes() == trainer.network().tobytes()
    assert second.games == trainer.games


def test_the_threads_change_nothing():
    rules, networks = AMERICA | {"rounds": 2}, set()
    for threads in 1, 3:
        trainer = Trainer(SheetLearner(rules, None))
        with ThreadPool(threads) as pool:
            for _ in range(5):
                trainer.step(pool, 0, 10)
        networks.add(trainer.averaged.tobytes())
    assert len(networks) == 1
