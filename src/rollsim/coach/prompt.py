"""Any game in the terminal: what is typed goes to the game, and what comes of it is printed."""

import difflib
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rollsim.coach import verdicts
from rollsim.coach.grading import Verdict
from rollsim.coach.history import History, Lines
from rollsim.coach.in_play import GameInPlay
from rollsim.coach.lookup import read_history
from rollsim.coach.records import NotationError, read_game_file
from rollsim.coach.review_text import print_review
from rollsim.coach.reviewing import Review
from rollsim.coach.saving import MovedOnError, RecordFile
from rollsim.coach.terminal import say, say_notes, say_sentences, show
from rollsim.errors import InputError
from rollsim.inputs.files import normalized_text
from rollsim.text.words import fold

_LEAVING = "quit", "exit"
_HELP = (
    "  hint        the best moves",
    "  hint MOVE   what that move would cost, and why",
    "  why         the reasons for the hint just given, or else what your last turn cost",
    "  undo, show, help, quit (the game is saved)",
)


class Prompt:
    def __init__(self, game: GameInPlay) -> None:
        self.game, self._judge = game, game.history.judge()
        self._explain: Callable[[], None] = self._explain_last_turn  # what 'why' does now

    @property
    def _history(self) -> History:
        return self.game.history

    def run(self, ask: Callable[[str], str | None]) -> bool:
        """Play until the game ends; False if the player leaves before, or `ask` gives None."""
        if self.game.due != "over":
            say(f"This game is kept in {self.game.file.path}. Type 'help' for moves and commands.")
            say_notes([*self._history.warnings, *self._judge.notes])
            self._go_on(len(self._history.steps))
        while self.game.due != "over":
            line = ask("dice> " if self.game.due == "dice" else "move> ")
            if line is None:
                return False
            word, steps = fold(normalized_text(line)), len(self._history.steps)
            if word in _LEAVING and not self._is_move(normalized_text(line)):
                return False
            try:
                with self._history.setting.game.blaming():
                    self._obey(normalized_text(line), word)
            except MovedOnError:
                is_played = (
                    len(self._history.steps) != steps
                )  # Then it was a bot's save that failed.
                self._catch_up("" if is_played else normalized_text(line))
            except NotationError as error:
                reason = error if _asked_about(line) else self._mistyped_command(word) or error
                say_sentences([f"Try again: {reason} ('help' shows the moves and commands.)"])
            except InputError as error:
                if self.game.due == "bot":  # No other line could get the game past this.
                    raise
                say_sentences([f"Try again: {error}"])
        self._finish()
        return True

    def _finish(self) -> None:
        history, ending = self._history, "The game is over."
        if rival := history.rival():
            own, other = (history.setting.score_text(each.scores[0]) for each in (history, rival))
            ending += f" You have {own}, and your rival has {other}."
        show("", *history.screen(), ending, "")
        print_review(Review(history))

    def _commands(self) -> dict[str, Callable[[], None]]:
        def showing(lines: Callable[[], Lines]) -> Callable[[], None]:
            return lambda: show(*lines())

        own = {name: showing(lines) for name, lines in self._history.commands().items()}
        helping = showing(lambda: [*self._history.help_lines(), "Or type:", *_HELP])
        shared = {"hint": self._hint, "why": self._explain, "undo": self._undo, "show": self._show}
        return own | shared | {"help": helping, "?": helping}

    def _obey(self, line: str, word: str) -> None:
        asked, commands = _asked_about(line), self._commands()
        if (asked or word in commands) and word not in ("hint", "undo") and self._is_move(line):
            self._enter(line)
        elif word in commands:
            commands[word]()
        elif asked:
            self._price(asked)
        elif line.strip():
            self._enter(line)

    def _is_move(self, line: str) -> bool:
        """A move, or a state on a user's map, may be named as a command is."""
        with suppress(InputError):
            return self.game.due == "move" and bool(self._history.typed_moves(line))
        return False

    def _mistyped_command(self, word: str) -> str:
        commands = [*self._commands(), *_LEAVING]
        near = difflib.get_close_matches(word[:20], commands, n=1, cutoff=0.75)
        near += [command for command in commands if word and command.startswith(word)]
        near += difflib.get_close_matches(word[:4], ["hint"], cutoff=0.75)  # before a MOVE
        return f"that is no move. Did you mean '{near[0]}'?" if near else ""

    def _enter(self, line: str) -> None:
        first = len(self._history.steps)
        if self.game.due == "dice":
            self.game.deal(self._history.typed_dice(line))
        else:
            self.game.play(self._history.typed_moves(line))
        self._go_on(first)

    def _go_on(self, first: int) -> None:
        """Tell what happened from this step on, let the bots play, and show where that leads."""
        say_sentences(self._history.told(first))
        while self.game.due == "bot":
            first = len(self._history.steps)
            self.game.bot_turn()
            say_sentences(self._history.told(first))
        if self.game.due != "over":
            self._show()

    def _show(self) -> None:
        self._explain = self._explain_last_turn
        show("", *self._history.screen())
        if self.game.due == "dice":
            say_sentences([self._history.dice_request()])

    def _catch_up(self, line: str) -> None:
        """Go on from the file as it is now. If it no longer holds this game, keep both."""
        own, file, found = self._history, RecordFile(self.game.file.path), None
        with suppress(InputError):
            found = GameInPlay(read_history(read_game_file(file.path)), file)
        if found and (found.history.setting.key, found.history.seed) == (own.setting.key, own.seed):
            self.game = found
            say("The game had moved on elsewhere, so nothing was played. Here it is now.")
            line = ""
        else:
            self.game.file = RecordFile(file.path, is_new=True)
            self.game.save()
            moved = self.game.file.path
            say(f"Something else has written {file.path}, so this game goes on in {moved}.")
        if line:
            self._obey(line, fold(line))
        else:
            self._go_on(len(self._history.steps))

    def _undo(self) -> None:
        before = self._history
        if not (steps := self.game.undo(whole_turn=True)):
            say("There is nothing to take back.")
            return
        choice = before.choices().get(len(before.steps) - len(steps))
        say(f"Taken back: {choice.text}" if choice else "The dice are taken back.")
        self._show()

    def _hint(self, why: bool = False) -> None:
        if not self._has_dice():
            return
        found = verdicts.hint(self._judge, self._history.now)
        basis = "estimated" if any(each.is_estimate for each in found) else "exact"
        say(f"The best moves, with the {basis} cost of each in {self._judge.scale.measure}:")
        for rank, verdict in enumerate(found):
            cost = verdict.scale.text(max(verdict.gap.mean, 0)) if rank else "best"
            say_sentences([verdict.played.described], f"  {cost:>5}  ")
            if why and rank:
                say_sentences(_reasons(verdict), "         - ")
        self._explain = partial(self._hint, why=True)

    def _price(self, line: str) -> None:
        if self._has_dice():
            choice = self._history.choice(self._history.typed_moves(line))
            self._explain = partial(_say_price, verdicts.instant_verdict(self._judge, choice))
            self._explain()

    def _has_dice(self) -> bool:
        if self.game.due == "dice":
            say("A hint needs the dice. Type them first.")
        return self.game.due != "dice"

    def _explain_last_turn(self) -> None:
        if verdict := self.game.last_verdict(self._judge, whole_turn=True):
            _say_price(verdict)
        else:
            self._hint(why=True)


def _say_price(verdict: Verdict) -> None:
    """Half a turn is shown with the best way to finish it."""
    played = f"[{verdict.played.described}]"
    if verdict.gap.mean <= 0:
        seems = "seems" if verdict.is_estimate else "is"
        say_sentences([f"{played} {seems} as good as any move."])
        return
    basis = ", by an instant estimate" if verdict.is_estimate else ""
    say_sentences([f"{played} costs {verdict.cost_text}{basis}."])
    say_sentences([f"The best is [{verdict.best.described}]."])
    say_sentences(_reasons(verdict), "- ")


def _reasons(verdict: Verdict) -> list[str]:
    if not verdict.is_mistake:
        return ["The gap may be the estimate's own error."] if verdict.is_estimate else []
    return [reason.text for reason in verdict.reasons] or ["No simple reason was found."]


def _asked_about(line: str) -> str:
    """The MOVE of 'hint MOVE' or 'why MOVE'."""
    first, *rest = normalized_text(line).split() or [""]
    return " ".join(rest) if fold(first).rstrip(":?") in ("hint", "why") else ""
