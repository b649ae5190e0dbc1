"""The end of a report: the rules, who played, the method, and how to get the same again."""

from itertools import chain
from pathlib import Path

from rollsim.analyses.cells.results import CellResults
from rollsim.engine.game import RuleNote
from rollsim.engine.table import GIVEN_LABEL, Player
from rollsim.experiment.model import Experiment
from rollsim.inputs.options import resolve, shown
from rollsim.report.content import Bullets, Code, Listing, Paragraph, Section
from rollsim.runner.luck_pilot import LUCK_NOTE
from rollsim.text.words import cut_short, shell_command
from rollsim.version import __version__

_MOST_VALUES = 8
_MOST_POLICIES = 40


def appendix(results: CellResults, notes: list[list[RuleNote]]) -> list[Section]:
    """`notes` has the rules of each cell."""
    rules = [_rules(notes)] if any(notes) else []
    return [*rules, _policies(results.experiment), _method(results), _command(results.experiment)]


def _only_with(note: RuleNote, by_cell: list[list[RuleNote]]) -> str:
    """Such as 'With variant short: ', for a fixed rule that just some cells follow."""
    if note.option or all(note in notes for notes in by_cell):
        return ""
    for other in next(notes for notes in by_cell if note in notes):
        if other.option and all((other in notes) == (note in notes) for notes in by_cell):
            return f"With {other.option} {other.value}: "
    return ""


def _rules(by_cell: list[list[RuleNote]]) -> Section:
    values: dict[tuple[str, str, str], list[str]] = {}
    for note in dict.fromkeys(chain(*by_cell)):
        about = _only_with(note, by_cell) + note.about
        values.setdefault((note.option, about, note.standing), []).append(note.value)
    order = [*(option for option, _, _ in values if option), ""]
    rows = [
        [option, "; ".join(cut_short(seen, _MOST_VALUES)), standing, about]
        for (option, about, standing), seen in values.items()
    ]
    rows.sort(key=lambda row: order.index(row[0]))
    caption = (
        "An assumed rule is one that the public rules leave open. "
        "To correct one that has an option, set it under 'rules' in the experiment."
    )
    if any(len(seen) > _MOST_VALUES for seen in values.values()):
        caption += " manifest.json has every value."
    return Section("Rules", [Listing(["Option", "Value", "Standing", "Meaning"], rows, caption)])


def _policies(experiment: Experiment) -> Section:
    players = {p.name: p for cell in experiment.by_point[0] for p in cell.table.players}
    varied = experiment.varied_keys
    rows = []
    for player in players.values():
        built_in = experiment.game.policies.get(player.policy)
        defaults = resolve(experiment.game.params_of(player.policy), {}) if built_in else {}
        settings = [
            f"{name}: {'varies' if f'{player.name}.{name}' in varied else shown(value)}"
            for name, value in player.settings.items()
            if f"{player.name}.{name}" in varied or name not in defaults or value != defaults[name]
        ]
        own = "a Python function or object" if _is_given(player) else f"the file {player.policy}"
        about = f"{player.policy}: {built_in.about}" if built_in else own
        if player.model:
            settings.append(f"model: {player.model.name}")
        rows.append([player.name, about, "; ".join(settings) or "defaults"])
    caption = "manifest.json has every policy and parameter."
    if len(rows) > _MOST_POLICIES:
        caption = f"These are the first {_MOST_POLICIES} of {len(rows):,}. {caption}"
    listing = Listing(["Name", "Policy", "Parameters"], rows[:_MOST_POLICIES], caption)
    return Section("Who played", [listing])


def _is_given(player: Player) -> bool:
    return player.policy.startswith(GIVEN_LABEL)


def _method(results: CellResults) -> Section:
    points = [
        "A figure's ± is its 95% interval: about 19 such ranges in 20 hold the true value. "
        "It covers the luck of the dice only. The players are programs, not people.",
        "A difference is clear if its interval leaves out zero. Otherwise it is 'within noise': "
        "luck alone could explain it.",
        "The dice of each game depend only on the seed and the game's number, so every policy and "
        "setting meets the same dice, and differences are taken game by game.",
        "Each game counts once in an interval, however many seats it has. "
        "A shared win counts as a fraction.",
    ]
    if len(results.comparisons) > 1:
        points.append(
            f"Among {len(results.comparisons):,} differences, one may look clear by luck. So their "
            "intervals are widened until they all hold at once (Bonferroni's rule)."
        )
    if results.outcomes.luck:
        points.append(f"{LUCK_NOTE} The summary and summary.csv show the games as played.")
    if results.outcomes.widening > 1:
        points.append(
            "A lucky streak could have stopped the run early. So the intervals are widened until "
            "they hold wherever it stops (Jennison and Turnbull's repeated intervals)."
        )
    if any(len(cell.table.seatings) > 1 for cell in results.experiment.cells):
        points.append("The players change seats from game to game, through every order.")
    return Section("Method", [Bullets(points)])


def _command(experiment: Experiment) -> Section:
    path, here = Path(experiment.file).absolute(), Path.cwd()
    file = path.relative_to(here).as_posix() if path.is_relative_to(here) else path.name
    size = "--games", str(experiment.games), "--seed", str(experiment.seed)
    command = shell_command("rollsim", "run", file, *size)
    if not experiment.file:
        command = (
            "import json\nfrom pathlib import Path\n\nimport rollsim\n\n"
            'manifest = json.loads(Path("manifest.json").read_text("utf-8"))\n'
            'rollsim.run(manifest["experiment"])'
        )
    code = Code(command.encode(errors="replace").decode())
    note = (
        f"With rollsim {__version__}, this gives the same figures on any number of cores. "
        "manifest.json holds the whole experiment under 'experiment', with every default."
    )
    if any(_is_given(player) for cell in experiment.cells for player in cell.table.players):
        note += " It cannot hold a Python function or object: first put each back as its 'policy'."
    return Section("To reproduce", [code, Paragraph(note, "note")])
