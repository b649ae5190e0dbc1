"""How the page shows a game, and what its taps mean."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from rollsim.coach import verdicts
from rollsim.coach.choices import Choice, move_labels
from rollsim.coach.game_files import thrown
from rollsim.coach.grading import Verdict
from rollsim.coach.history import History, Step
from rollsim.coach.judging import Judge
from rollsim.coach.lookup import variants_of
from rollsim.coach.setting import Setting
from rollsim.engine.game import Game
from rollsim.engine.protocol import CHANCE
from rollsim.inputs.node import Node
from rollsim.inputs.options import shown
from rollsim.plugins.authored.notation import fields_of, in_words
from rollsim.web.folder import ServedFolder

Json = dict[str, Any]
Action = Callable[[ServedFolder, Node], Json]  # takes a request; raises InputError if that is bad
Played = TypeVar("Played", bound=History)

_STEPS_TOLD = 24


class Board(Generic[Played]):
    """This one serves any game file. A game may offer a subclass among its tools.

    A *hand* is a move that is only half tapped in. The page keeps it, and sends it with each tap.
    """

    name = "plain"
    static = Path(__file__).parent / "static" / "plain"  # holds board.js and board.css
    actions: Mapping[str, Action] = {}  # those of its editor, if it has one

    def offer(self, _document: Node) -> Json | None:
        """The new game that a file stands for, if it is a map or the like."""
        return None

    def drafted(self, _folder: ServedFolder, draft: Node) -> History:
        """A position that was set up in the board's editor."""
        raise draft.error("this game has no editor.")

    def title(self, setting: Setting) -> str:
        found = variants_of(setting.game).items()
        return next(title for title, rules in found if rules.items() <= setting.rules.items())

    def standing(self, history: Played) -> str:
        """The score so far."""
        if history.setting.is_solo:
            return history.setting.score_text(history.scores[0])
        return " to ".join(map(str, history.scores))

    def backdrop(self, _setting: Setting) -> Json:
        """What stays the same throughout a game."""
        return {}

    def picture(self, history: Played) -> Json:
        lines, fields = list(map(str, history.picture())), fields_of(history.now)
        has_text = lines != [in_words(fields)]
        last_move = max(history.choices(), default=0)
        return {
            "text": "\n".join(lines) if has_text else "",
            "fields": [] if has_text else [[name, shown(value)] for name, value in fields.items()],
            "dice": [face for step in history.steps[last_move:] for face in step.faces],
            "told": history.told(max(len(history.steps) - _STEPS_TOLD, 0)),
        }

    def is_worth_showing(self, history: Played) -> bool:
        """Whether the page stops here as it shows a turn step by step."""
        return history.now.to_move != CHANCE

    def preview(self, choice: Choice) -> Json:
        """A picture of a choice. It may be shown beside another of the same position."""
        game = choice.setting.game
        return {"text": "\n".join(game.notation.describe(choice.setting.table, choice.before)[1])}

    def controls(self, history: Played, _hand: Node) -> Json:
        """What can be tapped while a move is due. Under `hand` it may give the hand, tidied."""
        labels = move_labels(history.setting, history.now)
        return {"moves": [{"move": str(move), "text": text} for move, text in labels.items()]}

    def tap(self, _history: Played, _hand: Node, place: Node, _hinted: Choice | None) -> Json:
        """The `moves` that a tap on a place makes, or else the new `hand`."""
        raise place.error("this game has no places to tap.")

    def hint(self, history: Played, _hand: Node, judge: Judge) -> Json:
        found = map(self.verdict_view, verdicts.hint(judge, history.now))
        return {"moves": list(found), "measure": judge.scale.measure}

    def next_die(self, history: Played, faces: Sequence[int]) -> Json | None:
        """What to ask of a real table, after these faces. None if the roll is complete."""
        sides = history.now.sides_due(faces)
        return {"sides": sides[len(faces)], "count": len(sides)} if sides[len(faces) :] else None

    def landed(self, history: Played, faces: Sequence[int]) -> Step:
        return thrown(history.now, faces)

    def choice_view(self, choice: Choice) -> Json:
        return {"text": choice.text, "described": choice.described, "picture": self.preview(choice)}

    def verdict_view(self, verdict: Verdict) -> Json:
        return self.choice_view(verdict.played) | {
            "figure": verdict.figure if verdict.gap.mean > 0 else "",
            "unit": verdict.scale.unit,
            "grade": verdict.grade,
            "is_estimate": verdict.is_estimate,
        }

    def explained(self, verdict: Verdict) -> Json:
        reasons = [reason.text for reason in verdict.reasons]
        better = self.choice_view(verdict.best)
        return self.verdict_view(verdict) | {"better": better, "reasons": reasons}


def board_of(game: Game) -> Board:
    return next(iter(game.offered(Board)), Board())
