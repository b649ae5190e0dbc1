"""`expert` where habits have narrowed its moves to a list."""

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import copy_struct, local, struct_at
from rollsim.games.america.policies import power_conditions as menus
from rollsim.games.america.policies.expert import mind as minds
from rollsim.games.america.policies.expert import moves, player
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.rules.mechanics import final_score
from rollsim.games.america.rules.position import NO_DIE, POSITION

# How many moves are tried with the other die's best reply. On the last turn, more of them tie.
_FINALISTS, _LAST_FINALISTS = 4, 64


@kernel
def open_to_expert(setup: Struct, position: Struct, mind: Struct) -> int:
    return menus.open_spendings(setup, position, mind.conditions)


@kernel
def best_by_value(setup: Struct, seen: Struct, ranking: Struct) -> int:
    mind, position, after = struct_at(minds.MIND, ranking.memory), local(POSITION), local(POSITION)
    copy_struct(position, seen)
    menus.drop_unused_powers(mind.conditions, position)
    turns_left, finalists = setup.turns - position.turn - 1, local(minds.MOVES)
    if turns_left:
        minds.begin_turn(setup, position, mind)
    finalists.count, limit = 0, _FINALISTS * mind.width if turns_left else _LAST_FINALISTS
    for move in ranking.moves.moves[: ranking.moves.count]:
        if turns_left:
            value = moves.value_after(setup, position, mind, move)
            value += minds.nudge(setup, position, mind, position.die, move) if mind.near_tie else 0
        else:
            minds.try_move(setup, position, move, after)
            value = final_score(after) * ONE_X + minds.powers_spent(position, after)
        minds.keep_move(finalists, minds.make_entry(value, move), limit)
    best, lowest = minds.move_in(finalists.entries[0]), 1 << 40
    for entry in finalists.entries[: 0 if position.other == NO_DIE else finalists.count]:
        move = minds.move_in(entry)
        minds.try_move(setup, position, move, after)
        player.think(setup, after, mind, menus.ANY_MOVE, menus.ANY_MOVE)
        value = mind.turns.value[0] + minds.nudge(setup, position, mind, position.die, move)
        if value < lowest:
            best, lowest = move, value
    return best
