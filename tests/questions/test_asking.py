"""Questions, habits and handicaps as a user writes them and reads about them."""

import json
from pathlib import Path

import pytest

import rollsim
from rollsim.engine.facts import Fact
from rollsim.engine.habits.lines import lines_of
from rollsim.engine.habits.words import in_words, line_in_words
from rollsim.inputs.condition_parser import Names, parse_condition
from rollsim.inputs.documents import from_python
from rollsim.workflows.loading import load_experiment
from tests.running import claims, experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("no_pictures")

GUARD = {"guard": "guard", "x": "cross"}


def asking(when="stuck", options=GUARD, question=None, **keys):
    question = {"ask": "Guard?", "when": when, "options": options} | (question or {})
    return experiment_file(**{"policies": "heuristic", "questions": [question]} | keys)


def with_habits(*habits, **keys):
    return experiment_file(policies={"policy": "playbook", "params": {"habits": habits}}, **keys)


def test_a_question_gets_its_table_its_findings_and_its_section(cli):
    file = asking(
        question={"by": "wild"}, policies=["heuristic", "greedy"], sweep={"rules.guards": [1, 3]}
    )
    printed = cli("run", file, "--out", "out").stdout
    rows = rows_of("out", "questions.csv")
    assert list(rows[0]) == [
        *("question", "cell", "policy", "kind", "group", "option", "metric", "samples"),
        *("diff", "ci_low", "ci_high"),
    ]
    assert {row["cell"] for row in rows} == {"1", "3"}
    kinds = [
        (row["kind"], row["group"]) for row in rows if (row["cell"], row["option"]) == ("1", "own")
    ]
    assert kinds[:2] + kinds[-1:] == [("once", ""), ("once", "wild=0"), ("habit", "")]
    assert rows[-1]["samples"] == "300"
    assert len(rollsim.load("out").questions) == len(rows)
    assert all(claim in printed for claim in claims("out", "questions"))
    page = Path("out/report.md").read_text("utf-8")
    assert "An example from game" in page
    assert "the move spends a guard" in page
    cli("run", experiment_file(), "--out", "out")
    assert not Path("out/questions.csv").exists()
    assert rollsim.load("out").questions.empty


def test_answers_that_differ_are_said_to(cli):
    # Two chances at a cake: one slice is worth a point, and two make you sick.
    Path("cake.py").write_text(
        "from rollsim.authoring import OVER, GameSpec\n"
        "def to_move(rules, position): return OVER if position.turn == 2 else 0\n"
        "def legal_moves(rules, position, moves): moves.append(0); moves.append(1)\n"
        "def apply(rules, position, move): position.turn += 1; position.slices += move\n"
        "def roll(rules, position, dice): pass\n"
        "def score(rules, position, seat): return (0, 1, -5)[position.slices]\n"
        "def eats(rules, position, move): return move\n"
        "GAME = GameSpec('Cake', players=1, position={'turn': 0, 'slices': 0}, to_move=to_move,\n"
        "    legal_moves=legal_moves, apply=apply, roll=roll, score=score, facts=[eats])\n"
    )
    options = {"eat": "eats", "wait": "not eats"}
    cli("run", asking("always", options, game="cake.py", policies="playbook"), "--out", "out")
    [claim] = claims("out", "questions")
    assert "The two answers differ: 'eat' beats 'wait' once, but loses to it as a habit." in claim
    diffs = {r["kind"]: r["diff"] for r in rows_of("out", "questions.csv") if r["option"] == "wait"}
    assert diffs == {"once": "-1.0", "habit": "5.0"}


@pytest.mark.parametrize(
    ("when", "options", "cause"),
    [
        ("stuck and round > 8", GUARD, "'round > 8' was never true."),
        (
            "wild and number == 6 and color == red",
            GUARD,
            "'color == red' was never true together with 'wild' and",
        ),
        ("round == 1 and fits > 0", GUARD, "no move there ever met 'x' (cross)."),
        (
            "round == 1",
            {"a": "guard and number == 1", "b": "guard and number == 2"},
            "the options never all had a move at once.",
        ),
    ],
)
def test_what_never_arose_says_why(cli, when, options, cause):
    cli("run", asking(when, options), "--out", "out")
    assert "This never arose in 300 games:" in claims("out", "questions")[0]
    assert cause in claims("out", "questions")[0]
    once = rows_of("out", "questions.csv")[0]
    assert (once["samples"], once["diff"]) == ("0", "")


def test_options_that_leave_powers_open_are_pointed_out(cli):
    options = {"edge": {"least": "neighbours"}, "plain": "not power"}
    cli("run", asking("round == 1", options), "--out", "out")
    page = Path("out/report.md").read_text("utf-8")
    assert "To meet 'edge', the player may spend any powers" in page
    assert "Score:" in cli("replay", "out", 1).stdout


def test_a_handful_of_games_gives_no_answer(cli):
    cli("run", asking(games=5), "--out", "out")
    assert "too few" in claims("out", "questions")[0]
    assert {row["ci_low"] for row in rows_of("out", "questions.csv")} == {""}


def test_users_text_stays_text_and_stored_questions_replay(cli):
    file = asking(options={"<b>$x$": "guard", "=1+1": "cross"}, question={"ask": "<script>?"})
    cli("run", file, "--out", "out")
    assert "<script>?" not in Path("out/report.html").read_text("utf-8")
    assert rows_of("out", "questions.csv")[0]["option"] == "'=1+1"
    assert "Score:" in cli("replay", "out", 1).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"when": "stuk"}, "unknown name 'stuk'. Did you mean 'stuck'"),
        ({"when": "kills > 0"}, "'kills' is a fact of a move"),
        ({"when": "fits-number > 0"}, "A minus between names needs spaces"),
        ({"when": "color == bleu"}, "'bleu' is not the color of a die. Did you mean 'blue'"),
        ({"when": "color > 2"}, "expected '==', '!=', 'in' or 'not in'"),
        ({"options": {"a": "state == Tenessee"}}, "Did you mean 'Tennessee'"),
        ({"options": {"a": "state == TN or MO"}}, "Did you mean 'state in [TN, MO]'"),
        ({"options": {"a": "guard", "b": "number == 2"}}, "'b' tests only the position (number)"),
        ({"options": {"a": {"most": "fits"}}}, "'a' tests only the position (fits)"),
        ({"options": {"own": "guard"}}, "Rename this option"),
        ({"options": ["guard", "cross"]}, "Name each"),
        ({"options": {f"o{n}": "guard" for n in range(9)}}, "from 1 to 8 options"),
        ({"options": {"a": "least neighbors"}}, "as in {least: kills}"),
        ({"options": {"a": {"least": "kills", "most": "fits"}}}, "or one of each"),
        ({"by": "kills"}, "is a fact of a move"),
        ({"by": ["round", "number", "fits"]}, "at most 2 facts"),
        ({"player": "expert"}, "not among this experiment's policies"),
    ],
)
def test_a_bad_question_is_refused_before_any_game(cli, change, cause):
    assert cause in cli("run", asking(question=change), status=2).stderr
    assert not Path("reports").exists()


def test_a_playbook_is_told_in_words_with_how_often_each_line_decided(cli):
    lines = (
        {"avoid": "guard or dupe or color_change"},
        {"prefer": "round > 8"},
        {"most": "fits - kills"},
    )
    cli(
        "run",
        with_habits(*lines, {"prefer": "dice_left == 48 and state != AK and state != WA"}),
        "--out",
        "out",
    )
    page = Path("out/report.md").read_text("utf-8")
    assert "Avoid a move if it spends a guard, a dupe or a color change." in page
    assert "Prefer a move if the round is above 8." in page
    assert "where the die fits minus the number of states killed is highest." in page
    [claim] = claims("out", "habits")
    assert claim.startswith("Of playbook's habits, line 2 (prefer: round > 8) never decided a move")


def test_a_line_that_overrules_one_decision_in_48_is_counted_so(cli):
    habits = {"prefer": "guard and dice_left == 48"}
    policy = {"policy": "heuristic", "params": {"habits": habits}}
    cli("run", experiment_file(policies=policy), "--out", "out")
    assert " 2.1% |" in Path("out/report.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"policy": "playbook", "params": {"habits": ["guard"]}}, "a habit is one of"),
        (
            {"policy": "playbook", "params": {"habits": [{"avoyd": "guard"}]}},
            "Did you mean 'avoid'",
        ),
        ({"policy": "playbook", "params": {"habits": [{"least": "kills > 0"}]}}, "under 'prefer'"),
        (
            {"policy": "playbook", "params": {"habits": [{"least": "state"}]}},
            "'state' is not a number",
        ),
        ({"policy": "playbook", "params": {"habits": [{"least": "kills"}] * 101}}, "limit is 100"),
        ({"policy": "playbook", "habits": [{"least": "kills"}]}, "belongs under 'params'"),
        (
            {"policy": "greedy", "params": {"mistakes": 0.1}},
            "These do: heuristic, expert, search, playbook and",
        ),
        ({"policy": "heuristic", "params": {"mistakes": 30}}, "from 0 to 1"),
        ({"policy": "heuristic", "params": {"guard_when": "kills > 1"}}, "is a fact of a move"),
        ({"policy": "greedy", "rules": {"rounds": 9}}, "A handicap may set guards, dupes and"),
    ],
)
def test_a_bad_policy_is_refused(cli, policy, cause):
    assert cause in cli("run", experiment_file(policies=policy), status=2).stderr


def test_a_handicap_is_that_players_own_rules_and_can_be_swept(cli):
    rescue = {"habits": [{"avoid": "cross"}, {"least": "options_lost"}]}
    book = {"name": "book", "policy": "playbook", "params": rescue}
    kid = book | {"name": "kid", "rules": {"guards": 6}}
    mixed = {"policies": [kid, book], "tables": [["kid", "book"]], "records": 1}
    cli("run", experiment_file(**mixed, sweep={"kid.rules.dupes": [0, 3]}), "--out", "mixed")
    cases = {"a": {"rules.guards": 6, "rules.dupes": 0}, "b": {}, "c": {"rules.guards": 6}}
    cli("run", experiment_file(policies=book, cases=cases), "--out", "alone")
    a, b, c = (row["mean"] for row in rows_of("alone"))
    assert [row["mean"] for row in rows_of("mixed")] == [a, b, c, b]
    sheets = [json.loads(line) for line in cli("replay", "mixed", 2, "--json").stdout.splitlines()]
    assert [sheet["rules"]["guards"] for sheet in sheets] == [6, 3]
    assert "rules.guards: 6" in Path("mixed/report.md").read_text("utf-8")


def test_changing_a_condition_compiles_nothing(cli, monkeypatch):
    params = {"habits": {"least": "kills"}, "guard_when": "stuck"}
    cli("run", asking(policies={"policy": "heuristic", "params": params}))
    monkeypatch.setattr("numba.core.dispatcher._FunctionCompiler.compile", None)
    params = {"habits": {"avoid": "state == TN"}, "guard_when": "dead_states > 1"}
    cli(
        "run",
        asking("wild", {"a": "surplus > 1"}, policies={"policy": "heuristic", "params": params}),
    )
    assert "surplus" in Path("reports/experiment/report.md").read_text("utf-8")


@pytest.mark.parametrize("template", ["questions", "playbook", "bears-questions"])
def test_the_starters_run(cli, template):
    cli("init", template)
    cli("run", "experiment.yaml", "--games", 200, "--out", "out")
    assert float(rows_of("out")[0]["mean"]) > 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"least": "guard"}, "Avoid a move if it spends a guard."),
        ({"avoid": "guard == 0"}, "Avoid a move if it does not spend a guard."),
        (
            {"prefer": "not (guard or dupe)"},
            "Prefer a move if it does not spend a guard or a dupe.",
        ),
        ({"avoid": "number not in [1, 6]"}, "Avoid a move if the die's number is not 1 or 6."),
        (
            {"avoid": "blank == TN and wild != 1"},
            "Avoid a move if TN is one of the blank states and the die is not wild.",
        ),
        (
            {"avoid": "not (stuck and (wild or round > 2))", "when": "turn == 1"},
            "When the turn of the round is 1, avoid a move if the die is not stuck or "
            "(the die is not wild and the round is at most 2).",
        ),
    ],
)
def test_lines_in_words(here, line, words):
    experiment = load_experiment(with_habits(line))
    assert (
        line_in_words(lines_of(experiment.cells[0].table.seats[0])[0], experiment.game.facts)
        == words
    )


def test_a_part_of_a_handicap_is_refused(cli):
    file = experiment_file(sweep={"greedy.rules.guards.x": [1]})
    assert "no such part" in cli("run", file, status=2).stderr


@pytest.mark.parametrize(
    ("statement", "denial"),
    [
        ("the move banks the total", "the move does not bank the total"),
        ("the move passes the dice", "the move does not pass the dice"),
        ("the move goes all in", "the move does not go all in"),
        ("the move carries a risk", "the move does not carry a risk"),
        ("the move ties the game", "the move does not tie the game"),
        ("the move has a risk", "the move does not have a risk"),
        ("the move banks", "the move does not bank"),
        ("the move is a hold", "the move is not a hold"),
        ("the move takes a die that is high", None),
        ("the move banks points and wins", None),
        ("the move always wins points", None),
        ("the player leads", None),
    ],
)
def test_an_authors_fact_is_denied_as_a_whole(statement, denial):
    facts = {"fact": Fact("fact", statement, None, of_move=True, is_flag=True)}
    condition = parse_condition(from_python("not fact"), Names(facts))
    assert in_words(condition, facts) == (denial or f"it is not so that {statement}")
