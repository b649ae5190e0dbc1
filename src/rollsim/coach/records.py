"""What the records and positions of all games have in common."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from rollsim.errors import InputError
from rollsim.inputs import documents, files
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option
from rollsim.text.words import counted, quote

MAX_OWN_MOVES = 50

_ADDED_BY_A_RUN = "cell", "number", "policies"
_ADDED_BY_PLAY = "seed", "typed_dice", "bots"
_ONE_OF_MANY = (
    "one on each line. Save the line that you want as a file of its own; for a game of a run, "
    "'rollsim replay DIR N --json' prints a line for each seat."
)

Parsed = TypeVar("Parsed")


class NotationError(InputError):
    """Text that is no die, place or move. The caller adds where it stands."""


def read_game_file(path: Path, sources: files.Sources | None = None) -> Node:
    """The one record or position in a file."""
    if path.suffix == ".jsonl" and path.is_file() and path.stat().st_size > files.MAX_FILE_BYTES:
        raise InputError(f"{path}: the file holds many records, {_ONE_OF_MANY}")
    text = files.read_text(path)
    if lines := one_on_each_line(text):
        raise InputError(f"{path}: the file holds {len(lines):,} records, {_ONE_OF_MANY}")
    document = documents.parse_document(text, str(path), sources or files.Sources(path.parent))
    document.check_format_version()
    return document


def one_on_each_line(text: str) -> dict[int, str]:
    """The records by line number, if the text holds several in this way."""
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    lines = {number: line for number, line in stripped if line and line[0] != "#"}
    # Only the first record must be complete, so that an error names the line of a broken one.
    texts = list(lines.values())
    are_records = len(texts) > 1 and texts[0][-1] == "}" and all(it[0] == "{" for it in texts)
    return lines if are_records else {}


def is_experiment(document: Node, move_keys: Iterable[str] = ()) -> bool:
    """A run's record names its `policies` too, but it has a `number`, and keys that hold moves."""
    return bool(document.get("policies")) and not any(map(document.get, ("number", *move_keys)))


def record_fields(
    document: Node, own_keys: Iterable[str], options: Iterable[Option], move_keys: Collection[str]
) -> dict[str, Node]:
    """The keys that are filled in. The usual mix-ups are named better than as unknown keys."""
    document.check_format_version()
    if is_experiment(document, move_keys):
        raise document.error(
            "this is an experiment, not a game. Use 'rollsim run'; "
            "'rollsim list' shows the starter records and positions that 'rollsim init' writes."
        )
    keys = (
        "game",
        "rules",
        *move_keys,
        *own_keys,
        "format_version",
        *_ADDED_BY_A_RUN,
        *_ADDED_BY_PLAY,
    )
    for option in options:
        if option.name not in keys and (misplaced := document.get(option.name)):
            raise misplaced.error(f"'{option.name}' is a rule option. Put it under 'rules'.")
    fields = document.fields(keys, required=["game"])
    return filled_in(fields) | {"game": fields["game"]}


def given_rules(fields: Mapping[str, Node], options: Iterable[Option]) -> dict[str, Node]:
    names = [option.name for option in options]
    return fields["rules"].fields(names, what="rule option") if "rules" in fields else {}


def player_count(fields: Mapping[str, Node], allowed: tuple[int, int]) -> int:
    """A record without `players` may tell them by its `scores` or its `seats`."""
    if count := fields.get("players"):
        if count.is_list:
            raise count.error("'players' is the number of players. Their names go under 'seats'.")
        return count.integer(*allowed)
    by_seat = fields.get("scores") or fields.get("seats")
    return min(max(len(by_seat.items()) if by_seat else 0, allowed[0]), allowed[1])


def seat_names(fields: Mapping[str, Node], players: int) -> list[str]:
    """There are none if the record gives none. A run's record may only name its `policies`."""
    if "seats" not in fields:
        policies = fields["policies"].items() if "policies" in fields else []
        return [item.name() for item in policies] if len(policies) == players else []
    names = [item.name() for item in fields["seats"].items()]
    if len(names) != players:
        raise fields["seats"].error(
            f"'seats' has {counted(len(names), 'name')}, but 'players' is {players}. "
            "List a name for each seat, in square brackets."
        )
    return names


def seat_name(seat: int, names: Sequence[str]) -> str:
    is_named = names and names[seat] != f"player {seat + 1}"
    return f"seat {seat + 1} ({names[seat]})" if is_named else f"seat {seat + 1}"


def filled_in(fields: Mapping[str, Node]) -> dict[str, Node]:
    """A key with nothing after it counts as left out."""
    return {key: value for key, value in fields.items() if not value.is_empty}


def typed_so_far(node: Node) -> list[Node]:
    """A list's items, without the dashes at its end that still wait for one."""
    items = node.items()
    while items and items[-1].is_empty:
        items.pop()
    return items


def own_move_nodes(node: Node) -> list[Node]:
    """The items of a position's `moves`."""
    items = typed_so_far(node)
    if len(items) > MAX_OWN_MOVES:
        raise node.error(
            f"'moves' lists {len(items):,} moves, and the limit is {MAX_OWN_MOVES}. Remove some."
        )
    return items


def comma_separated(text: str) -> list[str]:
    """The items of a list that was typed as one piece of text, with or without brackets."""
    parts = text.strip().removeprefix("[").removesuffix("]").split(",")
    return [part for part in parts if part.strip()]


def parts_of(node: Node) -> list[Node]:
    """A list's items. Text without brackets is split at its commas."""
    if any(part.is_mapping for part in (node, *node.items())):
        raise node.error(
            f"under '{node.key}', a die or a move holds a colon. Remove it, and list the items "
            "in square brackets."
        )
    if node.is_list or node.is_empty:
        return node.items()
    return [replace(node, value=part) for part in comma_separated(node.text())]


def parsed(node: Node, parse: Callable[[str], Parsed], where: str) -> Parsed:
    """Notation from a file, with an error that points to its line."""
    try:
        return parse(node.text())
    except NotationError as error:
        typed = quote(node.text())
        context = "" if str(error).startswith(typed) else f"{typed}: "
        raise node.error(f"{where}{context}{error}") from None
