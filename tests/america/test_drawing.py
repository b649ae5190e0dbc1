import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

from rollsim.compiled.bits import as_int64
from rollsim.compiled.structs import new_struct
from rollsim.engine.game import CellDetails
from rollsim.engine.table import Player, Table
from rollsim.games.america.drawing.sections import sections
from rollsim.games.america.drawing.sketches import heat_sketch, sheet_sketch
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.rules.position import POSITION
from rollsim.games.america.rules.sheet_map import SheetMap, built_in_map
from rollsim.report.content import Figure
from tests.report.pictures import assert_legible

AMERICA, JAPAN = built_in_map("america"), built_in_map("japan")


def own_map(names, drawing=(), colors=("north", "Red", "$x^2$", "gray", "a" * 60, "6")):
    regions = tuple(min(state, 5) for state in range(len(names)))
    return SheetMap("own", "own", colors, names, names, regions, ((),) * len(names), drawing)


MAPS = {
    "america": AMERICA,
    "japan": JAPAN,
    "64 states": own_map(tuple(f"S{n}" for n in range(64))),
    "long names": own_map(tuple(f"{'Llanfair' * 4}{n}" for n in range(9))),
    "single cells": own_map(tuple("ABCDEF"), ((0, 1, 2), (3, 4, 5))),
    # A surrounds both B and a lake; C is in two parts; D touches itself at a corner.
    "enclaves": own_map(
        tuple("ABCDEF"),
        ((0, 0, 0, 0, 0, 2, 3, -1), (0, 1, 0, -1, 0, 4, -1, 3), (0, 0, 0, 0, 0, 5, 5, 2)),
    ),
}


def position(sheet_map, **entries):
    """Entries by state: a number, 'X', or a number in a list for a guarded one."""
    record = new_struct(POSITION)
    for name, entry in entries.items():
        state = sheet_map.states.index(name)
        if entry == "X":
            record["crossed"] |= as_int64(1 << state)
        elif isinstance(entry, list):
            record["guarded"] |= as_int64(1 << state)
        record["numbers"][state] = 0 if entry == "X" else np.ravel(entry)[0]
    return record


def all_guarded(sheet_map):
    return position(sheet_map, **{name: [6] for name in sheet_map.states})


def state_at(sheet_map, x, y):
    return sheet_map.states[sheet_map.drawing[int(y)][int(x)]]


def top_shape(sketch, x, y):
    filled = [shape for shape in sketch.shapes if shape.fill != "none" or shape.value is not None]
    return next((s for s in reversed(filled) if Path(s.points).contains_point((x, y))), None)


def added_shapes(sheet_map, **entries):
    blank = sheet_sketch(sheet_map, position(sheet_map)).shapes
    return [
        s for s in sheet_sketch(sheet_map, position(sheet_map, **entries)).shapes if s not in blank
    ]


@pytest.mark.parametrize("name", ["america", "single cells", "enclaves"])
def test_every_cell_of_a_drawing_is_shaded_as_its_state(name):
    sheet_map = MAPS[name]
    sketch = heat_sketch(sheet_map, range(len(sheet_map.states)), "title", "scale")
    corners = np.concatenate([shape.points for shape in sketch.shapes])
    origin, size = corners.min(axis=0), np.ptp(corners[:, 0]) / len(sheet_map.drawing[0])
    for y, row in enumerate(sheet_map.drawing):
        for x, state in enumerate(row):
            shape = top_shape(sketch, *(origin + size * np.array([x + 0.5, y + 0.5])))
            assert (shape and shape.value) == (state if state >= 0 else None)


@pytest.mark.parametrize("name", MAPS)
def test_a_name_lies_on_its_own_state(name):
    states = MAPS[name].states
    sketch = heat_sketch(MAPS[name], range(len(states)), "title", "scale")
    found = {label.text: top_shape(sketch, label.x, label.y) for label in sketch.labels}
    assert [found[state].value for state in states] == list(range(len(states)))


def test_numbers_circles_and_xs_lie_in_their_states():
    labels = sheet_sketch(AMERICA, position(AMERICA, MT=4, DE=[1], VT="X")).labels
    numbers = {state_at(AMERICA, at.x, at.y): at.text for at in labels if at.text.isdigit()}
    assert numbers == {"MT": "4", "DE": "1"}
    assert added_shapes(AMERICA, MT=4) == []
    for state in AMERICA.states:
        (circle,), cross = (
            added_shapes(AMERICA, **{state: [1]}),
            added_shapes(AMERICA, **{state: "X"}),
        )
        assert [stroke.closed for stroke in cross] == [False, False]
        points = circle.points + cross[0].points + cross[1].points
        assert {state_at(AMERICA, *point) for point in points} == {state}


@pytest.mark.parametrize("name", MAPS)
def test_each_region_has_a_color_of_its_own(name):
    sheet_map = MAPS[name]
    sketch = sheet_sketch(sheet_map, position(sheet_map))
    under = {label.text: top_shape(sketch, label.x, label.y) for label in sketch.labels}
    pairs = set(zip(sheet_map.region_of, (under[s].fill for s in sheet_map.states), strict=True))
    assert len(pairs) == len({fill for _, fill in pairs}) == 6


@pytest.mark.parametrize("name", MAPS)
def test_a_full_sheet_with_marks_stays_legible(name):
    sheet_map = MAPS[name]
    marks = {0: "played", 1: "better", 4: "better", len(sheet_map.states) - 1: "played, better"}
    sketch = sheet_sketch(sheet_map, all_guarded(sheet_map), "Turn 3", marks)
    assert [label.text for label in sketch.labels if label.text in marks.values()] == [
        *marks.values()
    ]
    assert_legible(Figure("sheet", "", [sketch], 2))


def test_a_mark_outlines_its_state():
    marks = {AMERICA.states.index("HI"): "played"}
    sketch = sheet_sketch(AMERICA, position(AMERICA), marks=marks)
    thickest = max(sketch.shapes, key=lambda shape: shape.line_width)
    assert sorted(thickest.points) == [[1, 13], [1, 15], [3, 13], [3, 15]]


@pytest.mark.parametrize("name", MAPS)
def test_text_holds_every_state_and_entry_within_80_columns(name):
    sheet_map = MAPS[name]
    lines = sheet_text(sheet_map, all_guarded(sheet_map))
    assert max(map(len, lines)) <= 80
    assert set(sheet_map.states) <= set(re.findall(r"[^\W_]+", "\n".join(lines)))
    assert "\n".join(lines).count("(6)") == len(sheet_map.states)


def test_text_draws_borders():
    sheet_map = own_map(tuple("ABCDEF"), ((0, 1, 1), (0, 2, 3), (4, 5, -1)))
    assert sheet_text(sheet_map, position(sheet_map, A=4, B="X", C=[1], F=2)) == [
        " ______________",
        "| A  |___B X___|",
        "|_4__|C(1)|_D__|",
        "|_E__|F 2_|",
    ]


def test_text_lists_regions_where_there_is_no_drawing_or_it_is_too_wide():
    lines = sheet_text(JAPAN, position(JAPAN, Hokkaido=5, Iwate="X", Miyagi=[2]))
    assert " ".join(lines[0].split()) == "blue Hokkaido 5 Aomori . Iwate X Miyagi (2)"
    wide = replace(AMERICA, drawing=tuple(row + row for row in AMERICA.drawing))
    assert sheet_text(wide, position(AMERICA))[0].startswith("orange")


def cell(label, sheet_map, rounds, **guards_by_player):
    """Ten sheets for each player, on four of which the second state is unfilled."""
    details = {}
    for index, guards in enumerate(guards_by_player.values()):
        details[f"{index}/spent"] = np.zeros((3, rounds), np.int64)
        details[f"{index}/spent"][0, -1] = guards
        details[f"{index}/unfilled"] = 4 * (np.arange(len(sheet_map.states)) == 1)
        details[f"{index}/sheets"] = np.array(10)
    seats = tuple(Player(name, name, {}) for name in guards_by_player)
    return CellDetails(label, Table("rolling-america", {"map": sheet_map}, seats), 10, details)


def test_sections_show_averages_by_sheet_for_different_maps_and_rounds():
    powers, crosses = sections([cell("a vs b", AMERICA, 3, a=0, b=25), cell("c", JAPAN, 2, c=5)])
    figure, totals = powers.blocks
    assert [(panel.title, panel.series[0].values) for panel in figure.panels] == [
        ("b in a vs b", [0, 0, 2.5]),
        ("c", [0, 0.5]),
    ]
    assert totals.rows[0] == ["b in a vs b", "2.50", "0.00", "0.00"]
    figure, extremes = crosses.blocks
    assert [max(shape.value or 0 for shape in panel.shapes) for panel in figure.panels] == [0.4] * 3
    assert [row[1].split(",")[0] for row in extremes.rows] == ["Arizona 40%"] * 2 + ["Aomori 40%"]


def test_powers_are_left_out_where_nobody_spends_any():
    assert [section.title for section in sections([cell("a", AMERICA, 8, a=0)])] == [
        "Where the Xs fall"
    ]
    assert sections([]) == []
