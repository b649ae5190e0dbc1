"""Conditions and habits in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rollsim.engine.facts import Vocabulary
from rollsim.engine.habits.lines import Line
from rollsim.inputs.conditions import ALWAYS, Among, Comparison, Condition, Not, Sum, Tree
from rollsim.text.words import listed

_RELATIONS = {
    "<": "is below",
    "<=": "is at most",
    "==": "is",
    "!=": "is not",
    ">=": "is at least",
    ">": "is above",
}
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_COMPOUND = re.compile(r"\b(and|but|not|that|which|who|when|where|while|if|because)\b")
_NOT_SIMPLE_VERBS = "is", "was", "always", "sometimes"


def option_in_words(lines: Sequence[Line], facts: Vocabulary) -> str:
    first, *ranking = lines
    if first.verb == "first":
        return line_in_words(first, facts)
    allowed = first.condition.tree and _clause(first.condition.tree, facts, first.verb == "prefer")
    parts = [
        allowed
        or ("any move" if (first.condition == ALWAYS) == (first.verb == "prefer") else "no move")
    ]
    return ". ".join([*parts, *(line_in_words(line, facts) for line in ranking)])


def line_in_words(line: Line, facts: Vocabulary) -> str:
    if line.when != ALWAYS:
        rest = line_in_words(replace(line, when=ALWAYS), facts)
        return f"When {in_words(line.when, facts)}, {rest[0].lower()}{rest[1:]}"
    if line.verb == "first":
        if line.condition.tree is None:
            return "Leave the order of the dice as it is."
        clause = in_words(line.condition, facts).replace("the die's ", "its ")
        clause = clause.replace("the die ", "it ")
        return f"Take a die first if {clause}, unless that is true of both dice."
    if line.verb in ("avoid", "prefer"):
        if line.condition.tree is None:
            return f"{line.verb.title()} {'any' if line.condition.text == 'always' else 'no'} move."
        clause = in_words(line.condition, facts).replace("the move ", "it ")
        return f"{line.verb.title()} a move if {clause}."
    assert isinstance(line.condition.tree, Comparison)
    if (
        _is_statement(line.condition.tree, facts)
        and facts[line.condition.tree.left.terms[0][0]].is_flag
    ):
        return line_in_words(
            Line("avoid" if line.verb == "least" else "prefer", line.condition), facts
        )
    end = "lowest" if line.verb == "least" else "highest"
    return f"Choose a move where {_sum(line.condition.tree.left, facts)} is {end}."


def in_words(condition: Condition, facts: Vocabulary) -> str:
    return _clause(condition.tree, facts, True) if condition.tree else condition.text


def _clause(tree: Tree, facts: Vocabulary, holds: bool, outer: str = "") -> str:
    if isinstance(tree, Not):
        return _clause(tree.part, facts, not holds, outer)
    if isinstance(tree, Among):
        phrase = facts[tree.fact].phrase
        if phrase.startswith("the "):
            return _one_of(phrase, list(tree.words), holds)
        # 'TN is one of the blank states'
        is_listed = holds or len(tree.words) == 1
        subject = listed(tree.words, "or") if is_listed else f"none of {listed(tree.words)}"
        return _one_of(subject, [phrase], holds or not is_listed)
    if isinstance(tree, Comparison):
        return _comparison(tree, facts, holds)
    if tree.word == "or" and not tree.texts:
        tests = [part for part in tree.parts if isinstance(part, Comparison)]
        return _one_of(_sum(tests[0].left, facts), [_sum(t.right, facts) for t in tests], holds)
    word = tree.word if holds else {"and": "or", "or": "and"}[tree.word]
    text = f" {word} ".join(_merged([_clause(p, facts, holds, word) for p in tree.parts], word))
    return f"({text})" if outer not in ("", word) else text


def _merged(clauses: list[str], word: str) -> Iterator[str]:
    """Neighbors with one verb share it: 'the move does not spend a guard or a dupe'."""
    verb = r"the move does not \w+ " if word == "and" else r"the move (?!is|does)\w+s "
    shared = groupby(
        clauses, lambda it: (found := re.match(f"{verb}(?=an? [a-z ]+$)", it)) and found[0]
    )
    for start, group in shared:
        alike = list(group)
        if start and not any(" or " in each or " and " in each for each in alike):
            alike = [start + listed([each.removeprefix(start) for each in alike], "or")]
        yield from alike


def _one_of(subject: str, values: list[str], holds: bool) -> str:
    return f"{subject} {'is' if holds else 'is not'} {listed(values, 'or')}"


def _comparison(test: Comparison, facts: Vocabulary, holds: bool) -> str:
    subject, operator = _sum(test.left, facts), test.operator or "!="
    if _is_statement(test, facts):
        statement = facts[test.left.terms[0][0]].phrase
        is_affirmed = (operator == "==") == bool(test.right.constant)
        return statement if holds == is_affirmed else _denied(statement)
    relation = _RELATIONS[operator if holds else _OPPOSITES[operator]]
    return f"{subject} {relation} {_sum(test.right, facts)}"


def _is_statement(test: Comparison, facts: Vocabulary) -> bool:
    """`stuck` or `stuck == 0`. A fact of no declared type counts if it stands alone."""
    if len(test.left.terms) != 1 or test.left != Sum(((test.left.terms[0][0], 1),)):
        return False
    is_flag = facts[test.left.terms[0][0]].is_flag
    if not test.operator:
        return is_flag is not False
    return bool(is_flag) and test.operator in ("==", "!=") and test.right in (Sum(), Sum((), 1))


def _denied(statement: str) -> str:
    """An author may write any sentence, so only a simple one has its verb denied."""
    verb = re.match(r"the move (\w+s)(?= |$)", statement)
    if not _COMPOUND.search(statement):
        if verb and verb[1] not in _NOT_SIMPLE_VERBS:
            return f"the move does not {_stem(verb[1])}{statement[verb.end() :]}"
        if " is " in statement:
            return statement.replace(" is ", " is not ", 1)
    return f"it is not so that {statement}"


def _stem(verb: str) -> str:
    """'spend', 'cross', 'carry', 'have'."""
    verb = re.sub(r"(?<=\w\w)ies$", "ys", "haves" if verb == "has" else verb)
    return re.sub(r"(?<=ss|sh|ch|zz|.[xo])es$|s$", "", verb)


def _sum(total: Sum, facts: Vocabulary) -> str:
    terms = []
    for name, weight in total.terms:
        fact = facts[name]
        phrase = f"(1 if {fact.phrase})" if fact.is_flag else fact.phrase
        terms.append((weight, phrase if abs(weight) == 1 else f"{abs(weight)} times {phrase}"))
    if not terms:
        return str(total.constant)
    terms += [(total.constant, str(abs(total.constant)))] * bool(total.constant)
    text = " ".join(f"{'minus' if weight < 0 else 'plus'} {phrase}" for weight, phrase in terms)
    return text.removeprefix("plus ")
