"""Dice and moves as text, such as `red 4 PA guard + VA`, and a game as a record."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rollsim.engine.game import GameRecord
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.games.america.rules.position import (
    CROSS,
    DUPE,
    GUARD,
    GUARD_SECOND,
    SKIP,
    TURNS_PER_ROUND,
    WILD,
    WRITE,
)
from rollsim.games.america.rules.sheet_map import BUILT_IN_MAPS, SheetMap, name_key
from rollsim.games.america.rules.stepping import (
    Step,
    die_color,
    die_number,
    die_of,
    states_of,
    turns_of,
)
from rollsim.inputs.options import plain
from rollsim.text.words import listed, quote, suggest
from rollsim.version import FORMAT_VERSION

MAX_MOVE_LENGTH = 500
CROSS_WORDS = ("x", "\u00d7", "\u2715", "\u2717")
GUARD_WORDS = ("guard", "guarded", "circled", "(guard)", "(guarded)", "(circled)")

_NUMBERS = ("1", "2", "3", "4", "5", "6")
_CIRCLED = re.compile(r"\([1-6]\)")
# Folding would turn a circled digit into a plain one, and lose its guard.
_CIRCLES_AS_BRACKETS = {
    first + number - 1: f"({number})"
    for first in (0x2460, 0x24F5, 0x2776, 0x2780, 0x278A)
    for number in range(1, 7)
}


class NotationError(InputError):
    """Text that is no die, state or move. The caller adds where it stands."""


def color_name(sheet_map: SheetMap, color: int) -> str:
    return "wild" if color == WILD else sheet_map.colors[color]


def state_name(sheet_map: SheetMap, state: int) -> str:
    """'Montana (MT)', for sentences."""
    code, label = sheet_map.states[state], sheet_map.labels[state]
    return code if label == code else f"{label} ({code})"


def die_text(sheet_map: SheetMap, die: int) -> str:
    return f"{color_name(sheet_map, die_color(die))} {die_number(die)}"


def move_text(sheet_map: SheetMap, die: int, move: int) -> str:
    """A move with its die. Any integer gets some text, so that an illegal move can be shown."""
    first, second = (
        sheet_map.states[state] if state < len(sheet_map.states) else f"#{state}"
        for state in states_of(move)
    )
    if move & WRITE:
        action = first + " guard" * bool(move & GUARD)
        if move & DUPE:
            action += f" + {second}" + " guard" * bool(move & GUARD_SECOND)
    else:
        action = f"X {first}" if move & CROSS else "skip"
    return f"{die_text(sheet_map, die)} {action}"


def turn_text(sheet_map: SheetMap, steps: Sequence[Step]) -> str:
    return ", ".join(move_text(sheet_map, die, move) for die, move in steps)


def filled_states(move: int) -> list[int]:
    """The states that a move writes in or crosses out."""
    count = 2 if move & DUPE else int(bool(move & (WRITE | CROSS)))
    return list(states_of(move)[:count])


def write_record(game_name: str, rules: Rules, log: Sequence[Step]) -> GameRecord:
    """A legal log as a record. Only a finished game gets a `score`."""
    sheet_map = rules["map"]
    steps = [(int(die), int(move)) for die, move in log]
    record: GameRecord = {
        "format_version": FORMAT_VERSION,
        "game": game_name,
        "rules": plain(rules),
        "turns": [[move_text(sheet_map, *step) for step in turn] for turn in turns_of(steps)],
    }
    if len(steps) == 2 * rules["rounds"] * TURNS_PER_ROUND:
        written = sum(len(filled_states(move)) for _, move in steps if move & WRITE)
        record["score"] = len(sheet_map.states) - written
    if sheet_map.setting not in BUILT_IN_MAPS:
        # The record then stands alone, wherever it is moved and whatever becomes of the file.
        record["map_text"] = sheet_map.text
    return record


def parse_color(sheet_map: SheetMap, word: str) -> int:
    color = find_color(sheet_map, word)
    if color is None:
        remedy = suggest(word, [*sheet_map.colors, "wild"])
        raise NotationError(f"{quote(word)} is not the color of a die. {remedy}")
    return color


def find_color(sheet_map: SheetMap, word: str) -> int | None:
    if name_key(word) in ("wild", "clear"):
        return WILD
    keys = [name_key(color) for color in sheet_map.colors]
    return keys.index(name_key(word)) if name_key(word) in keys else None


def parse_state(sheet_map: SheetMap, text: str) -> int:
    """A state by its code or its full name."""
    states = _states_by_name(sheet_map).get(name_key(text), [])
    if not states:
        remedy = suggest(text, [*sheet_map.states, *sheet_map.labels])
        raise NotationError(f"{quote(text)} is not a state on this map. {remedy}".rstrip())
    if len(states) > 1:
        codes = listed((sheet_map.states[state] for state in states), "or")
        raise NotationError(f"{quote(text)} names several states. Write {codes}.")
    return states[0]


def parse_die(sheet_map: SheetMap, text: str) -> int:
    die, rest = split_die(sheet_map, words_of(text))
    if rest:
        raise NotationError(
            f"{quote(text)} is more than a die. Write a color and a number, such as "
            f"'{sheet_map.colors[0]} 4', with a comma between two dice."
        )
    return die


def parse_move(sheet_map: SheetMap, text: str) -> Step:
    die, rest = split_die(sheet_map, words_of(text))
    return die, parse_action(sheet_map, rest)


def plain_circles(text: str) -> str:
    """The text with each circled digit written as in '(4)'."""
    return text.translate(_CIRCLES_AS_BRACKETS)


def words_of(text: str) -> list[str]:
    if len(text) > MAX_MOVE_LENGTH:
        raise NotationError(f"this is too long. The limit is {MAX_MOVE_LENGTH} characters.")
    return text.replace("\uff0b", "+").replace("+", " + ").split()


def split_die(sheet_map: SheetMap, words: list[str]) -> tuple[int, list[str]]:
    """The die that the words start with, and the words after it."""
    example = f"'{sheet_map.colors[0]} 4'"
    if not words:
        raise NotationError(
            f"the die is missing. Start with its color and number, as in {example}."
        )
    if find_color(sheet_map, words[0]) is None:
        joined = re.fullmatch(r"(.*\D)(\d+)", words[0])
        if joined and find_color(sheet_map, joined[1]) is not None:
            words = [joined[1], joined[2], *words[1:]]
        elif words[0].isdigit() and len(words) > 1:
            words = [words[1], words[0], *words[2:]]
    color = parse_color(sheet_map, words[0])
    number = name_key(plain_circles(words[1])) if len(words) > 1 else ""
    if _CIRCLED.fullmatch(number):
        raise NotationError("write the die's number plain, and 'guard' after a circled state.")
    if number not in _NUMBERS:
        found = f", not {quote(words[1])}" if len(words) > 1 else ""
        raise NotationError(f"after {quote(words[0])} comes the die's number, 1 to 6{found}.")
    return die_of(color, int(number)), words[2:]


def parse_action(sheet_map: SheetMap, words: list[str]) -> int:
    """What follows the die in a move."""
    keys = [name_key(word) for word in words]
    if not words:
        raise NotationError("after the die comes a state, or X and a state, or 'skip'.")
    if keys == ["skip"]:
        return SKIP
    if "+" in words:
        return _parse_dupe(sheet_map, words)
    if (crossed := _crossed_words(sheet_map, words)) is not None:
        state, guarded = _parse_place(sheet_map, crossed)
        if guarded:
            raise NotationError("an X cannot be guarded. Write either the X or the guard.")
        return CROSS | state
    state, guarded = _parse_place(sheet_map, words)
    return WRITE | GUARD * guarded | state


def _parse_dupe(sheet_map: SheetMap, words: list[str]) -> int:
    plus = words.index("+")
    copies = words[:plus], words[plus + 1 :]
    if not all(copies) or "+" in copies[1]:
        raise NotationError("a dupe names exactly two states, with one '+' between them.")
    if any(_crossed_words(sheet_map, copy) is not None for copy in copies):
        raise NotationError("a dupe writes two numbers, and never an X.")
    (first, first_guarded), (second, second_guarded) = (
        _parse_place(sheet_map, copy) for copy in copies
    )
    return (
        WRITE | DUPE | GUARD * first_guarded | GUARD_SECOND * second_guarded | second << 6 | first
    )


def _crossed_words(sheet_map: SheetMap, words: list[str]) -> list[str] | None:
    """The words without their X, or None if they have none."""
    if _is_full_name(sheet_map, words):
        return None
    if name_key(words[0]) in CROSS_WORDS:
        return words[1:]
    return words[:-1] if name_key(words[-1]) in CROSS_WORDS else None


def _parse_place(sheet_map: SheetMap, words: list[str]) -> tuple[int, bool]:
    """A state, and whether `guard` follows it."""
    guarded = bool(words) and name_key(words[-1]) in GUARD_WORDS
    guarded = guarded and not _is_full_name(sheet_map, words)
    name = words[:-1] if guarded else words
    if not name:
        raise NotationError("the state is missing. Say where the number or the X goes.")
    known = _states_by_name(sheet_map)
    if name_key(" ".join(name)) not in known and len(name) > 1:
        _refuse_stray_words(sheet_map, name)
    return parse_state(sheet_map, " ".join(name)), guarded


def _refuse_stray_words(sheet_map: SheetMap, words: list[str]) -> None:
    """Name the usual slips better than 'unknown state' would."""
    keys = [name_key(word) for word in words]
    if any(find_color(sheet_map, word) is not None for word in words[1:]):
        raise NotationError("a comma is missing between the two moves of a turn.")
    if set(keys) & set(GUARD_WORDS):
        raise NotationError("'guard' goes once, right after the state that it protects.")
    if {"dupe", "and", "&"} & set(keys):
        raise NotationError("a dupe is written as two states with a '+' between them.")
    if all(key in _states_by_name(sheet_map) for key in keys):
        states = listed(state_name(sheet_map, parse_state(sheet_map, word)) for word in words)
        raise NotationError(f"this names {states}. Name one state, or for a dupe two with a '+'.")
    if "change" in keys or "colorchange" in keys:
        raise NotationError("a color change needs no word: a state of another region spends one.")


def _is_full_name(sheet_map: SheetMap, words: list[str]) -> bool:
    """Whether the words are a state's name, though one of them may look like `X` or `guard`."""
    codes = {name_key(state) for state in sheet_map.states}
    keys = [name_key(word) for word in words]
    if len(keys) == 1:
        return keys[0] in codes
    if len(keys) == 2 and codes.intersection(keys):
        return False
    return name_key(" ".join(words)) in _states_by_name(sheet_map)


@lru_cache(maxsize=16)
def _states_by_name(sheet_map: SheetMap) -> dict[str, list[int]]:
    """A code always means its own state, even where it is also another's full name."""
    by_label: dict[str, list[int]] = {}
    for state, label in enumerate(sheet_map.labels):
        by_label.setdefault(name_key(label), []).append(state)
    return by_label | {name_key(code): [state] for state, code in enumerate(sheet_map.states)}
