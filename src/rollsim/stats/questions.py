"""A question's sums over games, and the estimates that follow from them.

The forks of one game are related, so each game counts once: with its number of forks, and with
each option's total gain over the player's own move.
"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rollsim.engine import forks, registry
from rollsim.engine.forks import BRANCH, FORK, GAME, GROUP, NO_SEAT, SIGNATURE, Example, Forking
from rollsim.engine.game import WIN_UNIT
from rollsim.engine.habits.obeying import MAX_OPTIONS
from rollsim.engine.match import matches, play
from rollsim.engine.table import Player, Table
from rollsim.engine.tallies import Tallies, add_tallies, under
from rollsim.errors import InputError
from rollsim.experiment.questions import OWN, Question
from rollsim.stats.groups import win_shares
from rollsim.stats.intervals import UNKNOWN, Estimate, with_margin
from rollsim.stats.moments import ONE, Moments, moment_sums
from rollsim.text.words import listed, quote

MAX_GROUPS = 500
Group = tuple[int, ...]  # a value for each fact of `by`


@dataclass(frozen=True)
class Asked:
    """A question at one table."""

    table: Table
    question: Question

    @property
    def metric(self) -> str:
        return "score" if len(self.table.seats) == 1 else "win_rate"

    @property
    def player(self) -> Player:
        return next(each for each in self.table.players if each.name == self.question.player)

    @cached_property
    def seats(self) -> np.ndarray:
        """The asked seat, by game in turn: every seating, and then the player's next seat."""
        player, seatings = self.table.players.index(self.player), self.table.seatings
        return np.asarray(np.nonzero(seatings == player)[1].reshape(len(seatings), -1).T.ravel())

    def forkings(self, seed: int) -> Iterator[Forking]:
        """One for the table or, where seats play apart, one for each that is asked."""
        question, seats = self.question, self.seats
        for seat, match in enumerate(matches(self.table, seed)):
            names = [each.name for each in match.table.players]
            if question.player in names:
                asked = seats if match.game.seats_matter else np.where(seats == seat, 0, NO_SEAT)
                # Copies of a player that uses no chance all play one game.
                is_last = not (match.game.seats_matter or match.brains[0].uses_chance)
                player, conditions = names.index(question.player), (question.when, question.options)
                yield Forking(match, player, [0] if is_last else asked, *conditions, question.by)
                if is_last:
                    return

    def example(self, seed: int, games: int, must_differ: bool) -> Example | None:
        forkings, start = list(self.forkings(seed)), 0
        while start < games:
            stop = min(2 * start + 1, start + 4096, games)
            found = (each.example(start, stop, must_differ) for each in forkings)
            if examples := [each for each in found if each]:
                return min(examples, key=lambda each: each.game)
            start = stop
        return None


def question_sums(asked: Asked, seed: int, start: int, stop: int) -> Tallies:
    table, options = asked.table, len(asked.question.options)
    tallies: Tallies = {}
    parts = []
    for forking in asked.forkings(seed):
        played, rows, counts = forking.play(start, stop)
        parts.append(rows)
        add_tallies(tallies, counts)
    rows = np.concatenate(parts)
    games, seats = rows[:, GAME] - start, asked.seats[rows[:, GAME] % len(asked.seats)]
    if asked.metric == "score":
        gains = rows[:, forks.SCORE] - played.scores[0, games]
    elif registry.game_of(table).seats_matter:
        gains = rows[:, forks.WINS] - win_shares(played.merits.T)[games, seats]
    else:
        merits, each = play(table, seed, start, stop).merits.T[games], np.arange(len(rows))
        gains = -win_shares(merits)[each, seats]
        merits[each, seats] = np.where(
            rows[:, BRANCH] == FORK, merits[each, seats], rows[:, forks.MERIT]
        )
        gains += win_shares(merits)[each, seats]

    is_habit = rows[:, BRANCH] >= MAX_OPTIONS
    rows[is_habit, BRANCH] -= MAX_OPTIONS
    # Every game is one sample of a habit, and every fork one of a single move.
    totals = _by_game(rows[is_habit], gains[is_habit], games[is_habit], options, stop - start)
    totals[0, -1] = 1
    tallies |= _sums("habit", totals)
    rows, gains = rows[~is_habit], np.where(rows[:, BRANCH] == FORK, 1, gains)[~is_habit]
    for group, at in _grouped(asked, rows):
        # Only games with a fork count, as the others must add no degrees of freedom.
        distinct, game = np.unique(rows[at, GAME], return_inverse=True)
        totals = _by_game(rows[at], gains[at], game, options, len(distinct))
        tallies |= _sums(f"once/{','.join(map(str, group))}", totals)
    return tallies


def _by_game(rows: Any, gains: Any, game: Any, options: int, games: int) -> np.ndarray:
    """Total gains, and then signatures, by option and game. Forks add to the last gain."""
    totals = np.zeros((2, options + 1, games), np.int64)
    np.add.at(totals[0], (rows[:, BRANCH], game), gains)
    np.add.at(totals[1], (rows[:, BRANCH], game), rows[:, SIGNATURE] * (rows[:, BRANCH] != FORK))
    return totals


def _sums(name: str, totals: np.ndarray) -> Tallies:
    """The moments and, for each two options, the games in which they did not play alike."""
    moments, totals[0, -1] = moment_sums(totals[0]), 0
    apart = (totals[:, :, None] != totals[:, None]).any(axis=0).sum(axis=-1)
    return {name: moments, f"apart/{name}": apart}


def _grouped(asked: Asked, rows: np.ndarray) -> Iterator[tuple[Group, Any]]:
    """All the rows, and then those of each group."""
    if len(rows):
        yield (), slice(None)
    if len(rows) and asked.question.by:
        by: Any = pd.DataFrame(rows[:, GROUP:]).groupby(list(range(len(asked.question.by))))
        _limit_groups(asked, by.ngroups)
        yield from ((tuple(np.atleast_1d(group).tolist()), at) for group, at in by.indices.items())


def _limit_groups(asked: Asked, count: int) -> None:
    if count > MAX_GROUPS:
        raise InputError(
            f"in the question {quote(asked.question.ask)}: {listed(asked.question.by)} would make "
            f"more than {MAX_GROUPS} groups. Choose another fact for 'by', or narrow 'when'."
        )


@dataclass(frozen=True)
class Gains:
    """What each option gains in the metric. Options count from 0, and the last is the player's."""

    moments: Moments
    apart: np.ndarray
    unit: int

    @property
    def options(self) -> int:
        return len(self.moments)

    @property
    def samples(self) -> int:
        return self.moments.product(self.options - 1, ONE)

    def difference(self, option: int, other: int, family: int = 1) -> Estimate:
        """For each sample. The player's own gains nothing, so its variable counts the samples."""
        own, games, samples = self.options - 1, self.moments.games, self.samples
        terms = [(each, sign) for each, sign in ((option, 1), (other, -1)) if each != own]
        total = self.moments.weighted(*terms)[1]
        scaled = [(each, sign * samples) for each, sign in terms]
        residual, apart = (
            self.moments.weighted(*scaled, (own, -total))[2],
            self.apart[option, other],
        )
        if apart and (residual or not total):
            # Where most games end alike, few show a difference. As in Bonett and Price's interval
            # for paired shares, one game that differs each way is added to the spread.
            residual += 2 * (self.unit * samples) ** 2
        estimate = with_margin(
            total / samples, games, residual * games * (games > 1), samples**4, family
        )
        return estimate.trusted(apart or games).scaled(1 / self.unit)


@dataclass(frozen=True)
class Answer:
    """Reads the tallies of `question_sums`."""

    asked: Asked
    tallies: Tallies

    def _gains(self, name: str) -> Gains:
        unit = 1 if self.asked.metric == "score" else WIN_UNIT
        return Gains(Moments(self.tallies[name]), self.tallies[f"apart/{name}"], unit)

    @property
    def habit(self) -> Gains:
        return self._gains("habit")

    @property
    def once(self) -> Gains | None:
        return self._gains("once/") if "once/" in self.tallies else None

    @cached_property
    def groups(self) -> dict[Group, Gains]:
        keys = {tuple(map(int, key.split(","))): key for key in under("once", self.tallies) if key}
        _limit_groups(self.asked, len(keys))
        return {group: self._gains(f"once/{keys[group]}") for group in sorted(keys)}

    def values_of(self, group: Group) -> list[str]:
        table = self.asked.table
        facts = (registry.game_of(table).facts[name] for name in self.asked.question.by)
        return [fact.shown(table.rules, value) for fact, value in zip(facts, group, strict=True)]

    def label_of(self, group: Group) -> str:
        return ", ".join(map("{}={}".format, self.asked.question.by, self.values_of(group)))

    def rows(self) -> Iterator[list[Any]]:
        """As in questions.csv, from `kind` on."""
        kinds = [("once", "", self.once)]
        kinds += [("once", self.label_of(group), gains) for group, gains in self.groups.items()]
        for kind, group, gains in [*kinds, ("habit", "", self.habit)]:
            for option, name in enumerate([*self.asked.question.names[1:], OWN], 1):
                difference = gains.difference(option, 0) if gains else UNKNOWN
                samples = gains.samples if gains else 0
                yield [kind, group, name, self.asked.metric, samples, *astuple(difference)]
