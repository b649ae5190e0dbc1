"""Each player's habits in words, and how often each line decided a move."""

import numpy as np

from rollsim.engine.habits.lines import lines_of, mistakes_of
from rollsim.engine.habits.words import line_in_words
from rollsim.engine.match import matches
from rollsim.engine.table import Player, Table
from rollsim.engine.tallies import Tallies
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.options import shown
from rollsim.report.content import Chapter, Finding, Listing, Paragraph, Section
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.text.words import counted, listed, percent

# Counting costs a decision for each line, so it is done on a sample.
_MOST_GAMES = 2000
_MOST_LISTS = 12


def line_sums(inputs: tuple[Table, str], seed: int, start: int, stop: int) -> Tallies:
    """The named player's decisions and, by line, those that would differ without it."""
    table, name = inputs
    for match in matches(table, seed):
        for player, brain in zip(match.table.players, match.brains, strict=True):
            if player.name == name:
                brain.memory["is_counting"] = True
                match.play(start, stop)
                return {"decided": np.array(brain.memory["decided"][: 1 + len(lines_of(player))])}
    raise AssertionError("the player is at this table")


def habits_chapter(experiment: Experiment, games: int, runner: Runner) -> list[Chapter]:
    """Each distinct list is counted in the first cell that has it."""
    found: dict[object, tuple[Cell, Player]] = {}
    for cell in experiment.cells:
        for player in filter(lines_of, cell.table.players):
            found.setdefault((player.name, lines_of(player)), (cell, player))
    if not found:
        return []
    shown_lists, games = list(found.values())[:_MOST_LISTS], min(games, _MOST_GAMES)
    tasks = [Task(line_sums, (c.table, p.name), experiment.seed, games) for c, p in shown_lists]
    findings, sections = [], []
    for (cell, player), sums in zip(
        shown_lists, runner.stage("Counting habits", tasks), strict=True
    ):
        decisions, *decided = sums.tallies["decided"].tolist()
        sample = counted(games, "game") + f" of cell {cell.number}" * (len(experiment.cells) > 1)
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
    return [Chapter("habits", "Habits", findings, sections)]


def _section(
    experiment: Experiment, player: Player, decisions: int, decided: list[int], sample: str
) -> Section:
    rows = [
        [
            str(number),
            line_in_words(line, experiment.game.facts),
            line.text,
            percent(count / decisions) if count else "never",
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
    caption = (
        "A line decided a move if, without that line alone, the move would have been another. "
        f"Shares are of {counted(decisions, 'decision')} in the first {sample}."
    )
    listing = Listing(["Line", "In words", "As written", "Decided"], rows, caption)
    return Section(f"How {player.name} plays", [Paragraph(text), listing])
