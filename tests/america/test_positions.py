import pytest

from rollsim.errors import InputError
from rollsim.games.america.notation.records import read_position
from tests.america.sample_games import document

SHEET = """\
game: rolling-america
round: 1
seen: [red, blue]
sheet: {MT: 4, PA: 1 guard}
left: {guards: 2, dupes: 3, color_changes: 3}
dice: [green 6, wild 2]
"""
TURNS = """\
game: rolling-america
turns:
  - [blue 4 MT, red 1 PA guard]
dice: [green 6, wild 2]
"""


def position(folder, text):
    read = read_position(document(folder, text)).position
    return {name: read[name].tolist() for name in read.dtype.names}


def test_a_sheet_is_the_position_that_its_turns_reach(tmp_path):
    read = position(tmp_path, SHEET)
    assert read == position(tmp_path, TURNS)
    assert (read["turn"], read["left"], read["bag"].bit_count()) == (1, [2, 3, 3], 3)
    assert read_position(document(tmp_path, SHEET)).doubts == []


def test_one_die_may_be_resolved_already(tmp_path):
    turns = TURNS.replace("dice: [green 6,", "  - [green 6 TX]\ndice: [")
    sheet = SHEET.replace("blue]", "blue, green]").replace("{MT", "{TX: 6, MT")
    read = position(tmp_path, turns)
    assert read == position(tmp_path, sheet.replace("[green 6, wild 2]", "wild 2"))
    assert (read["turn"], read["other"], read["bag"].bit_count()) == (1, 0, 3)


def test_no_dice_seen_may_be_said_in_a_word(tmp_path):
    start = "game: rolling-america\nround: 1\ndice: [green 6, wild 2]\n"
    assert position(tmp_path, start + "seen: none") == position(tmp_path, start)


def test_a_color_change_explains_a_number_in_a_region_not_rolled(tmp_path):
    text = SHEET.replace("MT: 4", "TX: 4").replace("color_changes: 3", "color_changes: 2")
    assert read_position(document(tmp_path, text)).doubts == []


def test_dice_alone_are_the_first_turn(tmp_path):
    read = position(tmp_path, "game: rolling-japan\ndice: white 1, black 2")
    assert (read["turn"], read["blank"].bit_count(), read["left"]) == (0, 47, [0, 0, 3])


@pytest.mark.parametrize(
    "text",
    [
        SHEET.upper(),
        SHEET.replace("MT: 4", "montana: '4', Texas: "),
        SHEET.replace("1 guard", "(1)"),
        SHEET.replace("1 guard", "\u2460"),
        SHEET.replace("1 guard", "\u2776"),
        SHEET.replace("1 guard", "1 (guard)"),
        TURNS.replace("dice:", "  -\ndice:"),
        SHEET.replace("1 guard", "1  Guarded"),
        SHEET.replace("[red, blue]", "red 1, blue 4").replace("wild", "clear"),
        SHEET.replace("color_changes", "Colour changes"),
        "\ufeff" + SHEET.replace("\n", "\r\n"),
    ],
)
def test_everyday_variants_read_as_the_clean_file(tmp_path, text):
    assert position(tmp_path, text) == position(tmp_path, SHEET)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("PA: 1 guard", "ND: 1", ["line 4", "4 in Montana", "1 in North Dakota"]),
        ("guards: 2", "guards: 3", ["line 5", "1 circled number", "0 of 3 guards"]),
        ("guards: 2", "guards: 4", ["'guards'", "0 to 3"]),
        ("red, blue", "red, red", ["line 3", "red die appears twice"]),
        ("green 6", "blue 6", ["line 6", "blue die was already used"]),
        ("green 6", "wild 6", ["wild die appears twice"]),
        ("green 6, ", "", ["two are due"]),
        ("red, blue", "red, blue, orange", ["one is due"]),
        ("red, blue", "red, blue, orange, purple, yellow, green", ["ends after six"]),
        ("green 6, ", "green 6 ", ["comma"]),
        ("MT: 4", "MT: 4, TX: 3", ["3 states filled", "at most 2"]),
        ("MT: 4", "MT: 4, Montana: 4", ["'MT' is given twice"]),
        ("MT: 4", "MT: 7", ["'MT' must be a number from 1 to 6"]),
        ("MT: 4", "MT: -4", ["'MT' must be a number from 1 to 6"]),
        ("MT: 4", "MT:4", ["space after its colon"]),
        ("MT: 4", "MT 4", ["'MT 4' needs a colon"]),
        ("red, blue", "red blue", ["line 3", "comma is missing"]),
        ("green 6", "green: 6", ["line 6", "holds a colon"]),
        ("MT: 4", "Montanna: 4", ["'sheet', 'Montanna' is not", "Did you mean 'Montana'"]),
        ("round: 1", "round: 9", ["'round'", "1 to 8"]),
        ("round: 1", "", ["'round' is missing"]),
        ("round: 1", "turns: [[blue 4 MT, red 1 PA]]", ["either the turns"]),
        ("dice: [green 6, wild 2]", "", ["'dice' is missing"]),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(tmp_path, old, new, words):
    with pytest.raises(InputError) as error:
        position(tmp_path, SHEET.replace(old, new))
    assert all(word in str(error.value) for word in words), error.value


def test_a_circled_number_or_an_x_clashes_with_nothing(tmp_path):
    assert position(tmp_path, SHEET.replace("PA", "ND"))["guarded"].bit_count() == 1
    assert position(tmp_path, SHEET.replace("PA: 1 guard", "ND: x"))["crossed"].bit_count() == 1


def test_one_guard_may_circle_both_copies_only_where_the_rules_say_so(tmp_path):
    text = SHEET.replace("MT: 4", "MT: 4, VA: 1 guard").replace("dupes: 3", "dupes: 2")
    assert position(tmp_path, text + "rules: {guard_covers_dupe: true}")["left"] == [2, 2, 3]
    with pytest.raises(InputError, match="2 circled numbers"):
        position(tmp_path, text)


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("left: {guards: 2, dupes: 3, color_changes: 3}", "", "'left' does not give"),
        ("guards: 2", "guards: 0", "More guards are spent (3)"),
        ("MT: 4", "TX: 4", "Some regions hold more than their own dice"),
        ("round: 1", "round: 2", "fill 8 states, but the sheet shows 2"),
    ],
)
def test_what_is_odd_but_playable_is_pointed_out(tmp_path, old, new, doubt):
    [found] = read_position(document(tmp_path, SHEET.replace(old, new))).doubts
    assert doubt in found.text
