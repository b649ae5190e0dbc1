"""Records, positions and the prompt for a game file, which needs no code of its own for them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rollsim.coach import records
from rollsim.coach.choices import Choice, move_labels
from rollsim.coach.history import History, Lines, Step
from rollsim.coach.judges import judge_for
from rollsim.coach.judging import Judge
from rollsim.coach.records import NotationError
from rollsim.coach.setting import Setting
from rollsim.engine.chance import MAX_DICE
from rollsim.engine.game import Game, GameRecord
from rollsim.engine.loop import MAX_STEPS, EndlessGameError
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError, RollsimError
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data
from rollsim.plugins.authored.notation import fields_of, in_words
from rollsim.plugins.authored.positions import set_fields
from rollsim.text.words import counted, cut_short, fold, listed, quote, suggest
from rollsim.version import FORMAT_VERSION

_KEYS = "players", "seats", "scores", "moves", "position"
_TURN_KEYS = "seat", "move", "dice", "changes"
_MOST_SHOWN = 40


class FileHistory(History):
    @property
    def warnings(self) -> list[str]:
        assumed = [
            f"'{n.option}: {n.value}'" for n in self.setting.notes if n.standing == "assumed"
        ]
        return [f"These figures rest on assumed rules: {listed(assumed)}."] if assumed else []

    def record(self) -> GameRecord:
        turns: list[dict[str, Any]] = [{}]
        for step in self.steps:
            if not step.is_chance:
                seat = {} if self.setting.is_solo else {"seat": step.before.to_move + 1}
                turns.append(seat | {"move": move_labels(self.setting, step.before)[step.move]})
            elif step.faces:
                turns[-1].setdefault("dice", []).extend(step.faces)
        record = {
            "format_version": FORMAT_VERSION,
            "game": (self.document.get("game") or self.document).text(),
            "rules": as_data(self.setting.rules),
            "players": self.setting.players,
        }
        record |= {"seats": list(self.names)} if self.names else {}
        record |= {"turns": [turn for turn in turns if turn]}
        return record | ({"scores": self.scores} if self.is_over else {})

    def require_choice(self) -> None:
        if self.is_over:
            raise self.document.error("this game is over, so no move is due.")
        if self.now.to_move == CHANCE:
            raise self.document.error(
                "dice are due, so there is nothing to decide yet. Add them to the last of the "
                "'turns', as in '{dice: [3, 4]}', or describe the 'position' after the roll."
            )

    def own_moves(self) -> list[Choice]:
        node = self.document.get("moves")
        items = records.own_move_nodes(node) if node else []
        return [
            self.choice(records.parsed(it, self.typed_moves, "under 'moves', ")) for it in items
        ]

    def judge(self) -> Judge:
        return judge_for(self.setting, self.start)

    def needs_dice(self, state: Stepper) -> bool:
        return bool(state.sides_due())

    def rolled(self, dice_seed: int) -> Step:
        faces = self.now.copy().roll_noting(dice_seed, 0)
        return thrown(self.now, faces)

    @property
    def progress(self) -> str:
        return f"move {sum(not step.is_chance for step in self.steps) + 1}"

    def picture(self) -> list[str]:
        return self.setting.game.notation.describe(self.setting.table, self.now)[1]

    def screen(self) -> Lines:
        if (seat := self.now.to_move) in (CHANCE, OVER):
            return self.picture()
        labels = list(move_labels(self.setting, self.now).values())
        if not any(label.isdigit() for label in labels):
            labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
        who = "Your moves:" if self.setting.is_solo else f"The moves of {self.seat_name(seat)}:"
        return [*self.picture(), who, *(f"  {each}" for each in cut_short(labels, _MOST_SHOWN))]

    def told(self, first: int) -> list[str]:
        lines: list[str] = []
        for step in self.steps[first:]:
            if not step.is_chance:
                who = "You" if self.setting.is_solo else self.seat_name(step.before.to_move)
                label = move_labels(self.setting, step.before)[step.move]
                lines.append(f"{who[0].upper()}{who[1:]}: {label}")
            elif step.faces:
                dice = " ".join(map(str, step.faces))
                lines[-1:] = [f"{lines[-1]}; dice: {dice}" if lines else f"Dice: {dice}"]
        return lines

    def typed_moves(self, line: str) -> list[int]:
        """Its number in the list, unless some move's words are a number; or else its words."""
        labels = move_labels(self.setting, self.now)
        numbered = {str(number): move for number, move in enumerate(labels, 1)}
        if line.strip() in numbered and not any(label.isdigit() for label in labels.values()):
            return [numbered[line.strip()]]
        if found := _moves_named(labels, line):
            if len(found) > 1:
                raise NotationError(f"say which: {listed((labels[m] for m in found), 'or')}.")
            return found
        raise NotationError(_no_such_move(labels, line))

    def typed_dice(self, line: str) -> Step:
        faces = _faces_in(line)
        step = thrown(self.now, faces)
        if len(faces) > len(step.faces):
            raise InputError(f"this roll has only {_dice(len(step.faces))}.")
        return step

    def dice_request(self) -> str:
        example = " ".join(["1"] * len(self.now.sides_due([1] * MAX_DICE)))
        return f"Type what the dice show, such as: {example}"

    def help_lines(self) -> list[str]:
        return ["Type a move in the words of the list, or its number there."]


def thrown(state: Stepper, faces: Sequence[int]) -> Step:
    """The step of chance that takes as many of these faces as it needs."""
    count, after = len(state.sides_due(faces)), state.copy()
    if count > MAX_DICE:
        raise InputError(f"a roll of more than {MAX_DICE} dice cannot be recorded.")
    if count > len(faces):
        raise InputError(f"this roll needs more dice than the {len(faces)} given.")
    try:
        after.roll_given(faces[:count])
    except ValueError as error:
        raise InputError(f"{error}.") from None
    return Step(state, after, faces=list(faces[:count]))


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def _faces_in(text: str) -> list[int]:
    words = [word for word in re.split(r"[\s,;+\[\]]+", text) if word and fold(word) != "and"]
    if stray := [word for word in words if not re.fullmatch(r"\d{1,7}", word)]:
        raise NotationError(f"{quote(stray[0])} is not what a die shows. Write numbers, like 3, 4.")
    return list(map(int, words))


def _moves_named(labels: Mapping[int, str], text: str) -> list[int]:
    """By the strictest reading that fits any. Spaces go last, as '1 2' and '12' may differ."""

    def signed(label: str) -> str:
        """Folding drops hyphens, but a minus sign matters."""
        return fold(re.sub(r"(?<!\w)-(?=\d)", "minus", label))

    def words(label: str) -> list[str]:
        return [signed(word) for word in label.replace(",", " ").split()]

    def unnumbered(label: str) -> str:
        return re.sub(r" ?\(move \d+\)$", "", label)

    for reading in str.strip, words, lambda it: words(unnumbered(it)), signed:
        if found := [move for move, label in labels.items() if reading(label) == reading(text)]:
            return found
    return []


def _no_such_move(labels: Mapping[int, str], text: str) -> str:
    return f"{quote(text.strip())} is not a legal move here. {suggest(text, labels.values())}"


def read_file_game(game: Game, document: Node) -> FileHistory:
    fields = records.record_fields(document, _KEYS, game.rulebook.options, ["turns", "position"])
    players = records.player_count(fields, game.player_range)
    given = records.given_rules(fields, game.rulebook.options)
    rules = game.rulebook.resolve(given, players, fields.get("rules", document))
    setting = Setting(game, rules, players, document.file if document.line else "")
    game.check()
    start = setting.opening()
    if "position" in fields:
        _set_position(game, start, fields["position"])
    turns = records.typed_so_far(fields["turns"]) if "turns" in fields else []
    steps = _roll(start, [], document, may_stop=True) if not turns or _has_move(turns[0]) else []
    for number, turn in enumerate(turns, 1):
        state = steps[-1].after if steps else start
        steps += _read_turn(setting, state, turn, f"turn {number}", number == len(turns))
    names = records.seat_names(fields, setting.players)
    history = FileHistory(document, setting, start, steps, "position" not in fields, names)
    if "scores" in fields:
        scores = [item.integer(-(10**9), 10**9) for item in fields["scores"].items()]
        if not history.is_over or scores != history.scores:
            found = f"give {history.scores}" if history.is_over else "do not finish the game"
            raise fields["scores"].error(
                f"'scores' is {scores}, but the turns {found}. Correct or remove it."
            )
    return history


def _set_position(game: Game, state: Stepper, node: Node) -> None:
    """Rules that fail on a typed position are not to blame, since play may never reach it."""
    set_fields(state, node)
    try:
        with game.blaming():
            if state.to_move not in (CHANCE, OVER):
                state.legal_moves()
    except RollsimError as error:
        raise node.error(f"the game's rules fail in this position. {error}") from None


def _has_move(turn: Node) -> bool:
    return not turn.is_mapping or bool(turn.get("move"))


def _read_turn(setting: Setting, state: Stepper, node: Node, place: str, last: bool) -> list[Step]:
    """A move, the dice that follow it, or both."""
    if node.is_list:
        raise node.error(f"{place}: write a turn like '{{move: ..., dice: [3, 4]}}'.")
    fields = records.filled_in(node.fields(_TURN_KEYS)) if node.is_mapping else {"move": node}
    dice, seat = fields.get("dice", replace(node, value=[])), state.to_move
    parts = [records.parsed(part, _faces_in, f"{place}: ") for part in records.parts_of(dice)]
    faces = [face for part in parts for face in part]
    if "move" not in fields:
        return _roll(state, faces, dice, True, place)
    if seat in (OVER, CHANCE):
        cause = "the game is already over" if seat == OVER else "dice are due before this move"
        remedy = "Remove this turn." if seat == OVER else "Add 'dice' to the turn before it."
        raise node.error(f"{place}: {cause}. {remedy}")
    if "seat" in fields and fields["seat"].integer(1, setting.players) != seat + 1:
        raise fields["seat"].error(f"{place}: seat {seat + 1} is to move. Is a turn missing?")
    labels, text = move_labels(setting, state), fields["move"].text()
    readings, errors = {}, [node.error(f"{place}: {_no_such_move(labels, text)}")]
    # A run's record gives a move's words alone. If several have them, its `changes` tell which.
    for move in _moves_named(labels, text):
        step = Step.of_move(state, move)
        try:
            steps = [step, *_roll(step.after, faces, dice, last or not faces, place)]
            _check_changes(steps[-1].after, fields.get("changes"), place)
            readings[Choice.key_of(steps[-1].after)] = steps
        except InputError as error:
            errors.append(error)
    if len(readings) > 1:
        options = listed((labels[steps[0].move] for steps in readings.values()), "or")
        raise node.error(f"{place}: several moves are called {quote(text)}. Write {options}.")
    if not readings:
        raise errors[-1]
    return next(iter(readings.values()))


def _roll(
    state: Stepper, faces: list[int], node: Node, may_stop: bool, place: str = "the start"
) -> list[Step]:
    """Every step of chance that is due, as far as the faces reach."""
    steps: list[Step] = []
    while state.to_move == CHANCE and (faces or not may_stop or not state.sides_due()):
        if len(steps) > MAX_STEPS:
            raise EndlessGameError
        try:
            steps.append(thrown(state, faces[:MAX_DICE]))
        except InputError as error:
            raise node.error(f"{place}: {error}") from None
        state, faces = steps[-1].after, faces[len(steps[-1].faces) :]
    if faces:
        extra = counted(len(faces), "number")
        raise node.error(f"{place}: 'dice' has {extra} more than the game rolls here.")
    return steps


def _check_changes(state: Stepper, changes: Node | None, place: str) -> None:
    def texts(node: Node) -> object:
        return list(map(texts, node.items())) if node.is_list else fold(node.text())

    actual = fields_of(state) if changes else {}
    for name, given in changes.fields(actual, what="field").items() if changes else ():
        if texts(given) != texts(from_python(actual[name])):
            raise given.error(
                f"{place}: the rules give {in_words({name: actual[name]})}, and 'changes' does "
                "not. If you edited the turns, remove 'changes'; else the game's file has changed."
            )
