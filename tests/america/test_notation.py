import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.coach.records import NotationError
from rollsim.games.america.notation.faults import explain_fault
from rollsim.games.america.notation.moves import move_text, parse_die, parse_move
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules.position import (
    CROSS,
    DUPE,
    GUARD,
    GUARD_SECOND,
    SKIP,
    WRITE,
    make_setup,
)
from rollsim.games.america.rules.sheet_map import built_in_map, read_map
from rollsim.games.america.rules.stepping import filled_sheet, move_fault, with_dice
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from tests.america.sample_games import ODD_MAP, rules_of

AMERICA = built_in_map("america")
ODD = read_map(from_python("odd.yaml", sources=Sources(None, {"odd.yaml": ODD_MAP})))
MAPS = st.sampled_from([AMERICA, built_in_map("japan"), ODD])
at = AMERICA.states.index
RED_4 = AMERICA.colors.index("red") * 8 + 4
quick = settings(max_examples=300, deadline=None, derandomize=True)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("red 4 PA", WRITE | at("PA")),
        ("  RED   4  pennsylvania ", WRITE | at("PA")),
        ("red4 west virginia", WRITE | at("WV")),
        ("4 red West-Virginia Guard", WRITE | GUARD | at("WV")),
        ("red 4 PA guard + VA", WRITE | DUPE | GUARD | at("PA") | at("VA") << 6),
        ("red 4 PA+VA guard", WRITE | DUPE | GUARD_SECOND | at("PA") | at("VA") << 6),
        ("red 4 PA guarded \uff0b VA", WRITE | DUPE | GUARD | at("PA") | at("VA") << 6),
        ("red 4 PA (guard)", WRITE | GUARD | at("PA")),
        ("red 4 PA circled", WRITE | GUARD | at("PA")),
        ("red 4 X DE", CROSS | at("DE")),
        ("red 4 × North Carolina", CROSS | at("NC")),
        ("red 4 DE x", CROSS | at("DE")),
        ("red 4 Skip", SKIP),
        ("red 4 pass", SKIP),
        ("red 4 in Montana", WRITE | at("MT")),
        ("put a red 4 in West Virginia with a guard", WRITE | GUARD | at("WV")),
        ("red 4 -> PA", WRITE | at("PA")),
        ("red 4 guard PA", WRITE | GUARD | at("PA")),
        ("guard red 4 in PA", WRITE | GUARD | at("PA")),
        ("red 4 FL colour change", WRITE | at("FL")),
        ("red 4 cross out DE", CROSS | at("DE")),
        ("red 4 DE crossed off", CROSS | at("DE")),
        ("red 4 in PA and in VA", WRITE | DUPE | at("PA") | at("VA") << 6),
        ("red 4 dupe PA VA guard", WRITE | DUPE | GUARD_SECOND | at("PA") | at("VA") << 6),
        ("red 4 PA & guard VA", WRITE | DUPE | GUARD_SECOND | at("PA") | at("VA") << 6),
        ("red 4 in", WRITE | at("IN")),
        ("red 4 in in", WRITE | at("IN")),
        ("red 4 in guard", WRITE | GUARD | at("IN")),
        ("red 4 x in", CROSS | at("IN")),
        ("red 4 in and oh", WRITE | DUPE | at("IN") | at("OH") << 6),
    ],
)
def test_a_move_is_read_as_people_type_it(text, move):
    assert parse_move(AMERICA, text) == (RED_4, move)


def test_other_spellings_of_colors():
    assert parse_die(AMERICA, "Clear 2") == parse_die(AMERICA, "wild 2") == 6 * 8 + 2
    assert parse_die(ODD, "grey 1") == parse_die(ODD, "gray 1")


def test_purple_is_the_wild_die_of_japan_alone():
    assert parse_die(built_in_map("japan"), "Purple 3") == 6 * 8 + 3
    assert parse_die(AMERICA, "purple 3") == 5 * 8 + 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "die is missing"),
        ("rde 4 PA", "Did you mean 'red'"),
        ("red PA", "1 to 6, not 'PA'"),
        ("red 7 PA", "1 to 6, not '7'"),
        ("red 4", "after the die comes a state"),
        ("red 4 Pensylvania", "Did you mean 'Pennsylvania'"),
        ("red 4 X", "state is missing"),
        ("red 4 guard", "state is missing"),
        ("red 4 guard PA and VA", "after each state"),
        ("red 4 X PA guard", "X cannot be guarded"),
        ("red 4 PA VA", "with a '\\+'"),
        ("red 4 PA + VA + MD", "exactly two"),
        ("red 4 dupe PA", "exactly two"),
        ("red 4 skip PA", "goes in no state"),
        ("red 4 skip guard", "spends no power"),
        ("red 4 in Wset Virginia", "Did you mean 'West Virginia'"),
        ("red 4 IN PA", "names Indiana"),
        ("red \u2463 PA", "'guard' after a circled state"),
        ("\u2463 red PA", "'guard' after a circled state"),
        ("red (4) PA", "'guard' after a circled state"),
        ("red 4 PA +", "exactly two"),
        ("red 4 PA + X VA", "never an X"),
        ("red 4 PA blue 2 MT", "comma is missing"),
        ("red 4 " + "PA " * 500, "too long"),
    ],
)
def test_a_slip_is_named(text, cause):
    with pytest.raises(NotationError, match=cause):
        parse_move(AMERICA, text)


def test_full_names_that_look_like_notation():
    place = ODD.states.index
    assert parse_move(ODD, "wild 1 planet x")[1] == WRITE | place("p")
    assert parse_move(ODD, "wild 1 X planet x")[1] == CROSS | place("p")
    assert parse_move(ODD, "wild 1 old guard")[1] == WRITE | place("q")
    assert parse_move(ODD, "wild 1 old guard guard")[1] == WRITE | GUARD | place("q")
    assert parse_move(ODD, "wild 1 u")[1] == WRITE | place("u")
    with pytest.raises(NotationError, match="Write r or s"):
        parse_move(ODD, "wild 1 twin")


@quick
@given(MAPS, st.data())
def test_every_move_survives_writing_and_reading(sheet_map, data):
    state = st.integers(0, len(sheet_map.states) - 1)
    first, second = data.draw(state), data.draw(state)
    dupe = WRITE | DUPE | first | second << 6
    forms = [SKIP, CROSS | first, WRITE | first, WRITE | GUARD | first]
    forms += [dupe | guards for guards in (0, GUARD, GUARD_SECOND, GUARD | GUARD_SECOND)]
    step = data.draw(st.integers(0, 6)) * 8 + data.draw(st.integers(1, 6))
    for move in forms:
        assert parse_move(sheet_map, move_text(sheet_map, step, move)) == (step, move)


WORDS = ["red", "wild", "7", "4", "²", "٤", "PA", "p", "Old", "guard", "+", "X", "skip", "-", "_"]
WORDS += ["in", "and", "dupe", "pass"]


@quick
@given(
    MAPS, st.sampled_from(["", "wild 3"]), st.lists(st.sampled_from(WORDS) | st.text(max_size=4))
)
def test_any_text_is_a_move_or_a_clear_error(sheet_map, start, words):
    try:
        step = parse_move(sheet_map, " ".join([start, *words]))
    except NotationError as error:
        assert "\x1b" not in str(error)
    else:
        assert parse_move(sheet_map, move_text(sheet_map, *step)) == step


@quick
@given(
    st.integers(-(2**63), 2**63 - 1) | st.integers(0, 2**18) | st.integers(WRITE, WRITE + 63),
    st.booleans(),
)
def test_every_integer_gets_an_explanation(move, poor):
    setup = make_setup(rules_of(guards=0, dupes=0, color_changes=0) if poor else rules_of())
    marks = {at("PA"): (1, False), at("GA"): (0, False), at("KY"): (6, True)}
    position = with_dice(filled_sheet(setup, marks), RED_4, 6 * 8 + 6)
    legal = move_fault(setup, position, move) == mechanics.LEGAL
    assert bool(explain_fault(AMERICA, setup, position, move)) != legal
    assert move_text(AMERICA, RED_4, move).startswith("red 4 ")
