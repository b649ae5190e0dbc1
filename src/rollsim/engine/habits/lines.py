"""Habits as an experiment writes them, and the parameters that carry them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rollsim.engine.facts import Vocabulary
from rollsim.engine.table import Player
from rollsim.inputs.condition_parser import parse_condition, parse_sum
from rollsim.inputs.conditions import ALWAYS, Condition
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option, real
from rollsim.text.words import listed

MAX_LINES = 100
_PARSERS = {
    "avoid": parse_condition,
    "prefer": parse_condition,
    "least": parse_sum,
    "most": parse_sum,
    "first": parse_condition,
}


@dataclass(frozen=True)
class Line:
    verb: str
    condition: Condition  # for `least` and `most`, a sum
    when: Condition = ALWAYS  # of the position

    @property
    def sign(self) -> int:
        """What its sum is multiplied by, to be minimized; 0 if it has a condition."""
        return {"least": 1, "most": -1}.get(self.verb, 0)

    @property
    def text(self) -> str:
        return ", ".join(f"{key}: {text}" for key, text in self.as_setting().items())

    def as_setting(self) -> dict[str, str]:
        return {self.verb: self.condition.text} | (
            {"when": self.when.text} if self.when != ALWAYS else {}
        )


def _verbs(facts: Vocabulary) -> list[str]:
    return [verb for verb in _PARSERS if verb != "first" or facts.other_first]


def _read_line(verb: str, node: Node, facts: Vocabulary) -> Line:
    if verb not in _verbs(facts):
        raise node.error(
            "'first' says which of a turn's two dice to play first, and this game has no such "
            "choice. Use 'prefer'."
        )
    names = facts.position_names if verb == "first" else facts.names
    return Line(verb, _PARSERS[verb](node, names))


def habit_params(facts: Vocabulary) -> tuple[Option, Option]:
    verbs = listed([f"'{verb}'" for verb in _verbs(facts)], "or")
    about = f"a list of lines, each {verbs}, that narrow its moves"
    return (
        Option("habits", (), lambda node: _read_lines(node, facts), about),
        real("mistakes", 0.0, 0, 1, "the share of decisions that it plays as 'random' would"),
    )


def _read_lines(node: Node, facts: Vocabulary) -> tuple[Line, ...]:
    if len(node.items()) > MAX_LINES:
        raise node.error(f"'habits' has too many lines. The limit is {MAX_LINES}.")
    lines = []
    for item in node.items():
        fields = item.fields([*_PARSERS, "when"], what="habit") if item.is_mapping else {}
        when = fields.pop("when", None)
        if len(fields) != 1:
            verbs = listed([f"'{verb}: ...'" for verb in _verbs(facts)])
            raise item.error(
                f"a habit is one of {verbs}. "
                "Start each with its own dash, and quote a condition that stands between braces."
            )
        [(verb, value)] = fields.items()
        guard = parse_condition(when, facts.position_names) if when else ALWAYS
        lines.append(replace(_read_line(verb, value, facts), when=guard))
    return tuple(lines)


def read_option(node: Node, facts: Vocabulary) -> tuple[Line, ...]:
    """A question's option: a line with a condition, and perhaps one with a sum."""
    if not (node.is_mapping or node.is_list):
        if re.match(r"(?i)\s*(least|most)\b:? ", node.text()):
            raise node.error(
                "to rank moves, write the option as in {least: kills} or {most: size}."
            )
        if facts.other_first and re.match(r"(?i)\s*first\b:? ", node.text()):
            raise node.error("to order the dice, write the option as in {first: wild}.")
        return (Line("prefer", parse_condition(node, facts.names)),)
    given = [pair for item in node.items() for pair in item.fields(_PARSERS).items()]
    lines = [_read_line(verb, value, facts) for verb, value in given]
    if len(lines) > 1 and any(each.verb == "first" for each in lines):
        raise node.error("an option with 'first' only orders the dice, and has no other line.")
    conditions, sums = (
        [each for each in lines if bool(each.sign) == ranks] for ranks in (False, True)
    )
    if not lines or len(conditions) > 1 or len(sums) > 1:
        raise node.error(
            "an option has one 'prefer' or 'avoid', one 'least' or 'most', or one of each."
        )
    return (*(conditions or [Line("prefer", ALWAYS)]), *sums)


def lines_of(player: Player) -> tuple[Line, ...]:
    """A user's policy may have a parameter of the same name, which is a number."""
    lines = player.params.get("habits")
    return lines if isinstance(lines, tuple) else ()


def mistakes_of(player: Player) -> float:
    return float(player.params["mistakes"]) if isinstance(player.params.get("habits"), tuple) else 0


def conditions_of(player: Player) -> Iterator[Condition]:
    yield from (each for line in lines_of(player) for each in (line.condition, line.when))
    yield from (value for value in player.params.values() if isinstance(value, Condition))
