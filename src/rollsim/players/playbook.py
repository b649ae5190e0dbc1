"""`playbook`: habits alone, with no judgment of its own."""

from rollsim.engine.game import Policy

PLAYBOOK = Policy(
    "follows its habits, and takes the first move that they leave",
    lambda _game, _player, _table: None,
    takes_habits=True,
)
