"""Each player's habits in words, and how often each line decided a move."""

import numpy as np

from rollsim.analyses.habits.counting import DECISION_UNIT, counting
from rollsim.analyses.interface import Analysis, Output, Role, Run
from rollsim.engine.habits.lines import lines_of, mistakes_of
from rollsim.engine.habits.words import line_in_words
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.options import shown
from rollsim.report.content import Chapter, Finding, Listing, Paragraph, Section
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.simulation.match import matches
from rollsim.text.words import counted, listed, percent

# Counting plays games again and tests every move, so it is done on a sample.
_MOST_GAMES = 2000
_MOST_FACTS_READ = 20_000_000
_MOST_LISTS = 12


class HabitsAnalysis(Analysis):
    @property
    def activity(self) -> str:
        return "counting the habits"

    def play(self, run: Run) -> Output:
        return Output(_chapter(run.experiment, run.games, run.runner), Role.ASIDE)


def line_sums(inputs: tuple[Table, str, int, int], seed: int, _start: int, _stop: int) -> Totals:
    """The named player's decisions and each line's part of them, in as many games as are cheap."""
    table, name, most_games, most_reads = inputs
    match = next(
        each for each in matches(table, seed) if name in (p.name for p in each.table.players)
    )
    player = [each.name for each in match.table.players].index(name)
    reads = [
        max(len(list(line.condition.facts)), 1) for line in lines_of(match.table.players[player])
    ]
    bot = match.bots[player] = counting(match.bots[player])
    games, counts = 0, bot.memory
    while games < most_games and counts["tested"][: len(reads)] @ reads < most_reads:
        more = min(games // 4 + 1, most_games - games)
        match.play(games, games + more)
        games += more
    return {"counts": np.array([games, counts["decisions"], *counts["decided"][: len(reads)]])}


def _chapter(experiment: Experiment, games: int, runner: Runner) -> list[Chapter]:
    """Each distinct list is counted in the first cell that has it."""
    found: dict[object, tuple[Cell, Player]] = {}
    for cell in experiment.cells:
        for player in filter(lines_of, cell.table.players):
            found.setdefault((player.name, lines_of(player)), (cell, player))
    if not found:
        return []
    shown_lists = list(found.values())[:_MOST_LISTS]
    limits = min((games + 1) // 2, _MOST_GAMES), _MOST_FACTS_READ // len(shown_lists)
    # Where the sample ends depends on all of its games, so each is one indivisible piece of work.
    tasks = [
        Task(line_sums, (c.table, p.name, *limits), experiment.seed, 1) for c, p in shown_lists
    ]
    findings, sections = [], []
    for (cell, player), sums in zip(
        shown_lists, runner.stage("Counting habits", tasks), strict=True
    ):
        played, decisions, *decided = sums.totals["counts"].tolist()
        sample = counted(played, "game")
        if len(experiment.cells) > 1:
            sample += f" of cell {cell.number}"
        sections.append(_section(experiment, player, decisions, decided, sample))
        if idle := [
            f"line {number} ({line.text})"
            for number, (line, count) in enumerate(zip(lines_of(player), decided, strict=True), 1)
            if not count
        ]:
            claim = f"Of {player.name}'s habits, {listed(idle)} never decided a move in {sample}."
            findings.append(Finding(claim))
    if len(found) > _MOST_LISTS:
        rest = f"{len(found) - _MOST_LISTS:,} more lists of habits are in manifest.json."
        sections[-1].blocks.append(Paragraph(rest, "note"))
    return [Chapter("habits", "Habits", findings, sections, is_printed=True)]


def _section(
    experiment: Experiment, player: Player, decisions: int, decided: list[int], sample: str
) -> Section:
    rows = [
        [
            str(number),
            line_in_words(line, experiment.game.facts),
            line.text,
            percent(count / DECISION_UNIT / decisions) if count else "never",
        ]
        for number, (line, count) in enumerate(zip(lines_of(player), decided, strict=True), 1)
    ]
    last = (
        "it takes the first" if player.policy == "playbook" else f"{player.policy} takes its best"
    )
    text = (
        "Each line narrows the moves that the lines above left, and is skipped if it would leave "
        f"none. Of what remains, {last}."
    )
    if mistakes := mistakes_of(player):
        text += (
            f" In {shown(100 * mistakes)}% of its decisions it ignores them and plays at random."
        )
    against = "a random choice" if player.policy == "playbook" else f"{player.policy}'s choice"
    caption = (
        f"A line decided a move if it ruled out {against} among the moves that the lines above "
        f"left. Shares are of {counted(decisions, 'decision')} in the first {sample}."
    )
    listing = Listing(["Line", "In words", "As written", "Decided"], rows, caption)
    return Section(f"How {player.name} plays", [Paragraph(text), listing])
