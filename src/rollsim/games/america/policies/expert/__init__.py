"""`expert`: a learned value of the sheet, and a search over both dice.

A *value* is an expected final score, in Xs, if `expert` plays on; lower is better. With dice
waiting it is the value after the best turn found. On the last turn it is exact.

From Python, use `expert.analysis`:

    player = policies.equip(Player("expert", "expert", params), rules)  # params may be {}
    evaluator = Evaluator(player, rules)  # one for each thread
    evaluator.value(position)             # between turns, or with one or two dice waiting
    evaluator.mean_over_rolls(position)   # between turns: the exact mean of `value` over all rolls
    evaluator.turns(position)             # [Turn(moves, value, powers)], best first
    evaluator.turns(position, NO_POWER, NO_POWER)[0]  # the best that spends nothing
    evaluator.turns(position, WITH_GUARD)             # a guard on `position.die`; may be empty

So luck is `value(rolled) - mean_over_rolls(before)`, and loss is `value(after) - value(rolled)`.

The second and third arguments of `turns` are menus (see `power_conditions`) for `position.die`
and `position.other`, whichever is resolved first: ANY_MOVE, NO_POWER, WITH_GUARD, ~WITH_GUARD,
WITH_COLOR_CHANGE & ~WITH_GUARD and so on. They narrow what the player's conditions allow. For "a
guard on either die", take the better of two calls.

Compiled code takes `evaluator.mind` (or an expert's `Brain.memory`) as an argument, and calls
these from `expert.player`. They reach the search by address, so they compile none of it again:

    value_of(setup, position, mind) -> float
    mean_over_rolls(setup, position, mind) -> float
    think(setup, position, mind, die_menu, other_menu) -> bool  # False if the menus allow nothing
    play_turn(setup, position, mind.turns, rank)                # rank 0 is the best

After `think`, `mind.turns` holds `count` turns in the arrays `first`, `second` (NO_MOVE if only
one die waited), `powers` and `value` (in units of `network.ONE_X`), until the mind's next use.
`first` carries OTHER_DIE if it resolves `position.other`; `second` never does.
"""
