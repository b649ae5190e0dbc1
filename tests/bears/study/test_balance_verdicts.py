"""The balance study's verdicts, on made-up measurements."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.equals import EqualGames, count_sums
from rollsim.games.bears.study.measurements import Mark
from rollsim.games.bears.study.questions import DESIGNER_CLAIMS
from rollsim.games.bears.study.trials import Duel, Trial
from rollsim.games.bears.study.verdicts import Verdict, fairness, overall, summary
from rollsim.games.bears.watcher import COUNTS
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.moments import Moments, moment_sums

CLAIMS = {each.key: each for each in DESIGNER_CLAIMS}
EQUALS = EqualGames(count_sums(np.ones((1, 1, 2, COUNTS), np.int64)))


def duel(share, games=100_000):
    wins = round(share * games)
    return Duel(Moments(moment_sums([WIN * (np.arange(games) < wins)])))


def skill_trials(wuppertal, hollandica, games=100_000):
    shares = {"wuppertal": wuppertal, "hollandica": hollandica}
    return {
        name: [Trial({"variant": name}, 2, EQUALS, {parts.SKILL: {("", ""): duel(share, games)}})]
        for name, share in shares.items()
    }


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


@pytest.mark.parametrize(("gaps", "players"), [((0.2, 0.1), 2), ((0.1, 0.1), None), ((0.2,), None)])
def test_the_widest_gap_is_named_only_if_it_is_clear(gaps, players):
    def trials(shares):
        return [
            Trial({}, count, None, {parts.SKILL: {("", ""): duel(0.5 + share)}})
            for count, share in enumerate(shares, 2)
        ]

    assert questions.SKILL.widest_at(trials(gaps), trials([0] * len(gaps))) == players


def test_a_game_that_expert_always_wins_has_no_luck():
    assert words(CLAIMS["some_luck"], skill_trials(0.7, 1)) == ["supported", "contradicted"]


@pytest.mark.parametrize(
    ("without", "word"), [(0.40, "supported"), (0.47, "unresolved"), (0.6, "not shown")]
)
def test_a_tactic_is_never_contradicted(without, word):
    duels = {parts.CLAIMS: {(parts.NO_REROLL.name, "heuristic"): duel(without)}}
    assert words(CLAIMS["rerolls_are_key"], {"a": [Trial({}, 2, None, duels)]}) == [word]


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
    duels = {
        (one, rest): duel(0.45 if one == "animals" and rest in beaten else 0.3, games)
        for one, rest in permutations(names, 2)
    }
    trial = Trial({"variant": "wuppertal"}, 3, None, {parts.OTHER_FIELDS: duels})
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
        return Trial({}, players, SimpleNamespace(seats=seats))

    trials = {
        name: [trial(*each) for each in enumerate(letters, 2)]
        for name, letters in (("A", first), ("B", second))
    }
    assert summary(questions.SEATS.verdicts(trials), ["A", "B"]) == text


def test_each_of_several_rule_sets_is_compared_with_the_first():
    shares = {"A": 0.6, "B": 0.5, "C": 0.65, "D": 0.61}
    trials = {
        name: [Trial({"name": name}, 2, None, {parts.SKILL: {("", ""): duel(share)}})]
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
    assert overall([Verdict("a", each) for each in given]) == word


def test_a_policy_with_a_bots_name_does_not_take_its_rung():
    names = "expert", "greedy"
    trial = Trial({}, 2, None, {parts.SKILL: {names: duel(0.8)}, parts.GUESTS: {names: duel(0.6)}})
    wins = {rung: each.wins().mean for rung, each in trial.ladder.items()}
    assert wins == {"expert among greedy": 0.8, "your expert among greedy": 0.6}
