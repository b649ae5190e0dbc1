"""A list of advice in sentences, from the descriptions of its facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rollsim.analyses.studies.advice.tips import AVOID, FALSE, LEAST, ONLY, TRUE, Check, Tip, Tips
from rollsim.engine.facts import Fact, Vocabulary
from rollsim.engine.habits.words import in_words
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.documents import from_python
from rollsim.text.words import listed

HOW_TO_READ = (
    "Go down the list. Each line chooses among the moves that the lines above it left. If a line "
    "would leave you no move, pass over it."
)
STILL_A_CHOICE = "If you still have a choice"


def in_turn(tips: Tips, sentences: Sequence[str]) -> list[str]:
    """Each later line says that it only settles what those above it left open."""
    lines = []
    for place, sentence in enumerate(sentences):
        # Lines that each say when to make their own kind of move do not seem to compete.
        is_apart = all(tip.verb == ONLY for tip in tips[: place + 1])
        if place == 0 or is_apart or sentence.startswith(STILL_A_CHOICE):
            lines.append(sentence)
        else:
            stop = ":" if sentence.startswith("When ") else ","
            lines.append(f"{_left_open(tips[:place])}{stop} {sentence[0].lower()}{sentence[1:]}")
    return lines


def _left_open(above: Tips) -> str:
    *earlier, last = above
    if not last.ranks:
        return STILL_A_CHOICE
    if last.cases and not any(tip.ranks for tip in earlier):
        return f"If line {len(above)} does not apply, or leaves a tie"
    return "If moves still tie"


def tip_in_words(tip: Tip, facts: Vocabulary) -> str:
    cases = [listed(_clause(each, facts) for each in case) for case in tip.cases]
    condition = listed(cases, "or")
    if len(tip.checks) > len(cases) > 1:  # Else the last case would seem to stand alone.
        condition = f"either {', or else '.join(cases)}"
    if tip.ranks:
        ranking = _ranking(tip, facts)
        return f"When {condition}, {ranking}" if cases else ranking[0].upper() + ranking[1:]
    kind = _clause(tip.head, facts)
    is_action = kind.startswith("the move ") and tip.head.relation in (TRUE, FALSE)
    kind = f"a move that {kind.removeprefix('the move ')}" if is_action else f"a move where {kind}"
    if tip.verb == ONLY and cases:
        return f"Choose {kind} when {condition}. Otherwise do not."
    if trigger := tip.trigger:
        return f"Avoid {kind}, if {_clause(trigger, facts)}."
    if tip.verb in (ONLY, AVOID):
        return f"Avoid {kind}, unless {condition}." if cases else f"Avoid {kind}."
    return f"Prefer {kind}, if {condition}." if cases else f"Prefer {kind}."


def facts_used(tips: Tips, facts: Vocabulary) -> list[Fact]:
    used = {name for tip in tips for each in (tip.head, *tip.checks) for name, _ in each.terms}
    return [fact for name, fact in facts.items() if name in used]


def _clause(test: Check, facts: Vocabulary) -> str:
    if test.relation not in (TRUE, FALSE):
        facts = Vocabulary(replace(facts[n], about=_subject(facts[n])) for n, _ in test.terms)
    return in_words(parse_condition(from_python(test.text), facts.names), facts)


def _ranking(tip: Tip, facts: Vocabulary) -> str:
    if tip.head.size == 1 and not facts[tip.head.fact].is_flag:
        end = "lowest" if tip.verb == LEAST else "highest"
        return f"choose the move where {_subject(facts[tip.head.fact])} is {end}."
    return "\n".join(["rate each move, and choose the highest:", *_rating(tip, facts)])


def _rating(tip: Tip, facts: Vocabulary) -> Iterator[str]:
    """A row for each fact of a sum. More is always better, and what is added comes first."""
    weights = {name: -weight if tip.verb == LEAST else weight for name, weight in tip.head.terms}
    for name in sorted(weights, key=lambda name: weights[name] < 0):
        fact, times = facts[name], abs(weights[name])
        if fact.is_flag:
            amount = f"{times} if {fact.phrase}"
        else:
            amount = fact.phrase if times == 1 else f"{times} times {fact.phrase}"
        yield f"\u2003\u2022 {'Add' if weights[name] > 0 else 'Subtract'} {amount}."


def _subject(fact: Fact) -> str:
    """An author's phrase may be a plural or a whole clause, which needs quotes before 'is'."""
    is_plain = fact.phrase.startswith("the number of ") or len(fact.phrase.split()) <= 3
    return fact.phrase if is_plain or fact.is_flag or fact.words else f"\u201c{fact.phrase}\u201d"
