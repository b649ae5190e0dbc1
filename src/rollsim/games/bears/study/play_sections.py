"""The sections on games among equals: fairness, tension, length and points."""

import math
from collections.abc import Callable, Sequence

from rollsim.games.bears.study import questions, verdicts
from rollsim.games.bears.study.answer import NO_FIGURE, in_short
from rollsim.games.bears.study.estimates import Course, average
from rollsim.games.bears.study.questions import ORDINALS, Question, rotation_is_even
from rollsim.games.bears.study.results import Results
from rollsim.games.bears.study.verdicts import with_players
from rollsim.games.bears.watcher import SOURCES
from rollsim.report.charts import Bars, Chart, Series, series_of
from rollsim.report.content import Block, Figure, Listing, Paragraph, Section
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.text.words import listed

ERROR_BARS = "Thin lines show the margin of error."
_MOST_ROUNDS_SHOWN = 4


def _who_played(results: Results) -> str:
    games = min(trial.course.games for _, trial in results.by_count())
    return f"heuristic in every seat, {games:,} games for each rule set and player count."


def _places(course: Course, question: Question) -> list[Estimate]:
    return course.seats if question is questions.SEATS else course.positions


def _place_figure(results: Results, question: Question, place: str, value: str) -> Figure:
    panels: list[Chart] = [
        Bars(
            list(ORDINALS[:players]),
            [series_of(n, _places(t.course, question)) for n, t in results.at(players).items()],
            place,
            value,
            f"{players} players",
            percent=True,
            reference=1 / players,
        )
        for players in results.counts
    ]
    caption = f"The dashed line is an equal share. {ERROR_BARS} Played by {_who_played(results)}"
    return Figure(f"balance-{question.key}".replace("_", "-"), caption, panels, len(panels))


def _favored(shares: Sequence[Estimate]) -> str:
    """The best place, and any that cannot be told from it."""
    best = max(shares, key=lambda each: each.mean)
    tied = [ORDINALS[n] for n, each in enumerate(shares) if not each.high < best.low]
    return "none clearly" if len(tied) == len(shares) else listed(tied, "or")


def _place_listing(results: Results, question: Question) -> Listing:
    most, rows = max(results.counts), []
    for name, trial in results.by_count():
        shares = _places(trial.course, question)
        cells = [f"{each.mean:.1%}" for each in shares] + [""] * (most - len(shares))
        reach = max(max(each.high - each.mean, each.mean - each.low) for each in shares)
        margin = "n/a" if math.isnan(reach) else f"± {reach:.1%}"
        word = verdicts.fairness(shares, question.tolerance)
        rows.append([str(trial.players), name, *cells, margin, _favored(shares), word])
    columns = ["Players", "Rules", *ORDINALS[:most], "Margin of error", "Best", "Verdict"]
    return Listing(columns, rows, question.test_text)


def _where_rotation(results: Results, is_even: bool) -> str | None:
    """Where the rotation is even, or is not; None if nowhere."""
    matching = [
        verdicts.Verdict(name, "", only="" if counts == results.counts else with_players(counts))
        for name, own in results.trials.items()
        if (counts := [trial.players for trial in own if rotation_is_even(trial) == is_even])
    ]
    places = [place for _, place in verdicts.grouped(matching, results.names)]
    return ", and".join(places) if places else None


def _rotation(results: Results) -> str:
    even, uneven = _where_rotation(results, True), _where_rotation(results, False)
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


def fairness(results: Results) -> Section:
    positions, seats = questions.POSITIONS, questions.SEATS
    return Section(
        "Is it fair?",
        [
            *in_short(results, positions, seats),
            Paragraph(
                "When equally good players meet, each should win equally often. First, one round "
                "at a time: how often does the player who moves first, second and so on score the "
                "most in that round?"
            ),
            _place_figure(results, positions, "place in the round", "rounds won"),
            _place_listing(results, positions),
            Paragraph(f"Now the whole game, by seat. {_rotation(results)}"),
            _place_figure(results, seats, "seat", "games won"),
            _place_listing(results, seats),
        ],
    )


def _rounds_shown(rounds: int) -> range:
    """Some of the rounds before the last, from 0. The last but one is always among them."""
    return range(rounds - 2, -1, -max(math.ceil((rounds - 1) / _MOST_ROUNDS_SHOWN), 1))[::-1]


def _leader_chart(results: Results, players: int) -> Bars:
    wins = {name: trial.course.leader_wins for name, trial in results.at(players).items()}
    shown = _rounds_shown(max(map(len, wins.values())) + 1)
    bars = [
        series_of(name, [own[index] if index < len(own) else UNKNOWN for index in shown])
        for name, own in wins.items()
        if own
    ]
    rounds, title = [str(index + 1) for index in shown], f"{players} players"
    return Bars(rounds, bars, "leader after round", "games won", title, True, 1 / players)


def _shuffle_listing(results: Results) -> Listing:
    rows = []
    for name, trial in results.by_count():
        course = trial.course
        for index in _rounds_shown(course.rounds):
            real, shuffled = course.leader_wins[index], course.shuffled_leader_wins[index]
            moment = f"round {index + 1} of {course.rounds}"
            gap = course.momentum[index].scaled(100).text(1)
            rows.append([str(trial.players), name, moment, real.percent(), shuffled.percent(), gap])
    columns = ["Players", "Rules", "Leader after", "Goes on to win", "If shuffled", "Gap in 100"]
    return Listing(columns, rows, questions.MOMENTUM.text + " " + questions.MOMENTUM.test_text)


def _course_listing(
    results: Results, cells: dict[str, Callable[[Course], str]], caption: str
) -> Listing:
    rows = [
        [str(trial.players), name, *(cell(trial.course) for cell in cells.values())]
        for name, trial in results.by_count()
    ]
    return Listing(
        ["Players", "Rules", *cells], rows, f"{caption} Played by {_who_played(results)}"
    )


def tension(results: Results) -> Section:
    blocks = in_short(results, questions.COMEBACKS)
    counts = [
        players
        for players in results.counts
        if any(trial.course.rounds > 1 for trial in results.at(players).values())
    ]
    if counts:
        panels: list[Chart] = [_leader_chart(results, players) for players in counts]
        caption = (
            "The lower the bars, the more open the game still is. At the dashed line, leading "
            f"would count for nothing. Played by {_who_played(results)}"
        )
        blocks += [
            Paragraph("How often does the player who leads after a round go on to win the game?"),
            Figure("balance-leader", caption, panels, len(panels)),
            Paragraph(
                "Leaders often win simply because they keep their points. To see whether a lead "
                "does more than that, we also made up games from the same rounds, each round "
                "taken from a different game. If real leaders win more often than made-up ones, a "
                "lead snowballs; if less often, it backfires. We assume that boards are emptied "
                "between rounds, so a gap could come only from players who change their play with "
                "the score, as people may."
            ),
            _shuffle_listing(results),
        ]
    else:
        blocks.append(Paragraph("A game of one round has no leader between rounds to follow."))
    cells: dict[str, Callable[[Course], str]] = {
        "Comebacks": lambda course: course.comebacks.percent() if course.comebacks else NO_FIGURE,
        "Lead changes a game": lambda course: course.lead_changes.text(2),
        "Winning margin": lambda course: course.margin.percent(),
        "Tied games": lambda course: course.ties.percent(),
    }
    caption = (
        "In a comeback, the last round overturns the lead. Lead changes are counted between "
        "rounds. The margin is the lead over the runner-up as a share of the winner's score, "
        "since the variants' points are not worth the same."
    )
    return Section("Does it stay tense?", [*blocks, _course_listing(results, cells, caption)])


def _rounds_in_short(results: Results) -> Block:
    def about(figure: Callable[[Course], Estimate]) -> str:
        means = {n: average([figure(t.course) for t in own]) for n, own in results.trials.items()}
        return listed(f"{each.mean:.1f} in {name}" for name, each in means.items())

    turns = about(lambda course: course.per_round("turns"))
    sets = about(lambda course: course.sets_per_turn)
    text = (
        f"In short: The number of turns in a round averages {turns}. The number of sets to pick "
        f"from on a turn averages {sets}."
    )
    return Paragraph(text)


def length_and_points(results: Results) -> Section:
    cells: dict[str, Callable[[Course], str]] = {
        "Turns a round": lambda course: course.per_round("turns").text(2),
        "With a choice of sets": lambda course: course.per_round("choices").text(2),
        "With a re-roll to choose": lambda course: course.per_round("rerolls").text(2),
        "Sets on offer a turn": lambda course: course.sets_per_turn.text(1),
    }
    caption = (
        "Turns are those of all players together. A turn has a choice if two or more different "
        "sets are legal, whether or not the choice is hard; passing counts as one if it is free."
    )
    trials = [(name, trial) for name, own in results.trials.items() for trial in own]
    chart = Bars(
        [f"{name}, {trial.players} players" for name, trial in trials],
        [
            Series(source, [trial.course.sources[source].mean for _, trial in trials])
            for source in SOURCES
        ],
        "",
        "share of all points",
        percent=True,
        stacked=True,
    )
    points = Figure(
        "balance-points", f"Where the points come from. Played by {_who_played(results)}", [chart]
    )
    blocks: list[Block] = [
        _rounds_in_short(results),
        _course_listing(results, cells, caption),
        points,
    ]
    return Section("Length, choices and points", blocks)
