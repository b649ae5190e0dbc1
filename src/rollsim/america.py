"""What a policy file for Rolling America or Rolling Japan imports. See docs/own-policy.md."""

from rollsim.games.america.policies.user_api import WILD, Die, Move, Sheet, cross, dupe, skip, write

__all__ = ["WILD", "Die", "Move", "Sheet", "cross", "dupe", "skip", "write"]
