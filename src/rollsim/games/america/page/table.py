"""What the page shows of a turn, in a real game or when a position is only tried."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.errors import InputError, MissingModelError
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.notation.records import OPTIONS_BY_GAME
from rollsim.games.america.page.board import board_of, sheet_view
from rollsim.games.america.page.hand import POWER_SWITCHES, Hand, Taps, read_hand
from rollsim.games.america.page.hints import hint
from rollsim.games.america.rules import options
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.stepping import Step, score_of, waiting_dice
from rollsim.inputs.node import Node
from rollsim.web.site import Json

Fields = Mapping[str, Node]
TABLE_KEYS = ("do", "state", "hand", "hint")


@dataclass(frozen=True)
class Outcome:
    """A tap or a skip gives a step to play, a changed hand or a refusal."""

    hand: Hand
    step: Step | None = None
    refusal: str = ""


class GameView:
    """Without a model for `expert` the game goes on, but nothing is judged."""

    def __init__(self, game: str, rules: Rules, file: str) -> None:
        self.game, self.rules, self.map = game, rules, rules["map"]
        self.setup = packed.make_setup(rules)
        self.evaluator: ExpertEvaluator | None = None
        self.no_model = ""
        try:
            self.evaluator = ExpertEvaluator(rules, file)
        except MissingModelError as error:
            self.no_model = str(error)

    def judge(self) -> ExpertEvaluator:
        if self.evaluator is None:
            raise InputError(self.no_model)
        return self.evaluator

    def outcome(self, position: Struct, asked: Fields) -> Outcome:
        hand, action = read_hand(asked.get("hand")), asked["do"].text()
        if action not in ("tap", "skip"):
            return Outcome(hand)
        if not waiting_dice(position):
            return Outcome(hand, refusal="No die is waiting.")
        taps = Taps(self.map, self.setup, position, hand)
        if action == "skip":
            result: Step | Hand | str = taps.skip()
        elif "state" in asked:
            result = taps.tap(asked["state"].integer(0, len(self.map.states) - 1))
        else:
            raise InputError("A tap names a 'state'.")
        if isinstance(result, str):
            return Outcome(hand, refusal=result)
        return Outcome(result) if isinstance(result, Hand) else Outcome(Hand(), result)

    def view(
        self, position: Struct, begun: Sequence[Step], outcome: Outcome, wants_hint: bool
    ) -> Json:
        """`begun` are the steps of this turn that led to the position."""
        waiting = waiting_dice(position)
        view = self.backdrop() | standing(position)
        view["dice"] = [
            die_view(die) | {"is_used": die not in waiting}
            for die in sorted([*waiting, *(die for die, _ in begun)])
        ]
        view |= {"sheet": sheet_view(self.map, position, begun), "refusal": outcome.refusal}
        taps = Taps(self.map, self.setup, position, outcome.hand) if waiting else None
        view["powers"] = [
            {"name": name, "left": int(left), "may_use": bool(taps and taps.may_use(power))}
            for power, (name, left) in enumerate(zip(POWER_SWITCHES, position["left"], strict=True))
            if self.setup["powers"][power]
        ]
        view["hand"] = asdict(taps.hand if taps else Hand())
        if taps:
            view["taps"] = {
                "states": sorted(taps.offers),
                "kind": taps.kind,
                "prompt": taps.prompt,
                "may_skip": taps.may_skip,
                "may_choose_to_cross": taps.may_choose_to_cross,
            }
            if wants_hint and self.evaluator:
                view["hint"] = hint(self.evaluator, taps)
        return view

    def backdrop(self) -> Json:
        """What stays the same throughout a game."""
        notes = options.rule_notes(OPTIONS_BY_GAME[self.game], self.rules)
        return {
            "board": board_of(self.map),
            "rounds": self.rules["rounds"],
            "turns": int(self.setup["turns"]),
            "rules": [asdict(note) for note in notes],
            "caveats": options.caveats(self.rules),
            "no_model": self.no_model,
        }


def standing(position: Struct) -> Json:
    round_number, turn = divmod(int(position["turn"]), packed.TURNS_PER_ROUND)
    return {
        "played": int(position["turn"]),
        "round": round_number + 1,
        "turn": turn + 1,
        "crossed": len(members(position["crossed"])),
        "blank": len(members(position["blank"])),
        "score": score_of(position),
        "bag": members(position["bag"]),
    }


def die_view(die: int) -> Json:
    return {"color": packed.color_of(die), "number": packed.number_of(die)}


def read_die(node: Node) -> int:
    fields = node.fields(("color", "number"), required=("color", "number"))
    return packed.make_die(fields["color"].integer(0, packed.WILD), fields["number"].integer(1, 6))


def is_on(asked: Fields, switch: str) -> bool:
    return switch in asked and asked[switch].boolean()


def read_request(request: Node, actions: Sequence[str], *keys: str, required: str) -> Fields:
    """Read the fields of a request that acts on a game."""
    asked = request.fields((*TABLE_KEYS, *keys, required), required=("do", required))
    if asked["do"].text() not in ("look", "tap", "skip", *actions):
        raise asked["do"].expected("a known action")
    return asked
