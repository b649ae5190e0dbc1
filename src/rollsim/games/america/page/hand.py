"""A move being made by taps: the die in hand, the powers chosen, and what each tap would do."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from rollsim.compiled.bits import members
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.games.america.coach.history import SheetHistory
from rollsim.games.america.notation.faults import explain_fault
from rollsim.games.america.notation.moves import die_text, filled_states
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules import protocol
from rollsim.games.america.rules.position import CROSS, DUPE, GUARD, GUARD_SECOND, SKIP, WRITE
from rollsim.games.america.rules.sheet_map import MAX_STATES
from rollsim.games.america.rules.stepping import Step, waiting_dice, with_dice
from rollsim.inputs.node import Node
from rollsim.web.board import Json

POWER_SWITCHES = ("guard", "dupe", "color_change")  # in the order of a position's `left`
_SWITCHES = (*POWER_SWITCHES, "cross", "first_guarded")


@dataclass(frozen=True)
class Hand:
    color: int | None = None  # of the chosen die
    guard: bool = False  # for the next number written
    dupe: bool = False
    color_change: bool = False
    cross: bool = False  # a voluntary X
    first: int | None = None  # where a dupe's first copy is to go
    first_guarded: bool = False


def _read_hand(node: Node) -> Hand:
    fields = node.fields(("color", "first", *_SWITCHES))
    color = fields["color"].integer(0, packed.WILD) if "color" in fields else None
    first = fields["first"].integer(0, MAX_STATES - 1) if "first" in fields else None
    switches = {name: fields[name].boolean() for name in _SWITCHES if name in fields}
    return Hand(color=color, first=first, **switches)


class Taps:
    """The taps that are open while a die waits. Every move on offer is one that the rules list."""

    def __init__(self, history: SheetHistory, held: Node) -> None:
        hand, setup, position = _read_hand(held), history.now.setup, history.now.position
        dice = sorted(waiting_dice(position), key=lambda die: packed.color_of(die) != hand.color)
        self._map, self.setup, self.die = history.map, setup, dice[0]
        self.position = with_dice(position, *dice)  # the die in hand comes first
        self._region = set(members(setup["regions"][packed.color_of(self.die)]))
        self._legal = Stepper(protocol, setup, self.position).legal_moves()
        self.hand = replace(hand, color=packed.color_of(self.die))
        is_begun = hand.dupe and hand.first is not None
        if not (is_begun and any(hand.first in filled_states(move) for move in self._dupes())):
            self.hand = replace(self.hand, first=None, first_guarded=False)

    def view(self) -> Json:
        return {
            "hand": asdict(self.hand),
            "states": sorted(self.offers),
            "kind": self.kind,
            "may_skip": SKIP in self._legal,
            "may_choose_to_cross": self.may_choose_to_cross,
            "usable": [name for power, name in enumerate(POWER_SWITCHES) if self.may_use(power)],
        }

    @property
    def may_choose_to_cross(self) -> bool:
        kinds = {move & ~63 for move in self._legal if move & 63 in self._region}
        return {WRITE, CROSS} <= kinds

    def may_use(self, power: int) -> bool:
        is_needless = power == packed.COLOR_CHANGES and packed.color_of(self.die) == packed.WILD
        return bool(self.position["left"][power]) and not is_needless

    @cached_property
    def offers(self) -> dict[int, list[int]]:
        """Map each state to the moves that a tap there makes or, for a dupe, begins."""
        hand, offers = self.hand, defaultdict(list)
        if not hand.dupe:
            wanted = CROSS if self._crosses else WRITE | GUARD * hand.guard
            singles = (move for move in self._legal if move & ~63 == wanted)
            return {move & 63: [move] for move in singles if self._reaches(move & 63)}
        for move in self._dupes():
            copies = [(packed.first_state(move), bool(move & GUARD))]
            copies += [(packed.second_state(move), bool(move & GUARD_SECOND))]
            for (state, guarded), other in copies, copies[::-1]:
                is_partner = hand.first is None or other == (hand.first, hand.first_guarded)
                if guarded == hand.guard and is_partner:
                    offers[state].append(move)
        return dict(offers)

    @property
    def kind(self) -> str:
        """What a tap does."""
        if self.hand.dupe:
            return "first" if self.hand.first is None else "write"
        return "cross" if self._crosses else "write"

    def tap(self, state: int) -> Step | Hand:
        """The step that is made, or the hand as it is now."""
        if state == self.hand.first:
            return replace(self.hand, first=None, first_guarded=False)
        if state not in self.offers:
            raise InputError(self._refusal(state))
        if self.kind == "first":
            return replace(self.hand, first=state, first_guarded=self.hand.guard, guard=False)
        return self.die, self.offers[state][0]

    @cached_property
    def _crosses(self) -> bool:
        hand = self.hand
        if hand.guard or hand.color_change or hand.dupe:
            return False
        may_cross = any(move & CROSS for move in self._legal)
        return may_cross and (hand.cross or not self.may_choose_to_cross)

    def _reaches(self, state: int) -> bool:
        return self.hand.color_change or state in self._region

    def _dupes(self) -> list[int]:
        dupes = (move for move in self._legal if move & DUPE)
        return [
            move for move in dupes if self._reaches(move & 63) and self._reaches(move >> 6 & 63)
        ]

    def _refusal(self, state: int) -> str:
        hand, sheet_map = self.hand, self._map
        if state in members(self.position["blank"]) and not self._reaches(state):
            region = sheet_map.colors[sheet_map.region_of[state]]
            may_change = self.may_use(packed.COLOR_CHANGES)
            remedy = " A color change can take it there." if may_change else ""
            if sheet_map.region_of[state] in map(packed.color_of, waiting_dice(self.position)):
                remedy = f" Tap the {region} die to play that one."
            die = die_text(sheet_map, self.die)
            return f"{sheet_map.labels[state]} is {region}, and you hold the {die}.{remedy}"
        if hand.first is None:
            move = state | (CROSS if self._crosses else WRITE | GUARD * hand.guard)
        else:
            guards = GUARD * hand.first_guarded | GUARD_SECOND * hand.guard
            move = packed.dupe_move(hand.first, state) | guards
        rule = explain_fault(self._map, self.setup, self.position, move)
        return rule[:1].upper() + rule[1:] or "No dupe is possible from there."
