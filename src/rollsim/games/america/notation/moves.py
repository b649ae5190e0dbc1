"""Dice and moves as text, such as `red 4 PA guard + VA`, and a game as a record."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from rollsim.coach.records import NotationError
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Rules
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.sheet_map import BUILT_IN_MAPS, SheetMap, name_key
from rollsim.games.america.rules.stepping import Step, turns_of
from rollsim.inputs.options import as_data
from rollsim.text.words import listed, quote, suggest
from rollsim.version import FORMAT_VERSION

MAX_MOVE_LENGTH = 500
CROSS_WORDS = ("x", "\u00d7", "\u2715", "\u2717")
GUARD_WORDS = ("guard", "guarded", "circled", "(guard)", "(guarded)", "(circled)")
AND_WORDS = ("and", "&", "then")

_WORDS_FOR = {
    "cross": (*CROSS_WORDS, "cross", "crossed", "crossout", "out", "off"),
    "guard": (*GUARD_WORDS, "circle"),
    "dupe": ("dupe", "duped", "(dupe)", "duplicate", "twice"),
    "and": (*AND_WORDS, "plus"),
    "skip": ("skip", "skipped", "pass", "passed", "nothing", "none"),
    "verb": ("put", "write", "place", "play", "use", "using", "color", "change", "colorchange"),
    "filler": ("in", "into", "on", "at", "to", "as", "with", "a", "an", "the", "->", "\u2192"),
}
_MEANING = {name_key(word): meaning for meaning, words in _WORDS_FOR.items() for word in words}
_MARKS = {*CROSS_WORDS, *GUARD_WORDS, "skip"}
_LONGEST_NAME = 50  # in words
_NUMBERS = ("1", "2", "3", "4", "5", "6")
_CIRCLED = re.compile(r"\([1-6]\)")
# Folding would turn a circled digit into a plain one, and lose its guard.
_CIRCLES_AS_BRACKETS = {
    first + number - 1: f"({number})"
    for first in (0x2460, 0x24F5, 0x2776, 0x2780, 0x278A)
    for number in range(1, 7)
}


def color_name(sheet_map: SheetMap, color: int) -> str:
    return "wild" if color == packed.WILD else sheet_map.colors[color]


def state_name(sheet_map: SheetMap, state: int) -> str:
    """'Montana (MT)', for sentences."""
    code, label = sheet_map.states[state], sheet_map.labels[state]
    return code if label == code else f"{label} ({code})"


def die_text(sheet_map: SheetMap, die: int) -> str:
    return f"{color_name(sheet_map, packed.color_of(die))} {packed.number_of(die)}"


def move_text(sheet_map: SheetMap, die: int, move: int) -> str:
    """A move with its die. Any integer gets some text, so that an illegal move can be shown."""
    first, second = (
        sheet_map.states[state] if state < len(sheet_map.states) else f"#{state}"
        for state in (packed.first_state(move), packed.second_state(move))
    )
    if move & packed.WRITE:
        action = f"{first} guard" if move & packed.GUARD else first
        if move & packed.DUPE:
            action += f" + {second} guard" if move & packed.GUARD_SECOND else f" + {second}"
    else:
        action = f"X {first}" if move & packed.CROSS else "skip"
    return f"{die_text(sheet_map, die)} {action}"


def turn_text(sheet_map: SheetMap, steps: Sequence[Step]) -> str:
    return ", ".join(move_text(sheet_map, die, move) for die, move in steps)


def filled_states(move: int) -> list[int]:
    """The states that a move writes in or crosses out."""
    count = 2 if move & packed.DUPE else int(bool(move & (packed.WRITE | packed.CROSS)))
    return [packed.first_state(move), packed.second_state(move)][:count]


def write_record(game_name: str, rules: Rules, log: Sequence[Step]) -> GameRecord:
    """A legal log as a record. Only a finished game gets a `score`."""
    sheet_map = rules["map"]
    record: GameRecord = {
        "format_version": FORMAT_VERSION,
        "game": game_name,
        "rules": as_data(rules),
        "turns": [[move_text(sheet_map, *step) for step in turn] for turn in turns_of(log)],
    }
    if len(log) == 2 * rules["rounds"] * packed.TURNS_PER_ROUND:
        written = sum(len(filled_states(move)) for _, move in log if move & packed.WRITE)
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
    colors = {name_key(color): index for index, color in enumerate(sheet_map.colors)}
    in_the_box = "purple" if sheet_map.name == "japan" else "clear"
    return (dict.fromkeys(("wild", "clear", in_the_box), packed.WILD) | colors).get(name_key(word))


def parse_state(sheet_map: SheetMap, text: str) -> int:
    """A state by its code or its full name."""
    states = _states_by_name(sheet_map).get(name_key(text), [])
    if not states:
        raise _no_state(sheet_map, text)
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


def die_words(sheet_map: SheetMap, words: list[str]) -> tuple[list[str], list[str]]:
    """Split off leading words such as 'put' and 'guard'. The rest starts with the color."""
    lead = [*takewhile(lambda w: name_key(w) in _MEANING and not _is_color(sheet_map, w), words)]
    first, *rest = words[len(lead) :] or [""]
    joined = re.fullmatch(r"(.*\D)(\d+)", first)
    if not _is_color(sheet_map, first):
        if joined and _is_color(sheet_map, joined[1]):
            return lead, [joined[1], joined[2], *rest]
        if first.isdigit() and rest and _is_color(sheet_map, rest[0]):
            return lead, [rest[0], first, *rest[1:]]
    return lead, words[len(lead) :]


def split_die(sheet_map: SheetMap, words: list[str]) -> tuple[int, list[str]]:
    """The die that the words start with, and the other words."""
    lead, words = die_words(sheet_map, words)
    if not words or (words[0].isdigit() and not _is_color(sheet_map, words[0])):
        raise NotationError(
            f"the die is missing. Start with its color and number, as in '{sheet_map.colors[0]} 4'."
        )
    color = parse_color(sheet_map, words[0])
    number = name_key(plain_circles(words[1])) if len(words) > 1 else ""
    if _CIRCLED.fullmatch(number):
        raise NotationError("write the die's number plain, and 'guard' after a circled state.")
    if number not in _NUMBERS:
        found = f", not {quote(words[1])}" if len(words) > 1 else ""
        raise NotationError(f"after {quote(words[0])} comes the die's number, 1 to 6{found}.")
    return packed.make_die(color, int(number)), lead + words[2:]


def parse_action(sheet_map: SheetMap, words: list[str]) -> int:
    """A move without its die."""
    if not words:
        raise NotationError("after the die comes a state, or X and a state, or 'skip'.")
    copies = " ".join(words).split("+")
    terms = [term for copy in copies for term in ("and", *_terms(sheet_map, copy.split()))][1:]
    states = [term for term in terms if isinstance(term, int)]
    if "skip" in terms:
        if set(terms) - {"skip", "verb", "filler"}:
            raise NotationError("a die that is skipped goes in no state, and spends no power.")
        return packed.SKIP
    if not states:
        raise NotationError("the state is missing. Say where the number or the X goes.")
    if "and" in terms or "dupe" in terms:
        return _dupe(terms)
    if len(states) > 1:
        names = listed(state_name(sheet_map, state) for state in states)
        raise NotationError(f"this names {names}. Name one state, or for a dupe two with a '+'.")
    if "cross" in terms and "guard" in terms:
        raise NotationError("an X cannot be guarded. Write either the X or the guard.")
    action = packed.CROSS if "cross" in terms else packed.WRITE
    return action | packed.GUARD * ("guard" in terms) | states[0]


def _dupe(terms: list[int | str]) -> int:
    places = {at: term for at, term in enumerate(terms) if isinstance(term, int)}
    cut = terms.index("and") if "and" in terms else max(places)
    if len(places) != 2 or not min(places) < cut <= max(places):
        raise NotationError("a dupe names exactly two states, with one '+' between them.")
    if "cross" in terms:
        raise NotationError("a dupe writes two numbers, and never an X.")
    if "guard" in terms[: min(places)] and "guard" not in terms[cut:]:
        raise NotationError("in a dupe, write 'guard' after each state that it protects.")
    first, second = "guard" in terms[:cut], "guard" in terms[cut:]
    return packed.dupe_move(*places.values()) | packed.GUARD * first | packed.GUARD_SECOND * second


def _terms(sheet_map: SheetMap, words: list[str]) -> list[int | str]:
    """The states that the words name, and the meanings of the others. The longest name wins."""
    codes = {name_key(code): state for state, code in enumerate(sheet_map.states)}
    known, keys = _states_by_name(sheet_map), [name_key(word) for word in words]
    # A code beside X or guard is what a record writes, so it is never another state's name.
    if len(keys) <= 2 and not _MARKS.isdisjoint(keys) and set(keys) <= _MARKS | codes.keys():
        return [codes[key] if key in codes else _MEANING[key] for key in keys]
    terms: list[int | str] = []
    rest = words
    while rest:
        word, size = rest[-1], min(len(rest), _LONGEST_NAME)
        while size and name_key(" ".join(rest[-size:])) not in known:
            size -= 1
        # Before a state, 'in' is Indiana only if it is typed as the code is.
        before_state = bool(terms) and isinstance(terms[0], int)
        is_filler = before_state and name_key(word) == "in" and word not in sheet_map.states
        if size > is_filler:
            terms.insert(0, parse_state(sheet_map, " ".join(rest[-size:])))
        elif name_key(word) in _MEANING:
            terms.insert(0, _MEANING[name_key(word)])
        elif any(_is_color(sheet_map, each) for each in words[1:]):
            raise NotationError("a comma is missing between the two moves of a turn.")
        else:
            raise _no_state(sheet_map, " ".join(w for w in words if name_key(w) not in _MEANING))
        rest = rest[: -max(size, 1)]
    return terms


def _is_color(sheet_map: SheetMap, word: str) -> bool:
    return find_color(sheet_map, word) is not None


def _no_state(sheet_map: SheetMap, text: str) -> NotationError:
    remedy = suggest(text, [*sheet_map.states, *sheet_map.labels])
    return NotationError(f"{quote(text)} is not a state on this map. {remedy}".rstrip())


@lru_cache(maxsize=16)
def _states_by_name(sheet_map: SheetMap) -> dict[str, list[int]]:
    """A code always means its own state, even where it is also another's full name."""
    by_label: dict[str, list[int]] = {}
    for state, label in enumerate(sheet_map.labels):
        by_label.setdefault(name_key(label), []).append(state)
    return by_label | {name_key(code): [state] for state, code in enumerate(sheet_map.states)}
