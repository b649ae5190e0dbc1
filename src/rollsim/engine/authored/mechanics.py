"""An author's functions as `Mechanics`, with each result checked."""

import sys
from types import ModuleType
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.bits import wrapping_add
from rollsim.compiled.dice import skipped
from rollsim.compiled.jit import Compiled, Struct, inline
from rollsim.compiled.read_only import ReadOnly, read_only
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.engine.authored import views
from rollsim.engine.authored.spec import Function, GameSpec
from rollsim.engine.authored.views import SEARCHED, make_dice, make_move_finder, make_move_list
from rollsim.engine.protocol import MAX_MOVES, OVER, as_listed, face_as_it_is
from rollsim.engine.user_code.errors import CodeError
from rollsim.engine.user_code.hooks import CheckingCache
from rollsim.engine.user_code.program import Program

MAX_SCORE = 10**9


def raiser(program: Program, function: Function, cause: str) -> Any:
    """A compiled function that blames one of the author's."""
    text, file, line = program.error(f"{function.__name__} {cause}", function).args

    def fail() -> None:
        raise CodeError(text, file, line)

    fail.__qualname__ += f"_{program.key[:16]}_{line}_{len(text)}"
    return inline(fail)


def make_mechanics(spec: GameSpec, program: Program, key: str) -> Any:
    """The author sees `setup.rules` and `position.own`, and only three functions may write."""
    fields = spec.fields
    own = layout(**{name: (value.dtype, value.shape) for name, value in fields.items()})
    rules = layout(players=np.int64, **{n: type(o.default) for n, o in spec.options.items()})
    start_of, turn_of, moves_of, apply_to, roll_for, score_of = map(
        program.compiled,
        (spec.start, spec.to_move, spec.legal_moves, spec.apply, spec.roll, spec.score),
    )
    no_seat = raiser(program, spec.to_move, "must give CHANCE, OVER or a seat, counted from 0")
    bad_count = raiser(program, spec.legal_moves, f"must list from 1 to {MAX_MOVES:,} moves")
    negative = raiser(program, spec.legal_moves, "listed a move below 0")
    too_large = raiser(program, spec.score, f"must be between -{MAX_SCORE:,} and {MAX_SCORE:,}")
    sign = -1 if spec.lower_is_better else 1

    def start(setup: Struct, position: Struct) -> None:
        copy_struct(position.own, setup.opening)
        start_of(read_only(setup.rules), position.own)

    def seed_policies(position: Struct, key: int) -> None:
        position.stream = key

    def seat_of(setup: Struct, position: Struct) -> int:
        """Unchecked, for a policy: it is asked only after `to_move` has named a seat."""
        return types.int64(turn_of(read_only(setup.rules), read_only(position.own)))

    def to_move(setup: Struct, position: Struct) -> int:
        seat = module.seat_of(setup, position)
        if not OVER <= seat < setup.rules.players:
            no_seat()
        return seat

    def roll(setup: Struct, position: Struct, dice_key: int) -> None:
        # Each roll has dice of its own, however many the earlier ones used.
        throw = position.throw
        throw.stream, throw.count = wrapping_add(dice_key, position.dice_used), 0
        position.dice_used = skipped(position.dice_used, 1 << 32)
        roll_for(read_only(setup.rules), position.own, make_dice(throw, throw))

    def list_moves(setup: Struct, position: Struct, _family: int, moves: Struct) -> None:
        moves_of(read_only(setup.rules), read_only(position.own), make_move_list(moves, moves))
        if not 1 <= moves.count <= MAX_MOVES:
            bad_count()
        for index in range(moves.count):
            if moves.moves[index] < 0:
                negative()

    def apply(setup: Struct, position: Struct, move: int) -> bool:
        searched = local(SEARCHED)
        searched.move, searched.found = move, 0
        finder = make_move_finder(searched, searched)
        moves_of(read_only(setup.rules), read_only(position.own), finder)
        if searched.found:
            apply_to(read_only(setup.rules), position.own, move)
        return searched.found != 0

    def score(setup: Struct, position: Struct, seat: int) -> int:
        points = score_of(read_only(setup.rules), read_only(position.own), seat)
        if not -MAX_SCORE <= points <= MAX_SCORE:
            too_large()
        return types.int64(points)

    def merit(setup: Struct, position: Struct, seat: int) -> int:
        return sign * module.score(setup, position, seat)

    # Cached machine code finds the module again by its name.
    module: Any = sys.modules.setdefault(f"_rollsim_game_{key}", ModuleType(f"_rollsim_game_{key}"))
    module.RULES, module.OWN, module.FAMILIES = rules, own, 1
    module.precedence, module.face = as_listed, face_as_it_is
    module.SETUP = layout(rules=rules, opening=own)
    module.POSITION = layout(own=own, dice_used=np.int64, stream=np.int64, throw=views.THROW)
    for function in start, seed_policies, seat_of, to_move, roll, list_moves, apply, score, merit:
        function.__qualname__ += key
        setattr(module, function.__name__, inline(function))
    return module


def check_functions(spec: GameSpec, program: Program, mechanics: Any) -> None:
    """Compile each function alone, so that an error is about it. A game that passed is skipped."""
    rules, own, number = ReadOnly(mechanics.RULES), mechanics.OWN, types.int64
    seen = ReadOnly(own)

    def require(function: Function, wanted: Any, words: str, *arguments: Any) -> None:
        count = getattr(function, "py_func", function).__code__.co_argcount
        given = (rules, *arguments)[:count]
        program.check(function, given, lambda result: isinstance(result, wanted), words)

    def check() -> None:
        changing = types.NoneType, "change the position, and return nothing"
        require(spec.start, *changing, own)
        require(spec.to_move, types.Integer, "always return a seat, CHANCE or OVER", seen)
        listing = "call moves.append(move) for each move, and return nothing"
        require(spec.legal_moves, types.NoneType, listing, seen, views.MOVE_LIST)
        require(spec.apply, *changing, own, number)
        require(spec.roll, *changing, own, views.DICE)
        for function in spec.score, *spec.facts:
            whole = types.Integer | types.Boolean
            require(function, whole, "always return a whole number", seen, number)

    passed = Compiled(_nothing)
    passed._cache = CheckingCache(mechanics.__name__, check)
    passed()


def _nothing() -> None:
    pass
