"""The `questions` of an experiment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rollsim.engine.facts import Vocabulary
from rollsim.engine.habits.lines import Line, read_option
from rollsim.experiment.players import Entry, policy_named
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.conditions import ALWAYS, Condition
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data
from rollsim.players.obeying import MAX_OPTIONS
from rollsim.simulation.forks import MAX_GROUPINGS
from rollsim.text.words import fold, listed, match, quote

MAX_QUESTIONS = 100
MAX_ASK_LENGTH = 300
OWN = "own"
_EXAMPLES = 3


@dataclass(frozen=True)
class Question:
    ask: str = field(compare=False)  # rewording a question keeps its games
    when: Condition
    names: tuple[str, ...] = field(compare=False)
    options: tuple[tuple[Line, ...], ...]
    by: tuple[str, ...]
    player: str

    @property
    def conditions(self) -> list[Condition]:
        return [self.when, *(line.condition for option in self.options for line in option)]

    @property
    def facts(self) -> set[str]:
        return {*self.by, *(fact for condition in self.conditions for fact in condition.facts)}

    def as_setting(self) -> dict[str, Any]:
        options = dict(zip(self.names, as_data(self.options), strict=True))
        return {
            "ask": self.ask,
            "when": self.when.text,
            "options": options,
            "by": list(self.by),
            "player": self.player,
        }


def option_text(lines: Sequence[Line]) -> str:
    """As it would be typed."""
    if len(lines) == 1 and lines[0].verb == "prefer":
        return lines[0].condition.text
    return ", ".join(line.text for line in lines if line.condition != ALWAYS)


def read_questions(
    node: Node | None, facts: Vocabulary, entries: Mapping[str, Entry], seated: Sequence[str]
) -> Iterator[Question]:
    items = node.items() if node else []
    if node and len(items) > MAX_QUESTIONS:
        raise node.error(f"there are too many questions. The limit is {MAX_QUESTIONS}.")
    for item in items:
        if not item.is_mapping:
            raise item.expected("a list of mappings, each with 'ask', 'when' and 'options'")
        fields = item.fields(("ask", "when", "options", "by", "player"), ("ask", "options"))
        ask = " ".join(fields["ask"].text().split())
        if len(ask) > MAX_ASK_LENGTH:
            raise fields["ask"].error(
                f"'ask' is too long. The limit is {MAX_ASK_LENGTH} characters."
            )
        when = parse_condition(fields["when"], facts.position_names) if "when" in fields else ALWAYS
        player = (
            policy_named(fields["player"], entries) if "player" in fields else next(iter(entries))
        )
        if player not in seated:
            raise fields.get("player", item).error(
                f"this question is put to {quote(player)}, who is at no table. Set its 'player'."
            )
        options = _options(fields["options"], facts)
        by = _groupings(fields.get("by"), facts)
        yield Question(ask, when, tuple(options), tuple(options.values()), by, player)


def question_for(
    player: str, facts: Vocabulary, when: str, options: Sequence[Any], by: Sequence[str] = ()
) -> Question:
    """A study's own question. Its parts are given as a user would type them."""
    situation = parse_condition(from_python(when), facts.position_names)
    lines = tuple(read_option(from_python(option), facts) for option in options)
    return Question(when, situation, tuple(map(option_text, lines)), lines, tuple(by), player)


def _options(node: Node, facts: Vocabulary) -> dict[str, tuple[Line, ...]]:
    if not node.is_mapping:
        raise node.expected("a mapping", "Name each, as in 'name: condition', with no dash.")
    if not 1 <= len(node.pairs()) <= MAX_OPTIONS:
        raise node.error(f"a question needs from 1 to {MAX_OPTIONS} options.")
    options: dict[str, tuple[Line, ...]] = {}
    for key, value in node.pairs():
        name = key.name()
        if fold(name) == OWN:
            raise key.error(f"'{OWN}' stands for the player's own judgment. Rename this option.")
        if name in options:
            raise key.error(f"two options are named {quote(name)}. Rename one.")
        options[name] = read_option(value, facts)
        # A run that is already stored must open, whatever it asked.
        if node.sources.stored_params is None:
            _require_a_choice(value, name, options[name], facts)
    return options


def _require_a_choice(node: Node, name: str, lines: Sequence[Line], facts: Vocabulary) -> None:
    named = list(dict.fromkeys(fact for line in lines for fact in line.condition.facts))
    if named and lines[0].verb != "first" and not any(facts[fact].of_move for fact in named):
        examples = [fact for fact in facts if facts[fact].of_move][:_EXAMPLES]
        remedy = f"a fact of a move, such as {listed(examples, 'or')}"
        raise node.error(
            f"the option {quote(name)} tests only the position ({listed(named)}), so it cannot "
            "tell one move from another. Put that test under 'when' or 'by', and give the option "
            f"{remedy if examples else 'a fact of a move, which this game must first define'}."
        )


def _groupings(node: Node | None, facts: Vocabulary) -> tuple[str, ...]:
    names, found = facts.position_names, {}
    for item in node.items() if node else ():
        if name := match(item.text(), names.refused):
            raise item.error(f"in by: {quote(name)} {names.refused[name]}")
        if "," in item.text():
            raise item.error("put two facts in brackets, as in 'by: [a, b]'.")
        found[item.choice(names.valid, "fact")] = item
        if len(found) > MAX_GROUPINGS:
            raise item.error(f"'by' takes at most {MAX_GROUPINGS} facts.")
    return tuple(found)
