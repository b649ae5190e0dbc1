"""The records of an authored game. A record can be told without the game's code."""

from collections.abc import Iterable, Sequence
from typing import Any

from rollsim.compiled.structs import copied
from rollsim.engine.game import GameRecord, Playback
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.inputs.options import as_data
from rollsim.plugins.authored.notation import AuthorsWords, fields_of_each, in_words, own_fields
from rollsim.version import FORMAT_VERSION


def record(
    words: AuthorsWords, table: Table, matches: Sequence[Playback], index: int
) -> list[GameRecord]:
    """A turn is a move, the dice that follow it, and what they change. The first has no move."""
    match = matches[0]
    turns: list[dict[str, Any]] = [{"dice": []}]
    owns = []  # after each turn
    for state, move in match.steps(index):
        with match.blaming():
            if move == NO_MOVE:
                turns[-1]["dice"] += state.copy().roll_noting(match.dice_seed, index)
            else:
                text = words.move_text(table, state, move)
                turns.append({"seat": state.to_move + 1, "move": text, "dice": []})
                owns.append(copied(own_fields(state)))
    afters = fields_of_each([*owns, own_fields(match.latest)])
    befores: list[dict[str, Any]] = [{}, *afters[:-1]]
    for turn, before, after in zip(turns, befores, afters, strict=True):
        turn["changes"] = {name: new for name, new in after.items() if new != before.get(name)}
    head = {"format_version": FORMAT_VERSION, "game": table.game, "rules": as_data(table.rules)}
    scores = [match.latest.score(seat) for seat in range(len(table.seats))]
    return [head | {"turns": turns, "scores": scores}]


def narrate(record: GameRecord) -> list[str]:
    names = record.get("policies") or [""] * len(record["scores"])
    seats = [f"Seat {n} ({name})" if name else f"Seat {n}" for n, name in enumerate(names, 1)]
    lines = []
    for turn in record["turns"]:
        move = f"{seats[turn['seat'] - 1]}: {turn['move']}" if "move" in turn else "Start"
        dice = turn["dice"] and f"dice {_joined(turn['dice'], ' ')}"
        lines.append(_joined((move, dice, in_words(turn["changes"])), " | "))
    scores = (f"{seat} {score}" for seat, score in zip(seats, record["scores"], strict=True))
    return [*lines, f"Scores: {_joined(scores, ', ')}"]


def _joined(parts: Iterable[Any], separator: str) -> str:
    return separator.join(str(part) for part in parts if part)
