"""The sections that tell what was found."""

import json
import math
from collections.abc import Callable, Iterable

from rollsim.games.bears.rules.options import starts_evenly
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.answer import claim_findings
from rollsim.games.bears.study.equals import comebacks_by_chance
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import MEASURES
from rollsim.games.bears.study.rule_set_results import ORDINALS, strategy_edges
from rollsim.games.bears.study.trials import BalanceTrial, Duel
from rollsim.games.bears.study.verdict_table import NO_FIGURE, verdict_table
from rollsim.inputs.options import as_data, shown
from rollsim.report.charts import Bars, Grid, Intervals, series_of
from rollsim.report.content import Blocks, Bullets, Code, Figure, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate

Figures = Callable[[BalanceTrial], dict[str, Estimate]]


def _dots(measured: Measurements, name: str, caption: str, unit: str, of: Figures) -> Figure:
    """A panel for each player count, in wins per 100 games."""
    panels = []
    for players in measured.counts:
        found = {name: of(trial) for name, trial in measured.by_count if trial.players == players}
        rows = list({row: 0 for own in found.values() for row in own})
        series = [
            series_of(label, [own.get(row, UNKNOWN).scaled(100) for row in rows])
            for label, own in found.items()
        ]
        panels.append(Intervals(rows, series, unit, f"{players} players", reference=0))
    return Figure(f"balance-{name}", f"{caption} Bars are 95% intervals.", panels, is_narrow=True)


def _by_trial(
    measured: Measurements,
    columns: list[str],
    cells: Callable[[BalanceTrial], Iterable[str]],
    note: str,
) -> Listing:
    rows = [[str(trial.players), name, *cells(trial)] for name, trial in measured.by_count]
    return Listing(["Players", "Rules", *columns], rows, note)


def _edges(*wanted: parts.BalancePart) -> Figures:
    def label(part: parts.BalancePart, duel: Duel) -> str:
        # One of the experiment's own policies may have the name of one of the study's.
        owner = "your " if part == parts.GUESTS else ""
        return f"{owner}{duel.one} among {duel.field}"

    return lambda trial: {
        label(part, duel): trial.edge(duel) for part in wanted for duel in trial.duels_of(part)
    }


def cures(measured: Measurements) -> Blocks:
    yield Paragraph(
        "Among equally good players, each place in the turn order should win an equal share of "
        "the rounds. A cure adds a few points to the round's score of some places. We searched for "
        "the smallest that does it, and then checked it on other dice. Where whole points are too "
        "coarse, an animal is also worth two more or less. A cure is fitted to heuristic under "
        "these rules: other players or rules may need another."
    )
    rows, panels = [], []
    for cure in measured.cures:
        players = len(cure.bonus)
        before = measured.trials[cure.rule_set][measured.counts.index(players)].equals.positions
        series = [series_of("as given", before), series_of("with the cure", cure.shares)]
        places = [f"{ORDINALS[n]}\n+{points}" for n, points in enumerate(cure.bonus)]
        panels.append(Bars(places, series, "", "rounds won", cure.title, True, 1 / players))
        change = ", and ".join(filter(None, [shown(list(cure.bonus)), cure.other_change]))
        rows.append([cure.title, change, cure.distance.percent(), cure.verdict])
    caption = "Fair if, on other dice, every place is surely within 2 in 100 of an equal share."
    yield Listing(["Rules", "Bonus by place", "Farthest from equal", "Verdict"], rows, caption)
    caption = "Under each place is its bonus. The dashed line is an equal share."
    yield Figure("balance-position-fairness", caption, panels, is_narrow=True)
    last = measured.cures[-1]
    yield Paragraph("To try the last, paste this into an experiment. findings.json has them all.")
    rules = (f"  {name}: {json.dumps(value)}" for name, value in as_data(last.rules).items())
    yield Code("\n".join([f"players: {len(last.bonus)}", "rules:", *rules]))


def _skill_in_short(measured: Measurements) -> Figure:
    series = [
        series_of(name, [x.figure.scaled(100) for q in MEASURES if (x := q.measure(own))])
        for name, own in measured.trials.items()
    ]
    rows = [each.text.removeprefix("Skill ") for each in MEASURES]
    chart = Intervals(rows, series, "wins in 100 games", "What skill is worth", reference=0)
    caption = "The three measures, averaged over player counts. Bars are 95% intervals."
    return Figure("balance-skill", caption, [chart], is_narrow=True)


def skill(measured: Measurements) -> Blocks:
    yield Paragraph(
        "A gap between two bots also reflects how well each suits a variant, so we measure skill "
        "in three ways, and state only what they agree on. From weak to strong, greedy takes the "
        "most points on offer, heuristic also minds its rivals, and expert plays ahead. "
        "One player differs from the rest of "
        "the table, and takes each seat in turn. With luck alone it would win an equal share."
    )
    caption = (
        f"A measure's own verdict needs a gap surely over {100 * MEASURES[0].tolerance:g} in 100. "
        "To agree, the three need only point surely the same way."
    )
    yield verdict_table(measured, [*MEASURES, questions.SKILL_AGREED], caption)
    yield _skill_in_short(measured)
    caption = f"Expert has budget {parts.SKILL_BUDGET}, and a mistake is a random move. Search "
    caption += "knows only the rules, and its budget is the decisions that it imagines."
    yield _dots(measured, "skill-by-players", caption, "extra wins in 100", _edges(*parts.MEASURES))
    note = (
        "A simple player takes the set that is worth most just now, and re-rolls dice outside its "
        "best set. We tried several ways to count that worth among greedy players, and the best "
        "then met expert on other dice. A better one may exist."
    )
    yield _by_trial(measured, ["The best simple player"], lambda t: [t.simple.about], note)
    caption = (
        "Other bots, which do not count toward the verdict: greedy suits some rules better than "
        f"others. Expert has budget {parts.LADDER_BUDGET:,} here."
    )
    yield _dots(measured, "ladder", caption, "extra wins in 100", _edges(*parts.LADDER))


def tactics(measured: Measurements) -> Blocks:
    if questions.COLUMNS.key in measured.verdicts:
        yield Paragraph(
            "Hollandica lets a player keep its high columns for colors that it hopes to collect. "
            "We set one heuristic that always takes the highest free column among others that save."
        )
        yield verdict_table(measured, [questions.COLUMNS])
    caption = "What each tactic is worth. Heuristic plays every seat, and one player gives it up."
    yield _dots(measured, "tactics", caption, "wins in 100 lost", lambda t: t.tactic_costs)
    yield Paragraph("Does one idea, pushed hard, beat every other? Only these were tested:")
    grids, used = [], set()
    for name, own in measured.trials.items():
        cast = [bot for bot in (*parts.ONE_IDEA, parts.ALL_ROUND) if bot.suits(own[0].rules)]
        names, found = [bot.name for bot in cast], strategy_edges(own)
        edges = [list(map(found[one].get, names)) for one in names]
        values = [[100 * x.mean if x and x.sign else math.nan for x in row] for row in edges]
        texts = [[f"{100 * edge.mean:+z.0f}" if edge else "" for edge in row] for row in edges]
        letters = list("ABCDE"[: len(names)])
        rows = list(map("{} ({})".format, names, letters))
        grids.append(Grid(rows, letters, values, texts, "one", "among", "extra wins in 100", name))
        used |= {f"{bot.name}: {bot.about}" for bot in cast}
    yield Bullets(sorted(used))
    caption = (
        "One player follows the row's strategy, and all others the column's. A dominant one is "
        "well above zero along its whole row. Grey boxes cannot be told from zero."
    )
    yield Figure("balance-strategies", caption, grids, is_narrow=True)


def _comebacks(trial: BalanceTrial) -> list[str]:
    equals = trial.equals
    cells = [equals.comebacks.percent() if equals.comebacks else NO_FIGURE, NO_FIGURE, NO_FIGURE]
    if equals.shuffled_leader_wins:
        cells[1] = equals.shuffled_leader_wins[-1].complement().percent()
        cells[2] = f"{comebacks_by_chance(trial.players, trial.rules['rounds']):.0%}"
    return cells


def forced(measured: Measurements) -> Blocks:
    if all(starts_evenly(trial.rules, trial.players) for _, trial in measured.by_count):
        yield Paragraph(
            "We assume that players take turns to start, for equally many rounds each. Among "
            "players who treat all rounds alike that forces fair seats, however unfair a round is."
        )
    yield Paragraph(
        "We assume that boards are emptied between rounds, and heuristic ignores the score. So a "
        "lead can snowball only through who starts a round (next_start), and any rounds that are "
        "independent give comebacks. Only a gap from the two baselines says something of the game."
    )
    note = (
        "In a comeback, the last round overturns the lead. Shuffled games take each round from a "
        "different real game. With no game, every score is drawn from one bell curve. The "
        "baselines need a fixed number of rounds, and at least two."
    )
    yield _by_trial(measured, ["Comebacks", "If shuffled", "With no game"], _comebacks, note)
    for finding in claim_findings(measured, are_forced=True):
        yield Paragraph(f"The designer also claims: {finding.claim}")
