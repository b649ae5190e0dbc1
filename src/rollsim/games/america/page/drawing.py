"""A map and a sheet, as the page draws them."""

from collections.abc import Iterable

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.drawing.map_layout import cell_layout, region_tints
from rollsim.games.america.drawing.sketches import TINTS
from rollsim.games.america.drawing.text_map import entries_of
from rollsim.games.america.notation.moves import color_name, filled_states
from rollsim.games.america.rules.position import color_of, number_of
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import Step
from rollsim.web.board import Json


def map_view(rules: Rules) -> Json:
    sheet_map = rules["map"]
    tints = [*region_tints(sheet_map.colors, TINTS), None]
    states = sheet_map.states, sheet_map.labels, sheet_map.region_of, sheet_map.neighbors
    return {
        "rounds": rules["rounds"],
        "drawing": cell_layout(sheet_map)._asdict() if sheet_map.drawing else None,
        "colors": [
            {"name": color_name(sheet_map, color), "tint": tint} for color, tint in enumerate(tints)
        ],
        "states": [
            {"code": code, "label": label, "region": region, "neighbors": neighbors}
            for code, label, region, neighbors in zip(*states, strict=True)
        ],
    }


def sheet_view(sheet_map: SheetMap, position: Struct, marked: Iterable[Step] = ()) -> list[Json]:
    """By state, what it holds or the numbers that fit, and whether a marked step filled it."""
    fitting = {number: members(position["accepts"][number]) for number in range(1, 7)}
    filled = {state for _, move in marked for state in filled_states(move)}
    return [
        {
            "entry": entry,
            "guarded": is_guarded,
            "fits": [] if entry else [number for number in fitting if state in fitting[number]],
            "marked": state in filled,
        }
        for state, (entry, is_guarded) in enumerate(entries_of(sheet_map, position))
    ]


def die_view(die: int) -> Json:
    return {"color": color_of(die), "number": number_of(die)}
