"""An author's functions as `Mechanics`, with each result checked."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.bits import wrapping_add
from rollsim.compiled.dice import skipped
from rollsim.compiled.fields import shown_as, shown_layout, stored_layout
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.read_only import ReadOnly, read_only
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.engine import protocol
from rollsim.engine.chance import THROW, draw_from
from rollsim.engine.protocol import MAX_MOVES, MOVES, already_canonical, as_listed
from rollsim.plugins.authored import views
from rollsim.plugins.authored.spec import Function, GameSpec, argument_count
from rollsim.plugins.authored.views import SEARCHED, make_dice, make_move_finder, make_move_list
from rollsim.plugins.markers import CHANCE, OVER
from rollsim.plugins.user_code.errors import CodeError
from rollsim.plugins.user_code.program import Program

MAX_SCORE, MAX_RANK = 10**9, 10**18


def raiser(program: Program, function: Function, cause: str) -> Any:
    """A compiled function that blames one of the author's."""
    text, file, line = program.error(f"{function.__name__} {cause}", function).args

    def fail() -> None:
        raise CodeError(text, file, line)

    return inline(fail)


def make_mechanics(spec: GameSpec, program: Program, key: str) -> Any:
    """The author sees `setup.rules` and `position.own`, and only three functions may write."""
    own, stored = shown_layout(spec.fields), stored_layout(spec.fields)
    rules = layout(players=np.int64, **{n: type(o.default) for n, o in spec.options.items()})
    start_of, turn_of, moves_of, apply_to, roll_for, score_of = map(
        program.linker.compiled,
        (spec.start, spec.to_move, spec.legal_moves, spec.apply, spec.roll, spec.score),
    )
    no_seat = raiser(program, spec.to_move, "must give CHANCE, OVER or a seat, counted from 0")
    bad_count = raiser(program, spec.legal_moves, f"must list from 1 to {MAX_MOVES:,} moves")
    negative = raiser(program, spec.legal_moves, "listed a move below 0")
    too_large = raiser(program, spec.score, f"must be between -{MAX_SCORE:,} and {MAX_SCORE:,}")
    sign = -1 if spec.lower_is_better else 1

    def seen(position: Struct) -> Any:
        return read_only(shown_as(own, position.own))

    def start(setup: Struct, position: Struct) -> None:
        copy_struct(position.own, setup.opening)
        start_of(read_only(setup.rules), shown_as(own, position.own))

    def seed_policies(position: Struct, key: int) -> None:
        position.stream = key

    def seat_of(setup: Struct, position: Struct) -> int:
        """Unchecked, for a policy: it is asked only after `to_move` has named a seat."""
        return types.int64(turn_of(read_only(setup.rules), module.seen(position)))

    def to_move(setup: Struct, position: Struct) -> int:
        seat = module.seat_of(setup, position)
        if seat == CHANCE:
            return protocol.CHANCE
        if seat == OVER:
            return protocol.OVER
        if not 0 <= seat < setup.rules.players:
            no_seat()
        return seat

    def throw_dice(setup: Struct, position: Struct, throw: Struct) -> None:
        # Each roll has dice of its own, however many the earlier ones used.
        throw.stream = wrapping_add(throw.stream, position.dice_used)
        position.dice_used = skipped(position.dice_used, 1 << 32)
        roll_for(read_only(setup.rules), shown_as(own, position.own), make_dice(throw, throw))

    def roll(setup: Struct, position: Struct, dice_key: int) -> None:
        throw = local(THROW)
        draw_from(throw, dice_key)
        module.throw_dice(setup, position, throw)

    def list_moves(setup: Struct, position: Struct, _family: int, moves: Struct) -> None:
        moves_of(read_only(setup.rules), module.seen(position), make_move_list(moves, moves))
        if not 1 <= moves.count <= MAX_MOVES:
            bad_count()
        for index in range(moves.count):
            if moves.moves[index] < 0:
                negative()

    def apply(setup: Struct, position: Struct, move: int) -> bool:
        searched = local(SEARCHED)
        searched.move, searched.found = move, 0
        finder = make_move_finder(searched, searched)
        moves_of(read_only(setup.rules), module.seen(position), finder)
        if searched.found:
            module.apply_listed(setup, position, move)
        return searched.found != 0

    def list_every_move(setup: Struct, position: Struct, moves: Struct) -> bool:
        module.list_moves(setup, position, 0, moves)
        return True

    def apply_listed(setup: Struct, position: Struct, move: int) -> None:
        apply_to(read_only(setup.rules), shown_as(own, position.own), move)

    def score(setup: Struct, position: Struct, seat: int) -> int:
        points = score_of(read_only(setup.rules), module.seen(position), seat)
        if not -MAX_SCORE <= points <= MAX_SCORE:
            too_large()
        return types.int64(points)

    def utility(setup: Struct, position: Struct, seat: int) -> int:
        return sign * module.score(setup, position, seat)

    if spec.rank:
        rank_of = program.linker.compiled(spec.rank)
        bad_rank = raiser(program, spec.rank, f"must be between -{MAX_RANK:,} and {MAX_RANK:,}")

        def utility(setup: Struct, position: Struct, seat: int) -> int:
            rank = rank_of(read_only(setup.rules), module.seen(position), seat)
            if not -MAX_RANK <= rank <= MAX_RANK:
                bad_rank()
            return types.int64(rank)

    # Cached machine code finds the module again by its name.
    module: Any = sys.modules.setdefault(f"_rollsim_game_{key}", ModuleType(f"_rollsim_game_{key}"))
    module.RULES, module.OWN, module.FAMILIES = rules, own, 1
    module.CHANCE_FIELDS, module.TALLIES = ("dice_used", "stream"), spec.tallies
    module.precedence, module.canonicalize = as_listed, already_canonical
    module.SETUP = layout(rules=rules, opening=stored)
    module.POSITION = layout(own=stored, dice_used=np.int64, stream=np.int64)
    steps = start, seed_policies, to_move, throw_dice, roll, list_moves, apply, score, utility
    for function in seen, seat_of, list_every_move, apply_listed, *steps:
        setattr(module, function.__name__, inline(function))
    return module


def make_fact(game: Any, compiled: Any) -> Any:
    def of_position(setup: Struct, position: Struct) -> int:
        return compiled(read_only(setup.rules), game.seen(position))

    def of_move(setup: Struct, position: Struct, move: int) -> int:
        return compiled(read_only(setup.rules), game.seen(position), move)

    fact: Any = of_move if compiled.py_func.__code__.co_argcount == 3 else of_position
    return inline(fact)


def make_join(game: Any) -> Callable[..., Any]:
    """What makes a policy of `choose(decision, params)`."""

    def join(kind: Any, choose: Any) -> Callable[..., int]:
        def policy(setup: Struct, position: Struct, memory: Struct) -> int:
            moves, throw, params = local(MOVES), local(THROW), local(kind)
            moves.count = 0
            draw_from(throw, position.stream)
            game.list_moves(setup, position, 0, moves)
            # A copy, so that nothing is carried from one decision to the next.
            copy_struct(params, memory)
            decision = views.Decision(
                *(read_only(setup.rules), game.seen(position), game.seat_of(setup, position)),
                *(moves.moves[: moves.count], make_dice(throw, throw)),
            )
            move = choose(decision, params)
            position.stream = throw.stream
            return types.int64(move)

        return policy

    return join


def check_functions(spec: GameSpec, program: Program, mechanics: Any) -> None:
    """Compile each function alone, so that an error is about it."""
    rules, own, number = ReadOnly(mechanics.RULES), mechanics.OWN, types.int64
    seen = ReadOnly(own)

    def require(function: Function, wanted: Any, words: str, *arguments: Any) -> None:
        given = (rules, *arguments)[: argument_count(function)]
        program.check(function, given, lambda result: isinstance(result, wanted), words)

    changing = types.NoneType, "change the position, and return nothing"
    require(spec.start, *changing, own)
    require(spec.to_move, types.Integer, "always return a seat, CHANCE or OVER", seen)
    listing = "call moves.append(move) for each move, and return nothing"
    require(spec.legal_moves, types.NoneType, listing, seen, views.MOVE_LIST)
    require(spec.apply, *changing, own, number)
    require(spec.roll, *changing, own, views.DICE)
    for function in filter(None, [spec.score, spec.rank, *spec.facts]):
        whole = types.Integer | types.Boolean
        require(function, whole, "always return a whole number", seen, number)
