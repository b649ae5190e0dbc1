"""One decision and the way in which it is made. A game may give it better words."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rollsim.coach.reasons import Reason, differing_facts
from rollsim.coach.setting import Setting
from rollsim.engine.fields import byte_mask
from rollsim.engine.stepping import Stepper
from rollsim.inputs.files import normalized_text
from rollsim.report.content import Block, Bullets


@dataclass(frozen=True, eq=False)
class Choice:
    setting: Setting
    before: Stepper
    moves: tuple[int, ...]  # legal, and made one after another with no dice between them
    # The instant estimate of what the mover can expect: one figure, or one for each rollout.
    outlook: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @cached_property
    def after(self) -> Stepper:
        state = self.before.copy()
        for move in self.moves:
            state.apply(move)
        return state

    @cached_property
    def seat(self) -> int:
        return self.before.to_move

    @property
    def value(self) -> float:
        return float(self.outlook.mean())

    @cached_property
    def text(self) -> str:
        return move_labels(self.setting, self.before)[self.moves[0]]

    @property
    def entry(self) -> Any:
        """As a record holds it."""
        return self.text

    @property
    def spends(self) -> str:
        """The scarce things that it uses up, such as 'a guard'."""
        return ""

    @property
    def described(self) -> str:
        return self.text + (f" (spends {self.spends})" if self.spends else "")

    @property
    def when(self) -> str:
        """Such as 'round 2, turn 1', if the game has such words."""
        return self.setting.game.notation.describe(self.setting.table, self.before)[0]

    @property
    def details(self) -> dict[str, Any]:
        """The game's own keys for this move in a review's data."""
        return {}

    @classmethod
    def key_of(cls, state: Stepper) -> bytes:
        """Equal for positions that no player could tell apart."""
        position = np.frombuffer(state.position.tobytes(), np.uint8)
        return bytes(position & byte_mask(state.mechanics))

    @cached_property
    def key(self) -> tuple[bytes, bytes]:
        return self.key_of(self.before), self.key_of(self.after)

    @property
    def future(self) -> Hashable:
        """Equal for choices that are alike in all that is still to come."""
        return self.key[1]

    def reasons(self, better: "Choice") -> list[Reason]:
        """What makes this worse than another choice in the same position, weightiest first."""
        facts, rules = self.setting.game.facts, self.setting.rules
        own, other = (facts.values_in(each.before, each.moves[0]) for each in (self, better))
        if reasons := differing_facts(facts, rules, own, other):
            return reasons
        if self.seat == self.after.to_move == better.after.to_move:
            own, other = (facts.values_in(each.after) for each in (self, better))
        return differing_facts(facts, rules, own, other)

    def drawn_beside(self, better: "Choice", number: int) -> list[Block]:
        """For a report on the mistake that has this number in its game."""
        return [Bullets(self.setting.game.notation.describe(self.setting.table, self.before)[1])]


def move_labels(setting: Setting, state: Stepper) -> dict[int, str]:
    """The words for each legal move. Moves that the game words alike get their numbers too."""
    word = setting.game.notation.move_text
    written = {move: word(setting.table, state, move) for move in state.legal_moves()}
    # A record must read back, and reading a file drops what cannot be seen.
    texts = {move: normalized_text(text).strip() for move, text in written.items()}
    counts = Counter(texts.values())
    return {
        move: text if text and counts[text] == 1 else f"{text} (move {move})".lstrip()
        for move, text in texts.items()
    }
