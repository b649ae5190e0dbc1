"""Common advice about the game: each claim's fixed test, and the verdict of one run."""

from dataclasses import replace

from rollsim.analysis.claims import UNRESOLVED, Claim, Judgment
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.study import probes
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.forks import forked
from rollsim.games.america.study.whole_games import (
    GUARDS,
    WHENEVER_STUCK,
    from_round,
    starting_rounds,
)
from rollsim.games.america.study.wording import MATTERS, SINGULAR, rounds_text, saves_or_costs, xs
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.text.words import counted, listed

_PER_FORK = "Xs saved by the first of the two choices, each time"
_MOST_NAMED = 3

WILD_DUPE = Claim(
    probes.WILD_DUPE,
    "A dupe is best on the wild die.",
    "When the wild die comes up, expert dupes it, or else dupes the other die in its own region.",
    _PER_FORK,
    MATTERS,
    " Xs",
    is_tactic=True,
)
RESCUE_ONLY = Claim(
    probes.RESCUE_ONLY,
    "Powers are for avoiding an X.",
    "When expert wants a guard or color change for a die that fits anyway, it holds back, or else "
    "spends it.",
    _PER_FORK,
    -MATTERS,
    " Xs",
)
UNUSED = Claim(
    "unused_power",
    "An unused power is wasted.",
    "Expert plays with all its powers, or with one fewer of one kind, as if it kept that one.",
    "Xs a game saved by the last power of the kind that saves least",
    MATTERS,
    " Xs",
)
ONE_NUMBER = Claim(
    probes.ONE_NUMBER,
    "Leaving a state that only one number fits is a mistake.",
    "When there is a choice, expert takes its best place that leaves no new such state, or else "
    "its best that does.",
    _PER_FORK,
    MATTERS,
    " Xs",
    is_tactic=True,
)
NEIGHBORS = Claim(
    probes.NEIGHBORS,
    "An X helps its neighbors.",
    "A state with a blank neighbor gets an X, or else the number that expert would write there.",
    "fewer Xs at the end among that state's neighbors",
    MATTERS,
    " Xs",
)
_DUEL = "Expert plays heuristic, a simpler program. A coin toss would give each 50%."
LUCK = Claim(
    "mostly_luck", "The game is mostly luck.", _DUEL, "games won by heuristic", 0.25, "%", 100, 1
)
SKILL = Claim(
    "mostly_skill", "The game is mostly skill.", _DUEL, "games won by expert", 0.75, "%", 100, 1
)
EXTREMES = Claim(
    probes.EXTREMES,
    "1s and 6s belong in states with few neighbors.",
    "Of the states where a 1 or 6 fits, expert takes one with the fewest neighbors, or else one "
    "with the most.",
    _PER_FORK,
    MATTERS,
    " Xs",
    is_tactic=True,
)
ISLANDS = Claim(
    probes.ISLANDS,
    "Keep the states with no neighbors for 1s and 6s.",
    "When a 2, 3, 4 or 5 could go in a state with no neighbors, expert writes it elsewhere, or "
    "else there.",
    _PER_FORK,
    MATTERS,
    " Xs",
    is_tactic=True,
)
SAVE_GUARDS = Claim(
    "save_guards",
    "Save guards for the last rounds.",
    "Expert guards a stuck die only in the last quarter of the game, or else from the start.",
    "Xs a game saved by waiting",
    MATTERS,
    " Xs",
    is_tactic=True,
)
CLAIMS = (
    *(WILD_DUPE, RESCUE_ONLY, UNUSED, ONE_NUMBER, NEIGHBORS),
    *(LUCK, SKILL, EXTREMES, ISLANDS, SAVE_GUARDS),
)


def judge_claims(evidence: Evidence) -> list[Judgment]:
    return [
        _by_forks(evidence, WILD_DUPE, "Duping the wild die in place of the other"),
        _rescue_only(evidence),
        _unused(evidence),
        _by_forks(evidence, ONE_NUMBER, "Avoiding such a state"),
        _neighbors(evidence),
        *_luck_and_skill(evidence),
        _by_forks(evidence, EXTREMES, "Choosing the fewest neighbors over the most"),
        _islands(evidence),
        _save_guards(evidence),
    ]


def _by_forks(evidence: Evidence, claim: Claim, action: str) -> Judgment:
    found = forked(evidence.probes, claim.key, len(CLAIMS))
    if not found.forks:
        return claim.judge(UNKNOWN, "The choice never came up in these games.")
    judgment = claim.judge(
        found.estimate, f"{action} {saves_or_costs(found.estimate, 'each time')}."
    )
    if judgment.verdict == UNRESOLVED and found.estimate.sign:
        return _adding(judgment, f"Our test asks for a saving clearly {claim.threshold_text}.")
    return judgment


def _adding(judgment: Judgment, sentence: str) -> Judgment:
    return replace(judgment, remark=f"{judgment.remark} {sentence}")


def _rescue_only(evidence: Evidence) -> Judgment:
    action = "When expert wants a guard or a color change though the die fits, holding back"
    judgment = _by_forks(evidence, RESCUE_ONLY, action)
    if evidence.card and judgment.effect.sign < 0:
        return _adding(judgment, "The pocket card, by contrast, averages over all dice that fit.")
    return judgment


def _unused(evidence: Evidence) -> Judgment:
    rules = evidence.subject.rules
    last = {power: evidence.worth_of(power, rules[power]) for power in POWERS if rules[power]}
    if not last:
        return UNUSED.judge(UNKNOWN, "These rules give no powers.")
    weakest = min(last, key=lambda power: last[power].mean)
    # If every interval holds, the least of the true values lies between these.
    bounds = min(each.low for each in last.values()), min(each.high for each in last.values())
    least = Estimate(last[weakest].mean, *bounds)
    effect = saves_or_costs(least, "a game")
    return UNUSED.judge(
        least, f"The last {SINGULAR[weakest]}, the power that did least here, {effect}."
    )


def _neighbors(evidence: Evidence) -> Judgment:
    judgment = _by_forks(evidence, NEIGHBORS, "Among the neighbors, an X in place of a number")
    whole = forked(evidence.probes, probes.WHOLE_SHEET, len(CLAIMS)).estimate
    if whole.sign >= 0:
        return judgment
    return _adding(judgment, f"Counting the X itself, the sheet ends {xs(whole.scaled(-1))} worse.")


def _luck_and_skill(evidence: Evidence) -> list[Judgment]:
    wins = evidence.duel
    losses = wins.scaled(-1).shifted(1)
    return [
        LUCK.judge(
            losses, f"The simpler program, heuristic, beats expert in {losses.percent()} of games."
        ),
        SKILL.judge(wins, f"Expert beats heuristic in {wins.percent()} of games."),
    ]


def _islands(evidence: Evidence) -> Judgment:
    sheet_map = evidence.subject.rules["map"]
    pairs = zip(sheet_map.labels, sheet_map.neighbors, strict=True)
    names = [label for label, neighbors in pairs if not neighbors]
    if not names:
        return ISLANDS.judge(UNKNOWN, "Every state on this map has a neighbor.")
    which = listed(names) if len(names) <= _MOST_NAMED else f"the {counted(len(names), 'island')}"
    claim = replace(ISLANDS, statement=f"Keep {which} for 1s and 6s.")
    return _by_forks(evidence, claim, "Writing a 2, 3, 4 or 5 elsewhere")


def _save_guards(evidence: Evidence) -> Judgment:
    rules = evidence.subject.rules
    starts = starting_rounds(rules)
    first = starts[-max(len(starts) // 4, 1)]
    if not rules[GUARDS] or first == 1:
        return SAVE_GUARDS.judge(UNKNOWN, "These rules give no guard to save for a later round.")
    saving = evidence.ladder_saving(from_round(GUARDS, first), WHENEVER_STUCK)
    late = rounds_text(range(first, rules["rounds"] + 1))
    remark = f"Guarding a stuck die only in {late} {saves_or_costs(saving, 'a game')}."
    return SAVE_GUARDS.judge(saving, remark)
