"""The `advice` study from start to finish, and what a game's own study may share with it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import yaml

from rollsim.analyses.studies.advice.grammar import Grammar
from rollsim.analyses.studies.advice.search import Search
from rollsim.analyses.studies.advice.survey import survey
from rollsim.analyses.studies.advice.tips import Tips, habits_of, is_plain
from rollsim.analyses.studies.advice.words import HOW_TO_READ, facts_used, in_turn, tip_in_words
from rollsim.analyses.studies.schedule import TRAINING_GAMES, Part, Schedule
from rollsim.engine.facts import Vocabulary
from rollsim.engine.game import Game
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals, add_totals, under
from rollsim.errors import InputError
from rollsim.experiment.model import Experiment
from rollsim.experiment.players import built_in_player
from rollsim.players.strong import strong_player
from rollsim.report.charts import Intervals, series_of
from rollsim.report.content import Block, Chapter, Code, Figure, Link, Listing, Paragraph, Section
from rollsim.runner.outcomes import Metric
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import Estimate
from rollsim.text.words import counted, listed, quote

MOST_LINES = 6
_PLAIN_ROUNDS, _SUM_ROUNDS = 10, 8
_TOLERANCE = 0.02  # of the best list's lead over `random`
_SUMS_MUST_GAIN = 0.03  # likewise
_SURVEY = Part("Watching the facts", 0, fewest=20)
# A round of the search plays so many times `games`, within these limits. Work is in moves weighed.
_ROUND_MULTIPLE, _FEWEST_ROUND_GAMES, _MOST_ROUND_WORK = 40, 5_000, 200_000_000
_MOST_MEASURED = {"optimal": 100_000, "expert": 10_000}  # games for each list
_PATIENCE = 5  # A list must end a game within so many times the longest one that was watched.


def surveyed(schedule: Schedule, table: Table, game: Game) -> Totals:
    """Good play and bad play each lead to values that the other seldom does."""
    random = built_in_player(game, table.rules, "random")
    tables = {0: table, 1: replace(table, seats=(random,) * len(table.seats))}
    seen: Totals = {}
    for each in schedule.add_up_each(_SURVEY, survey, tables).values():
        add_totals(seen, each)
    return seen


def most_steps(seen: Totals) -> int:
    return _PATIENCE * (int(seen["steps"]["value"].max()) + 20)


def pasted(policies: list[dict[str, Any]]) -> list[Block]:
    return [
        Paragraph("Paste this into an experiment with the same game and rules, and any seed:"),
        Code(yaml.safe_dump({"policies": policies}, sort_keys=False, width=1000)),
    ]


def as_policy(name: str, tips: Tips) -> dict[str, Any]:
    return {"name": name, "policy": "playbook", "params": {"habits": habits_of(tips)}}


def ladder_figure(
    name: str, caption: str, rungs: Mapping[str, Estimate], label: str, percent: bool = False
) -> Figure:
    texts = (f"{each.mean:.1%}" if percent else f"{each.mean:.2f}" for each in rungs.values())
    names = [f"{rung}: {text}" for rung, text in zip(rungs, texts, strict=True)]
    chart = Intervals(names, [series_of("", rungs.values())], label, percent=percent)
    return Figure(name, caption, [chart], is_narrow=True)


def prepare(experiment: Experiment) -> None:
    if not any(fact.of_move for fact in experiment.game.facts.values()):
        raise InputError(
            f"the study 'advice' builds its lines from facts about moves, and "
            f"{quote(experiment.game.title)} has none. Add to its 'facts' a function of "
            "(rules, position, move)."
        )
    _strong_table(experiment)


def _strong_table(experiment: Experiment) -> Table:
    game, table = experiment.game, experiment.cells[0].table
    seats = game.seats_together(len(table.seats))
    return replace(table, seats=(strong_player(game, table.rules, seats, TRAINING_GAMES),) * seats)


def _found(search: Search) -> tuple[list[Tips], Tips]:
    """Sums are hard to do at the table, so plain lines get the first try, and win a close call."""
    plain = replace(search, grammar=replace(search.grammar, admits=is_plain))
    simple = plain.best(search.grammar.start, _PLAIN_ROUNDS)
    free = replace(plain, title=f"{search.title} with sums", grammar=search.grammar)
    best = free.best(simple, _SUM_ROUNDS)
    chain, tips = free.shortened(best, _TOLERANCE)
    search.tried = free.tried
    if is_plain(tips) or free.clearly_beats(tips, simple, _SUMS_MUST_GAIN):
        return chain, tips
    return plain.shortened(simple, _TOLERANCE)


class Advice:
    """The search's lists, from one line up, each measured on other dice than chose it."""

    def __init__(self, experiment: Experiment, schedule: Schedule) -> None:
        self.game, table = experiment.game, _strong_table(experiment)
        seen = surveyed(schedule, table, self.game)
        work = seen["work"]["value"] @ seen["work"]["count"] // seen["work"]["count"].sum()
        games = max(_ROUND_MULTIPLE * schedule.games, _FEWEST_ROUND_GAMES)
        games = min(games, _MOST_ROUND_WORK // max(int(work), 1))
        grammar = Grammar(self.game.facts, table.rules, under("fact", seen), MOST_LINES)
        self.strong, self.seats = table.seats[0].policy, len(table.seats)
        random = built_in_player(self.game, table.rules, "random")
        sparring = replace(table, seats=(random,) * self.seats)
        search = Search(
            schedule, "Searching for advice", sparring, grammar, games, most_steps(seen)
        )
        chain, self.tips = _found(search)
        self.start, self.tried = grammar.start, search.tried
        # The words must know which facts are statements, although their author may not have said.
        self.facts = Vocabulary(
            replace(self.game.facts[name], is_flag=grammar.is_flag(name)) for name in grammar.names
        )
        self.chain = [each for each in chain if each != self.start or each == self.tips]

        def seated(player: Player) -> Table:
            return replace(table, seats=(player, *table.seats[1:]), rotate=self.seats > 1)

        tables: dict[Any, Table] = {"random": seated(random)}
        for tips in self.chain:
            habits = habits_of(tips)
            tables[tips] = seated(
                built_in_player(self.game, table.rules, "playbook", habits=habits)
            )
        tables[self.strong] = table
        part = Part("Measuring advice", 1, fewest=2, most=_MOST_MEASURED[self.strong])
        self.games, self._field = part.games(schedule.games), schedule.play(part, tables)
        self.metric: Metric = "score" if self.seats == 1 else "win_rate"
        self.subtracts_luck = bool(self._field.outcomes.luck)

    def result(self, player: Tips | str) -> Estimate:
        return self._field.outcomes.estimate(self._field.rows[player], self.metric)

    def gain(self, tips: Tips) -> Estimate:
        """Over the list that is one line shorter, or over `random`. More is better."""
        before = ["random", *self.chain][self.chain.index(tips)]
        rows = self._field.rows[tips], self._field.rows[before]
        gap = self._field.outcomes.difference(*rows, self.metric, len(self.chain))
        return gap.scaled(-1 if self.metric == "score" and self.game.lower_is_better else 1)

    def text(self, estimate: Estimate) -> str:
        return estimate.text() if self.seats == 1 else estimate.percent()

    def words(self, tips: Tips) -> list[str]:
        return in_turn(tips, [tip_in_words(tip, self.facts) for tip in tips])

    def as_data(self, tips: Tips) -> dict[str, Any]:
        return {"habits": habits_of(tips), "words": self.words(tips), **self.result(tips).as_data()}


def run_study(experiment: Experiment, games: int, runner: Runner) -> Chapter:
    advice = Advice(experiment, Schedule("advice", runner, games, experiment.seed))
    title, listing = f"How to play {advice.game.title}", _listing(advice, experiment)
    sections = [
        Section(f"{title}: the page to print", [*listing, _ladder(advice)], is_handout=True),
        Section("What each line buys", _line_by_line(advice)),
        Section("Try it yourself", pasted([as_policy("advice", advice.tips)])),
        Section("How the list was found", [_method(advice)]),
    ]
    data = {
        "metric": advice.metric,
        "played_by": advice.strong,
        "games": advice.games,
        "playbook": advice.as_data(advice.tips),
        "lists": [advice.as_data(each) | {"buys": advice.gain(each)} for each in advice.chain],
        "random": advice.result("random"),
        "strong": advice.result(advice.strong),
    }
    return Chapter("advice", title, [], sections, [*listing, Link("One page to print")], data)


def _listing(advice: Advice, experiment: Experiment) -> list[Block]:
    own, random, strong = (
        advice.text(advice.result(each)) for each in (advice.tips, "random", advice.strong)
    )
    name = "best play" if advice.strong == "optimal" else "our strongest program"
    name, lines = f"{name} ({advice.strong})", counted(len(advice.tips), "line")
    if advice.seats == 1:
        answer = (
            f"A list of {lines} averages {own} {advice.game.score_unit}. Random play averages "
            f"{random}, and {name} {strong}."
        )
    else:
        answer = (
            f"A list of {lines} wins {own} of {advice.seats}-player games against {name}. Random "
            f"play wins {random}, and an equal would win {1 / advice.seats:.0%}."
        )
    rows = [[f"{number}. {words}"] for number, words in enumerate(advice.words(advice.tips), 1)]
    notes = [
        f"In full, \u201c{fact.phrase}\u201d is \u201c{fact.about.rstrip('.')}\u201d."
        for fact in facts_used(advice.tips, advice.facts)
        if fact.about.rstrip(".") not in ("", fact.phrase)
    ]
    notes.append("± is the margin of error from the dice.")
    if len(experiment.by_point) > 1:
        notes.append(f"This is for the first setting, {experiment.cells[0].point.label}.")
    rulebook, rules = advice.game.rulebook, experiment.cells[0].table.rules
    for standing in "changed", "assumed":
        chosen = (n for n in rulebook.notes(rules) if n.standing == standing and n.option)
        if settings := listed(f"{note.option} is {note.value}" for note in chosen):
            notes.append(f"Rules {standing}: {settings}.")
    notes += rulebook.caveats(rules)
    ties = "Where a choice remained, our program took the first move that the game lists."
    listing = Listing(["The list"], rows, f"{HOW_TO_READ} {ties}", is_printed=True)
    nothing = Paragraph(f"The search found no line that is worth remembering. {ties}")
    return [
        Paragraph(answer, "answer"),
        listing if rows else nothing,
        Paragraph(" ".join(notes), "note"),
    ]


def _rung(advice: Advice, tips: Tips) -> str:
    """A part of the list is named by its printed numbers, since it need not be the top part."""
    more = advice.chain.index(tips) - advice.chain.index(advice.tips)
    if more >= 0:
        return f"the list and {counted(more, 'more line')}" if more else "the whole list"
    numbers = [str(number) for number, tip in enumerate(advice.tips, 1) if tip in tips]
    return f"only line{'s' * (len(numbers) > 1)} {listed(numbers)}"


def _ladder(advice: Advice) -> Figure:
    printed = advice.chain[: advice.chain.index(advice.tips) + 1]
    rungs = {"random": advice.result("random")}
    rungs |= {_rung(advice, each): advice.result(each) for each in printed}
    rungs[advice.strong] = advice.result(advice.strong)
    end = "fewer" if advice.game.lower_is_better else "more"
    label = f"Mean {advice.game.score_unit} ({end} is better)"
    label = label if advice.seats == 1 else f"Games won against {advice.strong}"
    caption = f"All played the same {counted(advice.games, 'game')}."
    return ladder_figure("advice-ladder", caption, rungs, label, percent=advice.seats > 1)


def _line_by_line(advice: Advice) -> list[Block]:
    rows = []
    for before, tips in zip([advice.start, *advice.chain], advice.chain, strict=False):
        added = [tip_in_words(tip, advice.facts) for tip in tips if tip not in before]
        figures = advice.text(advice.result(tips)), advice.text(advice.gain(tips))
        rows.append([_rung(advice, tips), " ".join(added), *figures])
    result = advice.game.score_unit if advice.seats == 1 else "wins"
    caption = (
        "Each row adds a line to the list above it, though not always at its end. The first row's "
        "gain is over random play. Here a tie goes to the first move that the game lists. A person "
        "does not know that order, so the list may have a line that gains nothing here."
    )
    if advice.subtracts_luck:
        caption += (
            " We took the luck of the dice out of each gain. So a gain is more precise than the "
            "difference between two rows, and may not quite match it."
        )
    return [Listing(["List", "Adds", result[0].upper() + result[1:], "Gain"], rows, caption)]


def _method(advice: Advice) -> Paragraph:
    return Paragraph(
        f"The search tried {counted(advice.tried, 'change')} to lists of at most {MOST_LINES} "
        "lines, all built from the game's facts. It dropped lines from its best list while "
        f"{1 - _TOLERANCE:.0%} of the lead over random play remained. A list with sums also had to "
        f"beat the best one without, clearly and by {_SUMS_MUST_GAIN:.0%} of that lead. It judged "
        "this by its own games, in which any rivals followed its best list. The figures here come "
        "from other dice. A better list may exist."
    )
