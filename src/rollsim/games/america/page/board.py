"""Rolling America's sheet on the page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path

from rollsim.coach.choices import Choice
from rollsim.coach.history import History, Step
from rollsim.coach.judging import Judge
from rollsim.coach.setting import Setting
from rollsim.compiled.bits import members
from rollsim.errors import InputError, MissingModelError
from rollsim.games.america.coach.choices import SheetChoice
from rollsim.games.america.coach.history import SheetHistory
from rollsim.games.america.notation.faults import draw_problem
from rollsim.games.america.page import hints, sheets
from rollsim.games.america.page.drawing import die_view, map_view, sheet_view
from rollsim.games.america.page.hand import POWER_SWITCHES, Hand, Taps
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.options import MAX_ROUNDS
from rollsim.games.america.rules.sheet_map import BUILT_IN_MAPS, read_map
from rollsim.inputs.node import Node
from rollsim.text.words import fold
from rollsim.web.board import Board, Json
from rollsim.web.folder import ServedFolder

_DICE = [[packed.make_die(color, n) for n in range(1, 7)] for color in range(packed.WILD + 1)]


class SheetBoard(Board[SheetHistory]):
    name, static, actions = "america", Path(__file__).parent / "static", sheets.ACTIONS

    def offer(self, document: Node) -> Json | None:
        keys = [fold(key.text()) for key, _ in document.pairs()]
        if "game" in keys or not ("drawing" in keys or get_close_matches("regions", keys, 1, 0.8)):
            return None
        name = Path(document.file).name
        sheet_map = read_map(Node(name, document.file, None, document.sources))
        rounds = max(len(sheet_map.states) // (2 * packed.TURNS_PER_ROUND), 1)
        start = {"game": "rolling-america", "rules": {"map": name, "rounds": rounds}}
        return {"title": sheet_map.name, "start": start, "most_rounds": MAX_ROUNDS}

    def drafted(self, folder: ServedFolder, draft: Node) -> History:
        return sheets.Draft(folder, draft).confirmed()

    def title(self, setting: Setting) -> str:
        sheet_map = setting.rules["map"]
        return setting.game.title if sheet_map.setting in BUILT_IN_MAPS else str(sheet_map.name)

    def standing(self, history: SheetHistory) -> str:
        """Blank states count only at the end."""
        crossed = len(members(history.now.position["crossed"]))
        return history.setting.score_text(history.scores[0] if history.is_over else crossed)

    def backdrop(self, setting: Setting) -> Json:
        return map_view(setting.rules)

    def picture(self, history: SheetHistory) -> Json:
        position, waiting, log = history.now.position, history.dice, history.log
        begun = log[-1:] if len(waiting) == 1 else []
        powers = zip(POWER_SWITCHES, position["left"], history.now.setup["powers"], strict=True)
        picture = self._sheet(history, begun or log[-2:]) | {
            "when": divmod(int(position["turn"]), packed.TURNS_PER_ROUND),
            "done": float(position["turn"] / history.now.setup["turns"]),
            "bag": [] if history.is_over else members(position["bag"]),
            "dice": [
                die_view(die) | {"is_used": die not in waiting}
                for die in sorted([*waiting, *(die for die, _ in begun)])
            ],
            "powers": [{"name": name, "left": int(left)} for name, left, most in powers if most],
        }
        with suppress(MissingModelError):
            if history.is_from_opening:
                rival = history.rival()
                last = [each.described for each in list(rival.choices().values())[-1:]]
                about = {"name": history.rival_policy, "move": "".join(last)}
                picture["rival"] = self._sheet(rival, rival.log[-2:]) | about
        return picture

    def _sheet(self, history: SheetHistory, marked: Sequence[stepping.Step]) -> Json:
        position = history.now.position
        counts = {name: len(members(position[name])) for name in ("crossed", "blank")}
        sheet = sheet_view(history.map, position, marked)
        return counts | {"sheet": sheet, "standing": self.standing(history)}

    def preview(self, choice: Choice) -> Json:
        assert isinstance(choice, SheetChoice)
        return {"sheet": sheet_view(choice.turn.map, choice.turn.sheet, choice.turn.steps)}

    def controls(self, history: SheetHistory, hand: Node) -> Json:
        taps = Taps(history, hand)
        skip = stepping.move_in(history.now.position, (taps.die, packed.SKIP))
        return taps.view() | {"skip": str(skip)}

    def tap(self, history: SheetHistory, hand: Node, place: Node, hinted: Choice | None) -> Json:
        state = place.integer(0, len(history.map.states) - 1)
        if hinted and (steps := hints.steps_to_follow(hinted, state)):
            return {"moves": history.moves_for(steps)}
        made = Taps(history, hand).tap(state)
        if isinstance(made, Hand):
            return {"hand": asdict(made)}
        return {"moves": history.moves_for([made])}

    def hint(self, history: SheetHistory, hand: Node, judge: Judge) -> Json:
        best, costs = hints.best_and_costs(history, judge, Taps(history, hand))
        return {"moves": [self.choice_view(best)], "costs": costs}

    def next_die(self, history: SheetHistory, faces: Sequence[int]) -> Json | None:
        """Its faces are whole dice, listed by color."""
        if not set(faces) <= {die for dice in _DICE for die in dice} or len(faces) > 2:
            raise InputError("A turn has two dice, each with a color and a number.")
        colors = [packed.color_of(die) for die in faces]
        if problem := draw_problem(history.map, history.now.position, colors):
            raise InputError(problem[:1].upper() + problem[1:])
        free = (color for color in members(history.now.position["bag"]) if color not in colors)
        asked = {"faces": {color: _DICE[color] for color in free}, "typed": [*map(die_view, faces)]}
        return asked if len(faces) < 2 else None

    def landed(self, history: SheetHistory, faces: Sequence[int]) -> Step:
        return history.dealt(faces)
