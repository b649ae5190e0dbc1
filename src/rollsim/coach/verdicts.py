"""A move's figure: an instant estimate at first, and what rollouts found once they have been run.

The best of many noisy estimates is too high. So the estimates only pick the move to compare with,
and the two are then measured on other dice.
"""

from collections.abc import Sequence

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.grading import Verdict
from rollsim.coach.judging import SHORTLIST, Judge
from rollsim.coach.rollouts import Rollouts, gap_between
from rollsim.engine.stepping import Stepper
from rollsim.stats.intervals import ZERO


def hint(judge: Judge, state: Stepper) -> list[Verdict]:
    """On each move worth a look, the best first."""
    choices = _advised(judge, state) or judge.known_shortlist(state)
    return [instant_verdict(judge, choice) for choice in choices]


def best_known(judge: Judge, state: Stepper) -> Choice:
    """By rollouts if advice has been given here, and else by the instant estimate."""
    advised = _advised(judge, state)
    return advised[0] if advised else judge.favorite(state)


def rolled_out(judge: Judge, state: Stepper) -> list[Choice]:
    """The choices in this position that have a verdict from rollouts."""
    here, known = judge.choice_type.key_of(state), list(judge.memory.values())
    return [it.played for it in known if isinstance(it, Verdict) and it.played.key[0] == here]


def known_verdict(judge: Judge, choice: Choice) -> Verdict | None:
    """If it has been rolled out."""
    found: Verdict | None = judge.memory.get(("verdict", choice.key))
    return found and Verdict(
        found.scale, choice, found.best, found.gap, False, found.rollouts, found.gifts
    )


def instant_verdict(judge: Judge, choice: Choice) -> Verdict:
    """An estimate, unless the move has been rolled out or its result is known exactly."""
    played = choice if len(choice.outlook) else judge.valued(choice)
    if known := known_verdict(judge, played):
        return known
    best = best_known(judge, played.before)
    if judge.setting.sign * (best.value - played.value) <= 0:
        best = played
    if judge.rollout_count(played.before) == 1:
        return _measured(judge, played, best)
    gap = ZERO
    if best is not played:
        outlooks = np.array([best.outlook, played.outlook])
        gap = gap_between(outlooks, 0, 1, SHORTLIST - 1).scaled(judge.setting.sign)
    return Verdict(judge.scale, played, best, judge.scale.as_shown(gap), is_estimate=True)


def final_verdict(judge: Judge, choice: Choice) -> Verdict:
    """By rollouts, if the estimate gives cause to suspect the move."""
    verdict = instant_verdict(judge, choice)
    if verdict.is_estimate and verdict.gap.mean >= judge.scale.least:
        return _measured(judge, verdict.played, verdict.best)
    return verdict


def roll_out_choices(judge: Judge, choices: Sequence[Choice]) -> Rollouts:
    """A position always gets the same dice. Past a dozen choices, each gets fewer rollouts."""
    state = choices[0].before
    count = judge.rollout_count(state)
    count = min(count, max(count * 2 * SHORTLIST // len(choices), 2))
    starts = [choice.after for choice in choices]
    return judge.roll_out(starts, count, judge.dice_for("measuring", state))


def ranked_verdicts(judge: Judge, choices: list[Choice], outcomes: np.ndarray) -> list[Verdict]:
    """On choices that these same rollouts put in order. Later hints and reviews show them too."""
    judge.memory["advice", choices[0].key[0]] = choices
    return [_verdict(judge, choices, outcomes, row) for row in range(len(choices))]


def _advised(judge: Judge, state: Stepper) -> list[Choice]:
    return list(judge.memory.get(("advice", judge.choice_type.key_of(state)), ()))


def _measured(judge: Judge, played: Choice, best: Choice) -> Verdict:
    outcomes = roll_out_choices(judge, [best, played]).outcomes
    return _verdict(judge, [best, played], outcomes, 1, judge.suspects)


def _verdict(
    judge: Judge, choices: list[Choice], outcomes: np.ndarray, row: int, family: int = 0
) -> Verdict:
    played, count = choices[row], outcomes.shape[1]
    gap = gap_between(outcomes[..., played.seat], 0, row, family).scaled(judge.setting.sign)
    gap, gifts = judge.scale.as_shown(gap), (outcomes[row] - outcomes[0]).mean(axis=0)
    gifts[played.seat] = 0
    if gifts.sum() > 0:
        gifts *= gap.mean / gifts.sum()  # The others gain just what is shown as lost.
    rollouts = count if count > 1 else 0
    verdict = Verdict(judge.scale, played, choices[0], gap, False, rollouts, gifts.tolist())
    judge.memory["verdict", played.key] = verdict
    return verdict
