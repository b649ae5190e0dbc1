"""Chance's step as a throw of dice, which can be drawn, given, or listed with its odds.

A game asks `next_die` for one die after another, and may let the sides of a die depend on the
faces before it. Counting through the faces, like an odometer, then visits every possible throw.
"""

import numpy as np

from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout

MAX_DICE = 32  # of one throw that can be given or noted; any more are drawn

THROW = layout(
    stream=np.int64,  # draws the dice that are not given
    given=np.int64,  # how many of the first faces are
    count=np.int64,  # how many dice the game has asked for
    faces=(np.int32, MAX_DICE),  # from 1
    sides=(np.int32, MAX_DICE),
)


@inline
def next_die(throw: Struct, sides: int) -> int:
    """A face from 1 to `sides`. A given face that is too high is cut, and stays in `faces`."""
    index = throw.count
    throw.count += 1
    if index < throw.given:
        throw.sides[index] = sides
        return min(throw.faces[index], sides)
    face = 1 + next_below(throw, sides)
    if index < MAX_DICE:
        throw.faces[index], throw.sides[index] = face, sides
    return face


@inline
def draw_from(throw: Struct, stream: int) -> None:
    throw.stream, throw.given, throw.count = stream, 0, 0


@inline
def first_throw(throw: Struct) -> None:
    throw.stream, throw.given, throw.count = 0, MAX_DICE, 0
    for index in range(MAX_DICE):
        throw.faces[index] = 1


@inline
def next_throw(throw: Struct) -> bool:
    """Move on from a throw that the game has taken. False if it was the last."""
    index, throw.count = min(throw.count, MAX_DICE) - 1, 0
    while index >= 0 and throw.faces[index] == throw.sides[index]:
        throw.faces[index] = 1
        index -= 1
    if index >= 0:
        throw.faces[index] += 1
    return index >= 0


@inline
def odds_against(throw: Struct) -> float:
    """One over the probability of a throw that the game has taken."""
    odds = 1.0
    for index in range(min(throw.count, MAX_DICE)):
        odds *= throw.sides[index]
    return odds
