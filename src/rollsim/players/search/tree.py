"""Monte Carlo tree search (UCT: Kocsis and Szepesvári, 2006), below the move that is being tried.

Positions are known by their hash, so all the ways to reach one share what is known about it.
Dice are drawn. A position follows the playout policy until it has been seen often enough for a
choice among its moves to be better than noise.
"""

import math

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import address_of, layout, struct_at
from rollsim.engine import any_game
from rollsim.engine.hashing import key_of
from rollsim.engine.protocol import CHANCE, MOVES, OVER
from rollsim.players.search.playouts import PLAYOUTS, play_out

MAX_NODES = 1 << 18  # and as many edges
_MAX_DEPTH = 64  # in moves and rolls
_VISITS_PER_MOVE = 2  # before a node is expanded
_MOST_GUESSED = 16  # moves, at a node where they have not been listed
_NEVER = 1 << 40  # so many moves that a node is never due
_EXPLORATION = 0.5
# The budget counts decisions. Other work is charged as the decisions that would take as long.
_BYTES_PER_DECISION, _MOST_FOR_COPY, _MOVES_PER_DECISION = 24, 8, 2

# A position where someone moves. Its sums are of the mover's rewards.
NODE = layout(
    key=np.int64,
    era=np.int64,  # The slot is free unless this equals the tree's `era`, which `clear` raises.
    visits=np.int64,
    total=np.float64,
    squares=np.float64,
    moves=np.int64,  # how many there are, or a guess before they are listed
    edges_at=np.int64,  # 0 before it is expanded
)
EDGE = layout(move=np.int64, visits=np.int64, total=np.float64)
_NODE_SIZE, _EDGE_SIZE = NODE.size, EDGE.size

TREE = layout(
    game=any_game.GAME,
    playouts=PLAYOUTS,
    list_entry=np.int64,
    scramblers_at=np.int64,
    position_at=np.int64,  # the imagined game
    room=np.int64,  # for nodes, and for edges
    nodes_at=np.int64,  # a hash table with twice that room
    edges_at=np.int64,
    era=np.int64,
    node_count=np.int64,
    edge_count=np.int64,
    # The way down: each node's address, its mover, and the address of its edge or 0.
    path=(np.int64, (_MAX_DEPTH, 3)),
    listed=MOVES,
)


@inline
def clear(tree: Struct) -> None:
    tree.era += 1
    tree.listed.count = 0
    tree.node_count = tree.edge_count = 0


@inline
def is_new(tree: Struct, position: int) -> bool:
    """Add a position, and say whether the tree lacked it."""
    count = tree.node_count
    return not _find_or_add(tree, position) or tree.node_count > count


@inline
def imagine(tree: Struct, origin: int, key: int) -> int:
    """A copy of a position, in which the policies' chance starts from this key."""
    any_game.copy_position(tree.game, tree.position_at, origin)
    any_game.seed_policies(tree.game, tree.position_at, draw(key, 0))
    return tree.position_at


@routine
def simulate(tree: Struct, origin: int, move: int, key: int, may_grow: bool) -> int:
    """Imagine one game after a move, with all its chance from the key. Gives the work done."""
    game, position, dice_key, depth = tree.game, imagine(tree, origin, key), draw(key, 1), 0
    any_game.apply(game, position, move)
    work, handling = 1, max(min(game.position_size // _BYTES_PER_DECISION, _MOST_FOR_COPY), 1)
    for _ in range(_MAX_DEPTH if may_grow else 0):
        seat = any_game.to_move(game, position)
        if seat == CHANCE:
            any_game.roll(game, position, dice_key)
            continue
        node_at = 0 if seat == OVER else _find_or_add(tree, position)
        if not node_at or _is_on_path(tree, depth, node_at):
            break
        node = struct_at(NODE, node_at)
        if not node.edges_at:
            _expand_if_due(tree, node, position)
        edge_at = _select(tree, node) if node.edges_at else 0
        tree.path[depth, 0], tree.path[depth, 1], tree.path[depth, 2] = node_at, seat, edge_at
        depth, work = depth + 1, work + handling
        if not edge_at:
            break
        work += node.moves // _MOVES_PER_DECISION
        any_game.apply(game, position, struct_at(EDGE, edge_at).move)
    work += play_out(tree.playouts, game.setup, position, dice_key)
    _back_up(tree, depth)
    return max(work, handling)


@routine
def _find_or_add(tree: Struct, position: int) -> int:
    """The address of a position's node, or 0 if it is new and the tree is full."""
    key, slots = key_of(position, tree.scramblers_at, tree.game.position_size // 8), 2 * tree.room
    slot = below(key, slots)
    node = struct_at(NODE, tree.nodes_at + _NODE_SIZE * slot)
    while node.era == tree.era and node.key != key:
        slot = slot + 1 if slot + 1 < slots else 0
        node = struct_at(NODE, tree.nodes_at + _NODE_SIZE * slot)
    if node.era != tree.era:
        if tree.node_count == tree.room:
            return 0
        tree.node_count += 1
        node.key, node.era = key, tree.era
        node.visits, node.moves, node.edges_at = 0, min(tree.listed.count, _MOST_GUESSED), 0
        node.total = node.squares = 0.0
    return address_of(node)


@inline
def _is_on_path(tree: Struct, depth: int, node_at: int) -> bool:
    """Selection would go round the same circle again, so the playout takes over there."""
    step = 0
    while step < depth and tree.path[step, 0] != node_at:
        step += 1
    return step < depth


@inline
def _is_due(node: Struct) -> bool:
    return node.visits >= _VISITS_PER_MOVE * (node.moves + 2)


@inline
def _expand_if_due(tree: Struct, node: Struct, position: int) -> None:
    if not _is_due(node):
        return
    call(tree.list_entry, (tree.game.setup, position, tree.listed))
    node.moves = tree.listed.count
    if not _is_due(node):
        return
    if tree.edge_count + node.moves > tree.room:
        node.moves = _NEVER
        return
    node.edges_at = tree.edges_at + _EDGE_SIZE * tree.edge_count
    tree.edge_count += node.moves
    for index in range(node.moves):
        edge = struct_at(EDGE, node.edges_at + _EDGE_SIZE * index)
        edge.move, edge.visits, edge.total = tree.listed.moves[index], 0, 0.0


@inline
def _select(tree: Struct, node: Struct) -> int:
    """The edge with the highest upper confidence bound, on the scale of this node's rewards.

    The bound takes a root in place of UCB's logarithm, whose last bit varies with the processor.
    """
    mean = node.total / node.visits
    variance = max(node.squares / node.visits - mean * mean, 1e-9)
    reach = _EXPLORATION * math.sqrt(variance * math.sqrt(node.visits))
    chosen, highest = node.edges_at, -math.inf
    for index in range(node.moves):
        edge = struct_at(EDGE, node.edges_at + _EDGE_SIZE * index)
        if edge.visits == 0:
            return address_of(edge)
        bound = (edge.total + mean) / (edge.visits + 1) + reach / math.sqrt(edge.visits)
        if bound > highest:
            chosen, highest = address_of(edge), bound
    return chosen


@inline
def _back_up(tree: Struct, depth: int) -> None:
    for step in range(depth):
        node, edge_at = struct_at(NODE, tree.path[step, 0]), tree.path[step, 2]
        reward = tree.playouts.rewards[tree.path[step, 1]]
        node.visits += 1
        node.total += reward
        node.squares += reward * reward
        if edge_at:
            struct_at(EDGE, edge_at).visits += 1
            struct_at(EDGE, edge_at).total += reward
