"""From a file or a dict to a checked experiment."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollsim.engine.conditions import StepTable
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import conditions_of
from rollsim.engine.table import Player, Table
from rollsim.errors import MissingModelError
from rollsim.experiment.cells import Plan, expand, require_few_cells
from rollsim.experiment.equipment import sharing_models
from rollsim.experiment.keeping import read_keep
from rollsim.experiment.model import Cell, Experiment
from rollsim.experiment.notes import notes_on, notes_on_tuning
from rollsim.experiment.players import Entry, policy_named, read_policies, read_tables
from rollsim.experiment.questions import Question, read_questions
from rollsim.experiment.round_robin import ROUND_ROBIN, is_round_robin
from rollsim.experiment.studies import studies_of
from rollsim.experiment.tuning.reading import read_tuning
from rollsim.experiment.variations import MAX_CELLS, read_variations
from rollsim.inputs.documents import from_python, read_document
from rollsim.inputs.node import Node
from rollsim.inputs.options import plain
from rollsim.plugins.registry import own_games, read_game
from rollsim.text.suggesting import command_for
from rollsim.text.words import listed, match, quote

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_RECORDS = 1_000_000  # over all cells

_KEYS = (
    *("name", "game", "games", "precision", "seed", "players", "rules", "policies", "baseline"),
    *("tables", "rotate", "sweep", "cases", "studies", "records", "questions", "tune"),
    *("keep", "format_version"),
)
_LONGEST_FOLDER_NAME = 240  # in bytes

Source = str | os.PathLike[str] | Mapping[str, Any]


def load_experiment(
    source: Source,
    equip: bool = True,
    games: int | str | None = None,
    seed: int | str | None = None,
    debug: bool = False,
) -> Experiment:
    """`games` and `seed` replace the file's. Without `equip`, no trained model is looked for."""
    if isinstance(source, Mapping):
        file, document = "", from_python(source)
    else:
        file, document = os.fspath(source), read_document(Path(source))
    document.sources.is_debugging = debug
    given = {"games": games, "seed": seed}
    overrides = from_python(given, "the options").fields(given)
    experiment = read_experiment(document, file, overrides)
    if not equip:
        return experiment
    with naming_train_command(file):
        if experiment.tuning:
            equipped(experiment.game, experiment.tuning.cells_to_check())
        return replace(experiment, cells=equipped(experiment.game, experiment.cells))


@contextmanager
def naming_train_command(file: str) -> Iterator[None]:
    """Complete the message of a missing model with the command that trains it."""
    try:
        yield
    except MissingModelError as error:
        remedy = "Train one with:" if file else "Save the experiment to a file and train one with:"
        command = command_for("train", file or "experiment.yaml")
        raise MissingModelError(f"{error} {remedy}\n    {command}") from None


def equipped(game: Game, cells: Sequence[Cell]) -> tuple[Cell, ...]:
    def seated(table: Table) -> Table:
        ready = {each.name: game.equip(each, table.rules) for each in table.players}
        return replace(table, seats=tuple(ready[player.name] for player in table.seats))

    return tuple(replace(cell, table=seated(cell.table)) for cell in cells)


def read_experiment(
    document: Node, file: str, overrides: Mapping[str, Node] | None = None
) -> Experiment:
    document.check_format_version()
    fields = document.fields(_KEYS, required=["game", "policies"])
    fields = {key: node for key, node in fields.items() if key != "tables" or node.items()}
    game = read_game(fields["game"])

    def whole(key: str, default: int, low: int, high: int) -> int:
        nodes = [source[key] for source in (fields, overrides or {}) if key in source]
        return [default, *(node.integer(low, high) for node in nodes)][-1]

    games = whole("games", DEFAULT_GAMES, 1, MAX_GAMES)
    seed = whole("seed", 0, 0, MAX_SEED)
    records = whole("records", 0, 0, MAX_GAMES)
    name = _name(fields.get("name"), file)
    precision = fields["precision"].number(1e-6, 1e6) if "precision" in fields else None
    studies = _studies(game, fields.get("studies"))
    plan = _plan(game, document, fields, whole("players", game.player_range[0], *game.player_range))
    baseline = _baseline(fields.get("baseline"), plan)
    cells, varied = expand(plan)
    if min(records, games) * len(cells) > MAX_RECORDS:
        raise fields["records"].error(
            f"'records' would keep more than {MAX_RECORDS:,} games over all cells. Lower it; "
            "'rollsim replay' shows any game without a record."
        )
    keep = read_keep(fields.get("keep"), games, cells)
    seated = _seated(plan.entries, plan.tables)
    questions = tuple(read_questions(fields.get("questions"), game.facts, plan.entries, seated))
    if len(questions) * len(cells) > MAX_CELLS:
        raise fields["questions"].error(
            f"each question is answered in every cell. The limit is {MAX_CELLS:,} answers."
        )
    _check_words(game, cells, questions)
    notes = notes_on(plan, cells, "players" in fields)
    if tuning := read_tuning(fields["tune"], plan, cells) if "tune" in fields else None:
        tried = tuning.cells_to_check()
        _check_words(game, tried, ())
        notes += notes_on_tuning(tuning, tried)
        # Spelt out, a default that follows a tuned rule would no longer follow it.
        varied["rules"] = plan.written_rules
    game.check()
    resolved = {
        "name": name,
        "game": game.name,
        "games": games,
        "precision": precision,
        "seed": seed,
        "players": None if plan.tables else plan.players,
        "rules": varied["rules"],
        "policies": [spelt_out(entry.player) for entry in plan.entries.values()],
        "baseline": baseline,
        "tables": ROUND_ROBIN if plan.round_robin else plain(plan.tables),
        "rotate": plan.rotate,
        "sweep": varied["sweep"],
        "cases": varied["cases"],
        "studies": list(studies),
        "records": records,
    } | ({"questions": plain(questions)} if questions else {})
    resolved |= {"tune": plain(tuning)} if tuning else {}
    resolved |= {"keep": keep} if keep else {}
    experiment = Experiment(
        *(name, file, game, games, precision, seed, baseline, studies, records, questions, cells),
        resolved=resolved,
        keep=keep,
        sources=dict(document.sources.texts),
        notes=notes,
        tuning=tuning,
    )
    return sharing_models(experiment)


def spelt_out(player: Player) -> dict[str, Any]:
    spelt = {"name": player.name, "policy": player.policy, "params": plain(player.params)}
    spelt |= {"compile": False} if player.is_plain else {}
    return spelt | ({"rules": player.rules} if player.rules else {})


def _check_words(game: Game, cells: Sequence[Cell], questions: Sequence[Question]) -> None:
    """A name such as a state's must mean something under the rules of each cell that uses it."""
    seen = set()
    for table in (cell.table for cell in cells):
        names, files = [each.name for each in table.players], str(game.rulebook.hashes(table.rules))
        asked = [c for q in questions if q.player in names for c in q.conditions]
        for condition in (*asked, *(c for each in table.players for c in conditions_of(each))):
            if condition.tree and (condition.text, files) not in seen:
                seen.add((condition.text, files))
                StepTable(game.facts, table.rules).add(condition)


def _plan(game: Game, document: Node, fields: Mapping[str, Node], players: int) -> Plan:
    rules = {}
    if "rules" in fields:
        options = [option.name for option in game.rulebook.options]
        rules = fields["rules"].fields(options, what=f"{game.title} option")
    entries = read_policies(game, fields["policies"])
    round_robin, tables = is_round_robin(fields, entries), None
    if round_robin:
        players = players if "players" in fields else max(players, 2)
    elif "tables" in fields:
        tables = read_tables(game, fields["tables"], entries)
    variations = read_variations(game, fields, entries, set(_seated(entries, tables)))
    # A value that every cell replaces must still be a valid one.
    for option in (each for each in game.rulebook.options if each.name in rules):
        option.parse(rules[option.name])
    rotate = fields["rotate"].boolean() if "rotate" in fields else True
    place = fields.get("rules", fields["game"])
    rotate &= game.seats_matter
    plan = Plan(game, rules, place, players, entries, tables, rotate, variations, round_robin)
    require_few_cells(plan, fields, document)
    return plan


def _seated(entries: Mapping[str, Entry], tables: list[tuple[str, ...]] | None) -> list[str]:
    at_tables = {name for names in tables or [tuple(entries)] for name in names}
    return [name for name in entries if name in at_tables]


def _baseline(node: Node | None, plan: Plan) -> str:
    seated = _seated(plan.entries, plan.tables)
    if node is None:
        return seated[0]
    name = policy_named(node, plan.entries)
    if name not in seated:
        raise node.error(f"the baseline {quote(name)} is at no table. Add it to one.")
    return name


def _name(node: Node | None, file: str) -> str:
    if node is None:
        stem = Path(file).stem.replace("\\", " ")
        printable = "".join(letter if letter.isprintable() else " " for letter in stem)
        return printable[:60].strip(" .") or "experiment"
    name = node.name()
    if "/" in name or "\\" in name or not name.strip(". "):
        raise node.error(
            f"a name is not a path, so it cannot be {quote(name)}. "
            "To choose the output folder, use --out."
        )
    if len(name.encode()) > _LONGEST_FOLDER_NAME:
        raise node.error("this name is too long for a folder. Shorten it.")
    return name


def _studies(game: Game, node: Node | None) -> tuple[str, ...]:
    studies = []
    for item in node.items() if node else ():
        study = match(item.text(), studies_of(game)) or item.choice(
            [*dict.fromkeys(name for each in own_games() for name in studies_of(each))], "study"
        )
        if study not in studies_of(game):
            raise item.error(
                f"the study {quote(study)} does not apply to {game.title}, "
                f"which has {listed(map(quote, studies_of(game))) or 'none'}."
            )
        studies.append(study)
    return tuple(dict.fromkeys(studies))
