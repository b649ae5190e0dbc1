"""Forked positions: exact answers at the end of a game, pure jobs, and honest intervals."""

import math

import numpy as np
import pytest

from rollsim.engine.tallies import add_tallies
from rollsim.experiment.loading import load_experiment
from rollsim.games.america.policies.power_conditions import WITH_GUARD
from rollsim.games.america.rules.position import GUARDS, WILD, make_die
from rollsim.games.america.rules.stepping import filled_sheet, with_dice
from rollsim.games.america.study.advice import fork_advice, one_number_states
from rollsim.games.america.study.card import FITS, RESCUE, STUCK, Card, fork_guards
from rollsim.games.america.study.contest import survey_forks
from rollsim.games.america.study.examples import scout
from rollsim.games.america.study.forks import Forker, fork_sums, forked
from rollsim.stats.intervals import FEWEST_GAMES
from tests.stats.exact import exact


def expert_table(**rules):
    source = {"game": "rolling-america", "games": 1, "rules": rules, "policies": ["expert"]}
    return load_experiment(source).cells[0].table


def test_guarding_the_last_stuck_die_saves_exactly_one_x():
    table = expert_table(dupes=0, color_changes=0)
    forker, states = Forker(table, 1), table.rules["map"].states
    marks = dict.fromkeys(range(len(states)), (0, False))
    del marks[states.index("ME")]
    marks[states.index("NH")] = 1, False
    position = with_dice(filled_sheet(forker.setup, marks), make_die(WILD, 6))
    position["turn"] = forker.setup["turns"] - 1
    guarded, held = forker.best(position, WITH_GUARD), forker.best(position, ~WITH_GUARD)
    assert forker.die(position).is_stuck
    assert forker.saving(guarded.after, held.after, 0, 0) == 1
    assert forker.saving(held.after, guarded.after, 0, 0) == -1


def test_both_branches_meet_the_same_dice_and_other_forks_do_not():
    forker = Forker(expert_table(), 1)
    position = list(forker.turns(0))[5]
    endings = [forker.ending(position, 0, fork)["numbers"].tolist() for fork in (1, 1, 2)]
    assert endings[0] == endings[1] != endings[2]


@pytest.mark.parametrize("guards", [1, 2, 3])
def test_guards_left_are_assigned_and_never_exceed_the_rules(guards):
    forker = Forker(expert_table(), 1)
    for position in forker.turns(0, guards):
        assert position["left"][GUARDS] == guards
        assert int(position["guarded"]).bit_count() <= 3 - guards


@pytest.mark.parametrize("job", [fork_guards, fork_advice, survey_forks, scout])
def test_a_job_does_not_depend_on_how_games_are_split(job):
    table = (expert_table(),) * 2 if job is scout else expert_table()
    whole, pieces = job(table, 5, 0, 9), {}
    for start, stop in ((4, 9), (0, 1), (1, 4)):
        add_tallies(pieces, job(table, 5, start, stop))
    assert whole
    if job in (fork_guards, fork_advice):
        whole, pieces = exact(whole), exact(pieces)
    np.testing.assert_equal(whole, pieces)


def test_the_card_finds_that_a_guard_kept_past_the_last_round_is_lost():
    table = expert_table(guards=1, color_changes=0)
    card = Card(fork_guards(table, 1, 0, 120), table.rules)
    assert card.boxes[STUCK][-1][0].estimate.sign == 1
    assert card.overall[STUCK].estimate.low > card.overall[FITS].estimate.high
    assert card.overall[RESCUE].forks == 0


def test_one_number_states():
    table = expert_table()
    forker, states = Forker(table, 1), table.rules["map"].states
    # Washington borders only these two, and only a 2 is next to both 1 and 3.
    marks = {states.index("OR"): (1, True), states.index("ID"): (3, False)}
    assert one_number_states(filled_sheet(forker.setup, marks)) == 0
    marks[states.index("OR")] = 1, False
    tight = one_number_states(filled_sheet(forker.setup, marks))
    assert tight == 1 << states.index("WA") | 1 << states.index("NV")


def sums_of(games):
    forks = (("box", game, int(each)) for game, results in enumerate(games) for each in results)
    return fork_sums(forks)


def test_copies_of_a_fork_within_a_game_add_no_certainty():
    results = np.random.default_rng(1).integers(-3, 4, 50)
    once = forked(sums_of([[each] for each in results]), "box")
    often = forked(sums_of([[each] * 5 for each in results] + [[]] * 20), "box")
    assert (once.forks, often.forks) == (50, 250)
    assert once.estimate.margin == pytest.approx(2.0096 * results.std(ddof=1) / 50**0.5, rel=1e-4)
    assert often.estimate.margin == pytest.approx(once.estimate.margin)


def test_forks_from_few_games_give_no_interval():
    found = forked(sums_of([[1] * 100] * (FEWEST_GAMES - 1)), "box").estimate
    assert (found.mean, found.sign) == (1, 0)
    assert math.isnan(found.margin)
