"""How well a model plays: its mean score on fixed dice, measured once and then remembered."""

from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Model, Player, Rules, Table
from rollsim.games.america.policies.expert import player
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.players.learner.store import remembered
from rollsim.simulation.match import play
from rollsim.system.fingerprint import module_fingerprint
from rollsim.system.threads import in_threads

TEST_TURNS = 96_000

_SEED = seed_for(0, "test games")


def games_in_test(rules: Rules) -> int:
    return int(TEST_TURNS // (rules["rounds"] * TURNS_PER_ROUND))


def mean_score(model: Model, rules: Rules) -> float:
    """It is the same on every machine, since `expert` computes in integers."""
    games, settings = games_in_test(rules), rules | {"map": rules["map"].shape_hash}
    table = Table("rolling-america", rules, (Player("expert", "expert", {}, model=model),))
    return remembered(
        [model.sha256, settings, games, module_fingerprint(player.__name__)],
        lambda: in_threads(lambda each: play(each, _SEED, 0, games).scores.mean(), [table], 1)[0],
    )
