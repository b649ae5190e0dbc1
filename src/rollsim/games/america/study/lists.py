"""The family card and the long playbook: found by the search for advice, and measured afresh."""

from typing import Any

from rollsim.analyses.studies.advice.grammar import Grammar
from rollsim.analyses.studies.advice.search import Search
from rollsim.analyses.studies.advice.study import most_steps, surveyed
from rollsim.analyses.studies.advice.tips import AVOID, ONLY, PREFER, Tip, Tips, check, habits_of
from rollsim.analyses.studies.advice.words import in_turn, tip_in_words
from rollsim.analyses.studies.schedule import Schedule
from rollsim.engine.table import Table
from rollsim.engine.totals import under
from rollsim.games.america.study import card, scope
from rollsim.games.america.study.watching import Openings
from rollsim.stats.intervals import Estimate

CARD, PLAYBOOK, GREEDY, CARELESS, POWERLESS = "card", "playbook", "greedy", "careless", "powerless"
_PLAYBOOK_LINES = 10
# On the card each word must earn more. The playbook may be long, and has far more changes to try.
_EFFORT: dict[str, dict[str, Any]] = {
    CARD: {"price": 0.0015},
    PLAYBOOK: {"most_entrants": 2000, "patience": 8, "pruning": 1},
}
_ROUNDS = {CARD: 8, PLAYBOOK: 24}
_TOLERANCE = 0.002  # of a list's lead over `random`
# The plainest advice on each power, which the playbook's line on it is measured against.
_PLAIN = {
    "guard": Tip(ONLY, check("guard"), ((check("stuck"),),)),
    "dupe": Tip(PREFER, check("dupe")),
    "color_change": Tip(AVOID, check("color_change"), ((check("fits", "==", 0),),)),
}
# After the lines on powers, these use the powers but give no thought to where a number goes.
_CARELESS = *(Tip(AVOID, check(name)) for name in ("cross", "skip", "color_change")), _PLAIN["dupe"]


class Lists:
    """`tips` has each list by name, and `field` their scores, with those of their variants."""

    def __init__(self, subject: scope.Subject, schedule: Schedule, openings: Openings) -> None:
        def table(tips: Tips, **changes: int) -> Table:
            return subject.table("playbook", habits=habits_of(tips), **changes)

        def searched(name: str, grammar: Grammar, start: Tips) -> Tips:
            limits = scope.SEARCH.games(schedule.games), most_steps(seen)
            title, solo = f"Searching for the {name}", subject.table("random")
            search = Search(schedule, title, solo, grammar, *limits, **_EFFORT[name])
            shortest = search.shortened(search.best(start, _ROUNDS[name]), _TOLERANCE)[1]
            self.tried += search.tried
            return shortest

        self._facts, self.tried = subject.game.facts, 0
        self.on_map = Tip(PREFER, check(f"({openings.condition})")) if openings.names else None
        seen = surveyed(schedule, subject.table(scope.HEURISTIC), subject.game)
        values, extra = under("fact", seen), [self.on_map] if self.on_map else []
        visible = {name: values[name] for name in card.facts_under(subject.rules)}
        easy = Grammar(self._facts, subject.rules, visible, card.MOST_LINES, extra, self._is_easy)
        counted = {name: each for name, each in values.items() if not self._facts[name].words}
        full = Grammar(
            self._facts, subject.rules, counted, _PLAYBOOK_LINES, extra, self._is_sayable
        )
        family = card.with_one_rescue(searched(CARD, easy, card.in_order(easy.start)))
        book = searched(PLAYBOOK, full, family)
        self.tips, powers = {CARD: family, PLAYBOOK: book}, book[: len(full.start)]
        tables: dict[Any, Table] = {name: subject.table(name) for name in ("random", GREEDY)}
        for name, tips in self.tips.items():
            tables[name] = table(tips)
            tables |= {(name, n): table(full.without(tips, n)) for n in range(len(tips))}
        self.powers = [tip.head.fact for tip in powers]
        for place, power in enumerate(self.powers):
            tables[power] = table((*book[:place], _PLAIN[power], *book[place + 1 :]))
        tables[CARELESS] = table((*powers, *_CARELESS))
        tables[POWERLESS] = table(book, **dict.fromkeys(subject.powers, 0))
        self.games = scope.LISTS.games(schedule.games)
        self.field = schedule.play(scope.LISTS, tables)
        self.placing_saves = self.field.saving(PLAYBOOK, CARELESS)

    def _is_easy(self, tips: Tips) -> bool:
        return card.is_easy(tips, self.on_map)

    def _is_sayable(self, tips: Tips) -> bool:
        return all(tip == self.on_map or tip.head.fact in self._facts for tip in tips)

    def words(self, name: str) -> list[str]:
        tips = self.tips[name]
        if name == CARD:
            return [card.line(tip, self.on_map) for tip in tips]
        return in_turn(
            tips, [card.in_words(t, self.on_map) or tip_in_words(t, self._facts) for t in tips]
        )

    def line_saves(self, name: str, place: int) -> Estimate:
        """Against the list without that line. Without a power's line, it is never spent."""
        return self.field.saving(name, (name, place), len(self.tips[name]))

    def as_data(self, name: str) -> dict[str, Any]:
        lines = enumerate(self.words(name))
        data: dict[str, Any] = {
            "habits": habits_of(self.tips[name]),
            **self.field.score(name).as_data(),
        }
        data |= {"lines": [{"words": text, "saves": self.line_saves(name, n)} for n, text in lines]}
        if name == PLAYBOOK:
            plain = {p: self.field.saving(name, p, len(self.powers)) for p in self.powers}
            data |= {"saves_against_plain": plain, "placing_saves": self.placing_saves}
            data |= {"without_powers": self.field.score(POWERLESS)}
        return data | {"games": self.games}
