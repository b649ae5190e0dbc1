"""Games and positions as lines of plain text."""

from collections.abc import Sequence

from rollsim.coach.records import seat_name
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.games.bears.notation import moves, records
from rollsim.games.bears.rules.options import ANIMALS, COLORS, OPTIONS, has_target
from rollsim.games.bears.rules.position import ANIMAL, NO_COLUMN, decode_take
from rollsim.games.bears.rules.stepping import State
from rollsim.inputs.documents import from_python
from rollsim.text.words import listed

_ORDER_OPTIONS = [o for o in OPTIONS if o.name in ("next_start", "turn_order", "position_bonus")]


def replay_of(table: Table, record: GameRecord, rounds: int | None = None) -> records.Replay:
    """One of a table's own records played through, or only its first rounds."""
    replay = records.Replay(State.new_game(table.rules, len(table.seats)), record["seats"])
    for turns in record["rounds"][:rounds]:
        replay.read_round(from_python(turns, "record"))
    return replay


def take_text(state: State, take: int) -> str:
    """Such as 'green 3, blue 3 (columns: green 5, blue 4)', or 'nothing'."""
    kinds, columns = decode_take(take)
    chosen = ", ".join(f"{COLORS[c]} {state.setup['values'][n]}" for c, n in columns.items())
    return moves.dice_text(state.setup, kinds) + (f" (columns: {chosen})" if chosen else "")


def score_text(state: State, seat: int) -> str:
    """A seat's points if the round ended now, and where they come from."""
    numbers, bonus, animals = points = state.round_points(seat)
    extra = state.position_points(seat)
    last = f" + {extra} position bonus" if state.setup["position_bonus"].any() else ""
    middle = f" + {bonus} color bonus" if state.setup["hollandica"] else ""
    return f"{numbers} for numbers{middle} + {animals} for animals{last} = {sum(points) + extra}"


def _turn_lines(turn: records.PlayedTurn, number: int, names: list[str]) -> list[str]:
    if turn.before.in_opening:
        rolled = f"rolls {moves.dice_text(turn.before.setup, turn.landed)}"
    else:
        result = f" into {moves.dice_text(turn.before.setup, turn.landed)}" if turn.rerolled else ""
        rolled = f"re-rolls {moves.dice_text(turn.before.setup, turn.rerolled)}{result}"
    return [
        f"{number:>4}. {seat_name(turn.before.seat, names)} {rolled}",
        f"      and takes {take_text(turn.before, turn.take)}",
    ]


def narrate(table: Table, record: GameRecord) -> list[str]:
    replay = replay_of(table, record)
    names, lines = replay.names, []
    for index, turns in enumerate(replay.rounds):
        lines.append(f"Round {index + 1}")
        for number, turn in enumerate(turns, 1):
            lines += _turn_lines(turn, number, names)
        lines += [*score_lines(turns[-1].after, names), ""]
    return [*lines, *result_lines(replay.state.totals, names)]


def score_lines(state: State, names: Sequence[str]) -> list[str]:
    return [f"  {seat_name(n, names)}: {score_text(state, n)}" for n in range(state.players)]


def result_lines(totals: list[int], names: Sequence[str]) -> list[str]:
    scores = ", ".join(f"{seat_name(seat, names)} {total}" for seat, total in enumerate(totals))
    winners = [seat_name(seat, names) for seat, total in enumerate(totals) if total == max(totals)]
    verdict = "Winner" if len(winners) == 1 else "Shared win"
    return [f"Totals: {scores}", f"{verdict}: {listed(winners)}"]


def board_text(state: State, seat: int) -> str:
    """Such as '2 green at 5, 1 blue at 4; animals: 1 fish'."""
    position, values = state.position, state.setup["values"]
    numbers = []
    for color, name in enumerate(COLORS):
        if count := position["numbers"][seat, color]:
            column = position["columns"][seat, color]
            numbers.append(f"{count} {name} at {values[color if column == NO_COLUMN else column]}")
    pens = zip(position["animals"][seat], ANIMALS, strict=False)
    animals = ", ".join(f"{count} {name}" for count, name in pens if count)
    return f"{', '.join(numbers) or 'no numbers'}; animals: {animals or 'none'}"


def _order_lines(state: State) -> list[str]:
    """Who started and who follows, where the rules make either hard to tell."""
    if all(state.rules[option.name] == option.default for option in _ORDER_OPTIONS):
        return []
    starter = state.position["starter"]
    return [f"Seat {starter + 1} started the round. Seat {state.next_seat + 1} has the next turn."]


def state_lines(state: State, names: Sequence[str] = ()) -> list[str]:
    """The pool and every board, for a terminal."""
    position, kinds = state.position, state.kinds(state.pool)
    due = "take a set" if state.take_is_due else ("roll" if state.dice_in_hand else "re-roll")
    rounds, numbers = str(state.rules["rounds"]), moves.face_names(state.setup)
    if has_target(state.rules):
        rounds = f"at most {rounds}, to {state.rules['target_score']:,} points"
    lines = [
        f"{state.rules['variant'].title()}, round {position['round'] + 1} of "
        f"{rounds}, turn {position['turn'] + 1}: {seat_name(state.seat, names)} to {due}",
        *_order_lines(state),
        "",
        "Pool",
    ]
    for color, name in enumerate(COLORS):
        faces = [kind // 5 for kind in kinds if kind % 5 == color]
        shown = " ".join(ANIMALS[color] if face == ANIMAL else numbers[face] for face in faces)
        lines.append(f"  {name:<6} {shown or '-'}")
    for seat, total in enumerate(state.totals):
        earlier = f" ({total} from earlier rounds)" if position["round"] else ""
        lines += ["", f"S{seat_name(seat, names)[1:]}{earlier}", f"  {board_text(state, seat)}"]
        lines.append(f"  this round so far: {score_text(state, seat)}")
    return lines
