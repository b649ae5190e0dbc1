"""The sections on games among equals: fairness, tension, length and points."""

import math
from collections.abc import Callable, Sequence

from rollsim.analysis.studies import Blocks
from rollsim.games.bears.study import questions, verdicts
from rollsim.games.bears.study.answer import NO_FIGURE, in_short
from rollsim.games.bears.study.equals import EqualGames
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import ORDINALS, Question
from rollsim.games.bears.study.verdicts import with_players
from rollsim.games.bears.watcher import SOURCES
from rollsim.report.charts import Bars, Chart, Series, series_of
from rollsim.report.content import Figure, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate, average
from rollsim.text.words import listed

Cells = dict[str, Callable[[EqualGames], str]]  # by column

ERROR_BARS = "Thin lines show the margin of error."
_MOST_ROUNDS_SHOWN = 4


def _who_played(measured: Measurements) -> str:
    games = min(trial.equals.games for _, trial in measured.by_count())
    return f"Played by heuristic in every seat, {games:,} games for each rule set and player count."


def _by_place(measured: Measurements, question: Question, place: str, unit: str) -> Blocks:
    """The shares of each seat, or of each place in the turn order."""
    most, rows = max(measured.counts), []
    panels: list[Chart] = []
    for players in measured.counts:
        series, title = [], f"{players} players"
        for name, trial in measured.at(players).items():
            shares = trial.equals.seats if question is questions.SEATS else trial.equals.positions
            series.append(series_of(name, shares))
            cells = [f"{each.mean:.1%}" for each in shares] + [""] * (most - players)
            margin = f"± {max(each.reach for each in shares):.1%}"
            word = verdicts.fairness(shares, question.tolerance)
            rows.append([str(players), name, *cells, margin, _favored(shares), word])
        panels.append(Bars(list(ORDINALS[:players]), series, place, unit, title, True, 1 / players))
    caption = f"The dashed line is an equal share. {ERROR_BARS} {_who_played(measured)}"
    yield Figure(f"balance-{question.key}".replace("_", "-"), caption, panels, len(panels))
    columns = ["Players", "Rules", *ORDINALS[:most], "Margin of error", "Best", "Verdict"]
    yield Listing(columns, rows, question.test_text)


def _favored(shares: Sequence[Estimate]) -> str:
    """The best place, and any that cannot be told from it."""
    best = max(shares, key=lambda each: each.mean)
    tied = [ORDINALS[n] for n, each in enumerate(shares) if not each.high < best.low]
    return "none clearly" if len(tied) == len(shares) else listed(tied, "or")


def _where_rotation(measured: Measurements, is_even: bool) -> str | None:
    """Where the rotation is even, or is not; None if nowhere."""
    matching = [
        verdicts.Verdict(name, "", only="" if counts == measured.counts else with_players(counts))
        for name, own in measured.trials.items()
        if (counts := [trial.players for trial in own if trial.rotation_is_even == is_even])
    ]
    places = [place for _, place in verdicts.grouped(matching, measured.names)]
    return ", and".join(places) if places else None


def _rotation(measured: Measurements) -> str:
    even, uneven = _where_rotation(measured, True), _where_rotation(measured, False)
    text = "We assume that each round is started by the next player."
    if even is not None:
        text += (
            f" Every seat then has every place in the order equally often{even}. "
            "For players who treat all rounds alike, that forces equal chances, however lopsided "
            "one round is: a fair result comes from the assumption, not from the variant."
        )
    if uneven is not None:
        text += (
            f" The rounds do not divide evenly among the players{uneven}, so "
            "nothing forces equal chances there."
        )
    return text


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


def _shuffle_listing(measured: Measurements) -> Listing:
    rows = []
    for name, trial in measured.by_count():
        equals = trial.equals
        for index in _rounds_shown(equals.rounds):
            real, shuffled = equals.leader_wins[index], equals.shuffled_leader_wins[index]
            moment = f"round {index + 1} of {equals.rounds}"
            gap = equals.momentum[index].scaled(100).text(1)
            rows.append([str(trial.players), name, moment, real.percent(), shuffled.percent(), gap])
    columns = ["Players", "Rules", "Leader after", "Goes on to win", "If shuffled", "Gap in 100"]
    return Listing(columns, rows, questions.MOMENTUM.text + " " + questions.MOMENTUM.test_text)


def _by_trial(measured: Measurements, cells: Cells, caption: str) -> Listing:
    rows = [
        [str(trial.players), name, *(cell(trial.equals) for cell in cells.values())]
        for name, trial in measured.by_count()
    ]
    return Listing(["Players", "Rules", *cells], rows, f"{caption} {_who_played(measured)}")


def tension(measured: Measurements) -> Blocks:
    yield from in_short(measured, questions.COMEBACKS)
    if counts := {trial.players: 0 for _, trial in measured.by_count() if trial.equals.rounds > 1}:
        yield Paragraph("How often does the player who leads after a round go on to win the game?")
        caption = (
            "The lower the bars, the more open the game still is. At the dashed line, leading "
            f"would count for nothing. {_who_played(measured)}"
        )
        panels: list[Chart] = [_leader_chart(measured, players) for players in counts]
        yield Figure("balance-leader", caption, panels, len(panels))
        yield Paragraph(
            "Leaders often win simply because they keep their points. To see whether a lead does "
            "more than that, we also made up games from the same rounds, each round taken from a "
            "different game. If real leaders win more often than made-up ones, a lead snowballs; "
            "if less often, it backfires. We assume that boards are emptied between rounds, so a "
            "gap could come only from players who change their play with the score, as people may."
        )
        yield _shuffle_listing(measured)
    else:
        yield Paragraph("A game of one round has no leader between rounds to follow.")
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
    series = [Series(s, [t.equals.sources[s].mean for t in trials.values()]) for s in SOURCES]
    chart = Bars(list(trials), series, "", "share of all points", percent=True, stacked=True)
    yield Figure("balance-points", f"Where the points come from. {_who_played(measured)}", [chart])
