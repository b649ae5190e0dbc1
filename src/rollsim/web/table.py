"""What the page shows of a position, and the moves that a request asks for in it."""

from collections.abc import Mapping
from dataclasses import asdict

from rollsim.coach.history import History
from rollsim.coach.judging import Judge
from rollsim.coach.verdicts import best_known
from rollsim.engine.protocol import CHANCE
from rollsim.errors import InputError, MissingModelError
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.system.fingerprint import sha256
from rollsim.web.board import Json, board_of
from rollsim.web.folder import ServedFolder

TABLE_KEYS = "hand", "faces", "hint", "moves", "typed", "place"
_LARGEST = 2**63 - 1


class Table:
    """One request's game. Without a model it can be played, but nothing is judged."""

    def __init__(self, history: History, asked: Mapping[str, Node]) -> None:
        self.board, self.asked = board_of(history.setting.game), asked
        self.hand, self.faces = asked.get("hand", from_python({})), numbers_in(asked.get("faces"))
        self.wants_hint, self.no_model = self.is_on("hint"), ""
        self.judge: Judge | None = None
        try:
            self.judge = history.judge()
        except MissingModelError as error:
            self.no_model = str(error)

    def is_on(self, switch: str) -> bool:
        return switch in self.asked and self.asked[switch].boolean()

    def moves_wanted(self, history: History) -> list[int]:
        """By number, in words, or by a tap on a place. A tap may only change the hand."""
        moves = numbers_in(self.asked.get("moves"))
        if "typed" in self.asked:
            moves = history.typed_moves(self.asked["typed"].text())
        elif "place" in self.asked:
            hinted = best_known(self.judge, history.now) if self.judge and self.wants_hint else None
            tapped = self.board.tap(history, self.hand, self.asked["place"], hinted)
            moves, self.hand = tapped.get("moves", []), from_python(tapped.get("hand", {}))
        if moves:
            self.wants_hint &= goes_on(after_own_moves(history, moves))
            self.hand = from_python({})
        return moves

    def view(self, history: History, may_move: bool) -> Json:
        setting, board = history.setting, self.board
        view = self.frame(history) | {
            "board": board.name,
            "title": board.title(setting),
            "backdrop": board.backdrop(setting),
            "names": _names(history),
            "bots": [seat for seat in history.bots if seat < setting.players],
            "steps": len(history.steps),
            "stamp": stamp_of(history),
        }
        view |= self.rules_view(history)
        if may_move:
            view["controls"] = board.controls(history, self.hand)
            if self.judge and self.wants_hint:
                view["hint"] = board.hint(history, self.hand, self.judge)
        return view

    def frame(self, history: History) -> Json:
        """One moment of a game."""
        return {
            "picture": self.board.picture(history),
            "seat": history.now.to_move if is_choosing(history) else None,
            "scores": history.scores,
        }

    def rules_view(self, history: History) -> Json:
        notes = [asdict(note) for note in history.setting.notes]
        warnings = [*history.warnings, *(self.judge.notes if self.judge else ())]
        return {"rules": notes, "warnings": warnings, "no_model": self.no_model}


def _names(history: History) -> list[str]:
    """Namesakes are told apart by their seats."""
    seats = range(history.setting.players)
    names = list(history.names) or [history.bots.get(n, f"seat {n + 1}") for n in seats]
    return [name if names.count(name) == 1 else f"{name} {n}" for n, name in enumerate(names, 1)]


def is_choosing(history: History) -> bool:
    return not history.is_over and history.now.to_move != CHANCE


def goes_on(history: History) -> bool:
    """Whether the choice that the last move began is only half made."""
    return history.has_whole_turns and is_choosing(history)


def numbers_in(node: Node | None) -> list[int]:
    return [item.integer(0, _LARGEST) for item in node.items()] if node else []


def after_own_moves(history: History, moves: list[int]) -> History:
    """They must all belong to the choice that is due."""
    for count, move in enumerate(moves):
        if not (goes_on if count else is_choosing)(history):
            raise InputError("No move is due.")
        history = history.then_moves([move])
    return history


def stamp_of(history: History) -> str:
    return sha256(history.choice_type.key_of(history.now))[:16]


def read_position(folder: ServedFolder, node: Node) -> History:
    """A `draft`, or a `file`, perhaps after its first `steps`. A move is due in it."""
    fields = node.fields(("draft", "file", "steps", "stamp"))
    if draft := fields.get("draft"):
        game = folder.opening(draft.get("start") or draft).setting.game
        return board_of(game).drafted(folder, draft)
    history = folder.history(fields.get("file", node))
    if "steps" in fields:
        history = history.until(fields["steps"].integer(0, _LARGEST))
    if "stamp" in fields and fields["stamp"].text() != stamp_of(history):
        raise InputError("This position is no longer in the game, which has changed elsewhere.")
    if not is_choosing(history):
        raise InputError("No move is due in this position.")
    return history
