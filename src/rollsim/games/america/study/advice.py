"""Common sayings about the game, each put as a claim that can be tested, and judged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from rollsim.analyses.questions.answers import Answer
from rollsim.analyses.studies.claims import SUPPORTED, UNRESOLVED, Claim, Judgment
from rollsim.analyses.studies.schedule import Schedule
from rollsim.engine.table import Rules
from rollsim.games.america.study import scope
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.wording import MATTERS, SINGULAR, rounds_text, saves_or_costs
from rollsim.runner.outcomes import Row
from rollsim.stats.intervals import UNKNOWN, Estimate

_EACH_TIME = "Xs saved by the first choice, each time that the two differ"
_EACH_GAME = "Xs a game saved by always taking the first choice"
_DUEL = "Expert plays heuristic, a simpler program. A coin toss would give each 50%."
_FAMILY = 14  # the intervals of all the choices, once and as habits, hold at once

_in_xs = partial(Claim, metric=_EACH_TIME, threshold=MATTERS, unit=" Xs")
_tactic = partial(_in_xs, is_tactic=True)
_in_wins = partial(Claim, unit="%", scale=100)


class Saying(NamedTuple):
    """A question whose first option follows the saying. A lone one meets expert's own choice."""

    saying: str
    claim: Claim
    when: str
    options: tuple[Any, ...]


def choices(rules: Rules) -> Iterator[Saying]:
    def choice(saying: str, key: str, statement: str, when: str, *options: Any) -> Saying:
        asked = f"When {when}: {' against '.join(map(_typed, options))}"
        return Saying(saying, _tactic(key, statement, asked), when, options)

    plain, late = "not (power or cross)", rules["rounds"] - max(rules["rounds"] // 4, 1) + 1
    yield choice(
        "A dupe is best on the wild die.",
        "dupe_on_wild",
        "Duping only the wild die beats duping only the colored dice.",
        "dupes_left > 0",
        "wild or not dupe",
        "not wild or not dupe",
    )
    thrift = choice(
        "Powers are for avoiding an X.",
        "powers_avoid_x",
        "Never spending a guard or a color change on a die that fits costs expert next to nothing.",
        "fits > 0",
        "not (guard or color_change)",
    )
    yield thrift._replace(claim=replace(thrift.claim, threshold=-MATTERS, is_tactic=False))
    yield choice(
        "Leaving a state that only one number fits is a mistake.",
        "one_number_state",
        "Among places that kill no state, one that cuts no neighbor down to a single number beats "
        "one that does.",
        "fits >= 2",
        f"{plain} and kills == 0 and squeezes == 0",
        f"{plain} and kills == 0 and squeezes > 0",
    )
    yield choice(
        "An X helps its neighbors.",
        "x_helps_neighbors",
        "An X in the state with the most blank neighbors beats one in the state with the fewest.",
        "stuck and region_blanks >= 2",
        {"prefer": "cross", "most": "blank_neighbors"},
        {"prefer": "cross", "least": "blank_neighbors"},
    )
    yield choice(
        "1s and 6s belong in states with few neighbors.",
        "extremes_on_edges",
        "For a 1 or a 6, the place with the fewest neighbors beats the place that loses the fewest "
        "options.",
        "number in [1, 6] and fits >= 2",
        {"prefer": plain, "least": "neighbors"},
        {"prefer": plain, "least": "options_lost"},
    )
    yield choice(
        "Keep the islands for 1s and 6s.",
        "keep_islands",
        "A 2, 3, 4 or 5 does better in a state that has neighbors than in one that has none.",
        "number not in [1, 6] and fits >= 2",
        f"{plain} and neighbors > 0",
        f"{plain} and neighbors == 0",
    )
    yield choice(
        "Save guards for the last rounds.",
        "save_guards",
        f"Before {rounds_text([late])}, not guarding a stuck die beats guarding it, if expert "
        "may still guard any other die.",
        f"stuck and guards_left > 0 and round < {late}",
        "not guard",
        "guard",
    )


def _typed(option: Any) -> str:
    return (
        f"'{option}'"
        if isinstance(option, str)
        else f"'{option['prefer']}' with "
        + " ".join(f"the {verb} {fact}" for verb, fact in option.items() if verb != "prefer")
    )


@dataclass(frozen=True)
class Tested:
    """A saying that is about whole games has only its `overall` judgment."""

    saying: str
    overall: Judgment
    once: Judgment | None = None
    habit: Judgment | None = None

    def as_data(self) -> dict[str, Any]:
        data = self.overall.as_data() | {"saying": self.saying}
        if self.once and self.habit:
            for kind, judged in ("once", self.once), ("habit", self.habit):
                data[kind] = judged.effect.as_data() | {"verdict": judged.verdict}
        return data


def judge_sayings(evidence: Evidence, schedule: Schedule) -> list[Tested]:
    subject, asked = evidence.subject, list(choices(evidence.rules))
    expert = subject.table(scope.EXPERT)
    questions = {c.claim.key: subject.question(expert, c.when, *c.options) for c in asked}
    answers = schedule.ask(scope.CLAIMS, questions)
    tested = [_judged(each, answers[each.claim.key]) for each in asked]
    return [*tested, _unused(evidence), *_luck_and_skill(subject, schedule)]


def _judged(choice: Saying, by_expert: Answer) -> Tested:
    """The claim is supported only if it holds both once and as a habit."""
    claim, each_time, each_game = choice.claim, UNKNOWN, UNKNOWN
    if by_expert.once and (differing := int(by_expert.totals["differing"])):
        each_time = by_expert.once.difference(1, 0, _FAMILY)
        each_time = each_time.scaled(by_expert.once.samples / differing)
        each_game = by_expert.habit.difference(1, 0, _FAMILY)
    once, habit = claim.judge(each_time), replace(claim, metric=_EACH_GAME).judge(each_game)
    verdicts = {once.verdict, habit.verdict}
    failed = verdicts - {SUPPORTED, UNRESOLVED}
    verdict = failed.pop() if failed else UNRESOLVED if UNRESOLVED in verdicts else SUPPORTED
    return Tested(choice.saying, replace(once, verdict=verdict), once, habit)


def _unused(evidence: Evidence) -> Tested:
    claim = _in_xs(
        "unused_power",
        "Expert does worse with one fewer of any power.",
        "Expert plays with all its powers, or with one fewer of one kind, as if it kept that one.",
        metric="Xs a game saved by the last power of the kind that saves least",
    )
    saying = "An unused power is wasted."
    last = {each: evidence.worth_of(each, evidence.rules[each]) for each in evidence.subject.powers}
    if not last:
        return Tested(saying, claim.judge(UNKNOWN, "These rules give no powers."))
    weakest = min(last, key=lambda power: last[power].mean)
    # If every interval holds, the least of the true values lies between these.
    bounds = min(each.low for each in last.values()), min(each.high for each in last.values())
    least = Estimate(last[weakest].mean, *bounds)
    subject = f"The last {SINGULAR[weakest]}, the power that did least here,"
    return Tested(saying, claim.judge(least, f"{subject} {saves_or_costs(least, 'a game')}."))


def _luck_and_skill(subject: scope.Subject, schedule: Schedule) -> Iterator[Tested]:
    duels = schedule.play(scope.DUEL, {0: subject.table(*scope.PLAYERS)}).outcomes
    wins = duels.estimate(Row(0, scope.EXPERT), "win_rate").trusted(duels.games(0))
    for kind, winner, loser, share, threshold in (
        ("luck", scope.HEURISTIC, scope.EXPERT, wins.complement(), 0.25),
        ("skill", scope.EXPERT, scope.HEURISTIC, wins, 0.75),
    ):
        statement = f"{winner.capitalize()} beats {loser} in more than {threshold:.0%} of games."
        claim = _in_wins(f"mostly_{kind}", statement, _DUEL, f"games won by {winner}", threshold)
        yield Tested(
            f"The game is mostly {kind}.", claim.judge(share, f"It won {share.percent()}.")
        )
