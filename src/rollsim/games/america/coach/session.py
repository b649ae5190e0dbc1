"""A game in the terminal, beside `expert` on the same dice."""

import difflib
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rollsim.coach import records
from rollsim.coach.advice import say, say_sentences, show
from rollsim.coach.saving import MovedOnError, RecordFile
from rollsim.compiled.bits import members
from rollsim.errors import InputError
from rollsim.games.america.coach import review_report, reviewing
from rollsim.games.america.coach.game_in_play import GameInPlay
from rollsim.games.america.coach.hint_text import described, say_price, say_shortlist
from rollsim.games.america.coach.prompt_input import typed_dice, typed_steps
from rollsim.games.america.drawing.position_text import dice_picture, last_filled, table_picture
from rollsim.games.america.drawing.text_map import MARK, region_lists, sheet_picture
from rollsim.games.america.notation.moves import turn_text
from rollsim.games.america.rules.stepping import blank_sheet, sheets_of, turns_of, with_dice
from rollsim.inputs.files import normalized_text
from rollsim.inputs.node import Node
from rollsim.text.words import fold

_LEAVING = ("quit", "exit")


class Session:
    """The prompt: what is typed goes to the game, and what comes of it is printed."""

    def __init__(self, document: Node, file: RecordFile, seed: int | None, typed: bool) -> None:
        self._game = GameInPlay(document, file, seed, typed)
        self._map = self._game.map
        self._evaluator = self._game.evaluator
        self._explain: Callable[[], None] = self._explain_last_turn  # what 'why' does now
        self._commands: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "why": lambda: self._explain(),
            "undo": self._undo,
            "sheet": self._show,
            "regions": self._show_regions,
            "expert": self._show_expert,
            "help": self._help,
            "?": self._help,
        }

    @property
    def file(self) -> RecordFile:
        return self._game.file

    def run(self, ask: Callable[[str], str | None]) -> bool:
        """Play until the game ends; False if the player leaves before, or `ask` gives None."""
        if not self._game.is_over:
            self._roll_and_save()
            say(f"This game is kept in {self.file.path}. Type 'help' for moves and commands.")
            self._show()
        while not self._game.is_over:
            line = ask("move> " if self._game.dice else "dice> ")
            if line is None or (word := fold(normalized_text(line))) in _LEAVING:
                return False
            try:
                self._obey(line, word)
            except MovedOnError:
                self._catch_up()
            except records.NotationError as error:
                reason = error if _asked_about(line) else self._mistyped_command(word) or error
                say_sentences([f"Try again: {reason} ('help' shows the moves and commands.)"])
            except InputError as error:
                say_sentences([f"Try again: {error}"])
        game = self._game.situation()
        picture = sheet_picture(self._map, game.position, last_filled(game.log))
        show("", *picture, "The game is over.", "")
        review_report.print_review(reviewing.SheetReview(game, self._evaluator))
        return True

    def _catch_up(self) -> None:
        """Go on from the file as it is now. If it no longer holds this game, keep both."""
        own, file, found = self._game, RecordFile(self.file.path), None
        with suppress(InputError):
            found = GameInPlay(records.read_game_file(file.path), file)
        if found and (found.rules, found.seed) == (own.rules, own.seed):
            self._game = found
            say("The game had moved on elsewhere, so nothing was played. Here it is now.")
            self._roll_and_save()
        else:
            own.file = RecordFile(file.path, is_new=True)
            own.advance()
            say(f"Something else has written {file.path}, so this game goes on in {own.file.path}.")
        if not self._game.is_over:
            self._show()

    def _roll_and_save(self) -> None:
        # If the game has moved on meanwhile, the next move will find that out.
        with suppress(MovedOnError):
            self._game.advance()

    def _mistyped_command(self, word: str) -> str:
        commands = [*self._commands, *_LEAVING]
        near = difflib.get_close_matches(word[:20], commands, n=1, cutoff=0.75)
        near += [command for command in commands if word and command.startswith(word)]
        near += difflib.get_close_matches(word[:4], ["hint"], cutoff=0.75)  # before a MOVE
        return f"that is no move. Did you mean '{near[0]}'?" if near else ""

    def _obey(self, line: str, word: str) -> None:
        asked = _asked_about(line)
        if (asked or word in ("why", "regions")) and self._is_move(line):
            self._enter(line)
        elif word in self._commands:
            self._commands[word]()
        elif asked:
            self._price(asked)
        elif line.strip():
            self._enter(line)

    def _is_move(self, line: str) -> bool:
        """On a user's map, a state may be named as these commands are."""
        with suppress(InputError):
            return bool(typed_steps(self._map, self._game.setup, self._game.position(), line))
        return False

    def _enter(self, line: str) -> None:
        game, before, rival = self._game, self._game.position(), []
        if game.dice:
            own = self._evaluator.judged(before, typed_steps(self._map, game.setup, before, line))
            game.play(own.steps)
            say_sentences([described(own)], "You:    ")
            if game.log == game.whole_turns:
                its = game.expert_turns()[-1]
                crossed = len(members(its.sheet["crossed"]))
                rival = [f"expert: {described(its)}; it has {crossed} crossed out"]
        else:
            game.deal(typed_dice(self._map, before, line))
        if game.is_over:
            say(*rival)
        else:
            self._show(*rival)

    def _show(self, *news: str) -> None:
        """The news goes below the map, because the map fills most of a 24-line terminal."""
        game, position = self._game, self._game.position()
        self._explain = self._explain_last_turn
        show(
            *([] if news else [""]),
            *table_picture(game.rules, position, game.log),
            *news,
            *dice_picture(game.rules, position),
        )
        if not game.dice:
            say(f"Type the two dice, such as: {self._map.colors[0]} 4, wild 6")

    def _show_regions(self) -> None:
        show(*region_lists(self._map, self._game.position()))

    def _show_expert(self) -> None:
        turns = self._game.expert_turns()
        sheet = turns[-1].sheet if turns else blank_sheet(self._game.setup)
        marked = last_filled(turns[-1].steps if turns else [])
        show("expert's sheet:", *sheet_picture(self._map, sheet, marked))

    def _hint(self, why: bool = False) -> None:
        if self._has_dice():
            say_shortlist(self._evaluator, self._game.position(), why)
            self._explain = partial(self._hint, why=True)

    def _price(self, move: str) -> None:
        if self._has_dice():
            position = self._game.position()
            steps = typed_steps(self._map, self._game.setup, position, move)
            self._explain = partial(say_price, self._evaluator, position, steps)
            self._explain()

    def _has_dice(self) -> bool:
        if not self._game.dice:
            say("A hint needs the dice. Type them first.")
        return bool(self._game.dice)

    def _explain_last_turn(self) -> None:
        """Explain the last turn, even if it is half done."""
        game = self._game
        if not game.log:
            self._hint(why=True)
            return
        steps = turns_of(game.log)[-1]
        dice = [die for die, _ in steps] + game.dice
        sheet = sheets_of(game.setup, game.log[: -len(steps)])[-1]
        say_sentences([f"You played {turn_text(self._map, steps)}."])
        say_price(self._evaluator, with_dice(sheet, *dice[:2]), steps)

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
            state: "write the number; the die may be left out if it is clear",
            f"{state} guard": "write it with a guard",
            dupe: "write it twice, with a dupe",
            f"X {state}": "cross out a state",
            "skip": "when its region is full",
        }
        say(
            "Type a move for one die, or for both with a comma between them:",
            *(f"  {die} {move:<{len(dupe) + 6}}{effect}" for move, effect in moves.items()),
            "A state of another region spends a color change.",
            f"On the sheet, (4) is a guarded 4, and {MARK} marks your last turn. Or type:",
            "  hint        the best moves",
            "  hint MOVE   what that move would cost, and why",
            "  why         the reasons for the hint just given, or else your last turn's cost",
            "  undo, sheet (yours), regions (as lists), expert (its sheet), help,",
            "  quit (the game is saved)",
        )


def _asked_about(line: str) -> str:
    """The MOVE of 'hint MOVE' or 'why MOVE'."""
    first, *rest = normalized_text(line).split() or [""]
    return " ".join(rest) if fold(first).rstrip(":?") in ("hint", "why") else ""
