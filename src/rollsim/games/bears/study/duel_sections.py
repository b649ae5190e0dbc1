"""The sections on unequal players: the skill ladder, the strategies and the designer's claims."""

import math
from collections.abc import Iterator, Sequence

from rollsim.analysis.claims import VERDICT_KEY
from rollsim.analysis.studies import Blocks
from rollsim.games.bears.study import parts, questions
from rollsim.games.bears.study.answer import in_short
from rollsim.games.bears.study.designer import DESIGNER_CLAIMS
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.play_sections import ERROR_BARS
from rollsim.games.bears.study.trials import Trial
from rollsim.games.bears.study.verdicts import where
from rollsim.report.charts import Chart, Grid, Intervals, series_of
from rollsim.report.content import Bullets, Figure, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, average, difference
from rollsim.text.words import listed


def skill(measured: Measurements) -> Blocks:
    yield from in_short(measured, questions.SKILL)
    yield Paragraph(
        "One stronger player sits down with weaker ones, taking each seat in turn. In a game of "
        "pure luck it would win an equal share; the further above that it gets, the more skill "
        "counts. From weakest to strongest, the players are:"
    )
    cast = [parts.RANDOM, parts.GREEDY, parts.HEURISTIC, parts.EXPERT]
    guests = listed(guest.name for guest in measured.scope.guests)
    own = [f"{guests}: from this experiment's own list of policies"] if guests else []
    yield Bullets([f"{bot.name}: {bot.about}" for bot in cast] + own)
    panels: list[Chart] = []
    rows = []
    for players in measured.counts:
        ladders = [dict(trial.duels_of(*parts.LADDER)) for trial in measured.at(players).values()]
        labels = [f"{one} among {rest}" for one, rest in ladders[0]]
        wins = [[duel.wins() for duel in ladder.values()] for ladder in ladders]
        series, title = list(map(series_of, measured.names, wins)), f"{players} players"
        panels.append(Intervals(labels, series, "games won", title, True, 1 / players))
        for label, duel, *shares in zip(labels, ladders[0].values(), *wins, strict=True):
            games = f"{duel.moments.games:,}"
            rows.append([str(players), label, *(each.percent() for each in shares), games])
    caption = (
        f"The dashed line is an equal share. {ERROR_BARS} Expert may think equally hard under "
        f"every rule set (budget {parts.LADDER_BUDGET})."
    )
    yield Figure("balance-skill", caption, panels)
    if len(measured.names) == 2:
        yield Paragraph(
            "The verdict rests on expert among greedy players. How far the two differ depends on "
            "who meets whom. Averaged over the player counts:"
        )
        yield Bullets(list(_rung_gaps(measured)))
    yield Listing(
        ["Players", "Who plays", *measured.names, "Games each"],
        rows,
        "Games won by the one stronger player. A row measures the gap between two bots, so it also "
        "reflects how well each suits a variant.",
    )


def _rung_gaps(measured: Measurements) -> Iterator[str]:
    """How two rule sets differ on each rung, since the verdict rests on one rung only."""
    ladders = [[t.duels_of(*parts.LADDER) for t in own] for own in measured.trials.values()]
    for rung, ((one, rest), _) in enumerate(ladders[0][0]):
        first, second = (average([each[rung][1].wins() for each in own]) for own in ladders)
        gap = difference(second, first)
        size = gap.scaled(100 * gap.sign).text(1)
        seen = f"wins {size} more games in 100 in {measured.names[gap.sign > 0]}"
        yield f"{one} among {rest}: {seen if gap.sign else 'no clear difference'}"


def _strategy_grid(name: str, trials: Sequence[Trial]) -> Grid:
    names = [bot.name for bot in (*parts.leanings(trials[0].rules), parts.ALL_ROUND)]
    edges = [list(map(questions.mean_edges(trials, one).get, names)) for one in names]
    values = [[100 * x.mean if x and x.sign else math.nan for x in row] for row in edges]
    texts = [[f"{100 * edge.mean:+z.0f}" if edge else "" for edge in row] for row in edges]
    unit = "wins in 100 games beyond an equal share"
    return Grid(names, names, values, texts, "one player", "all the others", unit, name)


def strategies(measured: Measurements) -> Blocks:
    yield from in_short(measured, questions.DOMINANCE)
    yield Paragraph(
        "Each strategy is our bot heuristic with one idea pushed hard. One player follows one "
        "strategy, and the rest of the table, the field, follows another. One idea that beat every "
        "field would make the game dull. Only these were tested, so a better one may exist:"
    )
    trials = [trial for _, trial in measured.by_count()]
    cast = {bot.name: bot for trial in trials for bot in parts.leanings(trial.rules)}
    yield Bullets([f"{bot.name}: {bot.about}" for bot in (*cast.values(), parts.ALL_ROUND)])
    games = min(duel.moments.games for t in trials for _, duel in t.duels_of(*parts.STRATEGIES))
    yield Figure(
        "balance-strategies",
        "The one player's extra wins in 100 games, averaged over the player counts. Read along a "
        "row: a dominant strategy is well above zero all the way. Grey boxes cannot be told from "
        f"zero. Played by heuristic, {games:,} or more games at each table.",
        [_strategy_grid(name, own) for name, own in measured.trials.items()],
    )
    rows, ahead = [], []
    for name, own in measured.trials.items():
        (best, rival, edge), *others = questions.worst_results(own)
        close = listed(other for other, _, worst in others if not worst.high < edge.low) or "none"
        word = questions.dominance(own).word
        rows.append([name, best, rival, edge.scaled(100).text(1), close, word])
        if all(edge.sign > 0 for edge in questions.mean_edges(own, parts.ALL_ROUND.name).values()):
            ahead.append(name)
    if ahead:
        place = where(ahead, measured.names)
        yield Paragraph(f"All-round play beats every one-idea strategy{place}.")
    columns = ["Rules", "Best one-idea strategy", "Its hardest field", "Extra wins in 100 there"]
    caption = f"Averages over the player counts. {questions.DOMINANCE.test_text}"
    yield Listing([*columns, "Others about as good", "Dominant?"], rows, caption)


def _tactics_chart(measured: Measurements, players: int) -> Intervals:
    tactics = list({name: 0 for _, trial in measured.by_count() for name in trial.tactic_costs})
    series = [
        series_of(name, [trial.tactic_costs.get(each, UNKNOWN).scaled(100) for each in tactics])
        for name, trial in measured.at(players).items()
    ]
    unit = "wins lost in 100 games without the tactic"
    return Intervals(tactics, series, unit, f"{players} players", reference=0)


def designers_claims(measured: Measurements) -> Blocks:
    yield Paragraph(
        "The designer's description makes these claims, given here in our words. We test a tactic "
        "by switching it off for one player and counting the wins that this costs."
    )
    caption = (
        "What each tactic is worth: further right is more. Heuristic plays every seat, and one "
        f"player gives the tactic up. {ERROR_BARS}"
    )
    yield Figure("balance-tactics", caption, [_tactics_chart(measured, n) for n in measured.counts])
    tests, rows = [], []
    heads = [f"{n} players" for n in measured.counts] + ["Average"] * (len(measured.counts) > 1)
    for claim in DESIGNER_CLAIMS:
        effects = claim.effects(measured.trials)
        tests.append([claim.statement, claim.intervention, claim.metric, claim.threshold_text])
        for index, verdict in enumerate(claim.verdicts(measured.trials)):
            figures = [*effects[verdict.rule_set], verdict.estimate or UNKNOWN][: len(heads)]
            cells = [each.scaled(100).text(1) for each in figures]
            rows.append(["" if index else claim.statement, verdict.rule_set, *cells, verdict.word])
    yield Listing(["Claim", "What we changed", "What we measured", "Needed"], tests)
    judged = "The verdict is on the average over the player counts."
    caption = f"What was measured, in games out of 100. {judged}"
    yield Listing(["Claim", "Rules", *heads, "Verdict"], rows, caption)
    yield VERDICT_KEY
