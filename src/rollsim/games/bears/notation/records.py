"""Records and positions, read and written. Every move that is read is checked by the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rollsim.coach.records import (
    filled_in,
    given_rules,
    is_experiment,
    player_count,
    record_fields,
    seat_names,
    typed_so_far,
)
from rollsim.compiled.bits import members
from rollsim.engine.game import GameRecord, Playback
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.bears.notation import faults, moves
from rollsim.games.bears.rules import options
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.rules.position import DICE_PER_COLOR, NO_COLUMN, encode_take
from rollsim.games.bears.rules.stepping import State
from rollsim.inputs.node import Node
from rollsim.inputs.options import as_data
from rollsim.text.words import counted, listed
from rollsim.version import FORMAT_VERSION

TURN_KEYS = ("reroll", "roll", "take", "columns")


@dataclass(frozen=True)
class PlayedTurn:
    """A finished turn. Dice are given as kinds."""

    rerolled: list[int]
    landed: list[int]
    take: int
    before: State  # after the roll, before the take
    after: State


@dataclass
class Replay:
    """A record played through as far as it goes."""

    state: State
    names: list[str]  # by seat
    rounds: list[list[PlayedTurn]] = field(default_factory=list)
    steps: list[tuple[State, int]] = field(default_factory=list)  # as a `Playback` gives them

    def _step(self, move: int = NO_MOVE) -> None:
        self.steps.append((self.state.copy(), move))
        if move != NO_MOVE:
            self.state.apply(move)

    def read_round(self, node: Node, last: bool = False) -> None:
        """Play one more round. Only the `last` may stop early."""
        state, number = self.state, len(self.rounds) + 1
        if state.game_is_over and number <= state.rules["rounds"]:
            raise node.error(
                f"round {number}: the game is already over, since a total of {max(state.totals)} "
                f"reaches the 'target_score' of {state.rules['target_score']}. Remove this round."
            )
        if state.game_is_over:
            raise node.error(
                f"round {number}: the game has only {counted(number - 1, 'round')}. "
                "Set 'rounds' under 'rules' for a longer one."
            )
        self.rounds.append([])
        turns = typed_so_far(node)
        for index, turn in enumerate(turns):
            place = f"round {number}, turn {index + 1}"
            if state.round_is_over:
                raise turn.error(f"{place}: {_why_over(state)} Start a new round with '- -'.")
            self._read_turn(turn, place, may_stop=last and index + 1 == len(turns))
        if state.round_is_over:
            self._step()
            state.finish_round()
        elif not last and state.in_opening:
            raise (turns[-1] if turns else node).error(
                f"round {number} stops after {counted(len(turns), 'turn')}, within its opening. "
                "Indent all turns of a round alike; only a new round starts with '- -'."
            )
        elif not last:
            raise (turns[-1] if turns else node).error(
                f"round {number} stops after {counted(len(turns), 'turn')}, but is not over. It "
                f"ends when {_endings(state)}. Write such a turn as '{{reroll: [], take: []}}'."
            )

    def _read_turn(self, node: Node, place: str, may_stop: bool) -> None:
        if not node.is_mapping:
            raise node.error(f"{place}: write a turn like '{{roll: [...], take: [...]}}'.")
        fields, state = filled_in(node.fields(TURN_KEYS)), self.state
        lifted = fields.get("reroll", node)
        rerolled = moves.read_dice(state.setup, lifted, place) if "reroll" in fields else []
        if rerolled and state.in_opening:
            raise lifted.error(f"{place}: nothing is re-rolled during the opening.")
        if not state.in_opening:
            self._step(pick_dice(state, rerolled, lifted, place))
            if may_stop and rerolled and list(fields) == ["reroll"]:
                return
        landed = moves.read_dice(state.setup, fields["roll"], place) if "roll" in fields else []
        self._step()
        state.land(faces_of(state, landed, fields.get("roll", node), place))
        if "take" not in fields:
            if may_stop and "columns" not in fields:
                return
            if node.get("take") is None:
                remedy = "Write 'take: []' if nothing was taken."
                raise node.error(f"{place}: 'take' is missing. {remedy}")
            fields["take"] = replace(node, value=[])
        take, before = read_take(state, fields, place), state.copy()
        self._step(take)
        self.rounds[-1].append(PlayedTurn(rerolled, landed, take, before, state.copy()))


def _endings(state: State) -> str:
    floor, few = state.setup["pool_floor"], "the pool is too small for a set, or "
    if floor != state.setup["min_set"]:
        few = f"the pool has fewer than {floor} dice (pool_floor), or " if floor else ""
    if state.setup["ending_misses"] == 1:
        return f"{few}a player takes nothing (round_ends)"
    return f"{few}all players have taken nothing in succession"


def _why_over(state: State) -> str:
    missed = int(state.position["missed"]).bit_count()
    if missed == state.setup["ending_misses"] == 1:
        return "the round is already over, since a player took nothing (round_ends)."
    if missed == state.players:
        return "the round is already over, since every player in succession took nothing."
    return f"the round is already over, with {state.pool.bit_count()} of the dice left in the pool."


def pick_dice(state: State, kinds: list[int], node: Node, place: str) -> int:
    """The pool dice that a re-roll names."""
    if missing := faults.missing_dice(state.setup, state.position, kinds):
        raise node.error(f"{place}: {missing}")
    dice = state.dice_showing(kinds)
    if not state.is_legal(dice):
        raise node.error(f"{place}: {faults.explain_move(state.setup, state.position, dice)}")
    return dice


def faces_of(state: State, landed: list[int], node: Node, place: str) -> dict[int, int]:
    """The face on which each die in hand landed."""
    dice = state.dice_in_hand
    due = [die // DICE_PER_COLOR for die in members(dice)]
    landed = sorted(landed, key=lambda kind: kind % 5)
    if due != (found := [kind % 5 for kind in landed]):
        what = "this opening turn rolls" if state.in_opening else "the re-roll picks up"
        raise node.error(f"{place}: {what} {_by_color(due)}, but the roll has {_by_color(found)}.")
    return {die: kind // 5 for die, kind in zip(members(dice), landed, strict=True)}


def _by_color(colors: list[int]) -> str:
    return listed(f"{colors.count(n)} {COLORS[n]}" for n in sorted(set(colors))) or "no dice"


def read_take(state: State, fields: dict[str, Node], place: str) -> int:
    node = fields["take"]
    kinds = moves.read_dice(state.setup, node, place)
    if missing := faults.missing_dice(state.setup, state.position, kinds):
        raise node.error(f"{place}: {missing}")
    columns = _read_columns(state, fields["columns"], kinds, place) if "columns" in fields else {}
    take = encode_take(kinds, columns)
    if take is None:
        raise node.error(f"{place}: {faults.not_a_set(state.setup, kinds)}")
    if not state.is_legal(take):
        raise node.error(f"{place}: {faults.explain_move(state.setup, state.position, take)}")
    return take


def _read_columns(state: State, node: Node, kinds: list[int], place: str) -> dict[int, int]:
    if not node.is_mapping and node.items():
        raise node.error(f"{place}: write 'columns' with colons, like {{green: 5, blue: 4}}.")
    given = node.fields(COLORS, what="color") if node.is_mapping else {}
    if given and not state.setup["hollandica"]:
        raise node.error(f"{place}: Wuppertal has no columns. Remove 'columns'.")
    if given and not kinds:
        raise node.error(f"{place}: nothing is taken, so no column is chosen. Remove 'columns'.")
    values, free = state.setup["values"], members(state.position["free"][state.seat])
    columns = {}
    for name, item in given.items():
        color, value = COLORS.index(name), item.integer(0, options.MAX_VALUE)
        held = state.position["columns"][state.seat, color]
        if held != NO_COLUMN:
            if values[held] != value:
                raise item.error(f"{place}: {name} already has the column worth {values[held]}.")
            continue
        column = next((column for column in free if values[column] == value), None)
        if column is None:
            others = faults.free_columns_text(state.setup, state.position)
            used = f"is left for {name}, and two colors cannot share one"
            why = used if value in values else "exists (column_values)"
            raise item.error(f"{place}: no column worth {value} {why}. {others}")
        columns[color] = column
        free.remove(column)
    return columns


def read_record(document: Node) -> Replay:
    """A record, finished or not, with every move checked."""
    if (target := document.get("target")) and not is_experiment(document, ["rounds"]):
        raise target.error(
            "Rolling Bears is ranked by the chance to win, so it takes no 'target'. Remove it; "
            "for a game that ends at some total, put 'target_score' under 'rules'."
        )
    keys = "players", "seats", "scores", "moves"
    fields = record_fields(document, keys, options.OPTIONS, ["rounds"])
    fields["game"].choice([options.NAME])
    played = fields.get("rounds", replace(document, value=[]))
    players = player_count(fields, (options.MIN_PLAYERS, options.MAX_PLAYERS))
    given = given_rules(fields, options.OPTIONS)
    rules = options.resolve_rules(given, players, fields.get("rules", document))
    replay = Replay(State.new_game(rules, players), seat_names(fields, players))
    rounds = typed_so_far(played)
    if stray := [each for each in rounds if not (each.is_list or each.is_mapping)]:
        raise stray[0].error(
            "'rounds' must list the rounds, each as a list of turns. "
            "The number of rounds goes under 'rules'."
        )
    if rounds and all(each.is_mapping for each in rounds):
        rounds = [played]  # one round, written without its own list
    for index, node in enumerate(rounds):
        replay.read_round(node, last=index + 1 == len(rounds))
    if "scores" in fields:
        _check_scores(replay.state, fields["scores"])
    return replay


def _check_scores(state: State, node: Node) -> None:
    scores = [item.integer(0, 10**9) for item in node.items()]
    if scores and scores != state.totals:
        source = "moves" if state.game_is_over else "finished rounds"
        raise node.error(
            f"'scores' is {scores}, but the {source} give {state.totals}. Correct or remove it."
        )


def read_position(document: Node) -> State:
    """The state in which a record stops: before a re-roll, or after a roll."""
    state = read_record(document).state
    where = document.get("rounds") or document
    if state.game_is_over:
        raise where.error("the game is over, so no move is due. Remove the last 'take'.")
    if state.dice_in_hand:
        due = _by_color([die // DICE_PER_COLOR for die in members(state.dice_in_hand)])
        cause = "starts with a fixed roll" if state.in_opening else "has dice in hand"
        remedy = "Add a turn with only its" if state.in_opening else "Add their"
        raise where.error(
            f"{faults.turn_name(state.position)} {cause}, so there is nothing to decide yet. "
            f"{remedy} 'roll': {due}."
        )
    return state


def record(table: Table, matches: Sequence[Playback], index: int) -> list[GameRecord]:
    """A simulated game as its record."""
    steps = [(state.copy(), move) for state, move in matches[0].steps(index)]
    names = [table.players[player].name for player in table.seating(index)]
    return [write_record(table, names, steps, matches[0].latest)]


def write_record(
    table: Table, names: Sequence[str], steps: Sequence[tuple[Stepper, int]], end: Stepper
) -> GameRecord:
    """Only a finished game gets `scores`."""
    states = [State.of(state, table.rules) for state in (*(state for state, _ in steps), end)]
    rounds: dict[int, dict[int, dict[str, Any]]] = {}
    for (_, move), state, after in zip(steps, states, states[1:], strict=False):
        if state.round_is_over:
            continue
        turn = rounds.setdefault(state.position["round"], {}).setdefault(state.position["turn"], {})
        if move == NO_MOVE:
            turn["roll"] = moves.die_names(state.setup, after.kinds(state.dice_in_hand))
        elif state.take_is_due:
            turn |= moves.take_entry(state.setup, move)
        else:
            turn["reroll"] = moves.die_names(state.setup, state.kinds(move))
    return {
        "format_version": FORMAT_VERSION,
        "game": table.game,
        "rules": as_data(table.rules),
        "players": len(table.seats),
        **({"seats": list(names)} if any(names) else {}),
        "rounds": [list(turns.values()) for turns in rounds.values()],
        **({"scores": states[-1].totals} if states[-1].game_is_over else {}),
    }
