"""A sheet set up by tapping. The page keeps the draft; here it becomes an ordinary position."""

from dataclasses import replace

from rollsim.coach.saving import save_position
from rollsim.compiled.bits import members
from rollsim.errors import InputError
from rollsim.games.america.drawing.text_map import entries_of
from rollsim.games.america.notation import moves, records
from rollsim.games.america.notation.flaws import Flaw, FlawKind, SheetError
from rollsim.games.america.page.board import sheet_view
from rollsim.games.america.page.guessing import likely_colors, likely_progress, possible_used
from rollsim.games.america.page.shelf import read_game, rules_document
from rollsim.games.america.page.table import GameView, die_view, read_die
from rollsim.games.america.rules import options
from rollsim.games.america.rules.position import TURNS_PER_ROUND, WILD, color_of
from rollsim.games.america.rules.stepping import filled_sheet, waiting_dice
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Json

_MARKS = (
    {"X": (0, False)}
    | {str(number): (number, False) for number in range(1, 7)}
    | {f"{number} guard": (number, True) for number in range(1, 7)}
)
# A file's remedies name its keys, and these name the page's buttons.
_REMEDIES = {
    FlawKind.CLASH: "if one is circled, write it with Guard switched on.",
    FlawKind.TOO_MANY_CIRCLES: "Lower Guards left, or rub out a circled number.",
    FlawKind.TOO_FEW_CIRCLES: "Raise Guards left, or write the number with Guard on.",
    FlawKind.TOO_MANY_MARKS: "Raise Round, add to Already used, or lower Dupes left.",
    FlawKind.TOO_FEW_MARKS: (
        "Add the missing marks, lower Round, take from Already used, or raise Dupes left."
    ),
    FlawKind.STRAY_MARKS: "Lower Color changes left or Dupes left.",
}


class Draft:
    """A well-formed sheet that may be illegal. What it leaves unsaid is guessed from its marks."""

    def __init__(self, folder: ServedFolder, node: Node) -> None:
        fields = node.fields(("rules", "marks", "round", "seen", "left", "dice"), ["rules"])
        given = {key: fields.get(key, replace(node, value="")) for key in ("marks", "left")}
        start = rules_document(folder, fields["rules"])
        self.table = table = GameView(*records.read_rules(start), start.file)
        last = len(table.map.states) - 1
        self.marks = {key.integer(0, last): _mark(mark) for key, mark in given["marks"].pairs()}
        self.seen = [color.integer(0, WILD) for color in _items(fields, "seen")]
        self.dice = [read_die(die) for die in _items(fields, "dice")]
        circles = sum(_MARKS[mark][1] for mark in self.marks.values())
        self.left = {power: table.rules[power] for power in options.POWERS}
        self.left["guards"] = max(self.left["guards"] - circles, 0)
        for power, left in given["left"].fields(options.POWERS).items():
            self.left[power] = left.integer(0, table.rules[power])
        rounds, dupes = table.rules["rounds"], table.rules["dupes"]
        progress = likely_progress(
            len(self.marks),
            [fields["round"].integer(1, rounds)] if "round" in fields else range(1, rounds + 1),
            [len(self.seen)] if "seen" in fields else possible_used(len(self.dice)),
            [dupes - self.left["dupes"]] if given["left"].get("dupes") else range(dupes + 1),
        )
        self.round, self.left["dupes"] = progress.round, dupes - progress.dupes
        self.is_seen_guessed = "seen" not in fields
        if self.is_seen_guessed:
            regions = (table.map.region_of[state] for state in self.marks)
            self.seen = likely_colors(regions, progress, [color_of(die) for die in self.dice])
        if not given["left"].get("color_changes"):
            while self.left["color_changes"] and self._has_strays():
                self.left["color_changes"] -= 1

    def _has_strays(self) -> bool:
        """Whether some marks are where only a color change can have put them."""
        try:
            return any(doubt.kind is FlawKind.STRAY_MARKS for doubt in self.situation().doubts)
        except InputError:
            return False

    def as_file(self) -> Json:
        table = self.table
        start = moves.write_record(table.game, table.rules, [])
        del start["turns"]
        return start | {
            "round": self.round,
            "seen": [moves.color_name(table.map, color) for color in self.seen],
            "sheet": {table.map.states[state]: self.marks[state] for state in sorted(self.marks)},
            "left": self.left,
            "dice": [moves.die_text(table.map, die) for die in self.dice],
        }

    def situation(self) -> records.Situation:
        try:
            return records.read_position(from_python(self.as_file(), "The sheet"))
        except SheetError as error:
            raise InputError(self.told(error.flaw)) from None

    def told(self, flaw: Flaw) -> str:
        """A flaw of this draft, in the page's words."""
        if flaw.kind is FlawKind.TOO_MANY_SEEN:
            return (
                f"Already used shows {len(self.seen)} dice, but a round ends after six. "
                "List only those used in the round being played."
            )
        if flaw.kind is not FlawKind.DICE_DUE:
            return f"{flaw.text[0].upper()}{flaw.text[1:]} {_REMEDIES.get(flaw.kind, '')}".rstrip()
        if len(self.seen) % 2 == 0:
            return "Choose the two dice to play."
        if self.is_seen_guessed:
            return "Choose the dice to play."
        return "Already used shows half a turn. Choose one die to play, or change Already used."


def check_sheet(folder: ServedFolder, request: Node) -> Json:
    draft = _draft_in(folder, request)
    table = draft.table
    sheet = filled_sheet(table.setup, {state: _MARKS[mark] for state, mark in draft.marks.items()})
    view = table.backdrop() | {
        "sheet": sheet_view(table.map, sheet),
        "round": draft.round,
        "turn": min(len(draft.seen) // 2 + 1, TURNS_PER_ROUND),
        "seen": draft.seen,
        "left": [
            {"name": power, "left": draft.left[power], "most": table.rules[power]}
            for power in options.POWERS
            if table.rules[power]
        ],
    }
    try:
        return view | {"doubts": list(map(draft.told, draft.situation().doubts))}
    except InputError as error:
        return view | {"problem": str(error)}


def open_sheet(folder: ServedFolder, request: Node) -> Json:
    """The draft of a file's position."""
    path = folder.find(request.fields(["file"], ["file"])["file"])
    found = records.read_situation(read_game(folder, path))
    position, dice = found.position, waiting_dice(found.position)
    unseen = {*members(position["bag"]), *map(color_of, dice)}
    entries = enumerate(entries_of(found.rules["map"], position))
    return {
        "rules": {"file": path.name},
        "marks": {
            state: f"{entry.text} guard" if entry.is_guarded else entry.text
            for state, entry in entries
            if entry.text
        },
        "round": min(int(position["turn"]) // TURNS_PER_ROUND + 1, found.rules["rounds"]),
        "seen": [color for color in range(WILD + 1) if color not in unseen],
        "left": dict(zip(options.POWERS, position["left"].tolist(), strict=True)),
        "dice": [die_view(die) for die in dice],
    }


def save_sheet(folder: ServedFolder, request: Node) -> Json:
    draft = _draft_in(folder, request)
    draft.situation()
    path = save_position(folder.path / "my-sheet.yaml", draft.as_file())
    return {"file": path.name}


def _draft_in(folder: ServedFolder, request: Node) -> Draft:
    return Draft(folder, request.fields(["draft"], ["draft"])["draft"])


def _items(fields: dict[str, Node], key: str) -> list[Node]:
    return fields[key].items() if key in fields else []


def _mark(node: Node) -> str:
    if node.text() not in _MARKS:
        raise node.expected("a number from 1 to 6, a number and 'guard', or X")
    return node.text()
