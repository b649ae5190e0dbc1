"""Rolling Bears' pool and boards on the page."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rollsim.coach.choices import Choice
from rollsim.coach.history import Step
from rollsim.coach.setting import Setting
from rollsim.compiled.bits import members
from rollsim.errors import InputError
from rollsim.games.bears.coach.history import PoolHistory
from rollsim.games.bears.notation import faults, moves
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import ANIMALS, COLORS
from rollsim.games.bears.rules.stepping import State, legal_sets
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data
from rollsim.web.board import Board, Json
from rollsim.web.table import numbers_in

_MOST_SETS = 40


class PoolBoard(Board[PoolHistory]):
    """A hand has the chosen `dice`, and `columns`: pairs of a color and a column, latest first."""

    name, static = "bears", Path(__file__).parent / "static"

    def standing(self, history: PoolHistory) -> str:
        seats = _table(history.state)["seats"]
        points = history.scores if history.is_over else [it["total"] + it["round"] for it in seats]
        return " to ".join(map(str, points))

    def backdrop(self, setting: Setting) -> Json:
        setup = setting.opening().setup
        faces = moves.face_names(setup)
        return as_data(setting.rules) | {
            "colors": [{"name": it, "animal": ANIMALS[n]} for n, it in enumerate(COLORS)],
            "kinds": [{"color": kind % 5, "face": faces[kind // 5]} for kind in range(30)],
            "values": setup["values"].tolist(),
            "has_columns": bool(setup["hollandica"]),
            "set_rules": _set_rules(setting),
        }

    def picture(self, history: PoolHistory) -> Json:
        """`log` has the steps of the last turns, and `fresh` the dice that have just landed."""
        steps, rules = history.steps[-3 * history.setting.players - 2 :], history.setting.rules
        before = [State.of(step.before, rules) for step in steps]
        return _table(history.state) | {
            "log": list(map(_told, before, steps)),
            "is_over": history.is_over,
            "winners": _winners(history),
            "fresh": members(before[-1].dice_in_hand) if steps else [],
        }

    def is_worth_showing(self, history: PoolHistory) -> bool:
        """A new round's empty table is not."""
        return bool(history.state.position["turn"] or history.state.pool)

    def preview(self, choice: Choice) -> Json:
        state, move = State.of(choice.before, choice.setting.rules), choice.moves[0]
        kinds, columns = packed.decode_take(move) if state.take_is_due else (state.kinds(move), {})
        hand = {"dice": members(state.dice_showing(kinds)), "columns": list(columns.items())}
        return _table(state) | {"hand": hand}

    def controls(self, history: PoolHistory, hand: Node) -> Json:
        state, fields = history.state, hand.fields(("dice", "columns"))
        dice = numbers_in(fields.get("dice"))
        chosen = sum(1 << die for die in members(state.pool) if die in dice)
        sets = [packed.decode_take(take)[0] for take in legal_sets(state.setup, state.position)]
        if not state.take_is_due:
            if not state.is_legal(chosen):
                raise InputError(f"You may re-roll at most {state.setup['max_reroll']} dice.")
            return {"move": str(chosen)} | _offered(state, sets)
        kinds = state.kinds(chosen)
        pairs = map(numbers_in, fields["columns"].items() if "columns" in fields else [])
        columns = _columns(state, kinds, [pair for pair in pairs if len(pair) == 2])
        wider = [each for each in sets if Counter(kinds) <= Counter(each)]
        addable = {kind for each in wider for kind in Counter(each) - Counter(kinds)}
        take = packed.encode_take(kinds, columns) if kinds else packed.PASS
        others = members(state.pool & ~chosen)
        controls = {
            "addable": [die for die in others if state.kinds(1 << die)[0] in addable],
            "columns": sorted(columns.items()),
            "gain": _gain(state, take or packed.PASS),
            "free": members(state.position["free"][state.seat]),
        }
        if take is not None and state.is_legal(take):
            ends = _after(state, take).round_is_over
            return _offered(state, sets) | controls | {"move": str(take), "ends_round": ends}
        problem = "" if wider else faults.not_a_set(state.setup, kinds)
        if problem and take is not None:
            problem = faults.explain_move(state.setup, state.position, take)
        return controls | _offered(state, wider) | {"problem": problem[:1].upper() + problem[1:]}

    def next_die(self, history: PoolHistory, faces: Sequence[int]) -> Json | None:
        """Its faces are kinds."""
        colors = [die // packed.DICE_PER_COLOR for die in members(history.state.dice_in_hand)]
        if [kind % 5 for kind in faces] != colors[: len(faces)] or max(faces, default=0) >= 30:
            raise InputError("Those are not the dice that are rolled now.")
        due = colors[len(faces) :]
        return {"colors": due, "faces": list(range(due[0], 30, 5))} if due else None

    def landed(self, history: PoolHistory, faces: Sequence[int]) -> Step:
        return history.landed(list(faces))


def _set_rules(setting: Setting) -> list[str]:
    """The rules that say what a set is, picked from all the game's rules."""
    shapes = [note.about for note in setting.notes if note.about.startswith("A set is")]
    return shapes + [
        f"{note.about.capitalize()}: {note.value} ({note.standing})."
        for note in setting.notes
        if note.option in ("min_set", "min_match", "min_run") and note.option in setting.rules
    ]


def _winners(history: PoolHistory) -> list[int]:
    scores = history.scores if history.is_over else []
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def _table(state: State) -> Json:
    position, values = state.position, state.setup["values"].tolist()

    def seat_view(seat: int) -> Json:
        columns = position["columns"][seat, :5].tolist() if state.setup["hollandica"] else range(5)
        parts = [*state.round_points(seat), state.position_points(seat)]
        numbers = position["numbers"][seat, :5].tolist()
        return {
            "numbers": numbers,
            "bonuses": [state.rules.get("color_bonus", {}).get(count, 0) for count in numbers],
            "animals": position["animals"][seat, :5].tolist(),
            "values": [
                None if column == packed.NO_COLUMN else values[column] for column in columns
            ],
            "herd": int(position["herd"][seat]),
            "parts": dict(zip(("numbers", "bonus", "animals", "position"), parts, strict=True)),
            "round": sum(parts),
            "total": state.totals[seat],
        }

    return {
        "pool": [{"die": die, "kind": int(position["kinds"][die])} for die in members(state.pool)],
        "lifted": members(state.dice_in_hand),
        "seats": [seat_view(seat) for seat in range(state.players)],
        "seat": state.seat,
        "round": int(position["round"]) + 1,
        "turn": int(position["turn"]) + 1,
        "is_opening": state.in_opening,
        "take_is_due": state.take_is_due,
        "is_pause": state.round_is_over,
    }


def _told(before: State, step: Step) -> Json:
    if before.round_is_over:
        return {"verb": "scored", "points": [seat["round"] for seat in _table(before)["seats"]]}
    if step.is_chance:
        verb, kinds = "rolled", State.of(step.after, before.rules).kinds(before.dice_in_hand)
    elif before.take_is_due:
        verb, kinds = "took", packed.decode_take(step.move)[0]
    else:
        verb, kinds = "picked up", before.kinds(step.move)
    return {"seat": before.seat, "verb": verb, "kinds": kinds}


def _offered(state: State, sets: list[list[int]]) -> Json:
    """The sets that add the most points come first."""
    takes = (packed.encode_take(kinds, _columns(state, kinds, [])) or 0 for kinds in sets)
    gains = [_gain(state, take) for take in takes]
    ranked = sorted(zip(gains, sets, strict=True), key=lambda it: (-it[0], -len(it[1])))
    shown = [
        {"gain": gain, "kinds": kinds, "dice": members(state.dice_showing(kinds))}
        for gain, kinds in ranked[:_MOST_SETS]
    ]
    return {"sets": shown, "set_count": len(sets)}


def _columns(state: State, kinds: list[int], wishes: list[list[int]]) -> dict[int, int]:
    """Each new color gets the column wished for if that is free, or else the highest left."""
    held, free = state.position["columns"][state.seat], members(state.position["free"][state.seat])
    numbers = {kind % 5 for kind in kinds if kind // 5 != packed.ANIMAL}
    new = [c for c in sorted(numbers) if state.setup["hollandica"] and held[c] == packed.NO_COLUMN]
    columns: dict[int, int] = {}
    for color, column in [*wishes, *([color, column] for color in new for column in free)]:
        if color in new and color not in columns and column in set(free) - {*columns.values()}:
            columns[color] = column
    return columns


def _after(state: State, take: int) -> State:
    after = state.copy()
    after.position["rolled"] = True
    after.apply(take)
    return after


def _gain(state: State, take: int) -> int:
    """What a take adds to the mover's points, if the round ended there."""
    after = _after(state, take)
    return sum(after.round_points(state.seat)) - sum(state.round_points(state.seat))
