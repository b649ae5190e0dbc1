import numpy as np
import pytest
from scipy.special import chdtrc

from rollsim.compiled.dice import below, draw, next_below, next_fraction, next_member, seed_for
from rollsim.compiled.jit import kernel
from rollsim.compiled.structs import layout, new_struct

GAMES = 200_000
OWNER = layout(stream=np.int64)
MEMBERS = [0, 5, 31, 32, 63]
MEMBER_BITS = sum(1 << member for member in MEMBERS) - 2**64


@kernel
def roll(key, first_game, words, faces):
    for game in range(words.shape[0]):
        for die in range(words.shape[1]):
            words[game, die] = draw(draw(key, first_game + game), die)
            faces[game, die] = below(words[game, die], 6)


@kernel
def stream(owner, found):
    for row in range(len(found)):
        found[row, 0] = next_below(owner, 7)
        found[row, 1] = next_member(owner, MEMBER_BITS)
        found[row, 2] = next_fraction(owner)


@kernel
def one_draw(key, counter):
    return draw(key, counter)


def rolled(seed, purpose="dice", games=GAMES, first_game=0):
    words, faces = np.zeros((2, games, 4), np.int64)
    roll(seed_for(seed, purpose), first_game, words, faces)
    return words, faces


def assert_uniform(outcomes, count):
    """Pearson's test, on both sides: counts that are too even are no dice either."""
    seen = np.bincount(np.ravel(outcomes).astype(int), minlength=count)
    assert len(seen) == count
    chance = chdtrc(count - 1, ((seen - seen.mean()) ** 2 / seen.mean()).sum())
    assert 1e-4 < chance < 1 - 1e-4


def test_the_check_of_uniformity_finds_a_die_that_is_off_by_a_percent():
    loaded = np.random.default_rng(0).choice(6, 4 * GAMES, p=[0.1687, *[0.16626] * 5])
    with pytest.raises(AssertionError):
        assert_uniform(loaded, 6)


def test_draws_are_those_of_splitmix64():
    first = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [one_draw(0, counter) % 2**64 for counter in range(3)] == first


@pytest.mark.parametrize("seed", [0, 1, 2**63])
def test_dice_are_fair_and_independent_within_and_between_games(seed):
    _, faces = rolled(seed)
    assert_uniform(faces, 6)
    assert_uniform(faces @ [216, 36, 6, 1], 6**4)
    assert_uniform(faces[0::2] * 6 + faces[1::2], 36)


def test_seeds_and_purposes_are_independent():
    _, faces = rolled(1)
    assert_uniform(faces * 6 + rolled(2)[1], 36)
    assert_uniform(faces * 6 + rolled(1, "policy")[1], 36)


def test_every_byte_of_a_draw_is_uniform():
    for column in rolled(3)[0].reshape(-1, 1).view(np.uint8).T:
        assert_uniform(column, 256)


def test_a_game_can_be_rolled_alone():
    assert (rolled(1, games=1, first_game=777)[0] == rolled(1, games=778)[0][-1]).all()


def test_a_policys_stream_is_uniform_in_every_form():
    owner, found = new_struct(OWNER), np.zeros((GAMES, 3))
    owner["stream"] = seed_for(1, "policy")
    stream(owner, found)
    members, ranks = np.unique(found[:, 1], return_inverse=True)
    assert members.tolist() == MEMBERS
    assert found[:, 2].min() >= 0 and found[:, 2].max() < 1
    assert_uniform(found[:, 0] * 50 + ranks * 10 + np.floor(found[:, 2] * 10), 350)
