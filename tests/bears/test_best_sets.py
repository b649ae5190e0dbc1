"""The best set of a pool, real or in lanes, against a list of every legal one."""

from collections import Counter

import numpy as np
import pytest

from rollsim.compiled import lanes
from rollsim.compiled.bits import wide
from rollsim.compiled.jit import kernel
from rollsim.compiled.structs import local
from rollsim.games.bears.policies import best_sets, imagining, outlook
from rollsim.games.bears.policies.weights import ONE, make_weights
from rollsim.games.bears.rules.position import PASS, decode_take
from rollsim.games.bears.rules.stepping import legal_sets
from tests.bears.setups import VARIANTS, new_game


@kernel
def _best_in_lanes(setup, weights, position, pools, found):
    own = local(outlook.OUTLOOK)
    outlook.look(setup, weights, position, position.seat, wide(ONE), own)
    counts = lanes.load(pools[0]), lanes.load(pools[1]), lanes.load(pools[2])
    worth, _, left = best_sets.take_best(setup, weights, own, counts)
    for row, values in enumerate((worth, left[0], left[1], left[2])):
        lanes.store(found[row], values)
    lanes.store(found[4], best_sets.best_worth(setup, weights, own, counts))


@kernel
def _best_alone(setup, weights, position, takes, worths):
    own = local(outlook.OUTLOOK)
    outlook.look(setup, weights, position, position.seat, wide(ONE), own)
    for index, take in enumerate(takes):
        worths[index] = 0 if take == PASS else outlook.set_worth(setup, weights, own, take)
    return best_sets.best_set(setup, weights, own, position)


def _digits(counts):
    return [
        sum((count >> digit & 1) << kind for kind, count in counts.items()) for digit in range(3)
    ]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "options",
    [{}, {"min_set": 1}, {"min_match": 3, "min_run": 1}, {"min_run": 4, "must_take": False}],
)
def test_no_legal_set_is_worth_more(variant, options):
    start, chance = new_game(variant, **options), np.random.default_rng(3)
    setup, weights = start.setup, make_weights(start.setup)
    for size in 2, 4, 7, 12, 20, 30:
        pools, expected = [], []
        for _ in range(lanes.LANE_COUNT):
            state, odds = start.copy(), chance.dirichlet([0.7] * 6)
            dice = chance.choice(30, size, replace=False)
            state.land({int(die): int(chance.choice(6, p=odds)) for die in dice})
            takes = np.array(legal_sets(setup, state.position) or [PASS])
            worths = np.zeros_like(takes)
            best = _best_alone(setup, weights, state.position, takes, worths)
            most = worths.max() if setup["must_take"] else max(worths.max(), 0)
            assert most == (0 if best == PASS else worths[list(takes).index(best)])
            pool = Counter(state.kinds(state.pool))
            pools.append(_digits(pool))
            expected.append([most, *_digits(pool - Counter(decode_take(best)[0])), most])
        found = np.zeros((5, lanes.LANE_COUNT), np.int32)
        _best_in_lanes(setup, weights, start.position, np.array(pools, np.int32).T.copy(), found)
        assert found.T.tolist() == expected


def test_imagined_dice_are_fair_in_every_lane():
    faces = imagining.FACE_ORDERS
    assert all(np.bincount(lane).tolist() == [len(faces) // 6] * 6 for lane in faces.T)
    assert all(set(np.bincount(order)) == {2, 3} for order in faces)
