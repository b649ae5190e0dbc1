"""A game of Rolling Bears as far as it has gone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from rollsim.coach.choices import Choice
from rollsim.coach.history import History, Lines, Step
from rollsim.coach.lookup import RecordReader
from rollsim.coach.records import NotationError
from rollsim.coach.setting import Setting
from rollsim.compiled.bits import members
from rollsim.engine.game import Game, GameRecord
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.games.bears.coach.choices import PoolChoice
from rollsim.games.bears.coach.judge import PoolJudge
from rollsim.games.bears.coach.own_moves import read_own_moves
from rollsim.games.bears.notation import faults, moves, narration, records
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.rules.position import DICE_PER_COLOR, decode_take
from rollsim.games.bears.rules.stepping import State, legal_sets
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.text.words import cut_short, listed

_MOST_ROUNDS = 30
_MOST_SETS_SHOWN = 24
_PROMPT = "prompt"
_TYPED_MOVE = re.compile(
    r"[\s{]*(?:(?P<verb>take|re-?roll|roll)s?\b:?)?(?P<dice>.*?)[\s,(]*(?:columns?\b(?P<columns>.*))?",
    re.IGNORECASE | re.DOTALL,
)


class PoolHistory(History):
    choice_type = PoolChoice

    @property
    def state(self) -> State:
        return State.of(self.now, self.setting.rules)

    @property
    def warnings(self) -> list[str]:
        notes = [note for note in self.setting.notes if note.standing in ("assumed", "changed")]
        options = [f"'{n.option}: {n.value}'" for n in notes if n.option in self.setting.rules]
        among = f", among them {listed(options)}" if options else ""
        kinds = "assumed or changed" if any(n.standing == "changed" for n in notes) else "assumed"
        return [f"The rule book is not public, so these figures rest on {kinds} rules{among}."]

    def record(self) -> GameRecord:
        steps = [(step.before, step.move) for step in self.steps]
        return records.write_record(self.setting.table, self.names, steps, self.now)

    def as_read(self) -> Self:
        """A record does not say which of a color's dice is which."""
        return replace(self, steps=_steps_of(records.read_record(from_python(self.record()))))

    def require_choice(self) -> None:
        records.read_position(self.document)

    def require_finished(self) -> None:
        if (count := int(self.now.position["round"])) > _MOST_ROUNDS:
            raise (self.document.get("rounds") or self.document).error(
                f"the game has {count} rounds, and a review takes at most {_MOST_ROUNDS}. "
                "Keep the first rounds, and set 'rounds' under 'rules' to match."
            )
        super().require_finished()

    def own_moves(self) -> list[Choice]:
        return [self.choice([move]) for move in read_own_moves(self.document, self.state)]

    def judge(self) -> PoolJudge:
        return PoolJudge(self.setting)

    def needs_dice(self, state: Stepper) -> bool:
        return bool(State.of(state, self.setting.rules).dice_in_hand)

    def rolled(self, dice_seed: int) -> Step:
        """Each roll has a key of its own, as dice change places when a record is read back."""
        after = self.now.copy()
        after.roll(dice_seed, len(self.steps))
        return Step(self.now, after)

    def landed(self, kinds: list[int]) -> Step:
        """The step in which the dice in hand land like this."""
        after = self.state.copy()
        with _at_prompt():
            after.land(records.faces_of(after, kinds, _typed(""), _PROMPT))
        return Step(self.now, after)

    @property
    def progress(self) -> str:
        return faults.turn_name(self.now.position)

    def picture(self) -> Lines:
        return narration.state_lines(self.state, self.names)

    def screen(self) -> Lines:
        if self.is_over:
            return narration.result_lines(self.scores, self.names)
        if not self.state.take_is_due:
            return self.picture()
        sets = [f"  {number}. {text}" for number, text in enumerate(self._sets(), 1)]
        offer = ["Sets to take:", *cut_short(sets, _MOST_SETS_SHOWN)] if sets else []
        return [*self.picture(), "", *(offer or ["No set can be taken. Type 'nothing'."])]

    def _sets(self) -> list[str]:
        sets = (decode_take(take)[0] for take in legal_sets(self.now.setup, self.now.position))
        return [moves.dice_text(self.now.setup, kinds) for kinds in sorted(sets, key=len)[::-1]]

    def told(self, first: int) -> list[str]:
        lines = []
        for step in self.steps[first:]:
            before, after = (State.of(it, self.setting.rules) for it in (step.before, step.after))
            who = f"S{self.seat_name(before.seat)[1:]}"
            if before.round_is_over:
                lines += [f"Round {before.position['round'] + 1} is over."]
                lines += narration.score_lines(before, self.names)
            elif before.dice_in_hand:
                dice = moves.dice_text(after.setup, after.kinds(before.dice_in_hand))
                lines.append(f"{who} rolls {dice}.")
            elif not step.is_chance:
                verb, rest = PoolChoice(self.setting, before, (step.move,)).text.split(" ", 1)
                lines.append(f"{who} {'takes' if verb == 'take' else 'picks up'} {rest}.")
        return lines

    def typed_moves(self, line: str) -> list[int]:
        state, parts = self.state, _TYPED_MOVE.fullmatch(line)
        assert parts
        due, dice = "take" if state.take_is_due else "re-roll", parts["dice"].strip(" {}[],.")
        if parts["verb"] and (parts["verb"].lower() == "take") != state.take_is_due:
            raise InputError(f"a {due} is due. Type its dice, or 'nothing'.")
        if state.take_is_due:
            dice = {str(n): text for n, text in enumerate(self._sets(), 1)}.get(
                dice.rstrip("."), dice
            )
        with _at_prompt(NotationError):
            kinds = moves.read_dice(state.setup, _typed(dice), _PROMPT)
        columns = dict(re.findall(r"([^\W\d]+)\W*(\d+)", parts["columns"] or ""))
        with _at_prompt():
            if not state.take_is_due:
                return [records.pick_dice(state, kinds, _typed(dice), _PROMPT)]
            fields = {"take": _typed(dice), "columns": _typed(columns)}
            return [records.read_take(state, fields, _PROMPT)]

    def typed_dice(self, line: str) -> Step:
        """Faces alone go with the colors in the order in which they were asked for."""
        words, colors = line.replace(",", " ").split(), self._colors_in_hand()
        faces_alone = not {*map(str.lower, words)} & {*COLORS, "gray"}
        if faces_alone and len(words) != len(colors):
            raise NotationError(f"this roll has {len(colors)} dice, and you typed {len(words)}.")
        if faces_alone:
            line = ", ".join(map("{} {}".format, colors, words))
        with _at_prompt(NotationError):
            kinds = moves.read_dice(self.now.setup, _typed(line), _PROMPT)
        return self.landed(kinds)

    def _colors_in_hand(self) -> list[str]:
        return [COLORS[die // DICE_PER_COLOR] for die in members(self.state.dice_in_hand)]

    def dice_request(self) -> str:
        colors, faces = self._colors_in_hand(), moves.face_names(self.now.setup)[::-1]
        example = " ".join(faces[: len(colors)])
        return f"Roll {listed(colors)}. Type their faces in that order, such as: {example}"

    def help_lines(self) -> list[str]:
        columns = ["  2 columns green 5, blue 4    in Hollandica, a value for each new color"]
        return [
            "Type the dice to re-roll or to take, with commas between them:",
            "  green 3, blue 3, bear        an animal's name stands for its die",
            "  nothing                      no dice",
            "  2                            the second set of the list",
            *(columns if self.now.setup["hollandica"] else []),
        ]


def _typed(value: object) -> Node:
    return from_python(value, _PROMPT)


@contextmanager
def _at_prompt(kind: type[InputError] = InputError) -> Iterator[None]:
    """A record's errors say where they stand, which a typed line does not need."""
    try:
        yield
    except InputError as error:
        raise kind(re.sub(rf"^({_PROMPT}: )+", "", str(error))) from None


def _steps_of(replay: records.Replay) -> list[Step]:
    states = [*(state for state, _ in replay.steps), replay.state]
    return [Step(state, states[n + 1], move) for n, (state, move) in enumerate(replay.steps)]


def read_history(game: Game, document: Node) -> PoolHistory:
    replay = records.read_record(document)
    setting = Setting(game, replay.state.rules, replay.state.players, document.file)
    return PoolHistory(document, setting, setting.opening(), _steps_of(replay), names=replay.names)


READER = RecordReader(read_history)
