"""Common advice about the game: each claim's fixed test, and the verdict of one run."""

from dataclasses import replace
from functools import partial

from rollsim.analysis.claims import UNRESOLVED, Claim, Judgment
from rollsim.games.america.study import probes
from rollsim.games.america.study.evidence import Evidence, from_round
from rollsim.games.america.study.forks import forked
from rollsim.games.america.study.scope import GUARDS, WHEN_STUCK
from rollsim.games.america.study.wording import MATTERS, SINGULAR, rounds_text, saves_or_costs, xs
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.text.words import counted, listed

_PER_FORK = "Xs saved by the first of the two choices, each time"
_DUEL = "Expert plays heuristic, a simpler program. A coin toss would give each 50%."
_MOST_NAMED = 3

_in_xs = partial(Claim, metric=_PER_FORK, threshold=MATTERS, unit=" Xs")
_tactic = partial(_in_xs, is_tactic=True)
_in_wins = partial(Claim, unit="%", scale=100, digits=1)

WILD_DUPE = _tactic(
    probes.WILD_DUPE,
    "A dupe is best on the wild die.",
    "When the wild die comes up, expert dupes it, or else dupes the other die in its own region.",
)
RESCUE_ONLY = _in_xs(
    probes.RESCUE_ONLY,
    "Powers are for avoiding an X.",
    "When expert wants a guard or color change for a die that fits anyway, it holds back, or else "
    "spends it.",
    threshold=-MATTERS,
)
UNUSED = _in_xs(
    "unused_power",
    "An unused power is wasted.",
    "Expert plays with all its powers, or with one fewer of one kind, as if it kept that one.",
    metric="Xs a game saved by the last power of the kind that saves least",
)
ONE_NUMBER = _tactic(
    probes.ONE_NUMBER,
    "Leaving a state that only one number fits is a mistake.",
    "When there is a choice, expert takes its best place that leaves no new such state, or else "
    "its best that does.",
)
NEIGHBORS = _in_xs(
    probes.NEIGHBORS,
    "An X helps its neighbors.",
    "A state with a blank neighbor gets an X, or else the number that expert would write there.",
    metric="fewer Xs at the end among that state's neighbors",
)
LUCK = _in_wins("mostly_luck", "The game is mostly luck.", _DUEL, "games won by heuristic", 0.25)
SKILL = _in_wins("mostly_skill", "The game is mostly skill.", _DUEL, "games won by expert", 0.75)
EXTREMES = _tactic(
    probes.EXTREMES,
    "1s and 6s belong in states with few neighbors.",
    "Of the states where a 1 or 6 fits, expert takes one with the fewest neighbors, or else one "
    "with the most.",
)
ISLANDS = _tactic(
    probes.ISLANDS,
    "Keep the states with no neighbors for 1s and 6s.",
    "When a 2, 3, 4 or 5 could go in a state with no neighbors, expert writes it elsewhere, or "
    "else there.",
)
SAVE_GUARDS = _tactic(
    "save_guards",
    "Save guards for the last rounds.",
    "Expert guards a stuck die only in the last quarter of the game, or else from the start.",
    metric="Xs a game saved by waiting",
)
CLAIMS = (
    *(WILD_DUPE, RESCUE_ONLY, UNUSED, ONE_NUMBER, NEIGHBORS),
    *(LUCK, SKILL, EXTREMES, ISLANDS, SAVE_GUARDS),
)


def judge_claims(evidence: Evidence) -> list[Judgment]:
    wins, losses = evidence.duel.percent(), evidence.duel.complement().percent()
    upsets = f"The simpler program, heuristic, beats expert in {losses} of games."
    return [
        _by_forks(evidence, WILD_DUPE, "Duping the wild die in place of the other"),
        _rescue_only(evidence),
        _unused(evidence),
        _by_forks(evidence, ONE_NUMBER, "Avoiding such a state"),
        _neighbors(evidence),
        LUCK.judge(evidence.duel.complement(), upsets),
        SKILL.judge(evidence.duel, f"Expert beats heuristic in {wins} of games."),
        _by_forks(evidence, EXTREMES, "Choosing the fewest neighbors over the most"),
        _islands(evidence),
        _save_guards(evidence),
    ]


def _by_forks(evidence: Evidence, claim: Claim, action: str) -> Judgment:
    found = forked(evidence.probes, claim.key, len(CLAIMS))
    if not found.forks:
        return claim.judge(UNKNOWN, "The choice never came up in these games.")
    effect = saves_or_costs(found.estimate, "each time")
    judgment = claim.judge(found.estimate, f"{action} {effect}.")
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
    last = {each: evidence.worth_of(each, evidence.rules[each]) for each in evidence.subject.powers}
    if not last:
        return UNUSED.judge(UNKNOWN, "These rules give no powers.")
    weakest = min(last, key=lambda power: last[power].mean)
    # If every interval holds, the least of the true values lies between these.
    bounds = min(each.low for each in last.values()), min(each.high for each in last.values())
    least = Estimate(last[weakest].mean, *bounds)
    subject = f"The last {SINGULAR[weakest]}, the power that did least here,"
    return UNUSED.judge(least, f"{subject} {saves_or_costs(least, 'a game')}.")


def _neighbors(evidence: Evidence) -> Judgment:
    judgment = _by_forks(evidence, NEIGHBORS, "Among the neighbors, an X in place of a number")
    whole = forked(evidence.probes, probes.WHOLE_SHEET, len(CLAIMS)).estimate
    if whole.sign >= 0:
        return judgment
    return _adding(judgment, f"Counting the X itself, the sheet ends {xs(whole.scaled(-1))} worse.")


def _islands(evidence: Evidence) -> Judgment:
    sheet_map = evidence.rules["map"]
    pairs = zip(sheet_map.labels, sheet_map.neighbors, strict=True)
    names = [label for label, neighbors in pairs if not neighbors]
    if not names:
        return ISLANDS.judge(UNKNOWN, "Every state on this map has a neighbor.")
    which = listed(names) if len(names) <= _MOST_NAMED else f"the {counted(len(names), 'island')}"
    claim = replace(ISLANDS, statement=f"Keep {which} for 1s and 6s.")
    return _by_forks(evidence, claim, "Writing a 2, 3, 4 or 5 elsewhere")


def _save_guards(evidence: Evidence) -> Judgment:
    rules = evidence.rules
    first = evidence.starts[-max(len(evidence.starts) // 4, 1)]
    if not rules[GUARDS] or first == 1:
        return SAVE_GUARDS.judge(UNKNOWN, "These rules give no guard to save for a later round.")
    saving = evidence.ladder_saving(from_round(GUARDS, first), WHEN_STUCK)
    late = rounds_text(range(first, rules["rounds"] + 1))
    remark = f"Guarding a stuck die only in {late} {saves_or_costs(saving, 'a game')}."
    return SAVE_GUARDS.judge(saving, remark)
