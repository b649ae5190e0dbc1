"""What the coach asks of a strong player: the moves worth a look, and what they are worth."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.grading import WIN_SCALE, Scale, score_scale
from rollsim.coach.rollouts import Rollouts, play_on
from rollsim.coach.setting import Setting
from rollsim.compiled.jit import Struct
from rollsim.engine.evaluator import Evaluator
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Table
from rollsim.runner.luck_pilot import PILOT_GAMES, luck_pilot, pilot_sums
from rollsim.simulation.luck import Luck
from rollsim.system.fingerprint import sha256

SHORTLIST = 6
FEWEST_ROLLOUTS = 30
_MOST_REMEMBERED = 20_000
_Known = TypeVar("_Known")


class Judge(Evaluator):
    """Its `values` are instant estimates. Any thread may use it."""

    choice_type: type[Choice] = Choice
    # So many intervals of moves' costs hold at once. Noisy estimates point at many sound moves.
    suspects = 1
    shortlist_words = "the moves that it likes best"
    notes: Sequence[str] = ()  # what a reader should know about this judge

    def __init__(self, setting: Setting, player: Player) -> None:
        self.setting, self.player = setting, player
        self.memory = memory_of(setting.key, player.policy, player.model)

    @abstractmethod
    def shortlist(self, state: Stepper) -> list[Choice]:
        """Distinct choices with their outlooks, the best first."""

    @abstractmethod
    def rollout_count(self, state: Stepper) -> int:
        """For each choice in this position, or 1 where their results are known exactly."""

    def shortlist_for(self, state: Stepper, _target: int) -> list[Choice]:
        return self.shortlist(state)

    def favorite(self, state: Stepper) -> Choice:
        return self.known_shortlist(state)[0]

    def valued(self, choice: Choice) -> Choice:
        """With its outlook. A turn that is only begun is finished as well as it can be."""
        return replace(choice, outlook=self.values(choice.after.position)[[choice.seat]])

    def roll_out(self, starts: Sequence[Stepper], count: int, purpose: str) -> Rollouts:
        table = self.setting.table_of(self.player)
        [luck] = self.remembered("luck", lambda: [_luck_that_pays(table)])
        return play_on(table, starts, count, purpose, luck)

    def remarks(self, _choices: Sequence[Choice], _outcomes: np.ndarray) -> list[str]:
        """The game's own sentences about ranked choices and their rollouts."""
        return []

    @property
    def scale(self) -> Scale:
        if not self.setting.is_solo:
            return WIN_SCALE
        return score_scale(self.setting.game.score_unit, float(self.own_games.scores.std()))

    @property
    def own_games(self) -> Rollouts:
        """Whole games by the player, to compare others with."""
        start = self.setting.opening()
        return self.remembered("games", lambda: self.roll_out([start], self.game_count, "games"))

    @property
    def game_count(self) -> int:
        return SHORTLIST * self.rollout_count(self.setting.opening())

    def known_shortlist(self, state: Stepper) -> list[Choice]:
        """It may have been made for an equal position that was read from another record."""
        key = "shortlist", self.choice_type.key_of(state)
        return self.remembered(key, lambda: self.shortlist(state))

    def remembered(self, key: Hashable, work_out: Callable[[], _Known]) -> _Known:
        known: _Known | None = self.memory.get(key)
        if known is None:
            if len(self.memory) > _MOST_REMEMBERED:
                self.memory.clear()
            known = self.memory[key] = work_out()
        return known

    def dice_for(self, purpose: str, state: Stepper) -> str:
        """Each position has dice of its own, so that the errors of a game do not pile up."""
        return f"{purpose}/{sha256(self.choice_type.key_of(state))}"

    def best_first(self, choices: Iterable[Choice]) -> list[Choice]:
        return sorted(choices, key=lambda choice: -self.setting.sign * choice.value)

    def state_at(self, position: Struct) -> Stepper:
        return replace(self.remembered("opening", self.setting.opening), position=position)


class RolloutJudge(Judge):
    """For a player that has no values of its own. A few rollouts serve as its estimate."""

    suspects = 15
    quick_share = 16  # an estimate takes this many times fewer rollouts than a measurement

    @abstractmethod
    def candidates(self, state: Stepper) -> list[int]:
        """The moves that the player likes best, its favorite first."""

    def shortlist(self, state: Stepper) -> list[Choice]:
        choices = [self.choice_type(self.setting, state, (m,)) for m in self.candidates(state)]
        return self.best_first(self._estimated(choices))

    def valued(self, choice: Choice) -> Choice:
        listed = (each for each in self.known_shortlist(choice.before) if each.key == choice.key)
        twin = next(listed, None) or self._estimated([choice])[0]
        return replace(choice, outlook=twin.outlook)

    def values(self, position: Struct) -> np.ndarray:
        """All positions meet one set of dice, so that only a roll brings luck."""
        state = self.state_at(position)
        rollouts = self.roll_out([state], 3 * self._quick_count(state), "values")
        return np.asarray(rollouts.outcomes[0].mean(axis=0))

    def _quick_count(self, state: Stepper) -> int:
        return max(self.rollout_count(state) // self.quick_share, FEWEST_ROLLOUTS // 3)

    def _estimated(self, choices: list[Choice]) -> list[Choice]:
        state, starts = choices[0].before, [choice.after for choice in choices]
        rollouts = self.roll_out(starts, self._quick_count(state), self.dice_for("choosing", state))
        outlooks = rollouts.outcomes[..., choices[0].seat]
        return [replace(each, outlook=row) for each, row in zip(choices, outlooks, strict=True)]


def _luck_that_pays(table: Table) -> Luck | None:
    """A solution is of no use here: either no rollouts are needed, or it lacks their positions."""
    if isinstance(pilot := luck_pilot([table]), str) or pilot.luck.is_exact:
        return None
    sums = pilot_sums(([table], pilot.luck), pilot.task.seed, 0, PILOT_GAMES)
    return pilot.luck if pilot.pays(sums) else None


@lru_cache(maxsize=16)
def memory_of(*_judge: Hashable) -> dict[Hashable, Any]:
    """What has been worked out stays known, although each request makes a new judge."""
    return {}
