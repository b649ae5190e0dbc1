"""An authored game as data and in words. A record can be told without the game's code."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rollsim.engine.game import GameRecord, Playback
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.inputs.options import as_data, shown
from rollsim.plugins.authored.spec import CHANCE, OVER, GameSpec
from rollsim.text.words import cut_short, listed
from rollsim.version import FORMAT_VERSION

_MOST_LISTED = 10


def fields_of(state: Stepper) -> dict[str, Any]:
    mechanics: Any = state.mechanics
    own = state.position["own"].view(mechanics.OWN.dtype)
    fields = {name: own[name].tolist() for name in own.dtype.names}
    # JSON has no infinity and no NaN, so they become words. So do CHANCE and OVER.
    return dict(json.loads(json.dumps(fields), parse_constant=str, parse_int=_whole))


def _whole(digits: str) -> int | str:
    return {CHANCE: "CHANCE", OVER: "OVER"}.get(int(digits), int(digits))


def in_words(fields: dict[str, Any]) -> str:
    return ", ".join(f"{name} {shown(value)}" for name, value in fields.items())


def explain(spec: GameSpec, _table: Table, state: Stepper, move: int) -> tuple[str, str]:
    legal = [f"{each} ({spec.move_text(each)})" for each in state.legal_moves()]
    among = listed(cut_short(legal, _MOST_LISTED))
    return f"with {in_words(fields_of(state))}", f"it chose {move}; the legal moves are {among}."


def record(
    spec: GameSpec, table: Table, matches: Sequence[Playback], index: int
) -> list[GameRecord]:
    """A turn is a move, the dice that follow it, and what they change. The first has no move."""
    match = matches[0]
    turns: list[dict[str, Any]] = [{"dice": []}]
    befores: list[dict[str, Any]] = [{}]
    for state, move in match.steps(index):
        if move == NO_MOVE:
            rolled = state.copy()
            with match.blaming():
                rolled.roll(match.dice_seed, index)
            throw = rolled.position["throw"]
            turns[-1]["dice"] += throw["faces"][: throw["count"]].tolist()
        else:
            with match.blaming():
                text = str(spec.move_text(move))
            turns.append({"seat": state.to_move + 1, "move": text, "dice": []})
            befores.append(fields_of(state))
    afters = [*befores[1:], fields_of(match.latest)]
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
