"""The policies that every game has. A game's own of the same name takes the place of one."""

from rollsim.players.optimal import OPTIMAL
from rollsim.players.playbook import PLAYBOOK
from rollsim.players.search import SEARCH
from rollsim.players.uniform import RANDOM

SHARED_POLICIES = {"random": RANDOM, "search": SEARCH, "playbook": PLAYBOOK, "optimal": OPTIMAL}
