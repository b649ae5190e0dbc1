"""The balance study's verdicts, on made-up measurements."""

from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest

from rollsim.games.bears.observer import COUNTS
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS
from rollsim.games.bears.study.cures import smallest_bonus
from rollsim.games.bears.study.equals import EqualGames, count_sums
from rollsim.games.bears.study.sensitivity import Mark, count_books
from rollsim.games.bears.study.trials import BalanceTrial, Duel
from rollsim.games.bears.study.verdicts import (
    BalanceVerdict,
    fairness,
    overall,
    summary,
    summary_tones,
)
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.moments import Moments, moment_sums
from rollsim.stats.wins import WIN_UNIT

CLAIMS = {each.key: each for each in DESIGNER_CLAIMS}
EQUALS = EqualGames(count_sums(np.ones((1, 1, 2, COUNTS), np.int64)))


def duel(share, games=100_000, one="", rest=""):
    wins = round(share * games)
    return Duel(one, rest, Moments(moment_sums([WIN_UNIT * (np.arange(games) < wins)])))


def skill_trials(wuppertal, hollandica, games=100_000, **others):
    """One better player's share by every measure, but for `others`: Hollandica's, by measure."""

    def duels(share, unlike):
        shares = {part: unlike.get(part.key, share) for part in (parts.SKILL, *parts.MEASURES)}
        shares[parts.MISTAKES] = 1 - shares[parts.MISTAKES]
        return {part: [duel(each, games)] for part, each in shares.items()}

    found = {"wuppertal": duels(wuppertal, {}), "hollandica": duels(hollandica, others)}
    return {name: [BalanceTrial({"variant": name}, 2, EQUALS, own)] for name, own in found.items()}


def order_trials(*shares):
    places = [Estimate(each, each - 0.005, each + 0.005) for each in shares]
    return {"a": [BalanceTrial({}, len(shares), SimpleNamespace(positions=places))]}


def words(line, trials):
    return [each.word for each in line.verdicts(trials)]


@pytest.mark.parametrize(
    ("first", "margin", "word"),
    [
        (0.51, 0.005, "fair"),  # surely an advantage, but a small one
        (0.50, 0.03, "unresolved"),
        (0.52, 0.005, "unresolved"),
        (0.53, 0.005, "unfair"),
        (0.40, 0.05, "unfair"),
    ],
)
def test_fair_means_the_whole_interval_is_near_an_equal_share(first, margin, word):
    shares = [Estimate(mean, mean - margin, mean + margin) for mean in (first, 1 - first)]
    assert fairness(shares, 0.02) == word


def test_one_bad_seat_is_unfair_and_no_interval_is_unresolved():
    shares = [Estimate(mean, mean - 0.004, mean + 0.004) for mean in (0.26, 0.26, 0.26, 0.22)]
    assert fairness(shares, 0.02) == "unfair"
    assert fairness([UNKNOWN] * 2, 0.02) == "unresolved"


@pytest.mark.parametrize(
    ("shares", "games", "text", "claim"),
    [
        ((0.60, 0.85), 100_000, "more in hollandica", "supported"),
        ((0.60, 0.68), 100_000, "more in hollandica", "contradicted"),
        ((0.85, 0.60), 100_000, "more in wuppertal", "contradicted"),
        ((0.60, 0.61), 100_000, "alike", "contradicted"),
        ((0.60, 0.85), 20, "unresolved", "unresolved"),
    ],
)
def test_skill_is_compared_by_win_share(shares, games, text, claim):
    trials = skill_trials(*shares, games)
    assert summary(questions.SKILL.verdicts(trials), ["wuppertal", "hollandica"]) == text
    assert words(CLAIMS["hollandica_more_tactical"], trials) == [claim]


@pytest.mark.parametrize("measure", ["simple", "search", "mistakes"])
def test_skill_is_compared_only_as_all_three_measures_agree(measure):
    assert words(questions.SKILL_AGREED, skill_trials(0.6, 0.85)) == ["more"]
    assert words(questions.SKILL_AGREED, skill_trials(0.85, 0.6)) == ["less"]
    split = skill_trials(0.6, 0.85, **{measure: 0.6})
    assert words(questions.SKILL_AGREED, split) == ["unresolved"]
    assert words(questions.SKILL_PAYS, split) == ["yes", "yes"]
    assert words(CLAIMS["hollandica_more_tactical"], split) == ["unresolved"]
    slight = skill_trials(0.6, 0.85, **{measure: 0.61})
    assert words(questions.SKILL_AGREED, slight) == ["more"]
    assert words(questions.SKILL_AGREED, skill_trials(0.6, 0.61)) == ["alike"]
    idle = skill_trials(0.5, 0.85, **{measure: 0.5})
    assert words(questions.SKILL_PAYS, idle) == ["no", "unresolved"]


@pytest.mark.parametrize("measure", ["simple", "search", "mistakes"])
def test_what_all_three_agreed_on_fails_once_one_surely_differs(measure):
    base = skill_trials(0.6, 0.85)
    less, idle = ({"x": skill_trials(0.6, 0.85, **{measure: share})} for share in (0.55, 0.5))
    assert count_books(questions.SKILL_AGREED, base, less) == (1, 0, 0, 1)
    assert Mark(questions.SKILL_PAYS, base, less).word == "holds"
    assert Mark(questions.SKILL_PAYS, base, idle).word == "flips"
    assert Mark(questions.SKILL_AGREED, less["x"], {"x": base}).word == "unresolved"


@pytest.mark.parametrize(
    ("shares", "fate"),
    [
        ((0.21, 0.18, 0.33, 0.28), "flips"),
        ((0.31, 0.31, 0.192, 0.188), "unresolved"),
        ((0.25, 0.25, 0.25, 0.25), "flips"),
        ((0.4, 0.3, 0.2, 0.1), "holds"),
    ],
)
def test_a_verdict_holds_only_if_its_direction_does(shares, fate):
    base, varied = order_trials(0.27, 0.33, 0.27, 0.13), {"x": order_trials(*shares)}
    assert "whoever moves last wins least" in questions.POSITIONS.verdicts(base)[0].direction
    assert Mark(questions.POSITIONS, base, varied).word == fate
    assert (Mark(questions.ORDER, base, varied).word == "holds") == (shares[0] != 0.25)


def test_a_lead_that_backfires_is_not_one_that_snowballs():
    def trials(gap):
        return {"a": [BalanceTrial({}, 2, SimpleNamespace(momentum=[Estimate(gap, gap, gap)]))]}

    assert Mark(questions.MOMENTUM, trials(0.1), {"x": trials(-0.1)}).word == "flips"


def test_rule_books_are_counted_as_they_came_out_and_beyond_noise():
    shares = [0.85, 0.9, 0.651, 0.649, 0.5]  # more than 0.65 is a gap beyond the threshold
    books = {str(share): skill_trials(0.6, share) for share in shares}
    assert count_books(questions.SKILL, skill_trials(0.6, 0.85), books) == (5, 3, 2, 1)


@pytest.mark.parametrize("handicaps", [(0, 0), (0, 3), (5, 0, 2), (0, 700, 40, 1)])
def test_a_cure_gives_back_a_planted_handicap(handicaps):
    fair = np.array(list(product(range(8), repeat=len(handicaps))))
    assert smallest_bonus(fair - handicaps, np.ones(len(fair), int)) == handicaps


def test_a_cure_is_no_larger_than_it_needs_to_be():
    """Each point moves 0.1% of the wins, so 42 of the 50 bring both within 0.8%."""
    leads = np.arange(-450, 551)
    scores = np.column_stack([leads, 0 * leads])
    assert smallest_bonus(scores, np.ones(len(leads), int)) == (0, 42)


def test_a_game_that_expert_always_wins_has_no_luck():
    assert words(CLAIMS["some_luck"], skill_trials(0.7, 1)) == ["supported", "contradicted"]


@pytest.mark.parametrize(
    ("without", "word"), [(0.40, "supported"), (0.47, "unresolved"), (0.6, "not shown")]
)
def test_a_tactic_is_never_contradicted(without, word):
    duels = {parts.CLAIMS: [duel(without, one=parts.NO_REROLL.name)]}
    assert words(CLAIMS["rerolls_are_key"], {"a": [BalanceTrial({}, 2, None, duels)]}) == [word]


@pytest.mark.parametrize(
    ("beaten", "games", "word"),
    [
        (["high colors", "denial", "all-round"], 100_000, "yes"),
        (["high colors", "denial"], 100_000, "no"),
        (["high colors", "denial", "all-round"], 30, "unresolved"),
    ],
)
def test_a_dominant_strategy_beats_every_field(beaten, games, word):
    names = ["animals", "high colors", "denial", "all-round"]
    duels = [
        duel(0.45 if one == "animals" and rest in beaten else 0.3, games, one, rest)
        for one, rest in permutations(names, 2)
    ]
    trial = BalanceTrial({"variant": "wuppertal"}, 3, None, {parts.OTHER_FIELDS: duels})
    assert words(questions.DOMINANCE, {"a": [trial]}) == [word]


@pytest.mark.parametrize(
    ("base", "varied", "text"),
    [
        (0.85, {"x": 0.8, "y": 0.9}, "holds"),
        (0.85, {"x": 0.65, "y": 0.6}, "flips under y"),
        (0.85, {"x": 0.65, "y": 0.9}, "unresolved under x"),
        (0.85, {"x": 0.6, "y": 0.4, "z": 0.6}, "flips under x, y or z"),
        (
            0.85,
            dict.fromkeys("xyz", 0.65) | {"w": 0.9},
            "unresolved under 3 of the 4 changes tried",
        ),
        (0.65, {"x": 0.9, "y": 0.6}, "unresolved"),
    ],
)
def test_sensitivity_marks(base, varied, text):
    others = {name: skill_trials(0.6, share) for name, share in varied.items()}
    assert Mark(questions.SKILL, skill_trials(0.6, base), others).text == text


def test_a_narrow_flip_counts_alone_but_not_among_many_retests():
    base, narrow = skill_trials(0.6, 0.85), skill_trials(0.6, 0.645)  # 2.3 errors under the bar
    flip = {"x": narrow}
    others = {str(n): base for n in range(8)}
    assert Mark(questions.SKILL, base, flip).text == "flips under x"
    assert Mark(questions.SKILL, base, flip | others).text == "unresolved under x"


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("fff", "fff", "fair in both"),
        ("fff", "uuu", "fair in A; unfair in B"),
        ("?uu", "fuu", "unfair in both with 3 or 4 players"),
        ("ff?", "ffu", "unfair in B with 4 players; unresolved in A"),
    ],
)
def test_seats_are_fair_only_if_so_at_every_player_count(first, second, text):
    def trial(players, letter):
        gap, margin = {"f": (0, 0.01), "u": (0.1, 0.01), "?": (0, 0.1)}[letter]
        seats = [Estimate(gap, gap - margin, gap + margin).shifted(1 / players)] * players
        return BalanceTrial({}, players, SimpleNamespace(seats=seats))

    trials = {
        name: [trial(*each) for each in enumerate(letters, 2)]
        for name, letters in (("A", first), ("B", second))
    }
    assert summary(questions.SEATS.verdicts(trials), ["A", "B"]) == text


def test_each_of_several_rule_sets_is_compared_with_the_first():
    shares = {"A": 0.6, "B": 0.5, "C": 0.65, "D": 0.61}
    trials = {
        name: [BalanceTrial({"name": name}, 2, None, {parts.SKILL: [duel(share)]})]
        for name, share in shares.items()
    }
    assert summary(questions.SKILL.verdicts(trials), list(shares)) == (
        "more in A than in B; alike in A and D; unresolved for C"
    )


@pytest.mark.parametrize(
    ("given", "word"),
    [
        ([], "not tested"),
        (["supported", "supported"], "supported"),
        (["supported", "not shown"], "partly supported"),
        (["unresolved", "not shown"], "unresolved"),
    ],
)
def test_a_claim_is_supported_only_if_it_is_everywhere(given, word):
    assert overall([BalanceVerdict("a", each) for each in given]) == word


@pytest.mark.parametrize(
    ("first", "second", "tones"),
    [
        ("fair", "fair", {"fair in both": "yes"}),
        ("unfair", "unfair", {"unfair in both": "no"}),
        ("fair", "unfair", {}),
        ("fair", "unresolved", {}),
        ("unresolved", "unresolved", {}),
    ],
)
def test_a_summary_has_the_tone_that_its_verdicts_share(first, second, tones):
    found = [BalanceVerdict("A", first), BalanceVerdict("B", second)]
    assert summary_tones([found], ["A", "B"]) == tones
