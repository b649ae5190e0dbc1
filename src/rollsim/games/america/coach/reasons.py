"""Why a move is advised. Every sentence is computed from the position and its rollouts."""

import numpy as np

from rollsim.coach.advice import RankedMove, gap_text, tie_sentence
from rollsim.coach.rollouts import gap_between
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.evaluator import Choice
from rollsim.games.america.notation.narration import powers_spent
from rollsim.games.america.rules.position import GUARDS
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import score_of
from rollsim.stats.intervals import Estimate
from rollsim.text.words import counted, listed


def explain(
    sheet_map: SheetMap,
    turns: list[Choice],
    moves: list[RankedMove],
    outcomes: np.ndarray,
    favorite: int,
) -> list[str]:
    """Turns, moves and outcomes are best first; `favorite` is the evaluator's among them."""
    if outcomes.shape[1] == 1:
        return _last_turn(turns, moves)
    sentences = [_verdict(moves, favorite)]
    behind = next((row for row, move in enumerate(moves) if move.gap.sign), 0)
    if merits := _merits(sheet_map.states, turns[0].sheet, turns[behind].sheet):
        sentences.append(f"Compared with move {behind + 1}, move 1 {listed(merits)}.")
    guards = [turn.sheet["left"][GUARDS] < turn.before["left"][GUARDS] for turn in turns]
    if any(guards):
        sentences.append(_spend_or_hold("Guarding now", "holding the guard", guards, outcomes))
    spends = [turn.spends for turn in turns]
    if spends[0] and (not guards[0] or spends.index("") != guards.index(False)):
        spend, spending = f"Spending {spends[0]}", list(map(bool, spends))
        sentences.append(_spend_or_hold(spend, "spending none", spending, outcomes))
    return sentences


def _verdict(moves: list[RankedMove], favorite: int) -> str:
    if len(moves) == 1:
        return f"Play {moves[0].text}: there is no real choice."
    ties = tie_sentence(moves)
    if not ties:
        return f"Play {moves[0].text}: it is {_xs(moves[1].gap)} better than the next move."
    if moves[favorite].gap.sign:
        return f"Play {moves[0].text}. {ties}"
    if favorite == 0:
        return f"Play {moves[0].text}. {ties} The evaluator also prefers move 1."
    return f"{ties} The evaluator prefers move {favorite + 1}: {moves[favorite].text}."


def _spend_or_hold(spend: str, hold: str, spending: list[bool], outcomes: np.ndarray) -> str:
    spender, holder = spending.index(True), spending.index(False)
    gain = gap_between(outcomes, holder, spender)
    spend, hold = f"{spend} (move {spender + 1})", f"{hold} (move {holder + 1})"
    if gain.sign > 0:
        return f"{spend} gains {_xs(gain)} over {hold}."
    if gain.sign < 0:
        return f"{spend} loses {_xs(gain.scaled(-1))} against {hold}."
    size = gain if gain.mean >= 0 else gain.scaled(-1)
    return f"{spend} cannot be told from {hold}: they differ by {_xs(size)}."


def _merits(states: tuple[str, ...], best: Struct, other: Struct) -> list[str]:
    """What the best move's sheet shows that another's does not."""
    merits = []
    if (extra := score_of(other) - score_of(best)) > 0:
        merits.append(f"writes {counted(extra, 'more number')}")
    elif spared := members(_dead(other) & best["blank"] & ~_dead(best)):
        merits.append(f"keeps {listed(states[state] for state in spared)} open to a number")
    elif (room := _room(best) - _room(other)) > 0 and extra == 0:
        merits.append(f"leaves {counted(room, 'more way')} to fit a number in a blank state")
    if (best["left"] >= other["left"]).all() and (kept := powers_spent(best, other)):
        merits.append(f"keeps {kept}")
    return merits


def _last_turn(turns: list[Choice], moves: list[RankedMove]) -> list[str]:
    score = score_of(turns[0].sheet)
    sentences = [f"Play {moves[0].text}: it ends on {counted(score, 'X')}, the fewest possible."]
    if spent := turns[0].spends:
        plain = next(turn for turn in turns if not turn.spends)
        sentences.append(f"Spending {spent} saves {counted(score_of(plain.sheet) - score, 'X')}.")
    if equal := [str(rank) for rank, move in enumerate(moves[1:], 2) if move.gap.mean == 0]:
        subject = f"Moves {listed(equal)} score" if len(equal) > 1 else f"Move {equal[0]} scores"
        sentences.append(f"{subject} the same; a tie goes to whoever spent fewer powers.")
    return sentences


def _dead(sheet: Struct) -> int:
    """The blank states where no number fits."""
    return int(sheet["blank"] & ~np.bitwise_or.reduce(sheet["accepts"][1:7]))


def _room(sheet: Struct) -> int:
    return sum(len(members(states & sheet["blank"])) for states in sheet["accepts"][1:7])


def _xs(estimate: Estimate) -> str:
    return f"{gap_text(estimate)} Xs"
