"""A depth-first walk that values each position once all that can follow it has a value.

Positions that can lead to one another are found on the way (Tarjan, 1972), and valued together.
Only the edges of positions that are still waiting are kept, so memory goes mostly on the values.
The walk can stop after any step, for Python to make room, show progress and hear Ctrl-C.
"""

import numpy as np

from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import address_of, copy_bytes, layout
from rollsim.players.solver import cycles
from rollsim.players.solver.expansion import EXPANSION, joined
from rollsim.players.solver.status import DONE, ENDLESS, NO_ROOM, PAUSED
from rollsim.players.solver.table import EMPTY, TABLE, entry_for, prefetch
from rollsim.players.solver.twins import TWINS, expand_checking

WAITING = 2.0**52  # plus the index of its node, this stands in for a position's value

# A position whose edges are being followed.
FRAME = layout(
    node=np.int32,
    lowest=np.int32,  # the earliest waiting node that it is known to lead to
    first_edge=np.int32,
    edge_count=np.int32,
    followed=np.int32,
    links_before=np.int32,
)
WALK = layout(
    expansion=EXPANSION,
    twins=TWINS,
    solved=TABLE,  # read only, as another walk may share it
    recent=TABLE,  # this walk's positions since its last pause, and those that are waiting
    recent_room=np.int64,
    positions_at=np.int64,  # by edge: the position that it leads to
    goes_backward=np.bool_,
    step_limit=np.int64,
    depth=np.int64,
    node_count=np.int64,
    edge_count=np.int64,
    link_count=np.int64,
    is_iterating=np.bool_,
    iteration=cycles.ITERATION,
)


@kernel
def walk_on(
    walk: Struct, frames: np.ndarray, nodes: np.ndarray, edges: np.ndarray, links: np.ndarray
) -> int:
    """The first frame is only a start: it has one edge, to the position to be solved."""
    while walk.expansion.steps < walk.step_limit and walk.recent_room > 0:
        frame = frames[walk.depth - 1]
        if walk.is_iterating:
            if not _iterate(walk, frames, nodes, links):
                return ENDLESS
        elif frame.followed < frame.edge_count:
            result = _follow_edge(walk, frames, nodes, edges)
            if result != DONE:
                return result
        elif walk.depth == 1:
            return DONE
        elif walk.link_count + frame.edge_count > len(links):
            return NO_ROOM
        else:
            _leave(walk, frames, nodes, edges, links)
    return PAUSED


@inline
def _value_of(walk: Struct, key: int) -> float:
    """NaN for a position that is new."""
    entry = entry_for(walk.solved, key)
    if entry.key == EMPTY:
        entry = entry_for(walk.recent, key)
    return np.nan if entry.key == EMPTY else entry.value


@inline
def _follow_edge(walk: Struct, frames: np.ndarray, nodes: np.ndarray, edges: np.ndarray) -> int:
    """Afterwards the edge's target is a waiting node, or -1. A new position is entered first."""
    frame = frames[walk.depth - 1]
    index = frame.edge_count - 1 - frame.followed if walk.goes_backward else frame.followed
    edge, node = edges[frame.first_edge + index], nodes[frame.node]
    value = _value_of(walk, edge.target)
    if np.isnan(value):
        return _enter(walk, frames, nodes, edges, frame.first_edge + index)
    frame.followed += 1
    if value >= WAITING:
        edge.target = int(value - WAITING)
        frame.lowest = min(frame.lowest, edge.target)
    else:
        node.settled, node.has_exit = joined(node.side, node.settled, edge.weight, value), True
        edge.target = -1
    return DONE


@inline
def _enter(walk: Struct, frames: np.ndarray, nodes: np.ndarray, edges: np.ndarray, by: int) -> int:
    out, first = walk.expansion, walk.edge_count
    size = 8 * out.identity.words
    if walk.depth == len(frames) or walk.node_count == len(nodes) or first == len(edges):
        return NO_ROOM
    out.edges_at, out.positions_at = address_of(edges[first]), walk.positions_at + size * first
    out.room = len(edges) - first
    result = expand_checking(walk.twins, edges[by].target, walk.positions_at + size * by, out)
    if result != DONE:
        return result
    node, frame = nodes[walk.node_count], frames[walk.depth]
    node.key, node.side, node.settled = edges[by].target, out.side, out.settled
    node.has_exit = out.has_exit
    _note(walk, node.key, WAITING + walk.node_count)
    for edge in edges[first : first + out.count]:
        prefetch(walk.solved, edge.target)
        prefetch(walk.recent, edge.target)
    for index in range(first, first + out.count):
        edge = edges[index]
        value = _value_of(walk, edge.target)
        if value < WAITING:
            node.settled, node.has_exit = joined(node.side, node.settled, edge.weight, value), True
            continue
        if index > walk.edge_count:
            kept = edges[walk.edge_count]
            kept.target, kept.weight = edge.target, edge.weight
            at = walk.positions_at
            copy_bytes(at + size * walk.edge_count, at + size * index, size)
        walk.edge_count += 1
    frame.node = frame.lowest = walk.node_count
    frame.first_edge, frame.edge_count, frame.followed = first, walk.edge_count - first, 0
    frame.links_before = walk.link_count
    walk.depth, walk.node_count = walk.depth + 1, walk.node_count + 1
    walk.recent_room -= 1
    return DONE


@inline
def _note(walk: Struct, key: int, value: float) -> None:
    entry = entry_for(walk.recent, key)
    entry.key, entry.value = key, value


@inline
def _leave(
    walk: Struct, frames: np.ndarray, nodes: np.ndarray, edges: np.ndarray, links: np.ndarray
) -> None:
    frame = frames[walk.depth - 1]
    node = nodes[frame.node]
    node.first_link = walk.link_count
    for edge in edges[frame.first_edge : frame.first_edge + frame.edge_count]:
        if edge.target >= 0:
            link = links[walk.link_count]
            link.target, link.weight = edge.target, edge.weight
            walk.link_count += 1
    node.link_count, walk.edge_count = walk.link_count - node.first_link, frame.first_edge
    if frame.lowest < frame.node:
        walk.depth -= 1
        frames[walk.depth - 1].lowest = min(frames[walk.depth - 1].lowest, frame.lowest)
    elif walk.link_count > frame.links_before:
        walk.is_iterating = True
        cycles.begin(walk.iteration, nodes[: walk.node_count], frame.node, walk.expansion.seats)
    else:
        node.value = node.settled
        _close(walk, frame, nodes)


@inline
def _iterate(walk: Struct, frames: np.ndarray, nodes: np.ndarray, links: np.ndarray) -> bool:
    frame = frames[walk.depth - 1]
    result = cycles.sweep(walk.iteration, nodes[: walk.node_count], links, frame.node)
    # Following a link takes about a tenth of the time of a move.
    walk.expansion.steps += 1 + (walk.link_count - frame.links_before) // 10
    if result == DONE:
        walk.is_iterating = False
        _close(walk, frame, nodes)
    return result != ENDLESS


@routine
def _close(walk: Struct, frame: Struct, nodes: np.ndarray) -> None:
    for node in nodes[frame.node : walk.node_count]:
        _note(walk, node.key, node.value)
    walk.depth, walk.node_count, walk.link_count = walk.depth - 1, frame.node, frame.links_before
