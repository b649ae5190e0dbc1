"""A game being played. The terminal and the page both show it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rollsim.coach.grading import Verdict
from rollsim.coach.history import History, Step
from rollsim.coach.judging import Judge
from rollsim.coach.saving import RecordFile
from rollsim.coach.setting import Setting
from rollsim.coach.training_file import file_to_train
from rollsim.coach.verdicts import instant_verdict, known_verdict
from rollsim.compiled.dice import seed_for
from rollsim.compiled.structs import Bot
from rollsim.engine.game import GameRecord
from rollsim.engine.loop import MAX_STEPS, EndlessGameError
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.errors import InputError, MissingModelError
from rollsim.experiment.loading import naming_train_command
from rollsim.players.strong import default_player, strong_player
from rollsim.simulation.match import make_bot

_FRESH_SEEDS = 10**9
_LONGEST_TURN = 500  # moves that a bot makes before its turn is shown and saved


class GameInPlay:
    """Every change is saved at once. If that fails or raises MovedOnError, nothing has changed."""

    def __init__(self, history: History, file: RecordFile) -> None:
        if not history.is_from_opening:
            raise history.document.error(
                "'play' goes on from a game's turns, and this file has only a position. "
                "'rollsim advise' ranks the moves in it."
            )
        self.history, self.file = history, file
        file.start_from(lambda: _record_of(history))

    @property
    def due(self) -> Literal["move", "bot", "dice", "over"]:
        seat = self.history.now.to_move
        if seat in (CHANCE, OVER):
            return "dice" if seat == CHANCE else "over"
        return "bot" if seat in self.history.bots else "move"

    def roll_from_now(self, seed: int | None = None) -> None:
        """Let rollsim roll: by this seed, or the record's own, or a fresh one."""
        seeds = seed, self.history.seed, secrets.randbelow(_FRESH_SEEDS)
        seed = next(each for each in seeds if each is not None)
        self._go_to(replace(self.history, seed=seed, is_typed=False))

    def type_from_now(self) -> None:
        self._go_to(replace(self.history, seed=None, is_typed=True))

    def save(self) -> None:
        self._go_to(self.history)

    def play(self, moves: Sequence[int]) -> None:
        self._go_to(self.history.then_moves(moves))

    def deal(self, step: Step) -> None:
        """Take the dice of a real table."""
        self._go_to(replace(self.history.then(step), seed=None, is_typed=True))

    def bot_turn(self) -> None:
        """The bot that is due plays until another seat is to move, or dice must be typed."""
        history, seat = self.history, self.history.now.to_move
        bot, game = ready_bot(history.setting, history.bots[seat]), history.setting.game
        for _ in range(_LONGEST_TURN):
            state = history.now.copy()
            state.seed_policies(seed_for(history.seed or 0, "policy"), len(history.steps))
            with game.blaming():
                move = state.ask(bot)
                if not history.now.is_legal(move):
                    rule = game.notation.explain(history.setting.table, history.now, move)[1]
                    raise InputError(f"'{history.bots[seat]}' made an illegal move: {rule}")
                history = _with_chance(history.then_moves([move]))
            if history.now.to_move != seat:
                break
        self._go_to(history)

    @property
    def may_undo(self) -> bool:
        return self._last_done() is not None

    def undo(self, whole_turn: bool = False) -> list[Step]:
        """Take back the last thing that a person did, and all since. Gives the steps taken back.

        Dice that rollsim rolled fall the same again. Any others are asked for.
        """
        history, index = self.history, self._last_done()
        if index is None:
            return []
        if whole_turn and not history.steps[index].is_chance:
            index = max(start for start in history.choices() if start <= index)
        self._go_to(replace(history.until(index), is_typed=history.seed is None))
        return list(history.steps[index:])

    def last_verdict(self, judge: Judge, whole_turn: bool = False) -> Verdict | None:
        """The tutor's word on the last move that a person made, or on its whole turn."""
        history = self.history
        made = {at: each for at, each in history.choices().items() if each.seat not in history.bots}
        if not made:
            return None
        start, choice = made.popitem()
        if whole_turn or known_verdict(judge, choice):
            return instant_verdict(judge, choice)
        last = history.until(start + len(choice.moves) - 1).choice(choice.moves[-1:])
        return instant_verdict(judge, last)

    def _last_done(self) -> int | None:
        history = self.history
        for index, step in reversed(list(enumerate(history.steps))):
            if step.is_chance:
                if history.seed is None and history.needs_dice(step.before):
                    return index
            elif step.before.to_move not in history.bots:
                return index
        return None

    def _go_to(self, history: History) -> None:
        with history.setting.game.blaming():
            history = _with_chance(history).as_read()
            self.file.save(_record_of(history))
        self.history = history


def strongest_bot(setting: Setting) -> str:
    """The opponent that a game gets if none is named."""
    if not setting.game.code:  # The built-in games are far too large to solve.
        return "expert"
    try:
        return strong_player(setting.game, setting.rules, setting.players).policy
    except MissingModelError:
        return "search"


def ready_bot(setting: Setting, policy: str) -> Bot:
    game = setting.game
    try:
        player = game.equip(default_player(game, policy), setting.rules, setting.players)
        return make_bot(player, setting.table_of(player))
    except MissingModelError:
        with naming_train_command(file_to_train(setting)):
            raise


def _with_chance(history: History) -> History:
    """With every step of chance that is due and that nobody has to type."""
    for _ in range(MAX_STEPS):
        if history.now.to_move != CHANCE or (
            history.seed is None and history.needs_dice(history.now)
        ):
            return history
        history = history.then(history.rolled(seed_for(history.seed or 0, "dice")))
    raise EndlessGameError


def _record_of(history: History) -> GameRecord:
    keys = {
        "bots": {seat + 1: policy for seat, policy in history.bots.items()} or None,
        "seed": history.seed,
        "typed_dice": history.is_typed or None,
    }
    return history.record() | {key: value for key, value in keys.items() if value is not None}
