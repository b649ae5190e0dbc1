"""A game in the terminal, beside `expert` on the same dice."""

import difflib
from collections.abc import Callable, Sequence
from pathlib import Path

from rollsim.coach.terminal import say
from rollsim.compiled.bits import members
from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.games.america.coach.advising import shortlist
from rollsim.games.america.coach.describing import position_lines, waiting_dice
from rollsim.games.america.coach.judge import Judge
from rollsim.games.america.coach.review_text import print_review
from rollsim.games.america.coach.reviewing import expert_on_same_dice, review
from rollsim.games.america.coach.rollouts import roll_dice
from rollsim.games.america.coach.saving import RecordFile
from rollsim.games.america.coach.typed import typed_dice, typed_steps
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.notation.moves import NotationError, die_text, turn_text, write_record
from rollsim.games.america.notation.narration import powers_spent
from rollsim.games.america.notation.positions import Situation
from rollsim.games.america.notation.records import RecordedGame
from rollsim.games.america.rules.stepping import Step, after_steps, sheets_of, with_dice
from rollsim.inputs.files import plain_text
from rollsim.text.words import fold

_LEAVING = ("quit", "exit")
_HELP = """\
Type a move for one die, or for both with a comma between them:
  {die} {state:<{pad}}write the number; the die may be left out where that is clear
  {die} {guard:<{pad}}write it with a guard
  {die} {dupe:<{pad}}write it twice, with a dupe
  {die} {cross:<{pad}}cross out a state
  {die} {skip:<{pad}}when its region is full
A state of another region spends a color change.
Or type: hint, undo, sheet (yours), expert (its sheet), help, quit (the game is saved)."""


def saved_game(
    game: str, rules: Rules, log: Sequence[Step], dice: Sequence[int], seed: int | None
) -> GameRecord:
    """A record with the dice that wait, so that an unfinished game is also a position."""
    record = write_record(game, rules, log)
    if dice:
        record["dice"] = [die_text(rules["map"], die) for die in dice]
    return record | ({"typed_dice": True} if seed is None else {"seed": seed})


class Session:
    """The game so far is its `log` and the dice that wait. With no seed, the dice are typed in."""

    def __init__(self, start: Situation, judge: Judge, seed: int | None, file: RecordFile) -> None:
        self._game, self._rules, self._map = start.game, start.rules, start.rules["map"]
        self._judge, self._file, self._seed = judge, file, seed
        self._log: list[Step] = list(start.log or ())
        self._dice = waiting_dice(start.position)
        self._commands = {
            "hint": self._hint,
            "undo": self._undo,
            "sheet": self._show,
            "expert": self._show_expert,
            "help": self._help,
            "?": self._help,
        }

    @property
    def path(self) -> Path:
        return self._file.path

    def run(self, ask: Callable[[str], str | None]) -> bool:
        if not self._judge.is_over(self._position()):
            say(f"This game is kept in {self.path}. Type 'help' for moves and commands.")
            self._advance()
        while not self._judge.is_over(self._position()):
            line = ask("move> " if self._dice else "dice> ")
            if line is None or (word := fold(plain_text(line))) in _LEAVING:
                return False
            try:
                if word in self._commands:
                    self._commands[word]()
                elif line.strip():
                    self._enter(line)
            except NotationError as error:
                reason = self._mistyped_command(word) or error
                say(f"Try again: {reason} ('help' shows the moves and commands.)")
            except InputError as error:
                say(f"Try again: {error}")
        say("\n".join(["", *sheet_text(self._map, self._position()), "The game is over.", ""]))
        print_review(review(RecordedGame(self._game, self._rules, tuple(self._log)), self._judge))
        return True

    def _mistyped_command(self, word: str) -> str:
        commands = [*self._commands, *_LEAVING]
        near = difflib.get_close_matches(word[:20], commands, n=1, cutoff=0.75)
        near += [command for command in commands if word and command.startswith(word)]
        return f"that is no move. Did you mean '{near[0]}'?" if near else ""

    def _position(self) -> Struct:
        whole = len(self._log) // 2 * 2
        sheet, begun = sheets_of(self._judge.setup, self._log[:whole])[-1], self._log[whole:]
        if not self._dice:
            return sheet
        dealt = with_dice(sheet, *(die for die, _ in begun), *self._dice)
        return after_steps(self._judge.setup, dealt, begun)

    def _enter(self, line: str) -> None:
        before = self._position()
        if not self._dice:
            self._dice = typed_dice(self._map, before, line)
            self._advance()
            return
        steps = typed_steps(self._map, self._judge.setup, before, line)
        self._log += steps
        self._dice = waiting_dice(after_steps(self._judge.setup, before, steps))
        say(f"You:    {self._describe(before, steps)}")
        if not self._dice:
            say(f"expert: {self._expert_turn()}")
        self._advance()

    def _advance(self) -> None:
        """Roll if it is time, save, and show what is due."""
        position = self._position()
        over = self._judge.is_over(position)
        if not (self._dice or over) and self._seed is not None:
            roll_dice(position, seed_for(self._seed, "dice"))
            self._dice = waiting_dice(position)
        self._file.save(saved_game(self._game, self._rules, self._log, self._dice, self._seed))
        if not over:
            self._show()

    def _show(self) -> None:
        say("\n".join(["", *position_lines(self._rules, self._position())]))
        if not self._dice:
            say(f"Type the two dice, such as: {self._map.colors[0]} 4, wild 6")

    def _describe(self, before: Struct, steps: list[Step]) -> str:
        spent = powers_spent(before, after_steps(self._judge.setup, before, steps))
        return turn_text(self._map, steps) + (f" (spends {spent})" if spent else "")

    def _expert_sheets(self) -> list[Struct]:
        turns = expert_on_same_dice(self._judge, self._log[: len(self._log) // 2 * 2])
        return sheets_of(self._judge.setup, [step for turn in turns for step in turn.steps])

    def _expert_turn(self) -> str:
        turn = expert_on_same_dice(self._judge, self._log)[-1]
        before = with_dice(self._expert_sheets()[-2], *(die for die, _ in turn.steps))
        crossed = len(members(turn.sheet["crossed"]))
        return f"{self._describe(before, list(turn.steps))}; it has {crossed} crossed out"

    def _show_expert(self) -> None:
        say("\n".join(["expert's sheet:", *sheet_text(self._map, self._expert_sheets()[-1])]))

    def _hint(self) -> None:
        if not self._dice:
            say("A hint needs the dice. Type them first.")
            return
        position = self._position()
        say("The evaluator's shortlist, with the final Xs that it expects:")
        for turn in shortlist(self._judge, position):
            say(f"  {turn.value:5.2f}  {self._describe(position, list(turn.steps))}")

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
        state, other = self._map.states[:2]
        dupe = f"{state} + {other}"
        say(
            _HELP.format(
                die=f"{self._map.colors[0]} 4",
                state=state,
                guard=f"{state} guard",
                dupe=dupe,
                cross=f"X {state}",
                skip="skip",
                pad=len(dupe) + 6,
            )
        )
