"""Value iteration among positions that can all lead to one another."""

import numpy as np

from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.players.lookahead import TIE
from rollsim.players.solver.expansion import joined
from rollsim.players.solver.status import DONE, ENDLESS, PAUSED

_ERROR = 1e-12  # in a value, as foretold from how fast the changes shrink
# Changes as small as these, beside the values, may be nothing but rounding.
_LAST_BIT, _LAST_DIGITS = 2.3e-16, 1e-13
_SWEEPS_PER_CHECK = 20_000
_HOPELESS = -1e9

# A position that is waiting for its value. Its links are edges to other such nodes.
NODE = layout(
    key=np.int64,
    side=np.float64,  # these two are as in EXPANSION
    settled=np.float64,
    value=np.float64,
    best_exit=np.float64,
    first_link=np.int32,
    link_count=np.int32,
    has_exit=np.bool_,  # some step leads out of the cycle
    is_left=np.bool_,  # best play can lead out of the cycle from here
)
ITERATION = layout(
    sweeps=np.int64,
    last_change=np.float64,
    checked_change=np.float64,
    forbids_stalling=np.bool_,
)


@inline
def begin(iteration: Struct, nodes: np.ndarray, first: int, seats: int) -> None:
    """Solo values start too low. From above, a move that changes nothing would hold them up."""
    iteration.sweeps, iteration.checked_change, iteration.forbids_stalling = 0, np.inf, False
    iteration.last_change = 0.0
    for index in range(first, len(nodes)):
        nodes[index].value = _HOPELESS if seats == 1 else 0.5


@routine
def sweep(iteration: Struct, nodes: np.ndarray, links: np.ndarray, first: int) -> int:
    """Improve the values of the nodes from `first` on, once each."""
    change = size = 0.0
    if iteration.forbids_stalling:
        _find_best_exits(nodes, links, first)
    for index in range(len(nodes) - 1, first - 1, -1):
        node = nodes[index]
        value = node.settled
        for link in links[node.first_link : node.first_link + node.link_count]:
            value = joined(node.side, value, link.weight, nodes[link.target].value)
        if iteration.forbids_stalling and node.side != 0:
            value = node.best_exit
        change, size = max(change, abs(value - node.value)), max(size, abs(value))
        node.value = value
    iteration.sweeps += 1
    shrinking, iteration.last_change = iteration.last_change - change, change
    size = max(size, 1.0)
    is_settled = change <= _LAST_BIT * size or (
        change <= _LAST_DIGITS * size and change * change <= _ERROR * shrinking
    )
    if not is_settled and iteration.sweeps % _SWEEPS_PER_CHECK == 0:
        # Values that move as fast as they did long ago will never settle any further.
        is_settled = change >= iteration.checked_change * (1 - 1e-6)
        if is_settled and change > _LAST_DIGITS * size:
            return ENDLESS
        iteration.checked_change = change
    if not is_settled:
        return PAUSED
    if _best_play_leaves(nodes, links, first):
        return DONE
    if iteration.forbids_stalling:
        return ENDLESS
    iteration.forbids_stalling, iteration.checked_change = True, np.inf
    return PAUSED


@routine
def _find_best_exits(nodes: np.ndarray, links: np.ndarray, first: int) -> None:
    """Set each `best_exit` to the mover's best, given that a run of its own moves must end."""
    for index in range(first, len(nodes)):
        nodes[index].best_exit = nodes[index].settled
    is_changing = True
    while is_changing:
        is_changing = False
        for index in range(len(nodes) - 1, first - 1, -1):
            node = nodes[index]
            if node.side == 0:
                continue
            for link in links[node.first_link : node.first_link + node.link_count]:
                target = nodes[link.target]
                is_free = target.side == node.side and link.weight == 0
                value = target.best_exit if is_free else target.value
                best = joined(node.side, node.best_exit, link.weight, value)
                is_changing, node.best_exit = is_changing or best != node.best_exit, best


@routine
def _best_play_leaves(nodes: np.ndarray, links: np.ndarray, first: int) -> bool:
    """Whether best moves can lead out of the cycle from every node."""
    left = 0
    for index in range(first, len(nodes)):
        node = nodes[index]
        leaves = node.has_exit if node.side == 0 else _is_tied(node.settled, node.value)
        node.is_left, left = leaves, left + (not leaves)
    while left:
        before = left
        for index in range(len(nodes) - 1, first - 1, -1):
            node = nodes[index]
            for link in links[node.first_link : node.first_link + node.link_count]:
                target = nodes[link.target]
                is_taken = node.side == 0 or _is_tied(link.weight + target.value, node.value)
                if is_taken and target.is_left and not node.is_left:
                    node.is_left, left = True, left - 1
        if left == before:
            return False
    return True


@inline
def _is_tied(value: float, best: float) -> bool:
    return abs(value - best) <= TIE / 2 * max(abs(best), 1.0)
