"""A sheet set up by tapping. The page keeps the draft; here it becomes an ordinary position."""

from contextlib import suppress
from dataclasses import replace

from rollsim.coach.history import History
from rollsim.coach.saving import RecordFile
from rollsim.compiled.bits import members
from rollsim.errors import InputError
from rollsim.games.america.drawing.text_map import entries_of
from rollsim.games.america.notation import moves, records
from rollsim.games.america.notation.faults import clashing_neighbors
from rollsim.games.america.notation.flaws import Flaw, FlawKind, SheetError
from rollsim.games.america.page.drawing import die_view, map_view, sheet_view
from rollsim.games.america.page.guessing import likely_colors, likely_progress, possible_used
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.position import TURNS_PER_ROUND, WILD, color_of, make_die
from rollsim.games.america.rules.stepping import filled_sheet, waiting_dice
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.web.board import Json
from rollsim.web.folder import ServedFolder
from rollsim.web.table import Table

_KEYS = "start", "marks", "round", "seen", "left", "dice", "target", "is_confirmed"
_HEADING = "# A position for 'rollsim advise'.\n"
_MARKS = (
    {"X": (0, False)}
    | {str(number): (number, False) for number in range(1, 7)}
    | {f"{number} guard": (number, True) for number in range(1, 7)}
)


class Draft:
    """A well-formed sheet that may be illegal. What it leaves unsaid is guessed from its marks."""

    def __init__(self, folder: ServedFolder, node: Node) -> None:
        self._fields = fields = node.fields(_KEYS, ["start"])
        given = {key: fields.get(key, replace(node, value="")) for key in _KEYS}
        self._folder, self.opening = folder, folder.opening(fields["start"])
        self.rules = rules = self.opening.setting.rules
        if "map" not in rules:
            raise node.error("this game has no sheet.")
        self.map, last = rules["map"], len(rules["map"].states) - 1
        self.marks = {at.integer(0, last): it.choice(_MARKS) for at, it in given["marks"].pairs()}
        self.seen = [color.integer(0, WILD) for color in given["seen"].items()]
        self.dice = [_read_die(die) for die in given["dice"].items()]
        circles = sum(_MARKS[mark][1] for mark in self.marks.values())
        self.left = {power: rules[power] for power in POWERS}
        self.left["guards"] = max(self.left["guards"] - circles, 0)
        for power, left in given["left"].fields(POWERS).items():
            self.left[power] = left.integer(0, rules[power])
        rounds, dupes = rules["rounds"], rules["dupes"]
        progress = likely_progress(
            len(self.marks),
            [fields["round"].integer(1, rounds)] if "round" in fields else range(1, rounds + 1),
            [len(self.seen)] if "seen" in fields else possible_used(len(self.dice)),
            [dupes - self.left["dupes"]] if given["left"].get("dupes") else range(dupes + 1),
        )
        self.round, self.left["dupes"] = progress.round, dupes - progress.dupes
        if "seen" not in fields:
            regions = (self.map.region_of[state] for state in self.marks)
            self.seen = likely_colors(regions, progress, [color_of(die) for die in self.dice])
        if not given["left"].get("color_changes"):
            while self.left["color_changes"] and FlawKind.STRAY_MARKS in dict(self.flaws()[1]):
                self.left["color_changes"] -= 1

    def as_file(self) -> Json:
        start = moves.write_record(self.opening.setting.game.name, self.rules, [])
        del start["turns"]
        target = (typed := self._fields.get("target")) and from_python(typed.text(), "Target score")
        return start | {
            "round": self.round,
            "seen": [moves.color_name(self.map, color) for color in self.seen],
            "sheet": {self.map.states[state]: self.marks[state] for state in sorted(self.marks)},
            "left": self.left,
            "dice": [moves.die_text(self.map, die) for die in self.dice],
            **({"target": target.integer(0, len(self.map.states))} if target else {}),
        }

    def flaws(self) -> tuple[Flaw | None, list[Flaw]]:
        """What makes the sheet illegal, or else what is odd about it."""
        try:
            return None, records.read_position(from_python(self.as_file(), "The sheet")).doubts
        except SheetError as error:
            return error.flaw, []

    def confirmed(self) -> History:
        """Nothing is advised on or saved that rests on a guess."""
        if not ("is_confirmed" in self._fields and self._fields["is_confirmed"].boolean()):
            raise InputError("Confirm the round, the dice already used and the powers first.")
        return self._folder.history_in(from_python(self.as_file(), self.opening.setting.file))


def check_sheet(folder: ServedFolder, request: Node) -> Json:
    draft = Draft(folder, request.fields(["draft"], ["draft"])["draft"])
    marks, (flaw, doubts) = {at: _MARKS[mark] for at, mark in draft.marks.items()}, draft.flaws()
    sheet = filled_sheet(draft.opening.now.setup, marks)
    bare = {state: number for state, (number, guarded) in marks.items() if number and not guarded}
    return Table(draft.opening, {}).rules_view(draft.opening) | {
        "backdrop": map_view(draft.rules),
        "sheet": sheet_view(draft.map, sheet),
        "clashes": [at for at in bare if clashing_neighbors(draft.map, sheet, at, bare[at])],
        "round": draft.round,
        "seen": draft.seen,
        "left": [{"name": it, "left": draft.left[it], "most": draft.rules[it]} for it in POWERS],
        "is_legal": not flaw,
        "flaws": [{"kind": it.kind.name, "text": it.text} for it in ([flaw] if flaw else doubts)],
    }


def open_sheet(folder: ServedFolder, request: Node) -> Json:
    name = request.get("file") or request
    version, history = RecordFile(folder.find(name)).version, folder.history(name)
    found, unsaid = records.read_situation(history.document), FlawKind.POWERS_NOT_GIVEN
    position, dice = found.position, waiting_dice(found.position)
    unseen = {*members(position["bag"]), *map(color_of, dice)}
    entries = enumerate(entries_of(found.rules["map"], position))
    draft = {
        "start": {"file": name.text()},
        "marks": {at: it.text + " guard" * it.is_guarded for at, it in entries if it.text},
        "round": min(int(position["turn"]) // TURNS_PER_ROUND + 1, found.rules["rounds"]),
        "seen": [color for color in range(WILD + 1) if color not in unseen],
        "left": dict(zip(POWERS, position["left"].tolist(), strict=True)),
        "dice": [die_view(die) for die in dice],
        "target": history.target(),
        "is_confirmed": unsaid not in dict(found.doubts),
    }
    return {"version": version, "draft": draft}


def save_sheet(folder: ServedFolder, request: Node) -> Json:
    """In its own `file`, unless that has changed since the `version` that the page saw."""
    asked = request.fields(("draft", "file", "version"), ["draft"])
    draft = Draft(folder, asked["draft"])
    draft.confirmed()
    file = RecordFile(folder.path / "my-sheet.yaml", True, _HEADING)
    with suppress(InputError):
        own = RecordFile(folder.find(asked.get("file", request)), False, _HEADING)
        if "version" in asked and asked["version"].text() == own.version:
            file, old = own, from_python(open_sheet(folder, request)["draft"])
            file.start_from(Draft(folder, old).as_file)
    file.save(draft.as_file())
    original = file.original and file.original.name
    return {"file": file.path.name, "version": file.version, "original": original}


def _read_die(node: Node) -> int:
    fields = node.fields(("color", "number"), required=("color", "number"))
    return make_die(fields["color"].integer(0, WILD), fields["number"].integer(1, 6))


ACTIONS = {"open-sheet": open_sheet, "check-sheet": check_sheet, "save-sheet": save_sheet}
