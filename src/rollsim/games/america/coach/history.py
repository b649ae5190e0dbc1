"""A game of Rolling America as far as it has gone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

from rollsim.coach.choices import Choice
from rollsim.coach.history import History, Lines, Step
from rollsim.coach.in_play import ready_bot
from rollsim.coach.lookup import RecordReader
from rollsim.coach.records import own_move_nodes, parts_of
from rollsim.coach.setting import Setting
from rollsim.compiled.bits import members
from rollsim.engine.game import Game, GameRecord
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.games.america.coach import prompt_input
from rollsim.games.america.coach.choices import SheetChoice
from rollsim.games.america.coach.judge import SheetJudge
from rollsim.games.america.drawing import position_text, text_map
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation import records
from rollsim.games.america.notation.moves import die_text, write_record
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.inputs.node import Node
from rollsim.report.content import Figure
from rollsim.text.words import quote


class SheetHistory(History):
    choice_type, has_whole_turns = SheetChoice, True

    @property
    def map(self) -> SheetMap:
        sheet_map: SheetMap = self.setting.rules["map"]
        return sheet_map

    @property
    def log(self) -> list[stepping.Step]:
        """Each die that has been resolved, with its move."""
        made = (step for step in self.steps if not step.is_chance)
        return [stepping.step_of(step.before.position, step.move) for step in made]

    @property
    def dice(self) -> list[int]:
        return stepping.waiting_dice(self.now.position)

    def dealt(self, dice: Sequence[int]) -> Step:
        """The step in which these two dice come out of the bag."""
        position = stepping.with_dice(self.now.position, *dice)
        return Step(self.now, replace(self.now, position=position))

    def moves_for(self, steps: Sequence[stepping.Step]) -> list[int]:
        return list(SheetChoice.of_steps(self.setting, self.now, steps).moves)

    def record(self) -> GameRecord:
        """It includes the dice that wait, so an unfinished game is also a position."""
        record = write_record(self.setting.game.name, self.setting.rules, self.log)
        return record | ({"dice": [die_text(self.map, d) for d in self.dice]} if self.dice else {})

    def require_choice(self) -> None:
        records.read_position(self.document)

    def own_moves(self) -> list[Choice]:
        if (node := records.fields_of(self.document).get("moves")) is None:
            return []
        turns = own_move_nodes(node)
        are_halves = all(isinstance(turn.value, str) and "," not in turn.value for turn in turns)
        if len(self.dice) == len(turns) == 2 and are_halves:
            turns = [replace(node, value=turns)]  # one turn, written without its own list
        return [self._own_turn(turn) for turn in turns]

    def _own_turn(self, turn: Node) -> Choice:
        parts = [part.text() for part in parts_of(turn)]
        where = f"under 'moves', {quote(', '.join(parts))}"
        try:
            steps = prompt_input.steps_in(self.map, self.now.setup, self.now.position, parts)
        except InputError as error:
            raise turn.error(f"{where}: {error}") from None
        if unplayed := set(self.dice) - {die for die, _ in steps}:
            raise turn.error(
                f"{where} is half a turn. Add the move of {die_text(self.map, unplayed.pop())}, "
                "and write each turn in brackets of its own."
            )
        return self.choice(self.moves_for(steps))

    def target(self) -> int | None:
        target = records.fields_of(self.document).get("target")
        return target.integer(0, len(self.map.states)) if target else None

    def judge(self) -> SheetJudge:
        return SheetJudge(self.setting)

    @property
    def rival_policy(self) -> str:
        return self.bots.get(1, "expert")

    def rival(self) -> Self:
        """It has played the turns that the player has finished."""
        bot, rival = ready_bot(self.setting, self.rival_policy), self.until(0)
        for turn in stepping.turns_of(self.log)[: len(self.log) // 2]:
            rival = rival.then(rival.dealt([die for die, _ in turn]))
            while rival.dice:
                state = rival.now.copy()
                state.seed_policies(0, len(rival.steps))
                rival = rival.then_moves([state.ask(bot)])
        return rival

    @property
    def progress(self) -> str:
        return stepping.turn_name(int(self.now.position["turn"]))

    def picture(self) -> Lines:
        return position_text.position_picture(self.setting.rules, self.now.position, self.log)

    def screen(self) -> Lines:
        """The rival's move goes below the map, because the map fills most of a 24-line terminal."""
        rules, position, news = self.setting.rules, self.now.position, []
        if self.log and len(self.log) % 2 == 0:
            rival = self.rival()
            crossed = len(members(rival.now.position["crossed"]))
            turn = rival.choices().popitem()[1].described
            news = [f"{self.rival_policy}: {turn}; it has {crossed} crossed out"]
        if self.is_over:
            return [*self._sheet(), *news]
        table = position_text.table_picture(rules, position, self.log)
        return [*table, *news, *position_text.dice_picture(rules, position)]

    def _sheet(self) -> Lines:
        marked = position_text.last_filled(self.log)
        return text_map.sheet_picture(self.map, self.now.position, marked)

    def told(self, first: int) -> list[str]:
        moves = [step.move for step in self.steps[first:] if not step.is_chance]
        return [f"You:    {self.until(first).choice(moves).described}"] if moves else []

    def typed_moves(self, line: str) -> list[int]:
        steps = prompt_input.typed_steps(self.map, self.now.setup, self.now.position, line)
        return self.moves_for(steps)

    def typed_dice(self, line: str) -> Step:
        return self.dealt(prompt_input.typed_dice(self.map, self.now.position, line))

    def dice_request(self) -> str:
        return f"Type the two dice, such as: {self.map.colors[0]} 4, wild 6"

    def help_lines(self) -> list[str]:
        die, (state, other) = f"{self.map.colors[0]} 4", self.map.states[:2]
        dupe = f"{state} + {other}"
        moves = {
            state: "write the number; the die may be left out if it is clear",
            f"{state} guard": "write it with a guard",
            dupe: "write it twice, with a dupe",
            f"X {state}": "cross out a state",
            "skip": "when its region is full",
        }
        return [
            "Type a move for one die, or for both with a comma between them:",
            *(f"  {die} {move:<{len(dupe) + 6}}{effect}" for move, effect in moves.items()),
            "A state of another region spends a color change.",
            f"On the sheet, (4) is a guarded 4, and {text_map.MARK} marks your last turn.",
            "'regions' shows your sheet as lists, and 'expert' shows your rival's.",
        ]

    def commands(self) -> dict[str, Callable[[], Lines]]:
        return {
            "sheet": self.screen,
            "regions": lambda: text_map.region_lists(self.map, self.now.position),
            "expert": lambda: [f"{self.rival_policy}'s sheet:", *self.rival()._sheet()],
        }

    def final_figure(self, caption: str) -> Figure:
        ends = {"This game": self, "expert, same dice": replace(self, bots={}).rival()}
        sheets = [
            sheet_sketch(
                self.map,
                end.now.position,
                f"{title}: {self.setting.score_text(end.scores[0])}",
                is_narrow=True,
            )
            for title, end in ends.items()
        ]
        return Figure(
            "final-sheets", f"{caption} Blank states count as Xs.", sheets, is_narrow=True
        )


def read_history(game: Game, document: Node) -> SheetHistory:
    found = records.read_situation(document)
    setting, doubts = Setting(game, found.rules, file=document.file), [d.text for d in found.doubts]
    start, dice = setting.opening(), stepping.waiting_dice(found.position)
    if any(key in records.fields_of(document) for key in records.SHEET_KEYS):
        now = Stepper(start.mechanics, start.setup, found.position)
        return SheetHistory(document, setting, now, is_from_opening=False, doubts=doubts)
    history = SheetHistory(document, setting, start, doubts=doubts)
    for turn in stepping.turns_of(found.log):
        history = history.then(history.dealt([*(die for die, _ in turn), *dice][:2]))
        history = history.then_moves([move for _, move in turn])
    return history.then(history.dealt(dice)) if dice and not history.dice else history


READER = RecordReader(read_history)
