import ast
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import int64

from rollsim.compiled.calls import entry_address
from rollsim.compiled.jit import kernel
from rollsim.compiled.structs import layout, local, new_struct
from rollsim.engine.any_game import GAME
from rollsim.engine.conditions import AUTO, NO, YES, StepTable
from rollsim.engine.fact_reader import BATCH
from rollsim.engine.facts import FactList, Vocabulary
from rollsim.engine.reading import READING, begin, outcome
from rollsim.errors import InputError
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources

NAMES = ("round", "stuck", "guards_left")
CASES = np.array([(r, s, g) for r in range(1, 7) for s in (0, 1) for g in range(4)])


facts = FactList()


@facts.add
def round(_setup, case):
    return case.values[0]


@facts.add
def stuck(_setup, case):
    return case.values[1]


@facts.add
def guards_left(_setup, case):
    return case.values[2]


FACTS = Vocabulary(facts)
CASE = layout(values=(np.int64, len(NAMES)))


@kernel
def evaluate(game, steps_at, start, cases_at, outcomes):
    for case in range(len(outcomes)):
        reading = local(READING)
        begin(reading, game, cases_at + 24 * case, steps_at)
        outcomes[case] = outcome(reading, start)


def parse(text, sources=None):
    node = from_python({"guard_when": text}, "a", sources).get("guard_when")
    return parse_condition(node, FACTS.names, may_be_auto=True)


def outcomes(text, sources=None):
    steps, found = StepTable(FACTS, {}), np.zeros(len(CASES), np.int64)
    start, rows = steps.add(parse(text, sources)), steps.array
    game = new_struct(GAME)
    game["read_fact"] = entry_address(FACTS.reader, int64, CASE, int64, BATCH)
    evaluate(game, rows.ctypes.data, start, CASES.ctypes.data, found)
    return found.tolist()


def as_python_reads(text):
    code = compile(text, "condition", "eval")
    return [
        YES if eval(code, dict(zip(NAMES, case, strict=True))) else NO for case in CASES.tolist()
    ]


SINGLES = st.sampled_from(NAMES) | st.integers(-1, 6).map(str)
SUMS = st.sampled_from(["{} + {}", "{} - {}", "({} - {})", "round - ({} + {})", "-stuck + {} -1"])
OPERANDS = SINGLES | st.builds(str.format, SUMS, st.sampled_from(NAMES), SINGLES)
COMPARED = st.builds("{} {}".format, st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]), OPERANDS)
TESTS = st.one_of(
    st.builds(lambda left, rest: " ".join([left, *rest]), OPERANDS, st.lists(COMPARED, max_size=2)),
    st.builds(
        "{} {} [{}]".format,
        OPERANDS,
        st.sampled_from(["in", "not in"]),
        st.lists(OPERANDS, min_size=1, max_size=3).map(", ".join),
    ),
)
EXPRESSIONS = st.recursive(
    TESTS,
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner),
        st.builds(str.format, st.sampled_from(["not {}", "({})", "not ({})"]), inner),
    ),
    max_leaves=8,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(EXPRESSIONS)
def test_an_expression_means_what_it_means_in_python(text):
    stored = Sources(None)
    assert outcomes(text, stored) == as_python_reads(text)
    assert parse(parse(text, stored).as_setting(), stored) == parse(text, stored)


@settings(max_examples=300)
@given(EXPRESSIONS)
def test_just_a_bare_number_among_and_and_or_is_refused(text):
    joined = [
        part
        for node in ast.walk(
            ast.parse(re.sub(r"(^|[(\[] ?|, |[<>=] |and |or |not )-(?=\d)", r"\1", text))
        )
        if isinstance(node, ast.BoolOp | ast.UnaryOp)
        for part in ast.iter_child_nodes(node)
    ]
    is_joined = " and " in text or " or " in text
    if is_joined and any(isinstance(part, ast.Constant) for part in joined):
        with pytest.raises(InputError, match="stands alone"):
            parse(text)
    else:
        assert outcomes(text) == as_python_reads(text)


@pytest.mark.parametrize(("number", "truth"), [("-3", "true"), ("--3", "true"), ("--0", "false")])
def test_a_signed_number_that_stands_alone_is_refused(number, truth):
    with pytest.raises(InputError, match=f"{number} stands alone, so it would always be {truth}"):
        parse(f"stuck and {number}")


WORDS = [*NAMES, "and", "or", "not", "in", "auto", ">=", "2.5", *"()[],<=!-1'“≥é_²"]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=12))
def test_any_text_is_understood_or_refused_by_name(text):
    try:
        assert set(outcomes(text)) <= {YES, NO, AUTO}
    except InputError as error:
        assert "guard_when" in str(error)


@pytest.mark.parametrize(
    "typed",
    [
        "“round ≥ 5 AND stuck”",
        "`Round>=5 && STUCK`",
        "round => 5\n  and stuck = true",
        "true and round >= 5 and (stuck or false)",
        "# late\nround >= 5\n  # and only\nand stuck",
        "!(round ≤ 4 || stuck ≠ 1)",
        "round in (5, 6,) and stuck and Guards-Left in {0, 1, 2, 3}",
    ],
)
def test_conditions_as_people_paste_them(typed):
    assert outcomes(typed) == as_python_reads("round >= 5 and stuck")


@pytest.mark.parametrize(
    ("typed", "setting", "expected"),
    [("Always", "always", YES), (True, "always", YES), ("no", "never", NO), ("AUTO", "auto", AUTO)],
)
def test_keywords(typed, setting, expected):
    assert parse(typed).as_setting() == setting
    assert set(outcomes(typed)) == {expected}


FAULTS = [
    ("rund >= 5", "unknown name 'rund'. Did you mean 'round'.*round, stuck, guards_left"),
    ("round >=", "after '>=', but found nothing. Valid names: round, stuck, guards_left"),
    ("open('x')", "unknown name 'open'.*round, stuck, guards_left"),
    ("round > 2.5", "a whole number after '>', but found '2.5'"),
    ("round * 2 > 2", "found '\\*'"),
    ("round == 1 or 6", r"always be true\. Did you mean 'round in \[1, 6\]'"),
    ("stuck and (round = 1 || 2 || (6))", r"'round in \[1, 2, 6\]'"),
    ("round != 1 and 6 or 3 < round", r"'round not in \[1, 6\]'"),
    ("stuck and not 0", "always be false. Compare it with a name"),
    ("(stuck", "expected '\\)'"),
    ("round in 1", "a list such as"),
    ("stuck or " * 200 + "stuck", "too long. The limit is 1,000"),
    ("(" * 400 + "stuck" + ")" * 400, "too deep. The limit is 20"),
    ("round in [" + "1," * 129 + "]", "too many comparisons. The limit is 128"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_the_longest_condition_fits_its_record():
    text = "round in [" + "9," * 127 + "2]"
    assert outcomes(text) == as_python_reads("round == 2")
