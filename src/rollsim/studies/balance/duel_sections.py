"""The sections on unequal players: the skill ladder, the strategies and the designer's claims."""

import math

from rollsim.core.charts import Chart, Grid, Intervals
from rollsim.core.content import Bullets, Figure, Listing, Paragraph, Section
from rollsim.core.intervals import UNKNOWN
from rollsim.core.words import listed
from rollsim.studies.balance import bots, parts, questions
from rollsim.studies.balance.answer import overall
from rollsim.studies.balance.designer import DESIGNER_CLAIMS
from rollsim.studies.balance.estimates import Duel
from rollsim.studies.balance.play_sections import ERROR_BARS, series
from rollsim.studies.balance.questions import best_leaning, hardest_field
from rollsim.studies.balance.results import Results
from rollsim.studies.balance.trials import Names, Trial
from rollsim.studies.claims import verdict_key


def rungs(trial: Trial) -> list[tuple[Names, Duel]]:
    return [item for part in parts.LADDER for item in trial.duels.get(part, {}).items()]


def skill(results: Results) -> Section:
    panels: list[Chart] = []
    rows = []
    for players in results.counts:
        ladders = {name: rungs(trial) for name, trial in results.at(players).items()}
        first = ladders[results.names[0]]
        labels = [f"{one} among {rest}" for (one, rest), _ in first]
        wins = {name: [duel.wins() for _, duel in ladder] for name, ladder in ladders.items()}
        lines = [series(name, shares) for name, shares in wins.items()]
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
            Paragraph(
                "One stronger player sits down with weaker ones, taking each seat in turn. In a "
                "game of pure luck it would win an equal share; the further above that it gets, "
                "the more skill counts. From weakest to strongest, the players are:"
            ),
            Bullets([f"{bot.name}: {bot.about}" for bot in cast] + own),
            Figure(
                "balance-skill",
                f"The dashed line is an equal share. {ERROR_BARS} expert has the same budget "
                f"({bots.LADDER_BUDGET}) under every rule set.",
                panels,
            ),
            Listing(
                ["Players", "Who plays", *results.names, "Games each"],
                rows,
                "Games won by the one stronger player. A rung measures the gap between two bots, "
                "so it also reflects how well each suits a variant.",
            ),
        ],
    )


def _strategy_grid(name: str, trial: Trial) -> Grid:
    names = [bot.name for bot in (*bots.leanings(trial.rules), bots.ALL_ROUND)]
    edges = [[trial.edges(one).get(rest) for rest in names] for one in names]
    return Grid(
        names,
        names,
        [[100 * edge.mean if edge and edge.sign else math.nan for edge in row] for row in edges],
        [[f"{edge.mean + trial.equal_share:.0%}" if edge else "" for edge in row] for row in edges],
        "one player",
        "all the others",
        "wins in 100 games beyond an equal share",
        f"{name}, {trial.players} players",
    )


def _close_to_best(trial: Trial) -> list[str]:
    """The best one-idea strategy, and any whose worst result cannot be told from its."""
    best = best_leaning(trial)
    floor = hardest_field(trial, best)[1].low
    others = [bot.name for bot in bots.leanings(trial.rules) if bot.name != best]
    return [best, *(name for name in others if not hardest_field(trial, name)[1].high < floor)]


def strategies(results: Results) -> Section:
    question = questions.DOMINANCE
    words = {each.subject: each.word for each in question.verdicts(results.trials)}
    rows = []
    for name, trial in results.by_count():
        best, *close = _close_to_best(trial)
        rival, edge = hardest_field(trial, best)
        worst = edge.shifted(trial.equal_share).percent()
        word = words[name, trial.players]
        rows.append([str(trial.players), name, best, listed(close), rival, worst, word])
    columns = ["Players", "Rules", "Best one-idea strategy", "Too close to tell from it"]
    cast = {bot.name: bot for t in results.trials.values() for bot in bots.leanings(t.rules)}
    games = min(
        d.games for t in results.trials.values() for d in t.duels[parts.STRATEGIES].values()
    )
    return Section(
        "Is there one best strategy?",
        [
            Paragraph(
                "Each strategy is heuristic with one idea pushed hard. We seat one player of each "
                "kind among a field of each other kind. A strategy that beat every field would "
                "make the game dull. Only these were tested, so a better one may exist:"
            ),
            Bullets([f"{bot.name}: {bot.about}" for bot in (*cast.values(), bots.ALL_ROUND)]),
            Figure(
                "balance-strategies",
                "Games won by the one player. Read along a row: a dominant strategy is above an "
                "equal share all the way. Grey boxes cannot be told from an equal share. Played "
                f"by heuristic, at least {games:,} games a box.",
                [_strategy_grid(name, trial) for name, trial in results.by_count()],
                min(len(results.names), 2),
            ),
            Listing(
                [*columns, "Its hardest field", "Wins there", "Dominant?"],
                rows,
                question.test_text,
            ),
        ],
    )


def _tactics_figure(results: Results) -> Figure:
    tactics = list({name: 0 for trial in results.trials.values() for name in trial.tactic_costs})
    panels: list[Chart] = [
        Intervals(
            tactics,
            [
                series(name, [trial.tactic_costs.get(t, UNKNOWN).scaled(100) for t in tactics])
                for name, trial in results.at(players).items()
            ],
            "wins lost in 100 games without the tactic",
            f"{players} players",
            reference=0,
        )
        for players in results.counts
    ]
    caption = (
        "What each tactic is worth: one heuristic gives it up, and plays others that keep it. "
        + ERROR_BARS
    )
    return Figure("balance-tactics", caption, panels)


def designers_claims(results: Results) -> Section:
    tests, rows = [], []
    for tested in DESIGNER_CLAIMS:
        claim, verdicts = tested.claim, tested.verdicts(results.trials)
        tests.append(
            [
                *(claim.statement, claim.intervention, claim.metric),
                *(claim.threshold_text, overall(verdicts)),
            ]
        )
        for name in dict.fromkeys(each.rule_set for each in verdicts):
            cells = [
                f"{each.estimate.scaled(100).text(1)} {each.word}"
                for each in verdicts
                if each.rule_set == name and each.estimate
            ]
            rows.append([claim.statement, name, *cells])
    return Section(
        "The designer's claims",
        [
            Paragraph(
                "The designer's description makes these claims, given here in our words. We test "
                "a tactic by switching it off for one player and counting the wins that this costs."
            ),
            _tactics_figure(results),
            Listing(["Claim", "What we changed", "What we measured", "Needed", "Verdict"], tests),
            verdict_key(),
            Listing(
                ["Claim", "Rules", *(f"{players} players" for players in results.counts)],
                rows,
                "What was measured, in games out of 100. A claim is partly supported if only some "
                "of its boxes support it.",
            ),
        ],
    )
