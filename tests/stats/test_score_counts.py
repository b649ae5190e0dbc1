"""Scores are counted sparsely, so that any integers may be scores."""

import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rollsim
from rollsim.engine.totals import add_totals, histogram
from rollsim.runner import groups

SCORES = st.lists(st.integers(-3, 3) | st.integers(-(10**9), 10**9), min_size=1)


@given(st.lists(SCORES, min_size=1))
def test_histograms_add_up_to_the_count_of_all_values(blocks):
    total = {}
    for block in blocks:
        add_totals(total, {"scores": histogram(np.array(block))})
    expected = Counter(score for block in blocks for score in block)
    assert total["scores"].tolist() == sorted(expected.items())


def test_checkpoints_follow_the_scores_seen_and_not_the_largest(here, no_pictures):
    rules = {
        "variant": "hollandica",
        "rounds": 100,
        "color_bonus": dict.fromkeys(range(3, 6), 1000),
    }
    experiment = {"game": "rolling-bears", "players": 4, "rules": rules, "policies": ["greedy"]}
    results = rollsim.run(experiment, games=20, threads=1, out="out")
    assert results.distribution.score.max() > 20_000
    assert 0 < sum(path.stat().st_size for path in here.rglob("*.sums")) < 20_000


def test_huge_and_negative_scores_are_summed_resumed_and_drawn(here, no_pictures, monkeypatch):
    experiment = {"game": "rolling-america", "policies": ["greedy", "random"]}
    plain = rollsim.run(experiment, games=300, threads=1, out="plain")
    by_player = groups.by_player

    def stretched(table, scores, start):
        return by_player(table, scores * -30_000_000, start)

    monkeypatch.setattr(groups, "by_player", stretched)
    rollsim.run(experiment, games=100, threads=1, out="out")
    results = rollsim.run(experiment, games=300, threads=1, out="out")
    for row in results.summary.itertuples():
        counts = plain.distribution[plain.distribution.policy == row.policy]
        scores = (counts.score.repeat(counts["count"]) * -30_000_000).tolist()
        found = results.distribution[results.distribution.policy == row.policy]
        assert found.score.repeat(found["count"]).tolist() == sorted(scores)
        assert (row.mean, row.sd) == pytest.approx(
            (statistics.mean(scores), statistics.stdev(scores))
        )
    assert results.comparisons.ci_low[0] == pytest.approx(plain.comparisons.ci_high[0] * -3e7)
