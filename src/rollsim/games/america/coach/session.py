"""A game in the terminal, beside `expert` on the same dice."""

import difflib
from collections.abc import Callable
from pathlib import Path

from rollsim.coach import records
from rollsim.coach.advice import say
from rollsim.compiled.bits import members
from rollsim.errors import InputError
from rollsim.games.america.coach import candidates, position_text, review_report, reviewing
from rollsim.games.america.coach.evaluator import Choice
from rollsim.games.america.coach.game_in_play import GameInPlay
from rollsim.games.america.coach.prompt_input import typed_dice, typed_steps
from rollsim.games.america.drawing.text_map import sheet_text
from rollsim.games.america.notation.moves import turn_text
from rollsim.games.america.rules.stepping import blank_sheet
from rollsim.inputs.files import plain_text
from rollsim.inputs.node import Node
from rollsim.text.words import fold

_LEAVING = ("quit", "exit")


class Session:
    """The prompt: what is typed goes to the game, and what comes of it is printed."""

    def __init__(self, document: Node, path: Path | None, seed: int | None, typed: bool) -> None:
        self._game = GameInPlay(document, path, seed, typed)
        self.file, self._map, self._evaluator = (
            self._game.file,
            self._game.map,
            self._game.evaluator,
        )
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
        if not self._game.is_over:
            say(f"This game is kept in {self.file.path}. Type 'help' for moves and commands.")
            self._game.advance()
            self._show()
        while not self._game.is_over:
            line = ask("move> " if self._game.dice else "dice> ")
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
        game = self._game.situation()
        say("", *sheet_text(self._map, game.position), "The game is over.", "")
        review_report.print_review(reviewing.Review(game, self._evaluator))
        return True

    def _mistyped_command(self, word: str) -> str:
        commands = [*self._commands, *_LEAVING]
        near = difflib.get_close_matches(word[:20], commands, n=1, cutoff=0.75)
        near += [command for command in commands if word and command.startswith(word)]
        return f"that is no move. Did you mean '{near[0]}'?" if near else ""

    def _enter(self, line: str) -> None:
        game, before = self._game, self._game.position()
        if game.dice:
            own = self._evaluator.judged(before, typed_steps(self._map, game.setup, before, line))
            game.play(own.steps)
            say(f"You:    {_described(own)}")
            if game.log == game.whole_turns:
                its = game.expert_turns()[-1]
                crossed = len(members(its.sheet["crossed"]))
                say(f"expert: {_described(its)}; it has {crossed} crossed out")
        else:
            game.deal(typed_dice(self._map, before, line))
        if not game.is_over:
            self._show()

    def _show(self) -> None:
        say("", *position_text.position_lines(self._game.rules, self._game.position()))
        if not self._game.dice:
            say(f"Type the two dice, such as: {self._map.colors[0]} 4, wild 6")

    def _show_expert(self) -> None:
        turns = self._game.expert_turns()
        sheet = turns[-1].sheet if turns else blank_sheet(self._game.setup)
        say("expert's sheet:", *sheet_text(self._map, sheet))

    def _hint(self) -> None:
        if not self._game.dice:
            say("A hint needs the dice. Type them first.")
            return
        say("The evaluator's shortlist, with the final Xs that it expects:")
        for choice in candidates.shortlist(self._evaluator, self._game.position()):
            say(f"  {choice.value:5.2f}  {_described(choice)}")

    def _undo(self) -> None:
        steps = self._game.undo()
        if steps is None:
            say("There is nothing to take back.")
            return
        say(f"Taken back: {turn_text(self._map, steps)}" if steps else "The dice are taken back.")
        self._show()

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
