import json
from dataclasses import replace
from itertools import pairwise

import pytest
import yaml

from rollsim.errors import InputError
from rollsim.games.america.rules.sheet_map import built_in_map, read_map
from rollsim.inputs.documents import parse_document
from rollsim.inputs.files import Sources

CLEAN = """\
name: isles
regions:
  red:
    NO: [ON, B]
    ON: [NO]
  blue: {B: [NO]}
  green: {C: []}
  yellow: {D: []}
  orange: {E: []}
  purple: {010: []}
labels: {NO: Norway, B: Île de Bréhat}
drawing: |
  ON NO B
  C  D  ..
  E  .. 010
"""


@pytest.fixture
def load(tmp_path):
    def load(content, setting="isles.yaml"):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "isles.yaml").write_bytes(data)
        document = parse_document(f"map: {setting}", "experiment.yaml", Sources(tmp_path))
        return read_map(document.get("map"))

    return load


def borders(sheet_map):
    names = sheet_map.states
    return {(names[a], names[b]) for a, others in enumerate(sheet_map.neighbors) for b in others}


@pytest.mark.parametrize(("name", "states", "count"), [("america", 50, 106), ("japan", 47, 92)])
def test_the_built_in_maps(name, states, count):
    assert len(built_in_map(name).states) == states
    assert len(borders(built_in_map(name))) == 2 * count


def test_states_touch_in_the_drawing_of_america_exactly_where_they_are_neighbors():
    america = built_in_map("america")
    lines = [*america.drawing, *zip(*america.drawing, strict=True)]
    touching = {
        (america.states[a], america.states[b])
        for line in lines
        for pair in pairwise(line)
        for a, b in (pair, pair[::-1])
        if a != b and min(pair) >= 0
    }
    assert touching == borders(america)


def test_a_map_is_read_as_typed(load):
    isles = load(CLEAN)
    assert isles.states == ("NO", "ON", "B", "C", "D", "E", "010")
    assert isles.region_of == (0, 0, 1, 2, 3, 4, 5)
    assert isles.neighbors == ((1, 2), (0,), (0,), (), (), (), ())
    assert isles.labels[:3] == ("Norway", "ON", "Île de Bréhat")
    assert isles.drawing == ((1, 0, 2), (3, 4, -1), (5, -1, 6))


VARIANTS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "document start": "---\n" + CLEAN,
    "JSON": json.dumps(yaml.load(CLEAN, yaml.BaseLoader), indent="\t"),
    "case of keys": CLEAN.replace("regions", "Regions").replace("labels", "LABELS"),
    "case of neighbors": CLEAN.replace("[ON, B]", "[on, b]").replace("C  D", "c  d"),
    "one neighbor without a list": CLEAN.replace("ON: [NO]", "ON: NO"),
    "a list without brackets": CLEAN.replace("[ON, B]", "ON, B"),
    "a list without commas": CLEAN.replace("[ON, B]", "[ON B]"),
    "a neighbor twice": CLEAN.replace("[ON, B]", "[B, ON, B,]"),
    "no neighbors left empty": CLEAN.replace("{C: []}", "{C: }").replace("{D: []}", "{D: null}"),
    "curly quotes": CLEAN.replace("Norway", "“Norway”"),
    "a ragged drawing": CLEAN.replace("D  ..", "D").replace("E  ..", "E\t."),
    "a format version": CLEAN + "format_version: 1\n",
    "an empty name": CLEAN.replace("name: isles", "name:"),
    "no name": CLEAN.replace("name: isles\n", ""),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_everyday_variants_give_the_same_map(load, variant):
    assert load(VARIANTS[variant]) == load(CLEAN)


def with_more_states(count):
    more = ", ".join(f"S{number}: []" for number in range(count))
    return CLEAN.partition("drawing")[0].replace("010: []", f"010: [], {more}")


FAULTS = [
    (CLEAN.replace("ON: [NO]", "ON: []"), "line 4: a one-way border: 'NO' lists 'ON'"),
    (CLEAN.replace("[ON, B]", "[ONN, B]"), "line 4: 'ONN', a neighbor of 'NO', .* mean 'ON'"),
    (CLEAN.replace("{C: []}", "{C: [], b: []}"), "line 7: 'b' is both a state in blue .* in green"),
    (CLEAN.replace("{C: []}", "{C: [], C: []}"), "line 7: 'C' is given twice"),
    (with_more_states(58), "line 10: the map has 65 states, and the limit is 64. .*'S57'"),
    (CLEAN.replace("{C: []}", "{C: [C]}"), "line 7: 'C' lists itself"),
    (CLEAN.replace("  green: {C: []}\n", ""), "exactly six regions.* not 5"),
    (CLEAN.replace("{C: []}", "{}"), "line 7: the region 'green' is empty"),
    (CLEAN.replace("{C: []}", "[C]"), "line 7: 'green' must be a mapping"),
    (CLEAN.replace("{C: []}", "{New York: []}"), "'New York' must be a single word.*'labels'"),
    (CLEAN.replace("{C: []}", "{C+: []}"), "'C\\+' must be a single word"),
    (CLEAN.replace("{C: []}", "{X: []}"), "'X' has a meaning in records"),
    (CLEAN.replace("green:", "Wild:"), "'Wild' has a meaning in records"),
    (CLEAN.replace("green:", "RED:"), "'RED' is both a region"),
    (CLEAN.replace("{NO: Norway", "{Q: Norway"), "line 11: 'Q', under 'labels', is not a state"),
    (CLEAN.replace("{NO: Norway", "{b: Norway"), "line 11: 'B' is given twice"),
    (CLEAN.replace("C  D", "C  Q"), "'Q', in the drawing, is not a state"),
    (CLEAN.replace("C  D", "C  C"), "the drawing leaves out 'D'"),
    (CLEAN + "  " + ".. " * 101, "the drawing is too large. The limit is 100"),
    (CLEAN.replace("regions", "regoins"), "line 2: unknown key 'regoins'. Did you mean 'regions'"),
    (CLEAN.replace("  green", "\tgreen"), "line 7: a tab is used as indentation"),
    (CLEAN + "format_version: 2\nrivers: []", "format version 2 is newer"),
    ("name: isles", "'regions' is missing"),
    ("", "the file is empty"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named_with_its_file(load, content, message):
    with pytest.raises(InputError, match=rf"^isles\.yaml.*{message}"):
        load(content)


def test_64_states_are_allowed(load):
    assert len(load(with_more_states(57)).states) == 64


def test_a_map_is_named_or_a_path(load):
    assert load("", "JAPAN") is built_in_map("japan")
    assert load(CLEAN, ".\\isles.yaml").states == load(CLEAN).states
    with pytest.raises(InputError, match=r"line 1: unknown map 'amerika'\. Did you mean 'america'"):
        load("", "amerika")
    with pytest.raises(InputError, match=r"experiment\.yaml, line 1: other\.yaml: no such file"):
        load("", "other.yaml")


def test_the_shape_hash_follows_borders_and_regions_but_not_names(load):
    isles = load(CLEAN)
    assert load(CLEAN.replace("ON", "ONT").replace("red", "pink")).shape_hash == isles.shape_hash
    assert replace(isles, neighbors=((),) * 7).shape_hash != isles.shape_hash
    assert replace(isles, region_of=(0, 1, 1, 2, 3, 4, 5)).shape_hash != isles.shape_hash
