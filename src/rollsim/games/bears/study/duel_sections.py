"""The sections on unequal players: the skill ladder, the strategies and the designer's claims."""

import math
from collections.abc import Sequence

from rollsim.analysis.claims import verdict_key
from rollsim.games.bears.study import bots, parts, questions
from rollsim.games.bears.study.answer import in_short
from rollsim.games.bears.study.designer import DESIGNER_CLAIMS
from rollsim.games.bears.study.estimates import average, difference
from rollsim.games.bears.study.play_sections import ERROR_BARS
from rollsim.games.bears.study.questions import mean_edges, worst_results
from rollsim.games.bears.study.results import Results
from rollsim.games.bears.study.trials import Trial
from rollsim.games.bears.study.verdicts import where
from rollsim.report.charts import Chart, Grid, Intervals, series_of
from rollsim.report.content import Block, Bullets, Figure, Listing, Paragraph, Section
from rollsim.stats.intervals import UNKNOWN
from rollsim.text.words import listed


def _rung_gaps(results: Results) -> list[Block]:
    """How two rule sets differ on each rung, since the verdict rests on one rung only."""
    if len(results.names) != 2:
        return []
    ladders = [[t.duels_of(*parts.LADDER) for t in own] for own in results.trials.values()]
    lines = []
    for rung, ((one, rest), _) in enumerate(ladders[0][0]):
        first, second = (average([each[rung][1].wins() for each in own]) for own in ladders)
        gap = difference(second, first)
        size = gap.scaled(100 * (gap.sign or 1)).text(1)
        seen = f"wins {size} more games in 100 in {results.names[gap.sign > 0]}"
        lines.append(f"{one} among {rest}: {seen if gap.sign else 'no clear difference'}")
    text = (
        "The verdict rests on expert among greedy players. How far the two differ depends on who "
        "meets whom. Averaged over the player counts:"
    )
    return [Paragraph(text), Bullets(lines)]


def skill(results: Results) -> Section:
    panels: list[Chart] = []
    rows = []
    for players in results.counts:
        ladders = {
            name: trial.duels_of(*parts.LADDER) for name, trial in results.at(players).items()
        }
        first = ladders[results.names[0]]
        labels = [f"{one} among {rest}" for (one, rest), _ in first]
        wins = {name: [duel.wins() for _, duel in ladder] for name, ladder in ladders.items()}
        lines = [series_of(name, shares) for name, shares in wins.items()]
        title = f"{players} players"
        panels.append(Intervals(labels, lines, "games won", title, True, 1 / players))
        for index, (_, duel) in enumerate(first):
            shares = [own[index].percent() for own in wins.values()]
            rows.append([str(players), labels[index], *shares, f"{duel.games:,}"])
    cast = [bots.RANDOM, bots.GREEDY, bots.HEURISTIC, bots.EXPERT]
    guests = [guest.name for guest in results.scope.guests]
    own = [f"{listed(guests)}: from this experiment's own list of policies"] if guests else []
    return Section(
        "Skill against luck",
        [
            *in_short(results, questions.SKILL),
            Paragraph(
                "One stronger player sits down with weaker ones, taking each seat in turn. In a "
                "game of pure luck it would win an equal share; the further above that it gets, "
                "the more skill counts. From weakest to strongest, the players are:"
            ),
            Bullets([f"{bot.name}: {bot.about}" for bot in cast] + own),
            Figure(
                "balance-skill",
                f"The dashed line is an equal share. {ERROR_BARS} Expert may think equally hard "
                f"under every rule set (budget {bots.LADDER_BUDGET}).",
                panels,
            ),
            *_rung_gaps(results),
            Listing(
                ["Players", "Who plays", *results.names, "Games each"],
                rows,
                "Games won by the one stronger player. A row measures the gap between two bots, "
                "so it also reflects how well each suits a variant.",
            ),
        ],
    )


def _strategy_grid(name: str, trials: Sequence[Trial]) -> Grid:
    names = [bot.name for bot in (*bots.leanings(trials[0].rules), bots.ALL_ROUND)]
    edges = [list(map(mean_edges(trials, one).get, names)) for one in names]
    return Grid(
        names,
        names,
        [[100 * edge.mean if edge and edge.sign else math.nan for edge in row] for row in edges],
        [[f"{100 * edge.mean:+z.0f}" if edge else "" for edge in row] for row in edges],
        "one player",
        "all the others",
        "wins in 100 games beyond an equal share",
        name,
    )


def _best_strategy_row(name: str, trials: Sequence[Trial]) -> list[str]:
    (best, rival, edge), *others = worst_results(trials)
    close = [other for other, _, own in others if not own.high < edge.low]
    word = questions.dominance(trials).word
    return [name, best, rival, edge.scaled(100).text(1), listed(close) or "none", word]


def _all_round(results: Results) -> list[Block]:
    """Says where all-round play surely beats every one-idea strategy."""
    ahead = [
        name
        for name, own in results.trials.items()
        if all(edge.sign > 0 for edge in mean_edges(own, bots.ALL_ROUND.name).values())
    ]
    text = f"All-round play beats every one-idea strategy{where(ahead, results.names)}."
    return [Paragraph(text)] if ahead else []


def strategies(results: Results) -> Section:
    trials = [trial for _, trial in results.by_count()]
    cast = {bot.name: bot for trial in trials for bot in bots.leanings(trial.rules)}
    games = min(duel.games for trial in trials for _, duel in trial.duels_of(*parts.STRATEGIES))
    columns = ["Rules", "Best one-idea strategy", "Its hardest field", "Extra wins in 100 there"]
    return Section(
        "Is there one best strategy?",
        [
            *in_short(results, questions.DOMINANCE),
            Paragraph(
                "Each strategy is our bot heuristic with one idea pushed hard. One player follows "
                "one strategy, and the rest of the table, the field, follows another. One idea "
                "that beat every field would make the game dull. Only these were tested, so a "
                "better one may exist:"
            ),
            Bullets([f"{bot.name}: {bot.about}" for bot in (*cast.values(), bots.ALL_ROUND)]),
            Figure(
                "balance-strategies",
                "The one player's extra wins in 100 games, averaged over the player counts. Read "
                "along a row: a dominant strategy is well above zero all the way. Grey boxes "
                f"cannot be told from zero. Played by heuristic, {games:,} or more games at each "
                "table.",
                [_strategy_grid(name, own) for name, own in results.trials.items()],
            ),
            *_all_round(results),
            Listing(
                [*columns, "Others about as good", "Dominant?"],
                [_best_strategy_row(name, own) for name, own in results.trials.items()],
                f"Averages over the player counts. {questions.DOMINANCE.test_text}",
            ),
        ],
    )


def _tactics_figure(results: Results) -> Figure:
    tactics = list({name: 0 for _, trial in results.by_count() for name in trial.tactic_costs})
    panels: list[Chart] = [
        Intervals(
            tactics,
            [
                series_of(name, [trial.tactic_costs.get(t, UNKNOWN).scaled(100) for t in tactics])
                for name, trial in results.at(players).items()
            ],
            "wins lost in 100 games without the tactic",
            f"{players} players",
            reference=0,
        )
        for players in results.counts
    ]
    caption = (
        "What each tactic is worth: further right is more. Heuristic plays every seat, and one "
        "player gives the tactic up. " + ERROR_BARS
    )
    return Figure("balance-tactics", caption, panels)


def designers_claims(results: Results) -> Section:
    tests, rows = [], []
    heads = [f"{players} players" for players in results.counts]
    if len(heads) > 1:
        heads.append("Average")
    for tested in DESIGNER_CLAIMS:
        claim, effects = tested.claim, tested.effects(results.trials)
        tests.append([claim.statement, claim.intervention, claim.metric, claim.threshold_text])
        for index, verdict in enumerate(tested.verdicts(results.trials)):
            figures = [*effects[verdict.rule_set], verdict.estimate or UNKNOWN][: len(heads)]
            cells = [each.scaled(100).text(1) for each in figures]
            rows.append(["" if index else claim.statement, verdict.rule_set, *cells, verdict.word])
    return Section(
        "The designer's claims",
        [
            Paragraph(
                "The designer's description makes these claims, given here in our words. We test "
                "a tactic by switching it off for one player and counting the wins that this costs."
            ),
            _tactics_figure(results),
            Listing(["Claim", "What we changed", "What we measured", "Needed"], tests),
            Listing(
                ["Claim", "Rules", *heads, "Verdict"],
                rows,
                "What was measured, in games out of 100. The verdict is on the average over the "
                "player counts.",
            ),
            verdict_key(),
        ],
    )
