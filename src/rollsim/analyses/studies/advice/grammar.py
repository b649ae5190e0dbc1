"""The lines that a game's facts can make, and random changes to a list of them."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from rollsim.analyses.studies.advice.tips import (
    AVOID,
    FALSE,
    LEAST,
    MOST,
    ONLY,
    PREFER,
    TRUE,
    Check,
    Tip,
    Tips,
    check,
)
from rollsim.compiled.bits import members
from rollsim.engine.facts import Vocabulary
from rollsim.engine.table import Rules

Edit = tuple[tuple[int, Tips], ...]  # places in a list, each with the lines that then stand there
PLAIN_NAME = re.compile(r"[\w.-]{1,40}")  # a name that can stand in a condition as it is
_COUNT = re.compile(r"(?i)(the )?(number|count) of |how ")
_MOST_RANKED, _MOST_COMPARED, _MOST_CHECKS = 6, 2, 4  # facts in two kinds of sum; checks in a line
_TRIES = 20  # for each change that is wanted, as many are repeats or not allowed


def edited(tips: Tips, edit: Edit) -> Tips:
    """The place after the last line is empty, until an edit fills it."""
    places = dict(enumerate([*((tip,) for tip in tips), ()])) | dict(edit)
    return tuple(tip for lines in places.values() for tip in lines)


def carried(edit: Edit, old: Tips, new: Tips) -> Edit:
    """The same change to a newer list, or none if a line that it touches has gone."""
    places = {n: new.index(tip) for n, tip in enumerate(old) if tip in new} | {len(old): len(new)}
    is_intact = all(place in places for place, _ in edit)
    return tuple((places[place], lines) for place, lines in edit) if is_intact else ()


@dataclass(frozen=True)
class Grammar:
    facts: Vocabulary
    rules: Rules
    seen: Mapping[str, np.ndarray]  # a histogram for each fact that may be used
    most_lines: int
    extra: Sequence[Tip] = ()  # lines that no fact makes
    admits: Callable[[Tips], bool] = lambda _tips: True

    @cached_property
    def names(self) -> list[str]:
        return [name for name in self.facts if len(self.seen.get(name, ())) > 1]

    @cached_property
    def _numeric(self) -> list[str]:
        return [name for name in self.names if not self.facts[name].words]

    def is_flag(self, name: str) -> bool:
        """A count that never passes 1 is still a count: its words make no statement."""
        fact = self.facts[name]
        if fact.is_flag is not None:
            return fact.is_flag
        return self.seen[name]["value"].tolist() == [0, 1] and not _COUNT.match(fact.phrase)

    @cached_property
    def start(self) -> Tips:
        """A line for each scarce thing, such as a power, that says never to spend it.

        These lines stay at the top, since a list is slow until they have ruled most moves out.
        """
        families = {name: self.facts[name].by_family for name in self.names}
        scarce = (name for name, each in families.items() if 0 < 2 * sum(each) <= len(each))
        return tuple(Tip(ONLY, check(name)) for name in scarce)

    def allows(self, tips: Tips) -> bool:
        leading = {tip.head for tip in tips[: len(self.start)] if tip.verb in (ONLY, AVOID)}
        if len(tips) > self.most_lines or leading != {tip.head for tip in self.start}:
            return False
        return self.admits(tips) and all(
            self._can_tell(tip, tips[:place]) for place, tip in enumerate(tips)
        )

    def _can_tell(self, tip: Tip, above: Tips) -> bool:
        """When to make a kind of move, or to rank moves, must be clear before one is chosen."""
        named = {name for each in tip.checks for name, _ in each.terms if self.facts[name].of_move}
        settled = {each.head.fact for each in above if each.verb == ONLY == tip.verb}
        return tip.verb in (AVOID, PREFER) or named <= settled

    def without(self, tips: Tips, place: int) -> Tips:
        """The list with one line left out or, if it must stay, set back to never."""
        stays = (Tip(ONLY, tips[place].head),) if place < len(self.start) else ()
        return edited(tips, ((place, stays),))

    def cuts(self, tips: Tips) -> list[Edit]:
        """Every way to drop one line, one check or one fact of a sum."""
        edits: list[Edit] = [((place, ()),) for place in range(len(tips))]
        edits += [((n, (each,)),) for n, tip in enumerate(tips) for each in _simpler(tip)]
        return [edit for edit in edits if self._is_valid(tips, edit)]

    def edits(self, tips: Tips, count: int, chance: Random, hopefuls: list[Edit]) -> list[Edit]:
        """Every cut, the hopefuls, and random changes up to this count. Each gives another list."""
        if not (self.extra or any(self.facts[name].of_move for name in self.names)):
            return []
        known = [*self.cuts(tips), *(edit for edit in hopefuls if self._is_valid(tips, edit))]
        found = {tips: ()} | {edited(tips, edit): edit for edit in known}
        for _ in range(_TRIES * count):
            if len(found) > count:
                break
            if self._is_valid(tips, edit := self._edit(tips, chance)):
                found.setdefault(edited(tips, edit), edit)
        return list(found.values())[1:]

    def _is_valid(self, tips: Tips, edit: Edit) -> bool:
        new = (tip for _, lines in edit for tip in lines if tip not in tips)
        return self.allows(edited(tips, edit)) and all(
            len(tip.checks) <= _MOST_CHECKS
            and tip.head.size <= (_MOST_RANKED if tip.ranks else _MOST_COMPARED)
            and all(each.size <= _MOST_COMPARED for each in tip.checks)
            for tip in new
        )

    def _edit(self, tips: Tips, chance: Random) -> Edit:
        kind, place = chance.random(), chance.randrange(len(tips) + 1)
        if kind >= 0.4 and tips:
            # Far more can be done to a line's condition than to a plain ranking.
            weights = [1 if tip.ranks and not tip.cases else 3 for tip in tips]
            place = chance.choices(range(len(tips)), weights)[0]
        here = tips[place : place + 1]
        if kind < 0.25 or not here:
            return ((place, (self._tip(chance), *here)),)
        if kind < 0.3:
            return ((place, (self._tip(chance),)),)
        other = chance.randrange(len(tips) + 1)
        there = tips[other : other + 1]
        if kind < 0.35:
            return (other, (*here, *there)), (place, ())
        if kind < 0.4 and there and here != there and here[0].ranks and there[0].ranks:
            sign = 1 if here[0].verb == there[0].verb else -1
            merged = here[0]._replace(head=here[0].head.plus(there[0].head, sign))
            return (place, (merged,)), (other, ())
        return ((place, (self._changed(here[0], chance),)),)

    def _tip(self, chance: Random) -> Tip:
        names = [name for name in self.names if self.facts[name].of_move]
        if (drawn := chance.randrange(len(names) + len(self.extra))) >= len(names):
            return self.extra[drawn - len(names)]
        name = names[drawn]
        if not (self.is_flag(name) or self.facts[name].words) and chance.random() < 0.6:
            tip = Tip(chance.choice((LEAST, MOST)), check(name))
        elif self.is_flag(name):
            tip = Tip(chance.choice((ONLY, ONLY, AVOID, PREFER)), check(name))
        else:
            tip = Tip(chance.choice((AVOID, PREFER)), self._check(chance, name))
        checks = chance.choice((1, 1, 2) if tip.verb == ONLY else (0, 0, 0, 1, 1))
        for _ in range(checks):
            tip = self._with_check(tip, chance)
        return tip

    def _changed(self, tip: Tip, chance: Random) -> Tip:
        kind = chance.random()
        if tip.ranks and chance.random() < 0.7:
            name = chance.choice([n for n in self._numeric if self.facts[n].of_move])
            return tip._replace(head=tip.head.plus(check(name), chance.choice((1, -1))))
        if kind < 0.2 and tip.head.relation:
            return tip._replace(head=self._varied(tip.head, chance))
        if kind < 0.3 and tip.checks:
            return self._with_check(_with(tip, chance.choice(tip.checks), None), chance)
        if 0.3 <= kind < 0.5 and tip.checks:
            old = chance.choice(tip.checks)
            return _with(tip, old, self._varied(old, chance))
        if 0.5 <= kind < 0.55 and not (tip.ranks or tip.head.relation):
            return tip._replace(verb=chance.choice((ONLY, AVOID, PREFER)))
        if 0.55 <= kind < 0.65:
            pair = self._check(chance), self._check(chance)
            return tip._replace(cases=(*tip.cases, pair))
        return self._with_check(tip, chance)

    def _with_check(self, tip: Tip, chance: Random) -> Tip:
        """It joins one of the condition's cases, or becomes a new one."""
        cases, place = [*tip.cases, ()], chance.randrange(len(tip.cases) + 1)
        # Only a line that avoids or prefers is free to look at the move.
        is_free = tip.verb in (AVOID, PREFER) or chance.random() < 0.2
        names = [name for name in self.names if is_free or not self.facts[name].of_move]
        cases[place] += (self._check(chance, chance.choice(names or self.names)),)
        return tip._replace(cases=tuple(filter(None, cases)))

    def _check(self, chance: Random, name: str = "") -> Check:
        name = name or chance.choice(self.names)
        if self.is_flag(name):
            return check(name, chance.choice((TRUE, FALSE)))
        value = self._value(name, chance)
        if words := self.facts[name].words:
            word = words.name(self.rules, chance.choice([*members(value)] or [0]))
            relation = chance.choice(("==", "!="))
            return (
                check(name, relation, word) if PLAIN_NAME.fullmatch(word) else self._check(chance)
            )
        lowest, *_, highest = self.seen[name]["value"].tolist()
        relations = {lowest: ("==", ">"), highest: ("==", "<")}.get(value, (">=", "<="))
        return check(name, chance.choice(relations), value)

    def _value(self, name: str, chance: Random) -> int:
        """Common values are likelier, but rare ones get a chance too."""
        values, counts = self.seen[name]["value"], self.seen[name]["count"]
        return int(chance.choices(values.tolist(), np.sqrt(np.sqrt(counts)).tolist())[0])

    def _varied(self, old: Check, chance: Random) -> Check:
        """With another threshold, or with one more fact in its sum."""
        if old.relation in (TRUE, FALSE) or isinstance(old.value, str):
            return self._check(chance, old.fact)
        relation = {"==": chance.choice((">=", "<=")), ">": ">=", "<": "<="}
        new, sign = (
            old._replace(relation=relation.get(old.relation, old.relation)),
            chance.choice((1, -1)),
        )
        if chance.random() < 0.6:
            step = math.gcd(*self.seen[old.fact]["value"].tolist()) * chance.choice((1, 1, 2, 3, 5))
            return new._replace(value=old.value + sign * step)
        name = chance.choice([each for each in self._numeric if not self.is_flag(each)])
        return new.plus(check(name), sign)._replace(
            value=old.value + sign * self._value(name, chance)
        )


def _with(tip: Tip, old: Check, new: Check | None) -> Tip:
    cases = (tuple(filter(None, (new if c == old else c for c in case))) for case in tip.cases)
    return tip._replace(cases=tuple(filter(None, cases)))


def _simpler(tip: Tip) -> Iterator[Tip]:
    yield from (_with(tip, each, None) for each in tip.checks)
    yield from (
        tip._replace(cases=tip.cases[:n] + tip.cases[n + 1 :]) for n in range(len(tip.cases))
    )
    for name, weight in tip.head.terms[1:] if tip.ranks else ():
        yield tip._replace(head=tip.head.plus(check(name), -1 if weight > 0 else 1))
