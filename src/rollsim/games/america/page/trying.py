"""A position that is only tried: a turn of a record, or a sheet. Nothing is written."""

from dataclasses import replace
from functools import partial

from rollsim.coach.records import parsed
from rollsim.compiled.jit import Struct
from rollsim.errors import InputError
from rollsim.games.america.notation import faults, moves, records
from rollsim.games.america.page import hints
from rollsim.games.america.page.hand import Hand
from rollsim.games.america.page.sheets import Draft
from rollsim.games.america.page.shelf import read_game
from rollsim.games.america.page.table import GameView, Outcome, is_on, read_request
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.stepping import Step, waiting_dice
from rollsim.inputs.node import Node
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Json


def try_move(folder: ServedFolder, request: Node) -> Json:
    """The page sends back the `moves` that it was given."""
    asked = read_request(request, ["undo"], "moves", required="position")
    table, situation = read_place(folder, asked["position"])
    start = situation.position
    steps = read_steps(table, start, asked["moves"]) if "moves" in asked else []
    outcome = table.outcome(stepping.after_steps(table.setup, start, steps), asked)
    if outcome.step:
        steps.append(outcome.step)
    elif asked["do"].text() == "undo":
        steps, outcome = steps[:-1], Outcome(Hand())
    position = stepping.after_steps(table.setup, start, steps)
    view = table.view(position, steps, outcome, is_on(asked, "hint") and not outcome.step)
    view |= {
        "moves": [moves.move_text(table.map, *step) for step in steps],
        "may_undo": bool(steps),
    }
    if not waiting_dice(position):
        began = table.view(start, [], Outcome(Hand()), wants_hint=False)
        view |= {key: began[key] for key in ("played", "round", "turn", "bag")}
        view["verdict"] = hints.verdict(table.judge(), start, steps)
    return view


def read_place(folder: ServedFolder, node: Node) -> tuple[GameView, records.Situation]:
    """A `draft`, or a `file` as it stands or at the start of a `turn`. Dice wait in it."""
    fields = node.fields(("draft", "file", "turn"))
    if "draft" in fields:
        draft = Draft(folder, fields["draft"])
        return draft.table, draft.situation()
    if "file" not in fields:
        raise InputError("A position is a 'draft' or a 'file'.")
    document = read_game(folder, folder.find(fields["file"]))
    found = (records.read_situation if "turn" in fields else records.read_position)(document)
    table = GameView(found.game, found.rules, document.file)
    if "turn" in fields:
        done = 2 * (fields["turn"].integer(1, len(found.log) // 2) - 1)
        sheet = stepping.sheets_of(table.setup, found.log[:done])[-1]
        position = stepping.with_dice(sheet, *(die for die, _ in found.log[done : done + 2]))
        found = replace(found, position=position, log=found.log[:done])
    return table, found


def read_steps(table: GameView, position: Struct, node: Node) -> list[Step]:
    steps: list[Step] = []
    for text in node.items():
        steps.append(step := parsed(text, partial(moves.parse_move, table.map), ""))
        if step[0] not in waiting_dice(position):
            raise text.error(f"{moves.die_text(table.map, step[0])} is not waiting.")
        move = stepping.move_in(position, step)
        if rule := faults.explain_fault(table.map, table.setup, position, move):
            raise text.error(rule)
        position = stepping.after_move(table.setup, position, move)
    return steps
