"""Reports of whole runs: what is left out, and how numbers and commands read."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import rollsim
from rollsim import america
from rollsim.analyses.comparison.charts import _histogram
from rollsim.engine.game import Drawings
from rollsim.plugins.registry import find_game
from rollsim.report.content import Figure
from rollsim.report.outline import Outline
from rollsim.simulation.match import play
from rollsim.workflows.output.stored_report import load_report
from tests.report.pictures import assert_legible
from tests.running import claims, experiment_file

pytestmark = pytest.mark.usefixtures("here")

BEARS = {"game": "rolling-bears", "games": 20, "rules": {"variant": "wuppertal"}}


def page_of(experiment):
    return (rollsim.run(experiment, out="out").folder / "report.md").read_text("utf-8")


def section_of(page, title):
    return page.partition(f"## {title}\n")[2].partition("\n#")[0]


@pytest.mark.parametrize(("cells", "is_shortened"), [(6, False), (12, True)])
def test_a_games_sections_say_when_they_cover_some_cells(no_pictures, cells, is_shortened):
    sweep = {"rules.rounds": list(range(1, cells + 1))}
    page = page_of(BEARS | {"policies": ["greedy"], "sweep": sweep})
    for title in "Wins by seat and by order of play", "Turns in a round":
        assert ("6 of the 12 cells" in section_of(page, title)) == is_shortened
        assert ("summary.csv" in section_of(page, title)) == is_shortened
    assert ("manifest.json has every value" in section_of(page, "Rules")) == is_shortened


@pytest.mark.parametrize("games", [1, 3000])
def test_the_order_of_play_gets_a_verdict(no_pictures, games):
    sweep = {"rules.variant": ["wuppertal", "hollandica"]}
    page = page_of(BEARS | {"games": games, "players": 4, "policies": "greedy", "sweep": sweep})
    verdicts = re.findall(
        "favors [a-z]+|too few games", section_of(page, "Wins by seat and by order of play")
    )
    assert verdicts == (["too few games"] * 2 if games == 1 else ["favors first", "favors second"])


def test_a_long_list_of_policies_says_where_the_rest_are(no_pictures):
    policies = [{"name": f"p{n}", "policy": "greedy"} for n in range(41)]
    page = page_of(experiment_file(games=20, policies=policies))
    assert "the first 40 of 41. manifest.json" in section_of(page, "Who played")


def test_sweeps_that_are_not_drawn_are_named(no_pictures):
    sweep = {f"rules.{key}": [1, 2] for key in ("guards", "dupes", "color_changes", "rounds")}
    flags = "voluntary_x", "guard_covers_dupe", "wild_dupe_splits"
    sweep |= {f"rules.{key}": [False, True] for key in flags}
    page = page_of(experiment_file(games=2, policies=["greedy"], sweep=sweep))
    assert "Not drawn, but in summary.csv: rules.wild_dupe_splits." in section_of(page, "Sweeps")


def test_swept_numbers_read_as_they_were_meant_and_stay_exact_in_the_tables(no_pictures, here):
    sweep = {"heuristic.guard_price": [0.30000000000000004, 0.8999999999999999]}
    page = page_of(experiment_file(games=20, policies=["heuristic"], sweep=sweep))
    assert "guard_price = 0.9" in page
    assert "9999" not in page and "0000" not in page
    assert "0.8999999999999999" in (here / "out/summary.csv").read_text()


@pytest.mark.parametrize(("system", "quoted"), [("linux", "'a b.yaml'"), ("win32", '"a b.yaml"')])
def test_the_command_to_reproduce_suits_the_shell(no_pictures, monkeypatch, system, quoted):
    monkeypatch.setattr("rollsim.text.words.sys", SimpleNamespace(platform=system))
    page = page_of(experiment_file("a b.yaml", games=20, seed=4))
    assert f"\nrollsim run {quoted} --games 20 --seed 4\n" in page


def histogram_of(counts):
    seen = np.array(sorted(counts.items()), [("value", np.int64), ("count", np.int64)])
    results = SimpleNamespace(
        label=str,
        score_label="points",
        outcomes=SimpleNamespace(counts=lambda _: seen),
    )
    figure = Figure("distribution", "", [_histogram(results, ["p"], "")])
    assert_legible(figure)
    return figure.panels[0]


@pytest.mark.parametrize(
    ("counts", "shares"),
    [
        ({7: 10}, {7: 1}),
        ({-3: 1, -2: 1, 0: 2}, {-3: 0.25, -2: 0.25, -1: 0, 0: 0.5}),
        ({50: 1, 100: 2, 200: 1}, {50: 0.25, 100: 0.5, 150: 0, 200: 0.25}),
        ({-(2**62): 1, 2**62: 3}, {-(2**62): 0.25, 2**62: 0.75}),
        ({0: 10**5, 1: 10**5 - 2, 10**9: 2}, {0: 0.5, 1: 0.49999}),
    ],
)
def test_scores_of_any_size_are_drawn_at_their_values(counts, shares):
    chart = histogram_of(counts)
    assert dict(zip(chart.x, chart.series[0].values, strict=True)) == pytest.approx(shares)


def test_huge_scores_that_lie_close_together_are_told_apart():
    chart = histogram_of({10**18: 1, 10**18 + 1: 3})
    assert (chart.x, chart.series[0].values) == ([0, 1], [0.25, 0.75])
    assert chart.x_label == "Final points, above 1,000,000,000,000,000,000"


def test_evenly_spread_fifties_draw_an_even_histogram():
    assert set(histogram_of(dict.fromkeys(range(0, 5000, 50), 1)).series[0].values) == {0.02}


SCORES = {
    "negative": lambda scores: -scores,
    "huge": lambda scores: scores * 10**10,
    "huge and close": lambda scores: scores + 10**12,
    "constant": lambda scores: scores * 0,
}


@pytest.mark.parametrize("seats", [1, 8])
@pytest.mark.parametrize("kind", SCORES)
def test_a_bare_game_with_unusual_scores_gets_a_legible_report(monkeypatch, here, kind, seats):
    game = find_game("rolling-america")
    bare = {"drawings": Drawings(), "rulebook": replace(game.rulebook, notes=lambda _: [])}
    for name, value in bare.items():
        monkeypatch.setitem(vars(game), name, value)

    def play_for_other_scores(*arguments):
        played = play(*arguments)
        return replace(played, scores=SCORES[kind](played.scores))

    monkeypatch.setattr("rollsim.runner.groups.play", play_for_other_scores)
    policies = [{"name": f"policy {n}", "policy": "random"} for n in range(8)]
    names = [policy["name"] for policy in policies]
    tables = [names] if seats == 8 else [[name] for name in names]
    sweep = {"rules.guards": [0, 3]}
    page = page_of(experiment_file(games=40, policies=policies, tables=tables, sweep=sweep))
    assert "## Rules" not in page
    assert "```" in section_of(page, "A sample game")
    assert not re.search(r"\b(nan|inf)\b", page)
    report = load_report((here / "out/rollsim-state/report.json").read_bytes())
    assert len(Outline(report).figures) >= 3
    for figure in Outline(report).figures:
        assert_legible(figure)


@pytest.mark.parametrize(("tables", "rest"), [(7, "1 more table is"), (8, "2 more tables are")])
def test_tables_with_no_finding_of_their_own_are_counted(no_pictures, tables, rest):
    rivals = [{"name": f"p{n}", "policy": "random"} for n in range(tables)]
    seated = [["greedy", each["name"]] for each in rivals]
    assert rest in page_of(BEARS | {"policies": ["greedy", *rivals], "tables": seated})


def test_a_sweep_of_many_policies_draws_each_once_and_counts_its_settings(no_pictures):
    twins = [{"name": name, "policy": "greedy"} for name in "abc"]
    policies = ["heuristic", "random", *twins]
    page_of(experiment_file(policies=policies, sweep={"rules.guards": [1, 2, 3]}))
    report = load_report(Path("out/rollsim-state/report.json").read_bytes())
    (panel,) = report.chapters[0].sections[0].blocks[0].panels
    names = [each.label.partition(",")[0] for each in panel.series]
    assert names == ["heuristic", "random", "a", "b", "c"]
    page_of(experiment_file(policies=twins, sweep={"rules.guards": [1, 2, 3]}))
    assert claims("out")[0] == (
        "No policy clearly leads in any of the 3 settings: the best may be a, b or c. "
        "a and b (guards = 1) play alike, so no number of games would tell them apart."
    )


def comparison_claims(**keys):
    results = rollsim.simulate({"game": "rolling-america", "games": 100} | keys)
    return " ".join(each["claim"] for each in results.findings["comparison"]["findings"])


def test_a_tie_gets_no_winner():
    found = comparison_claims(policies=["heuristic"], sweep={"heuristic.mistakes": [0, 1e-12, 1]})
    assert "does best" not in found
    assert (
        "No setting is clearly best for heuristic: it may be [heuristic.mistakes = 0.0] or" in found
    )


def test_the_code_that_reproduces_a_run_from_python_works_alone(no_pictures, monkeypatch):
    page = page_of({"game": "rolling-america", "games": 5, "policies": ["greedy"]})
    monkeypatch.chdir("out")
    exec(re.search(r"```\w*\n(.*?)```", section_of(page, "To reproduce"), re.S)[1], {})
    [again] = Path("reports").glob("*/summary.csv")
    assert again.read_bytes() == Path("summary.csv").read_bytes()


@pytest.mark.parametrize("name", ["mine", "greedy.v2"])
def test_a_sweep_over_a_part_of_a_parameter_names_its_best_value(name):
    mine = {"name": name, "policy": "playbook", "params": {"habits": [{"avoid": "cross"}]}}
    sweep = {f"{name}.habits.1.avoid": ["not cross", "cross"]}
    found = comparison_claims(policies=["greedy", mine], sweep=sweep)
    assert f"{name} does best with {name}.habits.1.avoid = cross." in found


def test_a_policy_given_in_python_is_not_called_a_file(no_pictures):
    class FirstFit:
        def choose(self, sheet, die, params):
            if fits := sheet.fits(die):
                return america.write(fits[0])
            return america.skip() if sheet.may_skip(die) else america.cross(sheet.blanks(die)[0])

    page = page_of({"game": "rolling-america", "games": 2, "policies": [FirstFit()]})
    assert "a Python function or object" in section_of(page, "Who played")
    assert "first put each back" in section_of(page, "To reproduce")
