"""`expert` where habits have narrowed its moves to a list."""

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import copy_struct, local, struct_at
from rollsim.games.america.policies import action_masks as masks
from rollsim.games.america.policies.expert import moves, player, search_state
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.rules.mechanics import final_score
from rollsim.games.america.rules.position import NO_DIE, POSITION

# How many moves are tried with the other die's best reply. On the last turn, more of them tie.
_FINALISTS, _LAST_FINALISTS = 4, 64


@kernel
def open_to_expert(setup: Struct, position: Struct, search: Struct) -> int:
    return masks.open_spendings(setup, position, search.conditions)


@kernel
def best_by_value(setup: Struct, seen: Struct, ranking: Struct) -> int:
    search, position, after = (
        struct_at(search_state.SEARCH_STATE, ranking.memory),
        local(POSITION),
        local(POSITION),
    )
    copy_struct(position, seen)
    masks.drop_unused_powers(search.conditions, position)
    turns_left, finalists = setup.turns - position.turn - 1, local(search_state.MOVES)
    if turns_left:
        search_state.begin_turn(setup, position, search)
    finalists.count, limit = 0, _FINALISTS * search.width if turns_left else _LAST_FINALISTS
    for move in ranking.moves.moves[: ranking.moves.count]:
        if turns_left:
            value = moves.value_after(setup, position, search, move)
            value += (
                search_state.nudge(setup, position, search, position.die, move)
                if search.near_tie
                else 0
            )
        else:
            search_state.try_move(setup, position, move, after)
            value = final_score(after) * ONE_X + search_state.powers_spent(position, after)
        search_state.keep_move(finalists, search_state.make_entry(value, move), limit)
    best, lowest = search_state.move_in(finalists.entries[0]), 1 << 40
    for entry in finalists.entries[: 0 if position.other == NO_DIE else finalists.count]:
        move = search_state.move_in(entry)
        search_state.try_move(setup, position, move, after)
        player.think(setup, after, search, masks.ANY_MOVE, masks.ANY_MOVE)
        value = search.turns.value[0] + search_state.nudge(
            setup, position, search, position.die, move
        )
        if value < lowest:
            best, lowest = move, value
    return best
