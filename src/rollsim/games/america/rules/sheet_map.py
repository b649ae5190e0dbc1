"""Maps: six regions of states and their borders, read from a file and checked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from rollsim.inputs import documents, files
from rollsim.inputs.node import Node
from rollsim.system.fingerprint import fingerprint
from rollsim.text.words import fold, listed, match, quote, suggest

REGION_COUNT = 6
MAX_STATES = 64
MAX_DRAWING_SIDE = 100
BUILT_IN_MAPS = ("america", "japan")
EMPTY_CELL = -1

_RESERVED = ("wild", "clear", "x", "skip", "guard")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """The form in which names of states and regions are compared."""
    return fold(name) or name


@dataclass(frozen=True)
class SheetMap:
    """States are numbered in the order of the file."""

    setting: str  # what `map:` said
    name: str
    colors: tuple[str, ...]
    states: tuple[str, ...]
    labels: tuple[str, ...]
    region_of: tuple[int, ...]
    neighbors: tuple[tuple[int, ...], ...]
    drawing: tuple[tuple[int, ...], ...] = field(repr=False)  # rows of states; may be empty
    text: str = field(default="", repr=False, compare=False)  # the file, for records to carry

    def as_setting(self) -> str:
        return self.setting

    @cached_property
    def shape_hash(self) -> str:
        """A hash of what affects play: regions, borders and their order, but no names."""
        return fingerprint([self.region_of, self.neighbors])


@cache
def built_in_map(name: str) -> SheetMap:
    return _parse((Path(__file__).parent / "maps" / f"{name}.yaml").read_text("utf-8"), name)


def read_map(node: Node) -> SheetMap:
    """The map that a `map:` option names."""
    if name := match(node.text(), BUILT_IN_MAPS):
        return built_in_map(name)
    if not any(mark in node.text() for mark in "./\\") and not node.sources.has(node.text()):
        raise node.error(
            f"unknown map {quote(node.text())}. {suggest(node.text(), BUILT_IN_MAPS)} "
            "Or give the path of a map file."
        )
    return _parse(node.read_file(), node.text())


@lru_cache(maxsize=64)
def _parse(text: str, setting: str) -> SheetMap:
    document = documents.parse_document(text, setting, files.Sources(None))
    document.check_format_version()
    keys = "name", "regions", "labels", "drawing", "format_version"
    fields = document.fields(keys, required=["regions"])
    regions = fields["regions"].pairs()
    if len(regions) != REGION_COUNT:
        raise fields["regions"].error(
            f"a map needs exactly six regions, one for each colored die, not {len(regions)}."
        )
    entries = _state_entries(regions)
    states = _States([state.text() for _, state, _ in entries])
    name = fields.get("name")
    return SheetMap(
        setting=setting,
        name=name.name() if name and name.value else Path(setting).stem,
        colors=tuple(color.text() for color, _ in regions),
        states=states.names,
        labels=_labels(fields.get("labels"), states),
        region_of=tuple(region for region, _, _ in entries),
        neighbors=_borders([borders for _, _, borders in entries], states),
        drawing=_drawing(fields.get("drawing"), states),
        text=text,
    )


def _state_entries(regions: list[tuple[Node, Node]]) -> list[tuple[int, Node, Node]]:
    """Each state's region, name and list of neighbors."""
    entries = []
    taken: dict[str, str] = {}
    for region, (color, members) in enumerate(regions):
        _claim(color, f"a region (line {color.line})", taken)
        if not members.pairs():
            raise color.error(f"the region {quote(color.text())} is empty. Give it a state.")
        for state, borders in members.pairs():
            _claim(state, f"a state in {color.text()} (line {state.line})", taken)
            entries.append((region, state, borders))
    if len(entries) > MAX_STATES:
        extra = [quote(state.text()) for _, state, _ in entries[MAX_STATES : MAX_STATES + 5]]
        raise entries[MAX_STATES][1].error(
            f"the map has {len(entries)} states, and the limit is {MAX_STATES}. "
            f"Past it: {listed(extra)}."
        )
    return entries


def _claim(node: Node, role: str, taken: dict[str, str]) -> None:
    name = node.name()
    if "+" in name or len(name.split()) > 1:
        raise node.error(
            f"the name {quote(name)} must be a single word without '+'. "
            "A full name can go under 'labels'."
        )
    if name_key(name) in _RESERVED:
        raise node.error(f"{quote(name)} has a meaning in records. Choose another name.")
    if name_key(name) in taken:
        raise node.error(f"{quote(name)} is both {taken[name_key(name)]} and {role}. Keep one.")
    taken[name_key(name)] = role


class _States:
    """A map's states, found by name however it is spelt."""

    def __init__(self, names: list[str]) -> None:
        self.names = tuple(names)
        self.by_key = {name_key(name): number for number, name in enumerate(names)}

    def find(self, word: str, node: Node, role: str) -> int:
        if name_key(word) not in self.by_key:
            remedy = suggest(word, self.names)
            raise node.error(f"{quote(word)}, {role}, is not a state on the map. {remedy}")
        return self.by_key[name_key(word)]

    def neighbors(self, state: str, node: Node) -> Iterator[int]:
        """An item is one name; or several, where a list was typed without brackets or commas."""
        for item in node.items():
            text, words = item.text(), item.text().replace(",", " ").split()
            for word in [text] if name_key(text) in self.by_key or not words else words:
                yield self.find(word, item, f"a neighbor of {quote(state)}")


def _borders(lists: list[Node], states: _States) -> tuple[tuple[int, ...], ...]:
    neighbors = [sorted(set(each)) for each in map(states.neighbors, states.names, lists)]
    for number, others in enumerate(neighbors):
        for other in others:
            here, there = quote(states.names[number]), quote(states.names[other])
            if other == number:
                raise lists[number].error(f"{here} lists itself as a neighbor. Remove it.")
            if number not in neighbors[other]:
                raise lists[number].error(
                    f"a one-way border: {here} lists {there}, but {there} does not list {here}. "
                    "List every border from both sides."
                )
    return tuple(map(tuple, neighbors))


def _labels(node: Node | None, states: _States) -> tuple[str, ...]:
    labels = list(states.names)
    seen: dict[int, Node] = {}
    for key, label in node.pairs() if node else ():
        state = states.find(key.text(), key, "under 'labels'")
        if state in seen:
            raise key.repeats(seen[state], key.text())
        seen[state], labels[state] = key, label.name()
    return tuple(labels)


def _drawing(node: Node | None, states: _States) -> tuple[tuple[int, ...], ...]:
    if node is None or node.is_empty:
        return ()
    rows = [line.split() for line in node.text().splitlines() if line.strip()]
    rows = [row for row in rows if row[0][0] != "#" or name_key(row[0]) in states.by_key]
    width = max(map(len, rows), default=0)
    if max(width, len(rows)) > MAX_DRAWING_SIDE:
        raise node.error(f"the drawing is too large. The limit is {MAX_DRAWING_SIDE} cells a side.")
    cells = tuple(
        tuple(
            states.find(word, node, "in the drawing") if word.strip(".") else EMPTY_CELL
            for word in row + [".."] * (width - len(row))
        )
        for row in rows
    )
    drawn = {state for row in cells for state in row}
    if missing := [quote(name) for number, name in enumerate(states.names) if number not in drawn]:
        raise node.error(f"the drawing leaves out {listed(missing)}. Draw every state, or none.")
    return cells
