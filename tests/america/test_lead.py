"""The fact `lead`, against the Xs that are counted in the moves' text."""

import pytest

import rollsim
from rollsim.simulation.match import play
from rollsim.stats.wins import WIN_UNIT, win_shares
from rollsim.workflows.loading import load_experiment
from tests.questions.test_known_answers import answer, asked

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

TURN = ["game", "round", "turn"]
# It guards just when it is behind, and has guards enough to go on doing so.
CHASER = {"name": "chaser", "policy": "playbook", "rules": {"guards": 48}}
CHASER["params"] = {
    "habits": [
        {"avoid": "dupe or color_change"},
        {"prefer": "guard", "when": "lead < 0"},
        {"avoid": "guard"},
        {"least": "options_lost"},
    ]
}
WARY = {"name": "wary", "policy": "heuristic", "params": {"guard_when": "stuck and lead <= 0"}}


def at_table(*seats, policies=(CHASER, WARY, "greedy", "random", "heuristic")):
    named = [p for p in policies if (p if isinstance(p, str) else p["name"]) in seats]
    return {"game": "rolling-america", "policies": named, "tables": [list(seats)]}


def turns_at(*seats):
    results = rollsim.simulate(at_table(*seats) | {"keep": {"turns": "all"}}, games=30)
    turns = results.turns
    turns["is_x"] = turns.move.str.contains(" X ")
    by_turn = turns.pivot_table("is_x", TURN, "seat", "sum")
    before = by_turn.groupby("game").cumsum() - by_turn
    leads = before.apply(lambda own: before.drop(columns=own.name).min(axis=1) - own)
    return turns.join(leads.stack().rename("counted"), on=[*TURN, "seat"]), results


@pytest.mark.parametrize(
    "seats",
    [
        ("greedy", "random", "heuristic"),
        ("chaser", "heuristic"),
        ("wary", "chaser", "random", "wary"),
    ],
    ids=["nobody looks", "one looks", "several look"],
)
def test_lead_is_the_fewest_xs_of_any_rival_less_ones_own_as_the_turn_began(seats):
    turns, results = turns_at(*seats)
    assert turns.lead.tolist() == turns.counted.tolist()
    assert turns.lead.min() < -1 < 0 < turns.lead.max()
    chased = turns.query("policy == 'chaser' and region_blanks > 0")
    assert chased.guard.tolist() == (chased.counted < 0).tolist()
    assert (turns.query("policy == 'wary' and guard").counted <= 0).all()
    # The run itself, in which only those who look are told, plays the games of the table.
    last = turns.query("decision == 48")
    filled = (last.state != "none") * (1 + last.dupe)
    scores = last.crosses + last.is_x + last.blank_states - filled
    means = scores.groupby(last.policy, observed=True).mean().to_dict()
    assert means == pytest.approx(results.summary.set_index("policy")["mean"].to_dict())


def test_lead_is_zero_in_solo_play():
    assert set(turns_at("chaser")[0].lead) == {0}


@pytest.mark.parametrize("when", ["lead < 0", "round == 4"])
@pytest.mark.parametrize("rival", ["heuristic", "wary"])
def test_in_a_fork_the_lead_goes_on_and_rivals_react_to_it(rival, when):
    def table(*habits):
        me = {"name": "me", "policy": "heuristic", "params": {"habits": habits}}
        return at_table("me", rival, "greedy", policies=(me, WARY, "greedy", "heuristic"))

    def wins(experiment):
        played = play(load_experiment(experiment).cells[0].table, 1, 0, 400)
        return win_shares(played.utilities.T)[:, 0].mean() / WIN_UNIT

    found = answer(asked(table(), when, {"plain": {"least": "power + cross"}}), 400)
    apart = wins(table()) - wins(table({"least": "power + cross", "when": when}))
    assert found.habit.difference(1, 0).mean == pytest.approx(apart, abs=1e-12)
    assert apart != 0


def test_a_question_is_grouped_by_the_lead_of_the_real_game():
    turns = turns_at("wary", "chaser")[0].query("policy == 'wary' and round == 7")
    question = asked(
        at_table("wary", "chaser"), "round == 7", {"a": "always"}, by="lead", player="wary"
    )
    groups = answer(question, 30, seed=load_experiment(at_table("wary")).seed).groups
    assert {lead: gains.samples for (lead,), gains in groups.items()} == dict(
        turns.counted.value_counts()
    )
