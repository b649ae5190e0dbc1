"""The policies that every game has. A game's own of the same name takes the place of one."""

from rollsim.engine.game import Policy
from rollsim.players.optimal import OPTIMAL
from rollsim.players.playbook import PLAYBOOK
from rollsim.players.search import SEARCH
from rollsim.players.uniform import RANDOM

SHARED_POLICIES = {"random": RANDOM, "search": SEARCH, "playbook": PLAYBOOK, "optimal": OPTIMAL}


def with_shared(own: dict[str, Policy]) -> dict[str, Policy]:
    """A game's own policies, and then the others."""
    return own | SHARED_POLICIES | own
