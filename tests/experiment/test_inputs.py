"""Experiments as people type them."""

import json
from pathlib import Path

import pytest

import rollsim
from rollsim.errors import InputError
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment

CLEAN = """game: rolling-america
games: 2000
seed: 10
rules: {guards: 3, voluntary_x: false}
policies: [greedy]
"""


def loaded(content):
    Path("e.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_experiment("e.yaml")


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def heuristic(condition):
    return changed(
        "[greedy]", f"\n  - policy: heuristic\n    params:\n      guard_when: {condition}"
    )


AS_JSON = {
    "game": "rolling-america",
    "games": 2000,
    "seed": 10,
    "rules": {"guards": 3, "voluntary_x": False},
    "policies": ["greedy"],
}


@pytest.mark.parametrize(
    "content",
    [
        *(changed("2000", n) for n in ("2e3", "2.0e+3", "2_000", "2,000", "2 000", "2k", '"2000"')),
        changed("10", "010"),
        *(changed("false", word) for word in ("no", "off", "False")),
        changed("game: rolling-america", "Game: Rolling America"),
        changed("greedy", "GREEDY"),
        changed("voluntary_x", "colour_changes: 3, voluntary-x"),
        changed("[greedy]", "greedy"),
        changed("[greedy]", "[{name: greedy}]"),
        CLEAN + "sweep:\ncases:\nstudies: []\ntables:\n",
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\u00a0"),
        "---\n" + CLEAN,
        json.dumps(AS_JSON),
        json.dumps(AS_JSON, indent="\t"),
    ],
)
def test_the_same_as_the_clean_file(here, content):
    assert loaded(content).resolved == loaded(CLEAN).resolved
    assert loaded(content).games == 2000


@pytest.mark.parametrize("typed", ["“round >= 5 and stuck”", "round ≥ 5 AND stuck"])
def test_a_pasted_condition(here, typed):
    def scores(condition):
        experiment = loaded(heuristic(condition))
        return play(experiment.cells[0].table, 1, 0, 50).scores.tolist()

    assert scores(typed) == scores("round >= 5 and stuck") != scores("round >= 7 and stuck")


@pytest.mark.parametrize("name", ["no", "2026-12-25", "1.10", "Zürich café", "null"])
def test_a_name_stays_as_typed(here, name):
    assert loaded(f"{CLEAN}name: {name}").name == name


BEARS = "game: rolling-bears\npolicies: [greedy]\n"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
TEN = str(list(range(1, 11)))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN + "games: 5", ["games", "line 2", "line 6"]),
        (changed("policies", "polices"), ["line 5", "polices", "'policies'"]),
        (changed("guards", "gaurds"), ["line 4", "gaurds", "'guards'"]),
        (changed("greedy", "gredy"), ["line 5", "gredy", "'greedy'"]),
        *((changed("2000", n), ["line 2", "games", "from 1"]) for n in ("0", "-5", "1.5", "2.000")),
        *((changed("3", n), ["line 4", "guards", "0 to 99"]) for n in ("-1", "true")),
        (CLEAN + "players: 100", ["line 6", "players", "1 to 99"]),
        (BEARS, ["variant"]),
        (BEARS + "rules: {variant: wuppertal, guards: 3}", ["line 3", "guards"]),
        (
            BEARS + "rules: {color_bonus: {4: 9}}\nsweep: {rules.variant: [hollandica, wuppertal]}",
            ["line 3", "color_bonus"],
        ),
        (CLEAN + "sweep: {rules.guards: [2:4]}", ["line 6", "rules.guards"]),
        (CLEAN + "sweep: {rules.gaurds: [1]}", ["line 6", "rules.gaurds", "'rules.guards'"]),
        (CLEAN + "sweep: {guards: [1]}", ["'rules.guards'"]),
        (CLEAN + "sweep: {rules.guards: []}", ["empty"]),
        (CLEAN + "sweep: {rules.guards: [1, 01]}", ["twice"]),
        (CLEAN + "sweep: {rules.guards: [1]}\ncases: {a: {rules.guards: 2}}", ["both"]),
        (CLEAN + "sweep: {players: [2]}\ntables: [[greedy]]", ["'tables' sets"]),
        (changed("3", "many") + "sweep: {rules.guards: [1]}", ["line 4", "many"]),
        (heuristic('"rund >= 5"'), ["line 8", "rund", "round", "dice_left"]),
        (heuristic('"round >="'), ["line 8", "guards_left"]),
        (heuristic("\"open('x')\""), ["line 8", "open", "stuck"]),
        (changed("greedy", "greedy, Greedy"), ["two policies", "greedy"]),
        (changed("greedy", "{policy: greedy, params: {a: 1}}"), ["no parameters"]),
        (changed("greedy", "gone.py"), ["line 5", "gone.py", "no such file"]),
        (changed("[greedy]", "[]"), ["policies"]),
        (CLEAN + "tables: [[greedy, nobody]]", ["line 6", "nobody"]),
        (CLEAN + "baseline: nobody", ["line 6", "nobody"]),
        (BEARS + "rules: {variant: wuppertal}\ntables: [[greedy]]", ["2 to 4"]),
        (BEARS + "rules: {variant: wuppertal}\nstudies: [powers]", ["does not apply", "balance"]),
        (CLEAN + "precision: 0", ["precision"]),
        (CLEAN + "format_version: 2\nnovelty: 1", ["newer", "Upgrade"]),
        *((f"{CLEAN}name: {name}", ["not a path"]) for name in ("../elsewhere", "a\\b", "..")),
        ("game: rolling-america\nrules:\n\tguards: 3", ["line 3", "tab"]),
        ("", ["empty"]),
        ("- game", ["list"]),
        (BOMB, ["limit"]),
        (CLEAN + "cases: " + "[" * 5000, ["limit"]),
        (
            f"{CLEAN}sweep: {{players: {TEN}, rules: {{guards: {TEN}, dupes: {TEN}, "
            f"rounds: {TEN}, color_changes: {TEN}}}}}",
            ["too many cells", "10,000"],
        ),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_bad_input_is_explained_and_writes_nothing(cli, here, content, words):
    Path("e.yaml").write_text(content, "utf-8")
    message = cli("run", "e.yaml", status=2).stderr
    for word in ["e.yaml", *words]:
        assert word in message
    assert [path.name for path in here.iterdir()] == ["e.yaml"]


def test_a_folder_a_missing_file_and_a_bad_option(cli):
    assert "folder" in cli("run", ".", status=2).stderr
    assert "no such file" in cli("run", "gone.yaml", status=2).stderr
    Path("e.yaml").write_text(CLEAN)
    assert "games" in cli("run", "e.yaml", "--games", "1.5", status=2).stderr


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Users\me\p.py",
        r"C:\new\table.py",
        r"my\robot.py",
        r"\\nas\a.py",
        r"a\_b.py",
        "C:\\new\\",
    ],
)
@pytest.mark.parametrize("word", ["greedy", "guards: 3"])
def test_backslashes_in_double_quotes_are_named(here, path, word):
    typed = f'"{path}"' if word == "greedy" else f'map: "{path}"'
    with pytest.raises(InputError, match=r"line [45]: the backslashes in .* forward slashes"):
        loaded(changed(word, typed))


def test_backslashes_are_blamed_only_where_they_escape(here):
    for typed in r"'C:\new\table.py'", r'"C:\\new\\table.py"', r'"J\u00fcrgen.py"':
        with pytest.raises(InputError, match="no such file"):
            loaded(changed("greedy", typed))
    with pytest.raises(InputError, match="backslashes"):
        load_experiment(AS_JSON | {"policies": ["C:\new\table.py"]})


def test_a_drawing_may_hold_a_comment_and_a_state_named_like_one(here):
    regions = "".join(f"  r{n}: {{'#{n}': []}}\n" for n in range(6))
    Path("m.yaml").write_text(f"regions:\n{regions}drawing: |\n  #0 #1 #2\n  #3 #4 #5\n  # note\n")
    rules = loaded(changed("guards: 3", "map: m.yaml")).cells[0].table.rules
    assert rules["map"].drawing == ((0, 1, 2), (3, 4, 5))


def test_a_stored_bare_number_keeps_its_meaning(cli, no_pictures, monkeypatch):
    for name, condition in ("bare", "number == 1 or 6"), ("true", "always"):
        Path(f"{name}.yaml").write_text(heuristic(condition))
        with monkeypatch.context() as as_released:
            as_released.setattr("rollsim.inputs.files.Sources.is_stored", True)
            cli("run", f"{name}.yaml", "--games", 20)
    assert "number in [1, 6]" in cli("run", "bare.yaml", status=2).stderr
    cli("report", "reports/bare")
    assert len(rollsim.load("reports/bare").summary) == 1
    assert cli("replay", "reports/bare", 3).stdout == cli("replay", "reports/true", 3).stdout
