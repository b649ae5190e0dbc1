"""The sections on what was found: among equal players first, and then among unequal ones."""

import math
from collections.abc import Callable, Sequence

from rollsim.analysis.claims import VERDICT_KEY
from rollsim.games.bears.rules.options import has_target
from rollsim.games.bears.study import parts, questions, verdicts
from rollsim.games.bears.study.answer import NO_FIGURE, in_short
from rollsim.games.bears.study.equals import EqualGames
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import DESIGNER_CLAIMS, ORDINALS, Question
from rollsim.games.bears.study.trials import Trial
from rollsim.games.bears.study.verdicts import where, with_players
from rollsim.games.bears.watcher import SOURCES
from rollsim.report.charts import Bars, Grid, Intervals, Series, series_of
from rollsim.report.content import Blocks, Bullets, Figure, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, ZERO, Estimate, average, difference, leaders
from rollsim.text.words import listed

Cells = dict[str, Callable[[EqualGames], str]]  # by column

ERROR_BARS = "Thin lines show the margin of error."
_MOST_ROUNDS_SHOWN = 4


def _who_played(measured: Measurements) -> str:
    games = min(trial.equals.games for _, trial in measured.by_count)
    return f"Played by heuristic in every seat, {games:,} games for each rule set and player count."


def _by_place(measured: Measurements, question: Question, place: str, unit: str) -> Blocks:
    """The shares of each seat, or of each place in the turn order."""
    most, panels, rows = max(measured.counts), [], []
    for players in measured.counts:
        series, title = [], f"{players} players"
        for name, trial in measured.at(players).items():
            shares = trial.equals.seats if question is questions.SEATS else trial.equals.positions
            series.append(series_of(name, shares))
            cells = [f"{each.mean:.1%}" for each in shares] + [""] * (most - players)
            margin = f"± {max(each.reach for each in shares):.1%}"
            word = verdicts.fairness(shares, question.tolerance)
            tied = [ORDINALS[place] for place in leaders(shares)]
            best = listed(tied, "or") if len(tied) < players else "none clearly"
            rows.append([str(players), name, *cells, margin, best, word])
        panels.append(Bars(list(ORDINALS[:players]), series, place, unit, title, True, 1 / players))
    caption = f"The dashed line is an equal share. {ERROR_BARS} {_who_played(measured)}"
    yield Figure(f"balance-{question.key}".replace("_", "-"), caption, panels, len(panels))
    columns = ["Players", "Rules", *ORDINALS[:most], "Margin of error", "Best", "Verdict"]
    yield Listing(columns, rows, question.test_text)


def _where(measured: Measurements, holds: Callable[[Trial], bool]) -> str | None:
    """Such as ' in Wuppertal with 3 players'. None if it holds nowhere."""
    matching = [
        verdicts.Verdict(name, "", only="" if counts == measured.counts else with_players(counts))
        for name, own in measured.trials.items()
        if (counts := [trial.players for trial in own if holds(trial)])
    ]
    places = [place for _, place in verdicts.grouped(matching, measured.names)]
    return ", and".join(places) if places else None


def _rotates(trial: Trial) -> bool:
    return "next_start" not in trial.rules


def _rotation(measured: Measurements) -> str:
    def is_uneven(trial: Trial) -> bool:
        return _rotates(trial) and not (trial.rotation_is_even or has_target(trial.rules))

    rotating = _where(measured, _rotates)
    if all(_rotates(trial) for _, trial in measured.by_count):
        rotating = ""
    unforced = ", so nothing forces equal chances there."
    sentences = {
        "We assume that each round is started by the next player{}.": rotating,
        "Every seat then has every place in the order equally often{}. "
        "For players who treat all rounds alike, that forces equal chances, however lopsided "
        "one round is: a fair result comes from the assumption, not from the variant.": _where(
            measured, lambda trial: trial.rotation_is_even
        ),
        "The rounds do not divide evenly among the players{}" + unforced: _where(
            measured, is_uneven
        ),
        "The start does not simply move on (next_start){}" + unforced: _where(
            measured, lambda trial: not _rotates(trial)
        ),
        "The number of rounds varies (target_score){}" + unforced: _where(
            measured, lambda trial: has_target(trial.rules)
        ),
    }
    return " ".join(text.format(place) for text, place in sentences.items() if place is not None)


def seats_and_order(measured: Measurements) -> Blocks:
    yield from in_short(measured, questions.POSITIONS, questions.SEATS)
    yield Paragraph(
        "When equally good players meet, each should win equally often. First, one round at a "
        "time: how often does the player who moves first, second and so on score the most in that "
        "round?"
    )
    yield from _by_place(measured, questions.POSITIONS, "place in the round", "rounds won")
    yield Paragraph(f"Now the whole game, by seat. {_rotation(measured)}")
    yield from _by_place(measured, questions.SEATS, "seat", "games won")


def _rounds_shown(rounds: int) -> range:
    """Some of the rounds before the last, from 0. The last but one is always among them."""
    return range(rounds - 2, -1, -max(math.ceil((rounds - 1) / _MOST_ROUNDS_SHOWN), 1))[::-1]


def _leader_chart(measured: Measurements, players: int) -> Bars:
    wins = {name: trial.equals.leader_wins for name, trial in measured.at(players).items()}
    shown = _rounds_shown(max(map(len, wins.values())) + 1)
    bars = [
        series_of(name, [own[index] if index < len(own) else UNKNOWN for index in shown])
        for name, own in wins.items()
        if own
    ]
    rounds, title = [str(index + 1) for index in shown], f"{players} players"
    return Bars(rounds, bars, "leader after round", "games won", title, True, 1 / players)


def _shuffles(measured: Measurements) -> Listing:
    rows = []
    for name, trial in measured.by_count:
        equals = trial.equals
        for index in _rounds_shown(len(equals.leader_wins) + 1):
            real, shuffled = equals.leader_wins[index], equals.shuffled_leader_wins[index]
            moment = f"round {index + 1} of {equals.rounds}"
            gap = equals.momentum[index].scaled(100).text(1)
            rows.append([str(trial.players), name, moment, real.percent(), shuffled.percent(), gap])
    columns = ["Players", "Rules", "Leader after", "Goes on to win", "If shuffled", "Gap in 100"]
    return Listing(columns, rows, f"{questions.MOMENTUM.text} {questions.MOMENTUM.test_text}")


def _by_trial(measured: Measurements, cells: Cells, caption: str) -> Listing:
    rows = [
        [str(trial.players), name, *(cell(trial.equals) for cell in cells.values())]
        for name, trial in measured.by_count
    ]
    return Listing(["Players", "Rules", *cells], rows, f"{caption} {_who_played(measured)}")


def tension(measured: Measurements) -> Blocks:
    yield from in_short(measured, questions.COMEBACKS)
    trials = [trial for _, trial in measured.by_count]
    targeted = _where(measured, lambda trial: has_target(trial.rules))
    if counts := {trial.players: 0 for _, trial in measured.by_count if trial.equals.leader_wins}:
        yield Paragraph("How often does the player who leads after a round go on to win the game?")
        caption = (
            "The lower the bars, the more open the game still is. At the dashed line, leading "
            f"would count for nothing. {_who_played(measured)}"
        )
        panels = [_leader_chart(measured, players) for players in counts]
        yield Figure("balance-leader", caption, panels, len(panels))
        by_score = any(t.rules.get("next_start") in ("loser", "winner") for t in trials)
        cause = "who gets to start a round (next_start), or from " if by_score else ""
        yield Paragraph(
            "Leaders often win simply because they keep their points. To see whether a lead does "
            "more than that, we also made up games from the same rounds, each round taken from a "
            "different game. If real leaders win more often than made-up ones, a lead snowballs; "
            "if less often, it backfires. We assume that boards are emptied between rounds, so a "
            f"gap could come only from {cause}players who change their play with the score, as "
            "people may."
        )
        yield _shuffles(measured)
    elif not all(has_target(trial.rules) for trial in trials):
        yield Paragraph("A game of one round has no leader between rounds to follow.")
    if targeted is not None:
        yield Paragraph(
            f"Games end at a target score{targeted}, and so differ in length. There we do not "
            "follow the leader round by round, and count comebacks among the games of two or more "
            "rounds."
        )
    cells: Cells = {
        "Comebacks": lambda equals: equals.comebacks.percent() if equals.comebacks else NO_FIGURE,
        "Lead changes a game": lambda equals: equals.lead_changes.text(2),
        "Winning margin": lambda equals: equals.margin.percent(),
        "Tied games": lambda equals: equals.ties.percent(),
    }
    caption = (
        "In a comeback, the last round overturns the lead. Lead changes are counted between "
        "rounds. The margin is the lead over the runner-up as a share of the winner's score, "
        "since the variants' points are not worth the same."
    )
    yield _by_trial(measured, cells, caption)


def length_and_points(measured: Measurements) -> Blocks:
    def about(figure: Callable[[EqualGames], Estimate]) -> str:
        means = {n: average([figure(t.equals) for t in own]) for n, own in measured.trials.items()}
        return listed(f"{each.mean:.1f} in {name}" for name, each in means.items())

    turns, sets = about(lambda c: c.per_round["turns"]), about(lambda c: c.sets_per_turn)
    yield Paragraph(
        f"In short: The number of turns in a round averages {turns}. The number of sets to pick "
        f"from on a turn averages {sets}."
    )
    cells: Cells = {
        "Turns a round": lambda equals: equals.per_round["turns"].text(2),
        "With a choice of sets": lambda equals: equals.per_round["choices"].text(2),
        "With a re-roll to choose": lambda equals: equals.per_round["rerolls"].text(2),
        "Sets on offer a turn": lambda equals: equals.sets_per_turn.text(1),
    }
    caption = (
        "Turns are those of all players together. A turn has a choice if two or more different "
        "sets are legal, whether or not the choice is hard; passing counts as one if it is free."
    )
    yield _by_trial(measured, cells, caption)
    trials = {f"{n}, {t.players} players": t for n, own in measured.trials.items() for t in own}
    found = [trial.equals.sources for trial in trials.values()]
    used = [source for source in SOURCES if any(source in each for each in found)]
    series = [Series(source, [each.get(source, ZERO).mean for each in found]) for source in used]
    chart = Bars(list(trials), series, "", "share of all points", percent=True, stacked=True)
    yield Figure("balance-points", f"Where the points come from. {_who_played(measured)}", [chart])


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
    panels, rows = [], []
    for players in measured.counts:
        ladders = [trial.ladder for trial in measured.at(players).values()]
        labels = list(ladders[0])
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
        yield Bullets([_rung_gap(measured, rung) for rung in labels])
    yield Listing(
        ["Players", "Who plays", *measured.names, "Games each"],
        rows,
        "Games won by the one stronger player. A row measures the gap between two bots, so it also "
        "reflects how well each suits a variant.",
    )


def _rung_gap(measured: Measurements, rung: str) -> str:
    """How two rule sets differ on it, since the verdict rests on one rung only."""
    pair = measured.trials.values()
    first, second = (average([t.ladder[rung].wins() for t in own]) for own in pair)
    gap = difference(second, first)
    size = gap.scaled(100 * gap.sign).text(1)
    seen = f"wins {size} more games in 100 in {measured.names[gap.sign > 0]}"
    return f"{rung}: {seen if gap.sign else 'no clear difference'}"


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
    trials = [trial for _, trial in measured.by_count]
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


def designers_claims(measured: Measurements) -> Blocks:
    yield Paragraph(
        "The designer's description makes these claims, given here in our words. We test a tactic "
        "by switching it off for one player and counting the wins that this costs."
    )
    caption = (
        "What each tactic is worth: further right is more. Heuristic plays every seat, and one "
        f"player gives the tactic up. {ERROR_BARS}"
    )
    tactics = list({name: 0 for _, trial in measured.by_count for name in trial.tactic_costs})
    unit, panels = "wins lost in 100 games without the tactic", []
    for players in measured.counts:
        series = [
            series_of(name, [trial.tactic_costs.get(each, UNKNOWN).scaled(100) for each in tactics])
            for name, trial in measured.at(players).items()
        ]
        panels.append(Intervals(tactics, series, unit, f"{players} players", reference=0))
    yield Figure("balance-tactics", caption, panels)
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
