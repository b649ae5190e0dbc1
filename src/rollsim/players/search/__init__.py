"""`search`: a tree search that knows only the rules, and a policy for its imagined games."""

from numba import types

from rollsim.compiled.calls import entry_address
from rollsim.compiled.structs import Bot, address, new_struct, new_structs
from rollsim.engine import any_game
from rollsim.engine.fields import byte_mask
from rollsim.engine.game import Game, Policy
from rollsim.engine.hashing import scramblers
from rollsim.engine.protocol import MOVES, bot_for_any_game
from rollsim.engine.table import Player, Table
from rollsim.inputs.options import whole
from rollsim.players.lookahead import every_move_kernel
from rollsim.players.search.playouts import PLAYOUTS, playout_kernel
from rollsim.players.search.root import ROOT, best_by_search, choose_by_search
from rollsim.players.search.tree import EDGE, MAX_NODES, NODE


def _bot(game: Game, player: Player, table: Table) -> Bot:
    mechanics, search = game.mechanics, new_struct(ROOT)
    tree, playouts = search["tree"], search["tree"]["playouts"]
    kinds, policy = (mechanics.SETUP, mechanics.POSITION), game.playout_bot(player, table)
    search["budget"] = player.params["budget"]

    play = playout_kernel(mechanics, *filter(None, [policy.alone]))
    playouts["entry"] = entry_address(play, *kinds, PLAYOUTS, types.int64)
    playouts["policy_entry"], playouts["policy_at"] = policy.entry, policy.memory_address
    playouts["seats"] = game.seats_together(len(table.seats))
    playouts["sign"] = -1 if game.lower_is_better else 1

    room = tree["room"] = min(player.params["budget"] // 2 + 64, MAX_NODES)
    nodes, edges = new_structs(NODE, 2 * room), new_structs(EDGE, room)
    hashing, position = scramblers(byte_mask(mechanics)), new_struct(mechanics.POSITION)
    tree["game"] = any_game.function_table(mechanics)
    tree["list_entry"] = entry_address(every_move_kernel(mechanics), *kinds, MOVES)
    tree["nodes_at"], tree["edges_at"] = nodes.ctypes.data, edges.ctypes.data
    tree["scramblers_at"], tree["position_at"] = hashing.ctypes.data, address(position)
    held = policy, nodes, edges, hashing, position
    return bot_for_any_game(choose_by_search, ROOT, search, keep_alive=held, best_of=best_by_search)


SEARCH = Policy(
    "a tree search that needs only the rules: it plays its moves out on imagined dice",
    _bot,
    (whole("budget", 10_000, 1, 10**8, "about how many decisions it imagines for each real one"),),
    takes_habits=True,
    playout="random",
)
