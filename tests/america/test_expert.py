import random
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from rollsim.compiled.structs import new_struct
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.policies.action_masks import NO_POWER, WITH_GUARD
from rollsim.games.america.policies.expert.player import choose_expertly
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.position import POSITION
from rollsim.games.america.rules.sheet_map import built_in_map
from tests.america.plain_rules import PlainSheet
from tests.america.policy_bench import AMERICA, Seated, after, plain_move, powers_in

POWERS = ("guards", "dupes", "color_changes")


@pytest.fixture(scope="module")
def evaluator():
    return ExpertEvaluator(AMERICA)


def rolled_in(policy, game, turn):
    """A position from a policy's game, with its dice waiting, and the same as a plain sheet."""
    table = Seated(policy)
    log = table.log(game)
    position = stepping.sheets_of(table.setup, log[: 2 * turn])[-1]
    sheet = PlainSheet(AMERICA)
    for die, code in log[: 2 * turn]:
        sheet.play(die >> 3, die & 7, plain_move(code))
    dice = [die for die, _ in log[2 * turn : 2 * turn + 2]]
    return stepping.with_dice(position, *dice), sheet, [divmod(die, 8) for die in dice]


def endings(sheet, dice):
    """Every sheet that a turn can lead to, by trying every move in both orders."""
    found = {}
    for first, second in dice, dice[::-1]:
        for move in sheet.legal_moves(*first):
            halfway = after(sheet, *first, move)
            for reply in halfway.legal_moves(*second):
                end = after(halfway, *second, reply)
                found[frozenset(end.marks.items()), *end.left.values()] = end
    return found.values()


def played(sheet, turn):
    for code, move in turn.steps:
        die = divmod(code, 8)
        assert plain_move(move) in sheet.legal_moves(*die)
        sheet = after(sheet, *die, plain_move(move))
    return sheet


def test_it_averages_at_most_6_5_xs():
    scores = Seated("expert").scores(600)
    assert scores.mean() + 1.96 * scores.std() / len(scores) ** 0.5 <= 6.5


@pytest.mark.parametrize(
    ("changes", "lead"),
    [
        *(({"guards": guards}, 1) for guards in range(4)),
        ({"map": built_in_map("japan"), "guards": 0, "dupes": 0}, 0),
    ],
)
def test_it_is_better_than_heuristic(changes, lead):
    rules = AMERICA | changes
    gaps = Seated("heuristic", rules).scores(200) - Seated("expert", rules).scores(200)
    assert gaps.mean() - 1.96 * gaps.std() / len(gaps) ** 0.5 > lead


@pytest.mark.parametrize("policy", ["greedy", "heuristic"])
def test_the_last_turn_is_exact_and_spends_no_needless_power(evaluator, policy):
    for game in range(4 if policy == "greedy" else 30):
        position, sheet, dice = rolled_in(policy, game, 23)
        if policy == "greedy":
            left = [game % 2 + 1, 1, game // 2]
            position["left"], sheet.left = left, dict(zip(POWERS, left, strict=True))
        best = min((end.score(), -sum(end.left.values())) for end in endings(sheet, dice))
        turn = next(evaluator.choices(position))
        end = played(sheet, turn)
        assert (end.score(), -sum(end.left.values())) == best
        assert turn.value == end.score()


def test_two_turns_from_the_end_it_is_near_the_optimum(evaluator):
    @cache
    def last_turn(blanks, left, bag):
        """The mean number of blanks left unwritten. `blanks` has (state, numbers that fit)."""
        sheet = Endgame(AMERICA, dict(blanks), dict(zip(POWERS, left, strict=True)))
        rolls = [
            tuple(zip(colors, numbers, strict=True))
            for colors in combinations(bag, 2)
            for numbers in product(range(1, 7), repeat=2)
        ]
        return np.mean([min(end.score() for end in endings(sheet, dice)) for dice in rolls])

    def exact(sheet, bag):
        fits = tuple((s, tuple(n for n in range(1, 7) if sheet.fits(s, n))) for s in sheet.blanks())
        return sheet.score() - len(fits) + last_turn(fits, tuple(sheet.left.values()), bag)

    losses, spreads = [], []
    for game in range(60):
        position, sheet, dice = rolled_in("expert", game, 22)
        if len(sheet.blanks()) > 5 or len(losses) == 8:
            continue
        bag = tuple(color for color in range(7) if position["bag"] >> color & 1)
        ends = endings(sheet, dice)
        if len(ends) < 3:
            continue
        values = [exact(end, bag) for end in ends]
        turn = next(evaluator.choices(position))
        chosen = exact(played(sheet, turn), bag)
        losses.append(chosen - min(values))
        spreads.append(np.mean(values) - min(values))
    assert len(losses) == 8
    assert np.mean(losses) < 0.02 < np.mean(spreads) / 5


class Endgame(PlainSheet):
    """Only the blank states of a sheet, with the numbers that the rest lets fit there."""

    def __init__(self, rules, allowed, left):
        super().__init__(rules)
        self.allowed, self.left = allowed, left

    def blanks(self, color=6):
        return [s for s in self.allowed if s not in self.marks and color in (6, self.region[s])]

    def fits(self, state, number):
        return number in self.allowed[state] and super().fits(state, number)


@pytest.mark.parametrize("budget", [1, 6])
def test_its_move_depends_on_the_position_alone(budget):
    """Asked cold, out of order and with no game around it, it moves as it did in the game."""
    table = Seated("expert", budget=budget)
    log = table.log(3)
    sheets = stepping.sheets_of(table.setup, log)
    search = Seated("expert", budget=budget).bot
    for turn in random.Random(1).sample(range(24), 24):
        (die, move), (other, _) = log[2 * turn : 2 * turn + 2]
        for dice in (die, other), (other, die):
            position = new_struct(POSITION).base
            position[0] = stepping.with_dice(sheets[turn], *dice)
            position["stream"] = turn
            chosen = choose_expertly(table.setup, position[0], search.memory)
            assert stepping.step_of(position[0], chosen) == (die, move & ~(1 << 17))


def test_the_narrow_search_gives_up_little(evaluator):
    gaps = [
        evaluator.values(position)[0] - next(evaluator.choices(position, 4)).value
        for game in range(12)
        for position in positions_in(game)
    ]
    assert 24 * np.mean(gaps) < 0.03


def positions_in(game):
    table = Seated("expert")
    log = table.log(game)
    for turn, sheet in enumerate(stepping.sheets_of(table.setup, log)[:-1]):
        yield stepping.with_dice(sheet, log[2 * turn][0], log[2 * turn + 1][0])


def test_a_close_turn_is_settled_with_the_mirrored_sheet(evaluator):
    def both_ways(sheet):
        mirrored = sheet.copy()
        mirrored["accepts"] = sheet["accepts"][::-1].copy()
        return evaluator.values(sheet)[0] + evaluator.values(mirrored)[0]

    search, overruled = evaluator.new_search_state(mirrors=True), 0
    for position in (each for game in range(6) for each in list(positions_in(game))[:-1]):
        found = list(evaluator.choices(position))
        close = {each.value: each for each in found if each.value < found[0].value + 0.04}
        best = min(list(close.values())[:4], key=lambda each: both_ways(each.sheet))
        move = choose_expertly(evaluator.setup, position, search)
        end = stepping.after_move(evaluator.setup, position, move)
        end = stepping.after_move(evaluator.setup, end, search["turns"]["second"][0])
        assert both_ways(end) == pytest.approx(both_ways(best.sheet), abs=1e-5)
        overruled += best.value > found[0].value
    assert overruled > 2


def test_looking_ahead_picks_turns_that_fare_better_over_all_next_rolls(evaluator):
    gains = []
    for position in (each for game in range(3) for each in list(positions_in(game))[:-1]):
        plain, farther = (next(evaluator.choices(position, budget)) for budget in (4, 12))
        if evaluator.values(farther.sheet)[0] != plain.value:
            before, now = (evaluator.value_before_roll(each.sheet) for each in (plain, farther))
            gains.append(before - now)
    assert len(gains) > 2
    assert np.mean(gains) > 0.005


def test_masks_bind_the_die_that_they_are_given_for(evaluator):
    for turn in 0, 11, 23:
        position, sheet, dice = rolled_in("greedy", 1, turn)
        found = list(evaluator.choices(position, masks=(WITH_GUARD, NO_POWER)))
        assert found
        assert [each.value for each in found] == sorted(each.value for each in found)
        for each in found[:5]:
            played(sheet, each)
            moves = [plain_move(dict(each.steps)[color * 8 + number]) for color, number in dice]
            spent = [powers_in(sheet, die[0], move) for die, move in zip(dice, moves, strict=True)]
            assert "guards" in spent[0]
            assert not spent[1]
        position["left"] = 0
        assert not list(evaluator.choices(position, masks=(WITH_GUARD, NO_POWER)))


def test_a_turn_is_valued_as_the_sheet_that_it_leaves(evaluator):
    for turn in range(24):
        position = rolled_in("heuristic", 2, turn)[0]
        for each in list(evaluator.choices(position))[:3]:
            end = stepping.after_steps(evaluator.setup, position, each.steps)
            assert evaluator.values(end)[0] == each.value


@pytest.mark.parametrize("policy", ["expert", "greedy"])
def test_a_value_agrees_with_the_mean_over_the_next_roll(evaluator, policy):
    sheets = stepping.sheets_of(evaluator.setup, Seated(policy).log(0))[:-1]
    errors = [evaluator.value_before_roll(sheet) - evaluator.values(sheet)[0] for sheet in sheets]
    assert np.abs(errors).mean() < 0.05


def test_the_mean_over_rolls_counts_every_roll_once(evaluator):
    sheet = stepping.sheets_of(evaluator.setup, Seated("greedy").log(0))[20]
    dice = [color << 3 | n for color in range(7) if sheet["bag"] >> color & 1 for n in range(1, 7)]
    rolls = [(a, b) for a in dice for b in dice if a >> 3 != b >> 3]
    mean = np.mean([evaluator.values(stepping.with_dice(sheet, *roll))[0] for roll in rolls])
    assert evaluator.value_before_roll(sheet) == pytest.approx(mean)
