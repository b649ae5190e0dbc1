"""The study's tasks. Nothing here imports the wording, so rewording keeps the checkpoints."""

from dataclasses import dataclass, replace

import numpy as np

from rollsim.analyses.studies.balance import wrappers
from rollsim.engine.game import PLACE_WINS, Played
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals, histogram
from rollsim.simulation.luck import Luck
from rollsim.simulation.match import Match, matches
from rollsim.stats.fairness import seat_wins
from rollsim.stats.moments import moment_sums
from rollsim.stats.wins import WIN_UNIT, win_shares

CLOSE = 0.05  # a margin, as a share of the winner's score
MARGIN_UNIT = 10_000
SCORE_BITS = 15  # for each place's points behind the best of a round
DECISIONS, CHOICES, HAD_LEADER, LEADER_LOST, LEAD_CHANGES = range(5)
RELATIVE_MARGIN, IS_CLOSE, IS_TIED, MARGIN = range(4)
_LATEST_HALFWAY = 0.75


@dataclass(frozen=True)
class AmongEquals:
    table: Table
    logs_decisions: bool = False
    round_counts: tuple[str, ...] = ()  # the observer's, by name; with none, rounds are not kept


def equal_sums(inputs: AmongEquals, seed: int, start: int, stop: int) -> Totals:
    match = next(matches(inputs.table, seed))
    log = wrappers.DecisionLog(match) if inputs.logs_decisions else None
    observer, rows = match.game.observer, None
    while rows is None:
        kept = observer.counting_rounds(match.table, stop - start) if inputs.round_counts else None
        played = match.play(start, stop, sums=kept)
        rows = log.rows() if log else np.empty(0)
    sums = {"score": moment_sums(played.scores[:1]), "seats": seat_wins(played.utilities)}
    if len(match.table.seats) > 1:
        sums["finish"] = _finish_sums(played, match.game.lower_is_better)
    if PLACE_WINS in played.details:
        sums["places"] = played.details[PLACE_WINS]
    if log:
        sums["course"] = _course_sums(rows, played.utilities.T, start, match.game.lower_is_better)
    if kept:
        sums |= _round_sums(observer.round_counts(kept), inputs.round_counts)
    return sums


def _finish_sums(played: Played, lower_is_better: bool) -> np.ndarray:
    """The margin between the two best scores, and whether a win is shared."""
    scores = np.sort(played.scores, axis=0)
    first, second = scores[:2] if lower_is_better else scores[-2:]
    margin = MARGIN_UNIT * (second - first) // np.maximum(np.maximum(abs(first), abs(second)), 1)
    runner_up, winner = np.sort(played.utilities, axis=0)[-2:]
    is_close = margin <= CLOSE * MARGIN_UNIT
    return moment_sums([margin, is_close, winner == runner_up, second - first])


def _course_sums(
    rows: np.ndarray, final: np.ndarray, start: int, lower_is_better: bool
) -> np.ndarray:
    """The halfway leader is the one after the scoring that is nearest to the middle decision."""
    games, standings = rows[:, wrappers.GAME] - start, rows[:, wrappers.UTILITIES :]
    found = np.zeros((LEAD_CHANGES + 1, len(final)), np.int64)
    found[DECISIONS] = np.bincount(games, minlength=len(final))
    found[CHOICES] = np.bincount(games, rows[:, wrappers.IS_CHOICE], len(final))
    scorings = 1 + np.flatnonzero(np.diff(standings, axis=0).any(axis=1) & (np.diff(games) == 0))
    utilities, scores = np.hsplit(standings[scorings], 2)
    # A game's `rank` may tell the seats apart only at the end. Until then, the score does.
    is_top = utilities == utilities.max(axis=1, keepdims=True)
    scores = np.where(is_top, -scores if lower_is_better else scores, np.iinfo(np.int64).min)
    game, leader = games[scorings], _sole_leader(scores)
    progress = (scorings - np.searchsorted(games, game)) / found[DECISIONS, game]
    order = np.lexsort((abs(progress - 0.5), game))
    middle = order[np.unique(game[order], return_index=True)[1]]
    middle = middle[(leader[middle] >= 0) & (progress[middle] <= _LATEST_HALFWAY)]
    found[HAD_LEADER, game[middle]] = 1
    found[LEADER_LOST, game[middle]] = win_shares(final)[game[middle], leader[middle]] == 0

    game, leader = np.r_[game, np.arange(len(final))], np.r_[leader, _sole_leader(final)]
    order = np.argsort(game, kind="stable")
    game, leader = (each[order[leader[order] >= 0]] for each in (game, leader))
    changes = game[1:][(np.diff(game) == 0) & (np.diff(leader) != 0)]
    found[LEAD_CHANGES] = np.bincount(changes, minlength=len(final))
    return moment_sums(found)


def _sole_leader(standings: np.ndarray) -> np.ndarray:
    """By row: a seat, or -1 if the lead is shared."""
    return np.where(win_shares(standings).max(axis=1) == WIN_UNIT, standings.argmax(axis=1), -1)


def _round_sums(counts: dict[str, np.ndarray], names: tuple[str, ...]) -> Totals:
    """From counts by game, round and seat."""
    was_played, order = counts["rounds"].any(axis=2), counts["place"].argsort(axis=2)
    points, turns = (
        np.take_along_axis(counts[n], order, 2)[was_played] for n in ("points", "turns")
    )
    behind = np.minimum(points.max(axis=1, keepdims=True) - points, 2**SCORE_BITS - 1)
    leads = win_shares(counts["points"].cumsum(axis=1))
    held = (leads * leads[:, -1:]).sum(axis=2) // WIN_UNIT
    return {
        "counts": moment_sums(counts[name].sum(axis=(1, 2)) for name in names),
        "behind": histogram((behind << SCORE_BITS * np.arange(points.shape[1])).sum(axis=1)),
        "by_place": np.array([points.sum(axis=0), turns.sum(axis=0)]),
        "leader": np.array([held.sum(axis=0), (held**2).sum(axis=0)]),
    }


@dataclass(frozen=True)
class Challenges:
    equals: Table
    tables: tuple[Table, ...]  # each is that one with a challenger in its first seat
    most_decisions: int = 0  # of a challenger in one game, if it might stall
    luck: Luck | None = None  # how to take it off the results


def loss_sums(inputs: Challenges, seed: int, start: int, stop: int) -> Totals:
    """What each challenger loses on a deal, which it plays once in every seat.

    Among equals those games would give it just one win, so at a table its loss is what it lacks
    of that. In solo play it is how much worse it scores than the usual player on the same dice.
    """

    def results(table: Table, seat: int, most_decisions: int) -> np.ndarray:
        """The seat's share of each win or, in solo play, its score. More is better."""
        match = next(matches(table, seed, inputs.luck))
        if most_decisions:
            wrappers.limit_decisions(match, min(seat, 1), most_decisions)
        played = match.play(start, stop)
        if inputs.luck:
            found = inputs.luck.fair_results(played, start)[seat]
        else:
            found = win_shares(played.utilities.T)[:, seat] if count > 1 else played.scores[0]
        return -found if count == 1 and match.game.lower_is_better else found

    count, sums = len(inputs.equals.seats), {}
    usual = WIN_UNIT if count > 1 else results(inputs.equals, 0, 0)
    for index, table in enumerate(inputs.tables):
        own, *rivals = table.seats
        seatings = (replace(table, seats=(*rivals[:n], own, *rivals[n:])) for n in range(count))
        gains = [results(each, seat, inputs.most_decisions) for seat, each in enumerate(seatings)]
        loss = usual - np.sum(gains, axis=0)
        sums[str(index)] = moment_sums([loss, loss != 0])
    return sums


def luck_sums(table: Table, seed: int, start: int, stop: int) -> Totals:
    """Each game is played twice, with nothing changed but the dice."""
    match = next(matches(table, seed))
    again = Match(table, match.dice_seed ^ 1, match.policy_seed)
    first, second = match.play(start, stop), again.play(start, stop)
    if len(table.seats) == 1:
        return {"luck": moment_sums(abs(first.scores - second.scores))}
    winners = win_shares(first.utilities.T) != win_shares(second.utilities.T)
    return {"luck": moment_sums([winners.any(axis=1)])}
