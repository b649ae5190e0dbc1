"""Dice and moves in the words of a record, such as `green 3` and `white animal`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from rollsim.coach.records import comma_separated
from rollsim.compiled.jit import Struct
from rollsim.games.bears.rules.options import ANIMALS, COLORS
from rollsim.games.bears.rules.position import ANIMAL, decode_take
from rollsim.inputs.node import Node
from rollsim.text.words import fold, quote, suggest

_WILD = ("animal", "wild", "clear")
_NO_DICE = ("none", "nothing", "pass")
_LONGEST_DIE = 60


def face_names(setup: Struct) -> list[str]:
    return [*(str(setup["lowest_number"] + face) for face in range(ANIMAL)), "animal"]


def die_name(kind: int, lowest_number: int) -> str:
    face, color = divmod(kind, 5)
    return f"{COLORS[color]} {'animal' if face == ANIMAL else lowest_number + face}"


def die_names(setup: Struct, kinds: Iterable[int]) -> list[str]:
    return [die_name(kind, setup["lowest_number"]) for kind in kinds]


def dice_text(setup: Struct, kinds: Iterable[int]) -> str:
    return ", ".join(die_names(setup, kinds)) or "nothing"


def take_entry(setup: Struct, take: int) -> dict[str, Any]:
    """A take as the keys of a turn."""
    kinds, columns = decode_take(take)
    entry: dict[str, Any] = {"take": die_names(setup, kinds)}
    if columns:
        values = setup["values"]
        entry["columns"] = {COLORS[color]: int(values[n]) for color, n in columns.items()}
    return entry


def read_dice(setup: Struct, node: Node, place: str) -> list[int]:
    """The kinds of a list of dice. Commas separate dice even without the list's brackets."""
    items, faces, kinds = node.items(), face_names(setup), []
    for item in items:
        if not isinstance(item.value, str):
            raise item.error(f"{place}: write each die as a color and a face, like 'green 3'.")
        if len(items) > 1 or fold(item.value) not in _NO_DICE:
            kinds += [_read_die(faces, item, text, place) for text in comma_separated(item.value)]
    return kinds


def _read_die(faces: list[str], node: Node, text: str, place: str) -> int:
    normalized = unicodedata.normalize("NFKC", text[:_LONGEST_DIE])
    words = [fold(word) for word in re.findall(r"\d+|[^\d\s_-]+", normalized)]
    start = f"{place}: {quote(text.strip())} is not a die."
    if len(words) == 1 and words[0] in ANIMALS:
        return 5 * ANIMAL + ANIMALS.index(words[0])
    if len(words) != 2 or len(text.strip()) > _LONGEST_DIE:
        raise node.error(
            f"{start} Write a color and a face for each die, with commas between dice, "
            "like [green 3, green 4, white animal]."
        )
    color, face = reversed(words) if words[1] in COLORS else words
    if color not in COLORS:
        raise node.error(f"{start} {quote(color)} is no color. {suggest(color, COLORS)}")
    index = COLORS.index(color)
    if face in (*_WILD, ANIMALS[index]):
        return 5 * ANIMAL + index
    if face in ANIMALS:
        raise node.error(f"{start} The {color} animal is the {ANIMALS[index]}.")
    if face not in faces and face in ("1", "6"):
        raise node.error(
            f"{start} {quote(face)} is no face. The numbers are {faces[0]} to {faces[-2]}, and the "
            f"animal stands in place of the {face} (animal_face). Write it as '{color} animal'."
        )
    if face not in faces:
        raise node.error(f"{start} {quote(face)} is no face. {suggest(face, faces)}")
    return 5 * faces.index(face) + index
