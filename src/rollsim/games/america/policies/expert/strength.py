"""How well a model plays: its mean score on fixed dice, measured once and then remembered."""

from contextlib import suppress

from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Model, Player, Rules, Table
from rollsim.games.america.policies.expert import player
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.simulation.match import play
from rollsim.system import files, places
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.system.threads import in_threads

TEST_TURNS = 96_000

_SEED = seed_for(0, "test games")


def games_in_test(rules: Rules) -> int:
    return int(TEST_TURNS // (rules["rounds"] * TURNS_PER_ROUND))


def mean_score(model: Model, rules: Rules) -> float:
    """It is the same on every machine, since `expert` computes in integers."""
    games, settings = games_in_test(rules), rules | {"map": rules["map"].shape_hash}
    key = fingerprint([model.sha256, settings, games, module_fingerprint(player.__name__)])
    path = places.cache_folder() / "strengths" / key
    with suppress(OSError, ValueError):
        return int(path.read_bytes()) / games
    table = Table("rolling-america", rules, (Player("expert", "expert", {}, model=model),))
    (total,) = in_threads(lambda each: int(play(each, _SEED, 0, games).scores.sum()), [table], 1)
    with suppress(OSError):
        files.write_atomically(path, b"%d" % total)
    return total / games
