"""The parts of the report that come from whole games, and the method."""

import math

import yaml

from rollsim.analyses.studies.claims import VERDICT_KEY
from rollsim.games.america.study import answer, scope
from rollsim.games.america.study.advice import Tested
from rollsim.games.america.study.contest import GuardContest
from rollsim.games.america.study.evidence import Evidence
from rollsim.games.america.study.scope import COLOR_CHANGES, DUPES, EXPERT, GUARDS, PLAYERS
from rollsim.games.america.study.wording import ORDINALS, plural, saves_or_costs, xs
from rollsim.report.charts import Bars, Curves, Intervals, series_of
from rollsim.report.content import Blocks, Bullets, Code, Figure, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.standings import leaders
from rollsim.text.words import counted, listed

_HABITS = {
    GUARDS: "guard every stuck die",
    DUPES: "dupe every die that allows it",
    COLOR_CHANGES: "change the color of every die that has no place in its region",
}


def ladder(evidence: Evidence) -> Blocks:
    def saving(rung: str, policy: str = EXPERT) -> Estimate:
        return evidence.ladder_saving(rung, scope.WHEN_STUCK, policy)

    yield Paragraph(
        "Each rung of the ladder is one habit of guarding. Every rung plays the same dice, and the "
        "player still picks the state, the order of the two dice and its other powers. All of "
        "expert's rungs share one model: it learned the game while free to guard as it liked. "
        "Had it practiced each habit, it might do a little better with it."
    )
    names = answer.rung_names(evidence)
    drawn = [rung for rung in names if rung != scope.NEVER]
    series = [series_of(policy, [saving(rung, policy) for rung in drawn]) for policy in PLAYERS]
    label = "Xs a game saved, against guarding whenever stuck"
    chart = Intervals([names[rung] for rung in drawn], series, label, reference=0)
    games = counted(scope.LADDER.games(evidence.games), "game")
    caption = (
        f"Further right is better. Expert and heuristic each played {games} on each rung. Never "
        "guarding is in the table only."
    )
    yield Figure("guard-ladder", caption, [chart], is_narrow=True)
    saved = {rung: saving(rung).text() for rung in names} | {scope.WHEN_STUCK: "baseline"}
    rows = [
        [name, *(evidence.ladder[policy].score(rung).text() for policy in PLAYERS), saved[rung]]
        for rung, name in names.items()
    ]
    columns = ["When to guard", "Xs of expert", "Xs of heuristic", "Saved by expert"]
    note = "The last column is against guarding whenever stuck; a minus means that it costs Xs."
    yield Listing(columns, rows, note)


def choice_of_rule(contest: GuardContest) -> Blocks:
    winner, losers = contest.winner, contest.losers
    text = (
        f"Expert played whole games with {counted(contest.tried, 'rule')} of up to four terms, and "
        f"then more with the best {len(losers) + 1}. The winner's figures in this report come from "
        "yet other dice, on which it also had to beat guarding whenever stuck."
    )
    if rivals := contest.close_rivals:
        text += f" The final could not tell the winner from {counted(len(rivals), 'other rule')}."
    elif losers:
        text += f" The winner beat every other finalist, the nearest by {xs(losers[0][1])} a game."
    yield Paragraph(text)
    rows = [[winner.words, winner.condition, "-", "winner"]] + [
        [rule.words, rule.condition, gap.text(), "worse" if gap.sign else "too close to call"]
        for rule, gap in losers
    ]
    columns = ["Use a guard when", "guard_when", "Xs behind", "Verdict"]
    yield Listing(columns, rows, "The final, played by expert.")


def worth(evidence: Evidence) -> Blocks:
    yield Paragraph(
        "The first guard is worth what a player with one guard saves over a player with none, on "
        "the same dice; the second, two over one; and so on for each power. The other two powers "
        f"stay at their usual number.{_ranking(evidence)}"
    )
    panels, rows = [], []
    for power in evidence.subject.powers:
        ranks, name, series = evidence.ranks(power), plural(power).capitalize(), []
        for policy in PLAYERS:
            each = [evidence.worth_of(power, rank, policy) for rank in ranks]
            series.append(series_of(policy, each))
            each += [UNKNOWN] * (len(ORDINALS) - len(each)) + [evidence.total_worth(power, policy)]
            rows.append([name, policy, *(figure.text() for figure in each)])
        ordinals = [ORDINALS[rank] for rank in ranks]
        panels.append(Bars(ordinals, series, "", "Xs a game saved", name, reference=0))
    games = counted(scope.WORTH.games(evidence.games), "game")
    caption = f"Expert and heuristic each played {games} with each number of each power."
    yield Figure("power-worth", caption, panels, is_narrow=True)
    columns = ["Power", "Player", *(name.capitalize() for name in ORDINALS.values()), "All"]
    yield Listing(columns, rows, "Xs a game saved.")


def _ranking(evidence: Evidence) -> str:
    """Which kind of power saves most, for each player, where the intervals leave no doubt."""
    powers, texts = evidence.subject.powers, []
    if len(powers) < 2:
        return ""
    for policy in PLAYERS:
        best = leaders([evidence.total_worth(power, policy) for power in powers])
        verdict = "save the most" if len(best) == 1 else "are too close to rank"
        texts.append(f"{listed(plural(powers[index]) for index in best)} {verdict}")
    if texts[0] == texts[1]:
        return f" For both players, {texts[0]}."
    return f" For expert, {texts[0]}; for heuristic, {texts[1]}."


def timing(evidence: Evidence) -> Blocks:
    yield Paragraph(
        "Suppose that you keep a power until some round, and from then on spend it at the first "
        "chance. Which round should that be? We set the round ourselves. Looking at when powers "
        "happened to be spent would mislead, because bad dice cause both early powers and more Xs."
    )
    rounds = [str(first) for first in evidence.starts]
    panels = []
    for power in evidence.subject.powers:
        series = [series_of(each, evidence.start_costs(power, each).values()) for each in PLAYERS]
        name = plural(power).capitalize()
        panels.append(Curves(rounds, series, "Starting round", "Xs lost", name, reference=0))
    caption = (
        "Xs a game lost against the player's own judgment, so lower is better. Expert and "
        "heuristic each played every starting round on the same dice."
    )
    yield Figure("power-timing", caption, panels, is_narrow=True)
    yield Bullets([_best_start(evidence, power) for power in evidence.subject.powers])


def _best_start(evidence: Evidence, power: str) -> str:
    (best, _), *others = evidence.habits(power).behind_best(evidence.starts).items()
    tied, costs = [first for first, gap in others if not gap.sign], evidence.start_costs(power)
    if len(tied) + 1 == len(costs):
        return f"These games cannot say when to start spending {plural(power)}."
    when = f"round {listed(map(str, sorted([best, *tied])), 'or')}"
    when += ", of those tried" if len(costs) < evidence.rules["rounds"] else ""
    when += " (too close to tell apart)" if tied else ""
    return (
        f"If the habit is to {_HABITS[power]}, expert does best to start in {when}. Compared with "
        f"that habit, judging each chance for itself {saves_or_costs(costs[best], 'a game')}."
    )


def advice(sayings: list[Tested]) -> Blocks:
    yield Paragraph(
        "Each saying is put as a claim that games can test. A choice is tried once, with expert "
        "playing on as it likes, and as a habit for whole games; the claim must pass both. Beating "
        "one other choice does not make a saying the best advice: for that, see the playbook."
    )
    rows = [
        [each.saying, each.overall.claim.statement, each.overall.verdict, _seen(each)]
        for each in sayings
    ]
    yield Listing(
        ["Saying", "As tested", "Verdict", "What we saw"],
        rows,
        "The margins of the choices hold all at once; the last three stand alone. "
        "The verdicts on luck and skill depend on how far apart the two programs are: between "
        "equals, luck decides.",
    )
    yield VERDICT_KEY


def _seen(tested: Tested) -> str:
    if not (tested.once and tested.habit):
        return tested.overall.remark
    if math.isnan(tested.once.effect.mean):
        return "The choice never came up in these games."
    return (
        f"Once, it {saves_or_costs(tested.once.effect)}. As a habit, it "
        f"{saves_or_costs(tested.habit.effect, 'a game')}."
    )


def trying(evidence: Evidence) -> Blocks:
    habits = [tip.habit for tip in evidence.playbook.tips.values()]
    policies = [{"policy": "playbook", "params": {"habits": habits}}]
    if evidence.contest:
        policies += [
            {"name": name, "policy": EXPERT, "params": {"guard_when": when}}
            for name, when in (("stuck", scope.WHEN_STUCK), ("rule", evidence.rule))
        ]
    yield Paragraph("Put these in an experiment with the same game and rules, and any seed:")
    yield Code(yaml.safe_dump({"policies": policies}, sort_keys=False, width=1000))


def method(evidence: Evidence, sayings: list[Tested]) -> Blocks:
    points = [
        "Every effect comes from changing one thing and replaying the same dice. Each part has "
        "dice of its own.",
        "The playbook's lines come from a fixed list of wordings. Each takes its best, which must "
        "clearly beat the plainest advice on its power, and having no such line. "
        "The figures beside the lines come from other dice.",
        "To fork a position is to finish the game from it in two ways. Forks from one game are "
        "related, so each game counts once in a margin of error.",
        "The margins of the differences in one table or panel are widened so that, 19 times in 20, "
        "all of them hold at once. They cover the dice only: the players are programs, not people.",
    ]
    yield Bullets(points)
    rows = [
        [part.title, f"{part.multiple:g}", f"{part.games(evidence.games):,}", part.each]
        for part in scope.PARTS
        if evidence.contest or part not in scope.GUARD_PARTS
    ]
    caption = f"The experiment's 'games' was {evidence.games:,}."
    yield Listing(["Part", "Times 'games'", "Count", "Of what"], rows, caption)
    tests = [
        [claim.statement, claim.intervention, f"{claim.metric}: {claim.threshold_text}"]
        for claim in (each.overall.claim for each in sayings)
    ]
    caption = "The test of each claim. A habit needs as much in a game as a single choice does."
    yield Listing(["Claim", "What we changed", "Needed"], tests, caption)
