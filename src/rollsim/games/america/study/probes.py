"""Forks that test one piece of advice each: a branch that follows it, and one that does not."""

from collections.abc import Callable, Iterator

from rollsim.compiled.bits import as_int64, members
from rollsim.compiled.jit import Struct, kernel
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.america.policies import power_conditions as menus
from rollsim.games.america.rules.mechanics import apply_move
from rollsim.games.america.rules.position import CROSS, WRITE
from rollsim.games.america.rules.stepping import after_move, score_of
from rollsim.games.america.study.forks import Forker, ForkResult, both_ways, fork_sums

WILD_DUPE, RESCUE_ONLY, ONE_NUMBER = "dupe_on_wild", "powers_avoid_x", "one_number_state"
EXTREMES, ISLANDS = "extremes_on_edges", "keep_islands"
NEIGHBORS, WHOLE_SHEET = "x_helps_neighbors", "x_on_whole_sheet"

# The sheet that follows the advice and the sheet that does not; None where it does not apply.
Pair = tuple[Struct, Struct] | None

_CROSS_ONE_IN = 12


def fork_advice(table: Table, seed: int, start: int, stop: int) -> Tallies:
    forker, results = Forker(table, seed), []
    slots = len(_PROBES) + 1
    for game in range(start, stop):
        for turn, rolled in enumerate(forker.turns(game)):
            for fork, (label, (probe, one_in)) in enumerate(_PROBES.items(), slots * turn + 1):
                if forker.is_picked(game, fork, one_in) and (pair := probe(forker, rolled)):
                    results.append((label, game, forker.saving(*pair, game, fork)))
            if forker.is_picked(game, slots * turn, _CROSS_ONE_IN):
                results += _cross_instead(forker, rolled, game, slots * turn)
    return fork_sums(results)


def _dupe_the_wild(forker: Forker, rolled: Struct) -> Pair:
    for position in both_ways(rolled):
        if forker.die(position).is_wild:
            wild = forker.best(position, menus.WITH_DUPE, ~menus.WITH_DUPE)
            colored = forker.best(
                position, ~menus.WITH_DUPE, menus.WITH_DUPE & ~menus.WITH_COLOR_CHANGE
            )
            return (wild.after, colored.after) if wild and colored else None
    return None


def _rescue_only(forker: Forker, rolled: Struct) -> Pair:
    """Where expert would spend a guard or a color change on a die that fits anyway."""
    plain = ~(menus.WITH_GUARD | menus.WITH_COLOR_CHANGE)
    allowed = [
        plain if forker.die(position).fits else menus.ANY_MOVE for position in both_ways(rolled)
    ]
    free, thrifty = forker.best(rolled), forker.best(rolled, *allowed)
    if free and thrifty and (free.after["left"] != thrifty.after["left"]).any():
        return thrifty.after, free.after
    return None


def _placements(forker: Forker, position: Struct) -> dict[int, Struct]:
    states = members(forker.die(position).fits)
    return {state: after_move(forker.setup, position, WRITE | state) for state in states}


def _best_of_each(forker: Forker, heeding: list[Struct], ignoring: list[Struct]) -> Pair:
    if not (heeding and ignoring):
        return None
    return min(heeding, key=forker.value), min(ignoring, key=forker.value)


def one_number_states(position: Struct) -> int:
    """The blank states where exactly one number fits, as bits."""
    some = several = 0
    for accepts in position["accepts"][1:7].tolist():
        several |= some & accepts
        some |= accepts
    return int(position["blank"]) & some & ~several


def _leave_room(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    before, sheets = one_number_states(position), _placements(forker, position).values()
    roomy = [sheet for sheet in sheets if not one_number_states(sheet) & ~before]
    tight = [sheet for sheet in sheets if one_number_states(sheet) & ~before]
    return _best_of_each(forker, roomy, tight)


def _by_neighbors(forker: Forker, position: Struct) -> dict[int, list[Struct]]:
    """The sheets that a plain placement leads to, by its state's neighbors on the map."""
    groups: dict[int, list[Struct]] = {}
    for state, sheet in _placements(forker, position).items():
        groups.setdefault(len(forker.rules["map"].neighbors[state]), []).append(sheet)
    return groups


def _extremes_on_edges(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    groups = _by_neighbors(forker, position) if forker.die(position).edge == 0 else {}
    if len(groups) < 2:
        return None
    return _best_of_each(forker, groups[min(groups)], groups[max(groups)])


def _keep_islands(forker: Forker, rolled: Struct) -> Pair:
    position = forker.before_last_die(rolled)
    groups = {} if forker.die(position).edge == 0 else _by_neighbors(forker, position)
    islands = groups.pop(0, [])
    return _best_of_each(forker, [sheet for group in groups.values() for sheet in group], islands)


@kernel
def _force(setup: Struct, position: Struct, move: int) -> None:
    apply_move(setup, position, move)


def _cross_instead(forker: Forker, rolled: Struct, game: int, fork: int) -> Iterator[ForkResult]:
    """Put an X where expert would write a number, whether or not the rules allow it."""
    position = forker.before_last_die(rolled)
    if not (sheets := _placements(forker, position)):
        return
    state = min(sheets, key=lambda each: forker.value(sheets[each]))
    neighbors = as_int64(sum(1 << each for each in forker.rules["map"].neighbors[state]))
    if not neighbors & int(position["blank"]):
        return
    _force(forker.setup, position, CROSS | state)
    written, crossed = (forker.ending(s, game, fork).copy() for s in (sheets[state], position))
    nearby = [
        len(members((end["blank"] | end["crossed"]) & neighbors)) for end in (written, crossed)
    ]
    yield NEIGHBORS, game, nearby[0] - nearby[1]
    yield WHOLE_SHEET, game, score_of(written) - score_of(crossed)


# Each probe, and the share of turns at which it is tried: one in so many.
_PROBES: dict[str, tuple[Callable[[Forker, Struct], Pair], int]] = {
    WILD_DUPE: (_dupe_the_wild, 4),
    RESCUE_ONLY: (_rescue_only, 1),
    ONE_NUMBER: (_leave_room, 3),
    EXTREMES: (_extremes_on_edges, 4),
    ISLANDS: (_keep_islands, 2),
}
