"""A run's report, from what its analyses gave."""

from collections.abc import Sequence
from dataclasses import replace

from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.comparison.chapter import summary_listing
from rollsim.analyses.interface import Output, Role
from rollsim.report.content import Chapter, Report
from rollsim.text.words import counted
from rollsim.workflows.appendix import appendix

_FEW_GAMES = 100


def compose_report(
    results: CellResults, outputs: Sequence[Output], warnings: Sequence[str] = ()
) -> Report:
    experiment = results.experiment
    cells, game = experiment.cells, experiment.game
    size = counted(results.played, "game")
    if any(results.outcomes.games(cell.number - 1) < results.played for cell in cells):
        size = f"up to {size}"
    if len(cells) > 1:
        size += f" in each of {len(cells):,} cells"
    if results.played < results.games:
        size += " so far"
    elif results.outcomes.widening > 1:
        size += ", enough to decide" if results.is_decided else ", too few to decide"
    size = next((each.size for each in outputs if each.size), size)
    # Those about the cells themselves come before those about what was made of them.
    by_role = sorted(outputs, key=lambda each: each.role is not Role.ROUTINE)
    warnings = [*warnings, *(text for each in by_role for text in each.warnings), *experiment.notes]
    warnings += [text for cell in cells for text in game.rulebook.caveats(cell.table.rules)]
    warnings += [each.caveat for cell in cells for each in cell.table.players if each.caveat]
    if results.played < _FEW_GAMES:
        warnings.append(f"With fewer than {_FEW_GAMES} games, even the intervals are rough.")
    notes = [game.rulebook.notes(cell.table.rules) for cell in cells]
    assumed = [note.option for own in notes for note in own if note.standing == "assumed"]
    return Report(
        title=experiment.name,
        subtitle=f"{game.title} · {size} · seed {experiment.seed}",
        warnings=list(dict.fromkeys(warnings)),
        summary=summary_listing(results, list(dict.fromkeys(filter(None, assumed)))),
        chapters=_chapters(outputs),
        appendix=appendix(results, notes),
    )


def _chapters(outputs: Sequence[Output]) -> list[Chapter]:
    has_answer = any(each.chapters for each in outputs if each.role is Role.ANSWER)
    leading = [c for each in outputs if each.role is not Role.ROUTINE for c in each.chapters]
    routine = [c for each in outputs if each.role is Role.ROUTINE for c in each.chapters]
    return [*leading, *(replace(chapter, is_background=has_answer) for chapter in routine)]
