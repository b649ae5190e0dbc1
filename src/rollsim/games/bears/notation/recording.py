"""A simulated game as its record."""

from typing import Any

from rollsim.engine.game import GameRecord
from rollsim.engine.match import matches
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.games.bears.notation.moves import die_name, take_entry
from rollsim.games.bears.rules.position import ALL_DICE
from rollsim.games.bears.rules.stepping import kinds_of
from rollsim.inputs.options import plain
from rollsim.version import FORMAT_VERSION


def record(table: Table, seed: int, index: int) -> list[GameRecord]:
    match = next(matches(table, seed))
    rounds: list[list[dict[str, Any]]] = [[] for _ in range(table.rules["rounds"])]
    turn, dice = {}, 0
    for state, move in match.steps(index):
        position = state.position
        if move == NO_MOVE:
            dice = position["picked_up"] & ALL_DICE
            unrolled = position["unclaimed"] & ~position["pool"]
        elif not position["rolled"]:
            turn["reroll"] = list(map(die_name, kinds_of(position, move)))
        else:
            turn["roll"] = list(
                map(die_name, kinds_of(position, dice | unrolled & position["pool"]))
            )
            rounds[position["round"]].append(turn | take_entry(state.setup, move))
            turn = {}
    return [
        {
            "format_version": FORMAT_VERSION,
            "game": table.game,
            "rules": plain(table.rules),
            "players": len(table.seats),
            "seats": [table.players[player].name for player in table.seating(index)],
            "rounds": rounds,
            "scores": [match.latest.score(seat) for seat in range(len(table.seats))],
        }
    ]
