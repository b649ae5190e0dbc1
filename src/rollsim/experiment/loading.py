"""Reading what every experiment has: the game, who plays it, and in which cells."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rollsim.engine.conditions import StepTable
from rollsim.engine.game import Game
from rollsim.engine.habits.lines import conditions_of
from rollsim.engine.table import Player
from rollsim.errors import MissingModelError
from rollsim.experiment.cells import Plan, expand, require_few_cells
from rollsim.experiment.model import Cell, Experiment
from rollsim.experiment.notes import notes_on
from rollsim.experiment.players import Entry, policy_named, read_policies, read_tables
from rollsim.experiment.round_robin import ROUND_ROBIN, is_round_robin
from rollsim.experiment.variations import read_variations
from rollsim.inputs.conditions import Condition
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data
from rollsim.plugins.registry import read_game
from rollsim.text.suggesting import command_for
from rollsim.text.words import quote

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
KEYS = (
    *("name", "game", "games", "precision", "seed", "players", "rules", "policies", "baseline"),
    *("tables", "rotate", "sweep", "cases", "decide", "subtract_luck", "format_version"),
)
_LARGEST_THRESHOLDS = {"score": 1e15, "win_rate": 1}
_LONGEST_FOLDER_NAME = 240  # in bytes


@contextmanager
def naming_train_command(file: str) -> Iterator[None]:
    """Complete the message of a missing model with the command that trains it."""
    try:
        yield
    except MissingModelError as error:
        remedy = "Train one with:" if file else "Save the experiment to a file and train one with:"
        command = command_for("train", file or "experiment.yaml")
        raise MissingModelError(f"{error} {remedy}\n    {command}") from None


def read_cells(
    document: Node, fields: Mapping[str, Node], file: str, overrides: Mapping[str, Node]
) -> tuple[Plan, Experiment]:
    """Reads the `KEYS`. The experiment has no analyses yet."""
    game = read_game(fields["game"])

    def integer(key: str, default: int, low: int, high: int) -> int:
        """The file's value must be valid even where an option replaces it."""
        in_file = fields[key].integer(low, high) if key in fields else default
        return overrides[key].integer(low, high) if key in overrides else in_file

    games = integer("games", DEFAULT_GAMES, 1, MAX_GAMES)
    seed = integer("seed", 0, 0, MAX_SEED)
    name = _name(fields.get("name"), file)
    precision = fields["precision"].number(1e-6, 1e6) if "precision" in fields else None
    decide = _thresholds(fields)
    players = integer("players", game.player_range[0], *game.player_range)
    plan = _plan(game, document, fields, players)
    baseline = _baseline(fields.get("baseline"), plan)
    cells, varied = expand(plan)
    check_words(game, cells)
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
        "tables": ROUND_ROBIN if plan.round_robin else as_data(plan.tables),
        "rotate": plan.rotate,
        "sweep": varied["sweep"],
        "cases": varied["cases"],
    }
    resolved |= {"decide": decide} if decide else {}
    notes = notes_on(plan, cells, "players" in fields)
    return plan, Experiment(
        name, file, game, games, precision, decide, seed, baseline, cells, resolved, {}, notes
    )


def _thresholds(fields: Mapping[str, Node]) -> dict[str, float]:
    if (node := fields.get("decide")) is None:
        return {}
    if "precision" in fields:
        raise node.error("'decide' and 'precision' both set the number of games. Keep one.")
    given = node.fields(_LARGEST_THRESHOLDS, what="metric") if node.is_mapping else {}
    if not given:
        raise node.error(
            "'decide' must give the smallest difference that matters in score or win_rate, as in "
            "'decide: {score: 0.02}'."
        )
    return {
        metric: given[metric].number(1e-6, most)
        for metric, most in _LARGEST_THRESHOLDS.items()
        if metric in given
    }


def spelt_out(player: Player) -> dict[str, Any]:
    spelt = {"name": player.name, "policy": player.policy, "params": as_data(player.params)}
    spelt |= {"compile": False} if player.is_plain else {}
    return spelt | ({"rules": player.rules} if player.rules else {})


def check_words(
    game: Game, cells: Sequence[Cell], asked: Mapping[str, Sequence[Condition]] = {}
) -> None:
    """A name in a condition must mean something under the rules of each cell that uses it.

    Beside the players' own conditions, it checks those that are `asked` of them, by name.
    """
    seen = set()
    for table in (cell.table for cell in cells):
        files = str(game.rulebook.hashes(table.rules))
        extra = [c for each in table.players for c in asked.get(each.name, ())]
        for condition in (*extra, *(c for each in table.players for c in conditions_of(each))):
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
    variations = read_variations(game, fields, entries, set(seated_policies(entries, tables)))
    # A value that every cell replaces must still be a valid one.
    for option in (each for each in game.rulebook.options if each.name in rules):
        option.parse(rules[option.name])
    rotate = fields["rotate"].boolean() if "rotate" in fields else True
    place = fields.get("rules", fields["game"])
    rotate &= game.seats_matter
    plan = Plan(game, rules, place, players, entries, tables, rotate, variations, round_robin)
    require_few_cells(plan, fields, document)
    return plan


def seated_policies(
    entries: Mapping[str, Entry], tables: list[tuple[str, ...]] | None
) -> list[str]:
    at_tables = {name for names in tables or [tuple(entries)] for name in names}
    return [name for name in entries if name in at_tables]


def _baseline(node: Node | None, plan: Plan) -> str:
    seated = seated_policies(plan.entries, plan.tables)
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
