"""Common sayings about the game, each put as a claim that whole games can test."""

from typing import Any, NamedTuple

from rollsim.analyses.studies.schedule import Schedule
from rollsim.engine.table import Rules
from rollsim.games.america.study import scope
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.wording import SINGULAR, saves_or_costs
from rollsim.report.content import Tone
from rollsim.runner.outcomes import Row
from rollsim.stats.intervals import UNKNOWN, Estimate

_VERDICTS = {1: "supported", 0: "unresolved", -1: "contradicted"}
TONES: dict[str, Tone] = {_VERDICTS[1]: "yes", _VERDICTS[-1]: "no"}
_FAMILY = 14  # The intervals of all the choices, once and as habits, hold at once.
_NEXT_TO_NOTHING = 0.05  # in Xs


class Choice(NamedTuple):
    """The first option follows the saying. A lone one meets expert's own choice."""

    saying: str
    tested: str  # the subject of "saves"
    when: str
    options: tuple[Any, ...]
    threshold: float = 0


class Tested(NamedTuple):
    """A saying holds if its effect is above the threshold, so more must always favor it."""

    saying: str
    intervention: str  # what is changed, and who plays
    effect: Estimate
    seen: str = ""  # what was measured, as a sentence for the report
    threshold: float = 0
    metric: str = "Xs a game saved"
    once: Estimate | None = None  # the effect of a choice that is made only once in a game

    @property
    def verdict(self) -> str:
        return _VERDICTS[self.effect.shifted(-self.threshold).sign]

    def as_data(self) -> dict[str, Any]:
        data = {"claim": self.saying, "saying": self.saying, "intervention": self.intervention}
        test = {"metric": self.metric, "threshold": self.threshold}
        kinds = {"once": self.once, "habit": self.effect} if self.once is not None else {}
        return (
            data | test | self._judged(self.effect) | {k: self._judged(v) for k, v in kinds.items()}
        )

    def _judged(self, effect: Estimate) -> dict[str, Any]:
        return effect.as_data() | {"verdict": self._replace(effect=effect).verdict}


def choices(rules: Rules) -> dict[str, Choice]:
    plain, late = "not (power or cross)", rules["rounds"] - max(rules["rounds"] // 4, 1) + 1
    regions, harmless = rules["map"].region_of, f"{plain} and kills == 0"
    # The wild die meets one other die, so that both habits have as many chances to dupe.
    largest = rules["map"].colors[max(sorted(set(regions)), key=regions.count)]
    return {
        "dupe_on_wild": Choice(
            "A dupe is best on the wild die.",
            f"Duping only the wild die, rather than only the {largest} one,",
            "dupes_left > 0",
            ("wild or not dupe", f'color == "{largest}" or not dupe'),
        ),
        "powers_avoid_x": Choice(
            "Powers are for avoiding an X.",
            "Never guarding or changing the color of a die that fits",
            "fits > 0",
            ("not (guard or color_change)",),
            -_NEXT_TO_NOTHING,
        ),
        "one_number_state": Choice(
            "Leaving a state that only one number fits is a mistake.",
            "Avoiding that, rather than seeking it,",
            "fits >= 2",
            (f"{harmless} and squeezes == 0", f"{harmless} and squeezes > 0"),
        ),
        "x_helps_neighbors": Choice(
            "An X helps its neighbors.",
            "Crossing out the state with the most blank neighbors, rather than the fewest,",
            "stuck and region_blanks >= 2",
            tuple({"prefer": "cross", end: "blank_neighbors"} for end in ("most", "least")),
        ),
        "extremes_on_edges": Choice(
            "1s and 6s belong in states with few neighbors.",
            "Putting them there, rather than where they rule out the fewest numbers,",
            "number in [1, 6] and fits >= 2",
            tuple({"prefer": plain, "least": fact} for fact in ("neighbors", "options_lost")),
        ),
        "keep_islands": Choice(
            "Keep the islands for 1s and 6s.",
            "Keeping other numbers off them, rather than putting them there first,",
            "number not in [1, 6] and fits >= 2",
            (f"{plain} and neighbors > 0", f"{plain} and neighbors == 0"),
        ),
        "save_guards": Choice(
            "Save guards for the last rounds.",
            f"Using no guard before round {late}, rather than one on each stuck die until then,",
            f"guards_left > 0 and round < {late}",
            ("not guard", "guard and stuck or not (guard or stuck)"),
        ),
    }


def judge_sayings(evidence: Evidence, schedule: Schedule) -> dict[str, Tested]:
    subject, asked, tested = evidence.subject, choices(evidence.rules), {}
    expert = subject.table(scope.EXPERT)
    questions = {key: subject.question(expert, c.when, *c.options) for key, c in asked.items()}
    for key, answer in schedule.ask(scope.CLAIMS, questions).items():
        choice, once, habit, seen = asked[key], UNKNOWN, UNKNOWN, "The choice never came up."
        if answer.once and (differing := int(answer.totals["differing"])):
            once = answer.once.difference(1, 0, _FAMILY).scaled(answer.once.samples / differing)
            habit = answer.habit.difference(1, 0, _FAMILY)
            seen = f"{choice.tested} {saves_or_costs(habit)}."
        intervention = f"When {choice.when}: {' against '.join(map(str, choice.options))}"
        # However small a clear cost is, the verdict must agree with the word "costs".
        threshold = 0 if habit.sign < 0 else choice.threshold
        tested[key] = Tested(choice.saying, intervention, habit, seen, threshold, once=once)
    return tested | {"unused_power": _unused(evidence)} | _skill_and_luck(subject, schedule)


def _unused(evidence: Evidence) -> Tested:
    saying = "An unused power is wasted."
    change = "Expert plays with all its powers, or with one fewer of the kind that saves least."
    last = {each: evidence.worth_of(each, evidence.rules[each]) for each in evidence.subject.powers}
    if not last:
        return Tested(saying, change, UNKNOWN, "These rules give no powers.")
    weakest = min(last, key=lambda power: last[power].mean)
    # If every interval holds, the least of the true values lies between these.
    bounds = min(each.low for each in last.values()), min(each.high for each in last.values())
    least = Estimate(last[weakest].mean, *bounds)
    seen = f"The last {SINGULAR[weakest]}, which does least, {saves_or_costs(least)}."
    return Tested(saying, change, least, seen)


def _skill_and_luck(subject: scope.Subject, schedule: Schedule) -> dict[str, Tested]:
    """These are one measurement, so only the first has a sentence for the report."""
    duels = schedule.play(scope.DUEL, {0: subject.table(*scope.PLAYERS)}).outcomes
    wins = duels.estimate(Row(0, scope.EXPERT), "win_rate").trusted(duels.games(0))
    duel, seen = (
        "Expert plays heuristic.",
        f"Expert wins {wins.percent()} of games against heuristic.",
    )
    skill = "The game is mostly skill, not luck.", duel, wins, f"{seen} We asked for 75%."
    luck = "The game is mostly luck.", duel, wins.complement()
    return {
        "mostly_skill": Tested(*skill, threshold=0.75, metric="games won by expert"),
        "mostly_luck": Tested(*luck, threshold=0.25, metric="games won by heuristic"),
    }
