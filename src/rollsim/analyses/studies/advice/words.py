"""A line of advice as a sentence, from the descriptions of its facts."""

from rollsim.analyses.studies.advice.tips import AVOID, FALSE, LEAST, ONLY, TRUE, Check, Tip
from rollsim.engine.facts import Fact, Vocabulary
from rollsim.engine.habits.words import in_words
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.documents import from_python
from rollsim.text.words import listed

HOW_TO_READ = (
    "Go down the list. Each line narrows the moves that the lines above it left. If a line would "
    "leave you no move, pass over it."
)


def tip_in_words(tip: Tip, facts: Vocabulary) -> str:
    def clause(test: Check) -> str:
        words = in_words(parse_condition(from_python(test.text), facts.names), facts)
        for name, _ in test.terms if test.relation not in (TRUE, FALSE) else ():
            words = words.replace(facts[name].phrase, _subject(facts[name]), 1)
        return words

    cases = [listed(clause(each) for each in case) for case in tip.cases]
    condition = "; or ".join(cases) if len(tip.checks) > len(cases) else listed(cases, "or")
    if tip.ranks:
        ranking = _ranking(tip.head, "lowest" if tip.verb == LEAST else "highest", facts)
        return f"When {condition}, choose {ranking}." if cases else f"Choose {ranking}."
    kind = clause(tip.head)
    is_action = kind.startswith("the move ")
    kind = f"a move that {kind.removeprefix('the move ')}" if is_action else f"a move where {kind}"
    if tip.verb == ONLY and cases:
        return f"Choose {kind} when {condition}. Otherwise do not."
    if tip.verb in (ONLY, AVOID):
        return f"Avoid {kind}, unless {condition}." if cases else f"Avoid {kind}."
    return f"Prefer {kind}, if {condition}." if cases else f"Prefer {kind}."


def _ranking(total: Check, end: str, facts: Vocabulary) -> str:
    def amount(name: str, weight: int) -> str:
        phrase = facts[name].phrase
        if facts[name].is_flag:
            return f"{weight} if {phrase}"
        return phrase if weight == 1 else f"{weight} times {phrase}"

    if total.size == 1 and not facts[total.fact].is_flag:
        return f"the move where {_subject(facts[total.fact])} is {end}"
    parts = (f"{'plus' if w > 0 else 'minus'} {amount(name, abs(w))}" for name, w in total.terms)
    return f"the move with the {end} total of {', '.join(parts).removeprefix('plus ')}"


def _subject(fact: Fact) -> str:
    """An author's phrase may be a plural or a whole clause, which needs quotes before 'is'."""
    is_plain = fact.phrase.startswith("the number of ") or len(fact.phrase.split()) <= 3
    return fact.phrase if is_plain or fact.is_flag or fact.words else f"\u201c{fact.phrase}\u201d"
