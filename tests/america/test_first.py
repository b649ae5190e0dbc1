"""`first`, which orders a turn's two dice, as a habit and as a question's option."""

import re
from pathlib import Path

import pytest

from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.rules.position import WILD
from rollsim.simulation.forks import BRANCH, FORK
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment
from tests.america.plain_facts import position_facts
from tests.america.policy_bench import Seated
from tests.questions.test_known_answers import answer, asked
from tests.running import experiment_file, rows_of

TWIN = [{"avoid": "power"}, {"least": "options_lost"}]
SOLO = {"game": "rolling-america"}
COUNTING = """
from rollsim.america import cross, skip, write

MEMORY = {"seen": 0}

def choose(sheet, die, params, memory):
    memory.seen += 1
    places = sheet.fits(die)
    if places:
        return write(places[memory.seen % len(places)])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
"""


def turns_of(seated, games):
    """Each turn's round, and its dice as (color, number) in the order played."""
    for game in range(games):
        dice = [divmod(die, 8) for die, _ in seated.log(game)]
        yield from ((n // 6 + 1, dice[n], dice[n + 1]) for n in range(0, 48, 2))


def as_drawn(seated, games):
    for game in range(games):
        states = (s.position for s, move in seated.match.steps(game) if move != NO_MOVE)
        yield from (divmod(int(each["die"]), 8) for each in states if each["other"])


def test_the_earliest_line_that_tells_the_dice_apart_decides():
    lines = [{"first": "wild", "when": "round > 2"}, *TWIN, {"first": "number in [1, 6]"}]
    seated = Seated("playbook", habits=lines)
    for (number, *dice), drawn in zip(turns_of(seated, 20), as_drawn(seated, 20), strict=True):
        ranks = [(number > 2 and die[0] == WILD, die[1] in (1, 6), die == drawn) for die in dice]
        assert ranks[0] > ranks[1]


@pytest.mark.parametrize("policy", ["heuristic", "expert", "search"])
def test_a_policy_with_judgment_obeys(policy):
    more = {"budget": 100} if policy == "search" else {}
    seated = Seated(policy, habits=[{"first": "number > other_number"}], **more)
    assert all(one[1] >= other[1] for _, one, other in turns_of(seated, 3))


def test_each_die_is_judged_by_its_own_facts():
    seated, told_apart = Seated("playbook", habits=[{"first": "stuck"}, *TWIN]), 0
    for game in range(8):
        dice = [divmod(die, 8) for die, _ in seated.log(game)]
        for index, sheet, *_ in (step for step in seated.steps(game) if step[0] % 2 == 0):
            one, other = (
                position_facts(sheet, index, die, None, set())["stuck"]
                for die in dice[index : index + 2]
            )
            assert one >= other
            told_apart += one > other
    assert told_apart > 10


def test_an_order_costs_a_policy_that_plans_both_dice_almost_nothing():
    ordered = Seated("expert", habits=[{"first": "number > other_number"}]).scores(400)
    assert (ordered == Seated("expert").scores(400)).mean() > 0.5


def test_a_change_of_order_still_obeys_guard_when():
    seated = Seated("heuristic", guard_when="stuck", habits=[{"first": "fits > 1"}])
    for game in range(60):
        for index, sheet, color, number, move in seated.steps(game):
            if move[0] == "write" and sheet.cost(color, move[1:])["guards"]:
                assert position_facts(sheet, index, (color, number), None, set())["stuck"]


def test_asking_a_policy_file_again_leaves_its_own_game_alone(here):
    Path("counting.py").write_text(COUNTING, "utf-8")
    question = asked(SOLO | {"policies": "counting.py"}, "always", {"wild": {"first": "wild"}})
    played, rows, _ = next(question.forkings(1)).play(0, 30)
    assert (rows[:, BRANCH] != FORK).any()
    assert played.scores.tolist() == play(question.table, 1, 0, 30).scores.tolist()


@pytest.mark.parametrize("policy", ["greedy", "heuristic"])
def test_an_option_as_a_habit_is_what_a_separate_experiment_finds(policy):
    options = {"wild": {"first": "wild"}, "tight": {"first": "fits <= 1"}}
    base, lines = ("heuristic", []) if policy == "heuristic" else ("playbook", TWIN)
    policies = [
        {"name": name, "policy": base, "params": {"habits": [line, *lines]}}
        for name, line in (options | {"own": {"first": "never"}}).items()
    ]
    cells = load_experiment(SOLO | {"policies": policies}).cells
    wild, tight, own = (play(cell.table, 1, 0, 200).scores.mean() for cell in cells)
    found = answer(asked(SOLO | {"policies": policy}, "always", options), 200)
    assert found.habit.difference(1, 0).mean == pytest.approx(tight - wild)
    assert found.habit.difference(2, 0).mean == pytest.approx(own - wild)
    assert len({wild, tight, own}) == 3


def test_a_question_arises_where_just_one_die_meets_the_condition():
    options = {"wild": {"first": "wild"}, "plain": {"first": "not wild"}}
    found = answer(asked(SOLO | {"policies": "greedy"}, "always", options), 50)
    greedy = Seated("greedy")
    greedy.match.dice_seed = next(found.asked.forkings(1)).match.dice_seed
    wilds = sum(WILD in (one[0], other[0]) for _, one, other in turns_of(greedy, 50))
    assert found.once.samples == wilds


@pytest.mark.parametrize(
    "typed", ["First: WILD OR in-bag == Blue", "first: “wild or in_bag == blue”"]
)
def test_it_may_be_typed_in_many_ways(here, typed):
    def scores(line):
        habits = f"habits:\n    - {line}\n    - least: options_lost"
        text = f"game: rolling-america\npolicies:\n- policy: playbook\n  params:\n    {habits}\n"
        Path("typed.yaml").write_text(text, "utf-8")
        return play(load_experiment("typed.yaml").cells[0].table, 1, 0, 30).scores.tolist()

    assert scores(typed) == scores("first: wild or in_bag == blue") != scores("first: never")


@pytest.mark.usefixtures("no_pictures")
def test_the_report_tells_the_line_and_gives_every_option_a_row(cli):
    habits = [{"first": "number == 6"}, *TWIN]
    options = {"early": {"first": "wild"}, "late": {"first": "not wild"}}
    file = experiment_file(
        policies={"policy": "playbook", "params": {"habits": habits}},
        questions=[{"ask": "Which die first?", "options": options}],
    )
    cli("run", file, "--out", "out")
    page = Path("out/report.md").read_text("utf-8")
    [row] = [line for line in page.splitlines() if "Take" in line and "is 6" in line]
    assert "Take a die first if its number is 6, unless that is true of both dice." in row
    # Just one die is a 6 in 10 turns of 36. That is half of the decisions, and earns half of each.
    assert float(row.split("|")[-2].strip(" %")) == pytest.approx(100 * 10 / 36 / 4, abs=0.7)
    assert "may spend any powers" not in page and "'when'" not in page
    assert re.search(r"early \(wild \d", Path("out/rollsim-state/report.json").read_text("utf-8"))
    assert {each["option"] for each in rows_of("out", "questions.csv")} == {"late", "own"}
    stored = Path("out/rollsim-state/report.json").read_text("utf-8")
    assert '["early", "late", "own choice"]' in stored


@pytest.mark.parametrize(
    ("keys", "option", "cause"),
    [
        ({}, {"first": "kills > 0"}, "is a fact of a move"),
        ({}, {"first": "in_bag == bleu"}, "blue"),
        ({}, {"frist": "wild"}, "first"),
        ({}, "first wild", "{first: wild}"),
        ({}, {"first": "wild", "least": "kills"}, "has no other line"),
        (
            {"game": "rolling-bears", "rules": {"variant": "wuppertal"}},
            {"first": "opening"},
            "no such choice",
        ),
    ],
)
def test_a_bad_order_is_refused(cli, keys, option, cause):
    file = experiment_file(questions=[{"ask": "?", "options": {"a": option}}], **keys)
    assert cause in cli("run", file, status=2).stderr
