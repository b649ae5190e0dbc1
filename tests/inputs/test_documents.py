import json
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.errors import InputError
from rollsim.inputs.documents import from_python, parse_document, read_document
from rollsim.inputs.files import Sources


def parse(text):
    return parse_document(text, "a.yaml", Sources(None))


def plain(node):
    if node.is_mapping:
        return {key.text(): plain(value) for key, value in node.pairs()}
    return [plain(item) for item in node.items()] if node.is_list else node.value


@pytest.mark.parametrize("typed", ["no", "010", "2e3", "2:4", "1.10", "2026-12-25", "Zürich", "~"])
def test_a_scalar_stays_as_typed(typed):
    assert plain(parse(f"key: {typed}")) == {"key": typed}


@pytest.mark.parametrize(
    "text",
    [
        "a: [b, c d]",
        "```yaml\na: [b, c d]\n```\n",
        "---\na: [b, c d]\n...\n",
        "%YAML 1.2\n---\na: [b, c d]\n---\n",
        "  a:\n  - b  # note\n\t\n\t# note\n  - c d\t\n",
        "a:\t[b,\tc d,]",
        "a:\n  -\tb\n  -\t c d",
        '{\n\t"a":["b",\n\t\t"c d"]\n}',
        "“a”: [‘b’, „c d“]",
        "a:\n  - “b”  # note\n  - “c d”",
    ],
)
def test_ways_to_write_one_document(text):
    assert plain(parse(text)) == {"a": ["b", "c d"]}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [('"x, “y”, z"', "x, “y”, z"), ("the “x” rule", "the “x” rule"), ("“a # b: c”", "a # b: c")],
)
def test_curly_quotes_count_only_around_a_whole_value(typed, meant):
    assert plain(parse(f"key: {typed}")) == {"key": meant}


SCALARS = [
    "|\n  # first\n  a\n    # deeper\n  # last\n",
    ">\n  a\n  # b\n\n  c\n",
    "|+\n  a\n     \n  \t\n  \t# b\n  -\tc\n  ```\n\n",
    "|2-\n    a: “b”\n  # c\n",
    "|-\n  - ‘c’\n  “d”\n",
    '"a\n  -\tb, “c”,\n  \t# d\n  “e”\n```\n  f"\n',
    "'a\n  -\tb\n  c: ‘d’\n  \\ud83c\\udfb2'\n",
]


@pytest.mark.parametrize("scalar", SCALARS)
@pytest.mark.parametrize("around", ["{}", "```yaml\n“é🎲”: ‘x’\n\t# note\nb:\n-\t“c”\n{}```\n"])
def test_block_and_quoted_text_is_read_as_yaml_says(scalar, around):
    expected = yaml.safe_load(f"key: {scalar}")["key"]
    assert plain(parse(around.format(f"key: {scalar}")))["key"] == expected


def test_stray_white_space_in_a_block_is_still_forgiven():
    assert plain(parse("a: |\n     \n  b\n\t\n  c\n\t# note\n")) == {"a": "\nb\n\nc\n"}


def test_a_comment_that_yaml_cannot_read_as_part_of_a_block_is_left_out():
    assert plain(parse("a: |\n  \t# note\nb: c\n")) == {"a": "", "b": "c"}


def test_escaped_emoji_are_joined_only_where_they_are_escapes():
    pair = r"\ud83c\udfb2"
    found = plain(parse(f"""{{a: "\\\\{pair}", b: '{pair}', c: {pair}}}"""))
    assert found == {"a": "\\🎲", "b": pair, "c": pair}


_TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
_KEYS = _TEXT.map(str.strip).filter(bool)
_DATA = st.recursive(
    _TEXT, lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner), max_leaves=6
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(_DATA, st.sampled_from([None, 2, "\t"]))
def test_json_reads_as_json_does(data, indent):
    assert plain(parse(json.dumps({"key": data}, indent=indent))) == {"key": data}


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text("ab1 \n\t:-,[]{}&*!|>'\"“”#%?<\\\x07\x85\u2028", max_size=24))
def test_any_text_is_read_or_refused_with_its_file(text):
    try:
        assert isinstance(plain(parse(text)), dict)
    except InputError as error:
        assert str(error).startswith("a.yaml")


def test_anchors_and_merges():
    text = "base: &base {a: 1, b: 2}\nown: {b: 3, <<: *base}\nagain: *base"
    base = {"a": "1", "b": "2"}
    assert plain(parse(text)) == {"base": base, "own": {"a": "1", "b": "3"}, "again": base}


def test_values_know_their_lines_and_find_files_beside_their_own(tmp_path):
    (tmp_path / "a.yaml").write_text("# note\nfiles:\n  - absent.txt\n\n  - b.txt\n")
    (tmp_path / "b.txt").write_text("content")
    absent, present = read_document(tmp_path / "a.yaml").get("files").items()
    assert (present.line, present.read_file()) == (5, "content")
    with pytest.raises(InputError, match=r"a\.yaml, line 3: absent\.txt: no such file"):
        absent.read_file()


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
ALIAS_TOWER = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 30))
FAULTS = [
    ("games: 1\nseed: 2\ngames: 3", "line 3: 'games' is given twice, on line 1 and line 3"),
    ("rules:\n\tguards: 3", "line 2: a tab is used as indentation"),
    ("rules:\n  guards: 3\n\tdupes: 3", "line 3: a tab is used as indentation"),
    ("# only a note\n", "the file is empty"),
    ("- a\n- b", "the top level is a list"),
    ("hello", "the top level is plain text"),
    ("a: 1\n---\nb: 2", "line 3: a second document"),
    ("a: [1, 2\nb: 3", "line 2: this is not valid YAML .*starts on line 1"),
    ("game: x\ngames:2000\nseed: 1", "line 2: 'games:2000' needs a space after its colon"),
    ("games:2000\n\nseed: 1", "line 1: 'games:2000' needs a space after its colon"),
    ("é: 1\nb: \x07", "line 2: there is a control character"),
    ("a: *b", r"\*b names no earlier anchor"),
    ("a: &a [*a]", r"\*a names no earlier anchor"),
    ("a: !!python/name:os.getcwd", "the tag .* is not supported"),
    ("[a]: 1", "must be text"),
    ('// note\n{"a": 1,\n "b": 2}', "line 1: a comment starts with '#'"),
    ('{"a": "b", /* note */\n "c": 2}', "line 1: a comment starts with '#'"),
    ('"a\\nb": 1\n"a\\nb": 2', r"line 2: 'a\\nb' is given twice"),
    ("a: " + "[" * 500_000, "too deep. The limit is 20"),
    (ALIAS_TOWER, "nesting is too deep"),
    (ALIAS_BOMB, "too many values.*100,000"),
    ("a: [" + "1," * 200_000 + "]", "too many values"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=rf"^a\.yaml.*{message}"):
        parse(text)


def test_python_values_pass_the_same_checks():
    data = {"n": 1e6, "on": np.True_, "sweep": np.arange(2), "file": Path("a"), "set": {*"dcba"}}
    fields = from_python(data | {"none": None, "text": "null"}).fields([*data, "none", "text"])
    assert fields["n"].integer(1, 10**6) == 10**6
    assert fields["on"].boolean() is True
    assert [item.integer(0, 9) for item in fields["sweep"].items()] == [0, 1]
    assert (fields["file"].text(), fields["text"].text()) == ("a", "null")
    assert plain(fields["set"]) == list("abcd")
    assert "none" not in fields


def test_endless_python_values_are_refused():
    loop = {}
    loop["self"] = loop
    with pytest.raises(InputError, match="too deep"):
        from_python(loop)
    with pytest.raises(InputError, match="too many"):
        from_python({"sweep": range(10**12)})
