"""The judges that serve any game: its solution, its trained `expert`, or else `search`."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numba import types

from rollsim.coach.choices import Choice
from rollsim.coach.judging import FEWEST_ROLLOUTS, SHORTLIST, Judge, RolloutJudge
from rollsim.coach.rollouts import Rollouts, fresh, play_on
from rollsim.coach.setting import Setting
from rollsim.coach.training_file import file_to_train
from rollsim.compiled.calls import entry_address
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Bot, new_struct
from rollsim.engine.evaluator import CompiledEvaluator
from rollsim.engine.protocol import CHANCE, NO_MOVE, OVER, RANKING
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player
from rollsim.errors import MissingModelError, RollsimError
from rollsim.players.learner.model import unpack_learned
from rollsim.players.solver.solving import TooLargeError
from rollsim.players.strong import SMALL_GAME, default_player, evaluator_of, small_solution
from rollsim.simulation.match import Match, make_bot
from rollsim.text.suggesting import command_for

ROLLOUT_STEPS = 1_500_000  # decisions, real or imagined, in the rollouts of one move
_MOST_ROLLOUTS = 2_000
_MOST_SOLVED_MOVES = 20
_PLAYING_BUDGET, _CHOOSING_BUDGET = 100, 20_000
_PILOT_GAMES, _TRIAL_GAMES = 3, 500


def judge_for(setting: Setting, start: Stepper) -> Judge:
    """The strongest to be had without training, for the positions that follow `start`."""
    game, rules, seats = setting.game, setting.rules, setting.players
    with suppress(TooLargeError):
        if solution := small_solution(game, rules, seats):
            evaluator = solution.covering(start.position, SMALL_GAME).evaluator()
            return SolvedJudge(setting, default_player(game, "optimal"), evaluator)
    try:
        expert = game.equip(default_player(game, "expert"), rules, seats)
    except MissingModelError:
        judge, train = SearchJudge(setting), command_for("train", file_to_train(setting))
        judge.notes = [
            "This game cannot be solved quickly from here and has no model, so 'search' judges it, "
            f"which may play poorly. For a stronger coach, run: {train}"
        ]
        return judge
    if learned := evaluator_of(game, expert, rules, seats):
        return LearnedJudge(setting, expert, learned)
    return SearchJudge(setting, expert)


class _EvaluatorJudge(Judge):
    most_listed = SHORTLIST

    def __init__(self, setting: Setting, player: Player, evaluator: CompiledEvaluator) -> None:
        super().__init__(setting, player)
        self._evaluator, self._lock = evaluator, threading.Lock()

    def values(self, position: Struct) -> np.ndarray:
        with self._lock:
            return self._evaluator.values(position)

    def shortlist(self, state: Stepper) -> list[Choice]:
        choices = (Choice(self.setting, state, (move,)) for move in state.legal_moves())
        return self.best_first(map(self.valued, choices))[: self.most_listed]


class SolvedJudge(_EvaluatorJudge):
    most_listed, game_count = _MOST_SOLVED_MOVES, _MOST_ROLLOUTS

    def rollout_count(self, _state: Stepper) -> int:
        return 1

    def roll_out(self, starts: Sequence[Stepper], count: int, purpose: str) -> Rollouts:
        if count > 1 and self.setting.game.policies["optimal"].is_authored:
            scores = np.array([[[self._best_game(s, n)] for n in range(count)] for s in starts])
            return Rollouts(scores, scores * 1.0)
        if count > 1:
            return super().roll_out(starts, count, purpose)
        values = np.array([[self.values(start.position)] for start in starts])
        # A solution for a table knows the chances to win, and nothing of the scores.
        return Rollouts(values if self.setting.is_solo else values * np.nan, values)

    def _best_game(self, start: Stepper, index: int) -> int:
        """A solo score, where the name `optimal` means a policy of the game's own."""
        state = start.copy()
        while state.to_move != OVER:
            if state.to_move == CHANCE:
                state.roll(0, index)
            else:
                state.apply(self.favorite(state).moves[0])
        return state.score(0)


class LearnedJudge(_EvaluatorJudge):
    suspects = 5

    def rollout_count(self, _state: Stepper) -> int:
        model = self.player.model
        assert model
        games = self.remembered(
            "test", lambda: unpack_learned(model.data, model.name)[0].test_games
        )
        return min(max(games // (2 * SHORTLIST), FEWEST_ROLLOUTS), _MOST_ROLLOUTS)


class SearchJudge(RolloutJudge):
    """A long search picks the moves. The player, a short search by default, plays them out."""

    shortlist_words = "the moves that a longer search likes best"

    def __init__(self, setting: Setting, player: Player | None = None) -> None:
        super().__init__(setting, player or default_player(setting.game, "search"))
        self.player = player or self._search(_PLAYING_BUDGET)

    def _search(self, budget: int) -> Player:
        search = default_player(self.setting.game, "search")
        playout = self.remembered("playout", self._best_own_policy)
        return replace(search, params=search.params | {"budget": budget, "playout": playout})

    def _best_own_policy(self) -> str:
        """A search is much stronger if a sensible policy plays its imagined games."""
        setting, results = self.setting, {}
        own = [name for name, policy in setting.game.policies.items() if policy.is_authored]
        for name in "random", *own:
            seats = default_player(setting.game, name), *setting.table.seats[1:]
            table = replace(setting.table, seats=seats)
            with suppress(RollsimError):  # One that fails or never ends is passed over.
                outcomes = play_on(table, [setting.opening()], _TRIAL_GAMES, "playouts").outcomes
                results[name] = setting.sign * outcomes[0, :, 0].mean()
        return max(results, key=results.__getitem__, default="random")

    def values(self, position: Struct) -> np.ndarray:
        """On one set of dice, every turn's error would be alike, and would add up as false luck."""
        state = self.state_at(position)
        count, dice = self.rollout_count(state), self.dice_for("values", state)
        return np.asarray(self.roll_out([state], count, dice).outcomes[0].mean(axis=0))

    def candidates(self, state: Stepper) -> list[int]:
        search = self._search(_CHOOSING_BUDGET)
        bot, ranking = make_bot(search, self.setting.table_of(search)), new_struct(RANKING)
        ranking["memory"] = bot.memory_address
        ranker = Bot(
            entry_address(bot.best_of, types.int64, types.int64, RANKING), ranking, RANKING
        )
        left, found = list(dict.fromkeys(state.legal_moves())), list[int]()
        while left and len(found) < SHORTLIST:
            ranking["moves"]["count"], ranking["moves"]["moves"][: len(left)] = len(left), left
            trial = fresh(state)
            trial.seed_policies(0, len(found))
            found.append(trial.ask(ranker))
            left.remove(found[-1])
        return found

    def rollout_count(self, _state: Stepper) -> int:
        steps = self.remembered("decisions", self._decisions_a_game) * _PLAYING_BUDGET
        return min(max(ROLLOUT_STEPS // steps, FEWEST_ROLLOUTS), _MOST_ROLLOUTS)

    def _decisions_a_game(self) -> int:
        match = Match(self.setting.table_of(self.player), 0, 0)
        moves = (move for index in range(_PILOT_GAMES) for _, move in match.steps(index))
        return sum(move != NO_MOVE for move in moves) // _PILOT_GAMES + 1
