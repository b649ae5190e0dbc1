import decimal

import pytest

from rollsim.errors import InputError
from rollsim.inputs.documents import parse_document
from rollsim.inputs.files import Sources


def document(text):
    return parse_document(text, "a.yaml", Sources(None))


def value(typed):
    return document(f"# note\ngames: {typed}").get("games")


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "2000",
            "2e3",
            "2.0e+3",
            "2E3",
            "2_000",
            "2,000",
            "2 000",
            "2'000",
            "2k",
            "2 K",
            '"2000"',
        ),
        *("+2000", "02000", "2000.0", "0.002M", "2 thousand", "２０００"),
    ],
)
def test_ways_to_write_a_whole_number(typed):
    assert value(typed).integer(1, 10**9) == 2000


def test_a_number_is_exact_whatever_precision_a_user_gave_to_decimal():
    with decimal.localcontext(prec=3):
        assert value("1234567").integer(0, 10**9) == 1_234_567
        assert value("0.12345").number(0, 1) == 0.12345


def test_large_whole_numbers_are_exact():
    assert value(2**63 - 1).integer(0, 2**63) == 2**63 - 1


@pytest.mark.parametrize(
    "typed",
    [
        *("0", "-5", "1.5", "2.000", "2,5", "20,00", "1,000 000", "2:4", "0x10", "true", "many"),
        *(".inf", "nan", "1e999", "1e99999999", "9" * 5000, "[1]", "{a: 1}", "", "1.000.000"),
    ],
    ids=lambda typed: typed[:12],
)
def test_anything_else_is_refused_with_the_key_and_the_range(typed):
    allowed = r"a\.yaml, line 2: 'games' must be a whole number from 1 to 10,000, not"
    with pytest.raises(InputError, match=allowed):
        value(typed).integer(1, 10_000)


@pytest.mark.parametrize(("typed", "meant"), [(".5", 0.5), ("1e-2", 0.01), ("−1.250", -1.25)])
def test_numbers(typed, meant):
    assert value(typed).number(-2, 2) == meant


@pytest.mark.parametrize("typed", ["0,5", "1,250", "nan", "1e999", "5000"])
def test_an_ambiguous_or_impossible_number_is_refused(typed):
    with pytest.raises(InputError, match="must be a number from 0 to 2000"):
        value(typed).number(0, 2000)


def test_truth_values():
    assert [value(typed).boolean() for typed in ("no", "off", "False", "'NO'")] == [False] * 4
    assert [value(typed).boolean() for typed in ("yes", "ON", "true")] == [True] * 3
    with pytest.raises(InputError, match="must be true or false, not 'maybe'"):
        value("maybe").boolean()


@pytest.mark.parametrize("typed", ['"a\\nb"', '"a\\e[0m"', "a" * 101, "''", "[a]"])
def test_a_name_is_one_short_line(typed):
    with pytest.raises(InputError, match="'games' must be"):
        value(typed).name()


def test_a_choice_is_forgiving_and_suggests():
    assert value("Rolling America").choice(["rolling-america"]) == "rolling-america"
    with pytest.raises(InputError, match=r"unknown policy 'gredy'\. Did you mean 'greedy'"):
        value("gredy").choice(["random", "greedy"], "policy")


def test_one_item_needs_no_list():
    found = [[item.text() for item in value(typed).items()] for typed in ("a", "[a, b]", "", "~")]
    assert found == [["a"], ["a", "b"], [], []]


def test_fields_are_found_under_their_proper_names():
    typed = document("Voluntary-X: no\nseed: null\nname: null")
    fields = typed.fields(["voluntary_x", "seed", "name"])
    assert {key: node.text() for key, node in fields.items()} == {
        "voluntary_x": "no",
        "name": "null",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("games: 1\nGames: 2", "line 2: 'games' is given twice, on line 1 and line 2"),
        ("games: 1\npolices: a", "line 2: unknown key 'polices'. Did you mean 'policies'"),
        ("policies: a", "'games' is missing"),
        ("{games:1}", "'games:1' needs a space after its colon"),
    ],
)
def test_faults_among_fields(text, message):
    with pytest.raises(InputError, match=message):
        document(text).fields(["games", "policies"], required=["games"])


def test_only_a_newer_format_is_refused():
    document("format_version: 1").check_format_version()
    with pytest.raises(InputError, match=r"format version 2 is newer.*Upgrade"):
        document("Format Version: 2").check_format_version()
