"""A game in the terminal, beside `expert` on the same dice."""

import difflib
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rollsim.coach import records, saving
from rollsim.coach.advice import say
from rollsim.compiled.bits import members
from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.game import GameRecord
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.experiment.loading import MAX_SEED
from rollsim.games.america import protocol
from rollsim.games.america.coach import advising, position_text, review_report, reviewing
from rollsim.games.america.coach.evaluator import Choice, Evaluator
from rollsim.games.america.coach.prompt_input import typed_dice, typed_steps
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.notation.moves import die_text, turn_text, write_record
from rollsim.games.america.notation.records import SHEET_KEYS, fields_of, read_situation
from rollsim.games.america.rules.stepping import after_steps, blank_sheet, sheets_of, with_dice
from rollsim.inputs.files import plain_text
from rollsim.inputs.node import Node
from rollsim.text.words import fold

_FRESH_SEEDS = 10**9
_LEAVING = ("quit", "exit")


class Session:
    """The game so far is its `log` and the dice that wait. With no seed, the dice are typed in."""

    def __init__(self, document: Node, path: Path | None, seed: int | None, typed: bool) -> None:
        """A new game, or the one in the file. What the caller chooses overrides the file's dice."""
        self._start, fields = read_situation(document), fields_of(document)
        if any(key in fields for key in SHEET_KEYS):
            raise document.error(
                "'play' goes on from a game's turns, and this file has only a sheet. "
                "'rollsim advise' ranks the moves in it."
            )
        self._rules, self._map = self._start.rules, self._start.rules["map"]
        self._log, self._dice = self._start.log, position_text.waiting_dice(self._start.position)
        self._seed = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
        self.file = saving.RecordFile(path, self._record())
        if seed is not None or typed or ("typed_dice" in fields and fields["typed_dice"].boolean()):
            self._seed = seed
        elif self._seed is None:
            self._seed = secrets.randbelow(_FRESH_SEEDS)
        self._evaluator = Evaluator(self._rules, document.file)
        self._setup = self._evaluator.setup
        self._commands = {
            "hint": self._hint,
            "undo": self._undo,
            "sheet": self._show,
            "expert": self._show_expert,
            "help": self._help,
            "?": self._help,
        }

    def run(self, ask: Callable[[str], str | None]) -> bool:
        """Play until the game ends; False if the player leaves before, or `ask` gives None."""
        if not self._is_over():
            say(f"This game is kept in {self.file.path}. Type 'help' for moves and commands.")
            self._advance()
        while not self._is_over():
            line = ask("move> " if self._dice else "dice> ")
            if line is None or (word := fold(plain_text(line))) in _LEAVING:
                return False
            try:
                if word in self._commands:
                    self._commands[word]()
                elif line.strip():
                    self._enter(line)
            except records.NotationError as error:
                reason = self._mistyped_command(word) or error
                say(f"Try again: {reason} ('help' shows the moves and commands.)")
            except InputError as error:
                say(f"Try again: {error}")
        game = replace(self._start, position=self._position(), log=self._log)
        say("", *sheet_text(self._map, game.position), "The game is over.", "")
        review_report.print_review(reviewing.Review(game, self._evaluator))
        return True

    def _record(self) -> GameRecord:
        """With the dice that wait, so that an unfinished game is also a position."""
        record = write_record(self._start.game, self._rules, self._log)
        if self._dice:
            record["dice"] = [die_text(self._map, die) for die in self._dice]
        return record | ({"typed_dice": True} if self._seed is None else {"seed": self._seed})

    def _is_over(self) -> bool:
        return bool(len(self._log) == 2 * self._setup["turns"])

    def _mistyped_command(self, word: str) -> str:
        commands = [*self._commands, *_LEAVING]
        near = difflib.get_close_matches(word[:20], commands, n=1, cutoff=0.75)
        near += [command for command in commands if word and command.startswith(word)]
        return f"that is no move. Did you mean '{near[0]}'?" if near else ""

    def _position(self) -> Struct:
        whole = len(self._log) // 2 * 2
        sheet, begun = sheets_of(self._setup, self._log[:whole])[-1], self._log[whole:]
        dealt = with_dice(sheet, *(die for die, _ in begun), *self._dice) if self._dice else sheet
        return after_steps(self._setup, dealt, begun)

    def _enter(self, line: str) -> None:
        before = self._position()
        if self._dice:
            own = self._evaluator.judged(before, typed_steps(self._map, self._setup, before, line))
            self._log += own.steps
            self._dice = position_text.waiting_dice(own.sheet)
            say(f"You:    {_described(own)}")
            if not self._dice:
                its = reviewing.expert_on_same_dice(self._evaluator, self._log)[-1]
                crossed = len(members(its.sheet["crossed"]))
                say(f"expert: {_described(its)}; it has {crossed} crossed out")
        else:
            self._dice = typed_dice(self._map, before, line)
        self._advance()

    def _advance(self) -> None:
        """Roll if it is time, save, and show what is due."""
        if not (self._dice or self._is_over()) and self._seed is not None:
            state = Stepper(protocol, self._setup, self._position())
            state.roll(seed_for(self._seed, "dice"), 0)  # as in a run's first game
            self._dice = position_text.waiting_dice(state.position)
        self.file.save(self._record())
        if not self._is_over():
            self._show()

    def _show(self) -> None:
        say("", *position_text.position_lines(self._rules, self._position()))
        if not self._dice:
            say(f"Type the two dice, such as: {self._map.colors[0]} 4, wild 6")

    def _show_expert(self) -> None:
        turns = reviewing.expert_on_same_dice(self._evaluator, self._log[: len(self._log) // 2 * 2])
        sheet = turns[-1].sheet if turns else blank_sheet(self._setup)
        say("expert's sheet:", *sheet_text(self._map, sheet))

    def _hint(self) -> None:
        if not self._dice:
            say("A hint needs the dice. Type them first.")
            return
        say("The evaluator's shortlist, with the final Xs that it expects:")
        for choice in advising.shortlist(self._evaluator, self._position()):
            say(f"  {choice.value:5.2f}  {_described(choice)}")

    def _undo(self) -> None:
        """Take back a half turn, or typed dice, or else the last whole turn."""
        begun = len(self._log) % 2
        if not begun and self._dice and self._seed is None:
            self._dice = []
            say("The dice are taken back.")
        elif self._log:
            steps = self._log[-(begun or 2) :]
            del self._log[-len(steps) :]
            self._dice = [die for die, _ in steps] + (self._dice if begun else [])
            say(f"Taken back: {turn_text(self._map, steps)}")
        else:
            say("There is nothing to take back.")
            return
        self._advance()

    def _help(self) -> None:
        die, (state, other) = f"{self._map.colors[0]} 4", self._map.states[:2]
        dupe = f"{state} + {other}"
        moves = {
            state: "write the number; the die may be left out where that is clear",
            f"{state} guard": "write it with a guard",
            dupe: "write it twice, with a dupe",
            f"X {state}": "cross out a state",
            "skip": "when its region is full",
        }
        say(
            "Type a move for one die, or for both with a comma between them:",
            *(f"  {die} {move:<{len(dupe) + 6}}{effect}" for move, effect in moves.items()),
            "A state of another region spends a color change.",
            "Or type: hint, undo, sheet (yours), expert (its sheet), help, "
            "quit (the game is saved).",
        )


def _described(choice: Choice) -> str:
    return choice.text + (f" (spends {choice.spends})" if choice.spends else "")
