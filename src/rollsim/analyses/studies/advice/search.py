"""Hill climbing on lists of habits, where the changes of each round race by successive halving."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rollsim.analyses.studies.advice.grammar import Edit, Grammar, carried, edited
from rollsim.analyses.studies.advice.tips import Tips, habits_of
from rollsim.analyses.studies.advice.trials import RANDOM, Trial, trial_sums
from rollsim.analyses.studies.schedule import Schedule
from rollsim.engine.table import Table
from rollsim.errors import RollsimError
from rollsim.runner.tasks import Task

_RUNGS, _THINNING = 6, 3  # The last rung is the final. Each earlier one keeps a third.
_FEWEST_GAMES, _FINALISTS = 40, 6
_FINAL_SHARE = 24  # Each finalist plays this part of a round's games.
_ERRORS = 2  # standard errors that luck may explain
_CARRIED_SHARE = 25  # This part of the changes, the best, race again in the next round.


class Result(NamedTuple):
    """A list's mean value, where more is better, and its error as a lead over the list at hand."""

    unfinished: int
    mean: float
    error: float


@dataclass
class Search:
    """At a table, a list's rivals play `random` at first, and then the best list so far."""

    schedule: Schedule
    title: str
    table: Table
    grammar: Grammar
    games: int  # for one round
    most_steps: int
    most_entrants: int = 600  # changes in one round
    price: float = 0.0004  # what one more fact must gain, as a share of the lead over `random`
    pruning: float = 2.5  # At the end, a fact must gain so many times its price to stay.
    patience: int = 4  # rounds in a row that may change nothing
    tried: int = 0  # lists
    _lead: float = 0  # of the best list over `random`
    _rival: str = RANDOM

    def best(self, start: Tips, rounds: int) -> Tips:
        best, idle, hopefuls = start, 0, list[Edit]()
        count = min(self.most_entrants, max(self.games // _RUNGS // _FEWEST_GAMES, _FINALISTS))
        for number in range(1, rounds + 1):
            label = f"round {number}"
            chance = Random(self.schedule.seed_for(f"{self.title}/{label}"))
            edits = self.grammar.edits(best, count, chance, hopefuls)
            edits = self._race(label, best, edits, self.price)
            before, best = best, self._final(label, best, edits, self.price, caution=1)
            hopefuls = [carried(edit, before, best) for edit in edits[: count // _CARRIED_SHARE]]
            if (idle := idle + 1 if best == before else 0) == self.patience:
                break
        for number in range(1, rounds + 1):
            label, price = f"pruning {number}", self.pruning * self.price
            edits = self._race(label, best, self.grammar.cuts(best), price)
            before, best = best, self._final(label, best, edits, price, caution=0)
            if best == before:
                break
        return best

    def shortened(self, best: Tips, tolerance: float) -> tuple[list[Tips], Tips]:
        """Lists that each add the most useful line, and the first that is nearly the best.

        It may fall short by `tolerance`, as a share of the best one's lead over `random`.
        """
        games = max(self.games // _FINAL_SHARE, 2)
        chain = self._play("ordering", [best], games)
        if chain[best].unfinished:
            raise RollsimError(
                "no list of habits was found that ends every game. Give the game a fact that "
                "tells the moves that lead toward its end from the others."
            )
        least, tips = chain[best].mean - tolerance * self._lead, best
        while shorter := [
            each for n in range(len(tips)) if (each := self.grammar.without(tips, n)) != tips
        ]:
            results = self._play("ordering", shorter, games)
            tips = max(results, key=lambda each: (-results[each].unfinished, results[each].mean))
            if results[tips].unfinished:
                break
            chain[tips] = results[tips]
        lists = [*reversed(chain)]
        return lists, next(each for each in lists if chain[each].mean >= least)

    def clearly_beats(self, tips: Tips, other: Tips, margin: float) -> bool:
        """On new dice, by more than luck and this share of the lead over `random` together."""
        games = max(self.games // _RUNGS, 2)
        results = self._play("comparing", [tips, other], games, 0, other)
        own, theirs = results[tips], results[other]
        if own.unfinished or theirs.unfinished:
            return own.unfinished < theirs.unfinished
        return own.mean - _ERRORS * own.error - theirs.mean > margin * self._lead

    def _race(self, label: str, best: Tips, edits: list[Edit], price: float) -> list[Edit]:
        """The most promising come first. A change survives while it may yet prove better."""
        self.tried += len(edits)
        totals, played, beaten = dict.fromkeys(edits, 0.0), 0, list[Edit]()
        spreads: dict[Edit, float] = {}  # of one game's difference from the list at hand
        for rung in range(_RUNGS - 1):
            if len(edits) <= _FINALISTS:
                break
            games = max(self.games // _RUNGS // len(edits), 2)
            lists = [edited(best, edit) for edit in edits]
            results = self._play(label, lists, games, played, None if rung else best)
            played, hopes = played + games, {}
            for edit, tips in zip(edits, lists, strict=True):
                unfinished, mean, error = results[tips]
                totals[edit] += mean * games
                spread = spreads.setdefault(edit, error * math.sqrt(games))
                hope = totals[edit] / played + spread / math.sqrt(played)
                hopes[edit] = unfinished, self._cost(tips, price) - hope
            ranked, kept = (
                sorted(edits, key=hopes.__getitem__),
                max(len(edits) // _THINNING, _FINALISTS),
            )
            edits, beaten = ranked[:kept], ranked[kept:] + beaten
        return edits + beaten

    def _final(self, label: str, best: Tips, edits: list[Edit], price: float, caution: int) -> Tips:
        """On new dice, the changes play alone, and then each joins the better ones if it can."""

        def merit(tips: Tips) -> tuple[int, float]:
            unfinished, mean, error = results[tips]
            return -unfinished, mean - caution * error - self._cost(tips, price)

        label, games = f"{label}, final", max(self.games // _FINAL_SHARE, 2)
        edits = edits[:_FINALISTS]
        results = self._play(label, [best, *(edited(best, e) for e in edits)], games, 0, best)
        gains = [edit for edit in edits if merit(edited(best, edit)) > merit(best)]
        chosen: Edit = ()
        for edit in sorted(gains, key=lambda each: merit(edited(best, each)), reverse=True):
            both = edited(best, chosen + edit)
            if dict(chosen).keys().isdisjoint(dict(edit)) and self.grammar.allows(both):
                if both not in results:
                    results |= self._play(label, [both], games, 0, best)
                chosen += edit if merit(both) > merit(edited(best, chosen)) else ()
        best = edited(best, chosen)
        if not results[best].unfinished:
            [[total, *_]] = self._sums(label, [RANDOM], "", 0, games)
            self._lead = max(results[best].mean - total / games, 0)
            self._rival = _as_text(best) if len(self.table.seats) > 1 else RANDOM
        return best

    def _cost(self, tips: Tips, price: float) -> float:
        return price * self._lead * sum(tip.size for tip in tips)

    def _play(
        self,
        label: str,
        lists: Sequence[Tips],
        games: int,
        first: int = 0,
        at_hand: Tips | None = None,
    ) -> dict[Tips, Result]:
        reference = "" if at_hand is None else _as_text(at_hand)
        sums = self._sums(label, list(map(_as_text, lists)), reference, first, games)
        return {
            tips: Result(unfinished, total / games, math.sqrt(squares) / games)
            for tips, (total, unfinished, squares) in zip(lists, sums, strict=True)
        }

    def _sums(
        self, label: str, lists: list[str], reference: str, first: int, games: int
    ) -> list[list[int]]:
        span = first, first + games
        # Where moves spend scarce things, a person does know the order: spend the fewest.
        limits = self.most_steps, not self.grammar.start
        trial = Trial(self.table, tuple(lists), self._rival, reference, span, *limits)
        title = f"{self.title}, {label}"
        task = Task(trial_sums, trial, self.schedule.seed_for(title), len(lists))
        return list(self.schedule.runner.stage(title, [task], [games])[0].totals["sums"].tolist())


def _as_text(tips: Tips) -> str:
    return json.dumps(habits_of(tips))
