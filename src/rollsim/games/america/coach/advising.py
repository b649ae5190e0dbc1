"""Advice on a position. Every sentence is computed from the position and its rollouts."""

from collections.abc import Iterable

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_text, tie_sentence
from rollsim.coach.rollouts import gap_between, mean_over
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.evaluator import WIDE_BUDGET, Choice, Evaluator
from rollsim.games.america.coach.position_text import position_lines
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation import narration, records
from rollsim.games.america.policies.power_conditions import ANY_MOVE, NO_POWER, WITH_GUARD
from rollsim.games.america.rules.options import caveats
from rollsim.games.america.rules.position import GUARDS
from rollsim.games.america.rules.stepping import score_of
from rollsim.inputs.node import Node
from rollsim.text.words import counted, listed

ROLLOUT_TURNS = 72_000  # turns played for one piece of advice
_FAVORITES = 3


def shortlist(evaluator: Evaluator, position: Struct) -> list[Choice]:
    """The evaluator's favorites, then its best with no power, with no guard and with a guard."""

    def best(die_menu: int, other_menu: int, count: int = 1) -> list[Choice]:
        return _distinct(evaluator.choices(position, WIDE_BUDGET, (die_menu, other_menu)))[:count]

    guarded = best(WITH_GUARD, ANY_MOVE) + (best(ANY_MOVE, WITH_GUARD) if position["other"] else [])
    choices = [
        *best(ANY_MOVE, ANY_MOVE, _FAVORITES),
        *best(NO_POWER, NO_POWER),
        *best(ANY_MOVE & ~WITH_GUARD, ANY_MOVE & ~WITH_GUARD),
        *sorted(guarded, key=lambda each: each.value)[:1],
    ]
    # Of equal choices, the one that keeps more powers wins the tie-break.
    return _distinct(sorted(choices, key=lambda each: (each.value, -each.sheet["left"].sum())))


def _distinct(choices: Iterable[Choice]) -> list[Choice]:
    """The first of any choices that leave the same future: blanks, what fits there, and powers."""
    kept: dict[tuple[int, ...], Choice] = {}
    for choice in choices:
        sheet = choice.sheet
        fits = sheet["accepts"][1:7] & sheet["blank"]
        kept.setdefault((score_of(sheet), sheet["blank"], *fits, *sheet["left"]), choice)
    return list(kept.values())


def advise(document: Node) -> Advice:
    situation = records.read_position(document)
    evaluator = Evaluator(situation.rules, document.file)
    choices = shortlist(evaluator, situation.position)
    _, outcomes = play_out(evaluator, [each.sheet for each in choices], ROLLOUT_TURNS, "advice")
    order, count = np.argsort(outcomes.mean(axis=1), kind="stable"), outcomes.shape[1]
    choices, outcomes = [choices[row] for row in order], outcomes[order]
    moves = [
        RankedMove(each.entry, each.text, mean_over(outcomes[row]), gap_between(outcomes, row, 0))
        for row, each in enumerate(choices)
    ]
    if count == 1:
        explanation = _last_turn(choices)
        method = "This is the last turn, so the scores are exact."
    else:
        verdict = _verdict(moves, favorite=list(order).index(0))
        explanation = [verdict, *_explain(choices, moves, outcomes)]
        method = (
            f"From each of the evaluator's shortlist, expert played on to the end {count:,} times, "
            "with the same dice for every move. Intervals are 95%."
        )
    return Advice(
        picture=position_lines(situation.rules, situation.position),
        moves=moves,
        columns={
            "Spends": [choice.spends for choice in choices],
            "Final Xs": [gap_text(move.expected) for move in moves],
            "Gap": ["", *(gap_text(move.gap) for move in moves[1:])],
        },
        explanation=explanation,
        method=method,
        rollouts=count if count > 1 else 0,
        policy="expert",
        warnings=[*situation.doubts, *caveats(situation.rules)],
    )


def _explain(turns: list[Choice], moves: list[RankedMove], outcomes: np.ndarray) -> list[str]:
    """What sets the first move apart. Turns, moves and outcomes are best first."""
    sentences = []
    behind = next((row for row, move in enumerate(moves) if move.gap.sign), 0)
    if merits := _merits(turns[0].map.states, turns[0].sheet, turns[behind].sheet):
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
        return f"Play {moves[0].text}: it is {gap_text(moves[1].gap)} Xs better than the next move."
    if moves[favorite].gap.sign:
        return f"Play {moves[0].text}. {ties}"
    if favorite == 0:
        return f"Play {moves[0].text}. {ties} The evaluator also prefers move 1."
    return f"{ties} The evaluator prefers move {favorite + 1}: {moves[favorite].text}."


def _spend_or_hold(spend: str, hold: str, spending: list[bool], outcomes: np.ndarray) -> str:
    spender, holder = spending.index(True), spending.index(False)
    gain = gap_between(outcomes, holder, spender)
    spend, hold = f"{spend} (move {spender + 1})", f"{hold} (move {holder + 1})"
    size = gap_text(gain if gain.mean >= 0 else gain.scaled(-1))
    if gain.sign > 0:
        return f"{spend} gains {size} Xs over {hold}."
    if gain.sign < 0:
        return f"{spend} loses {size} Xs against {hold}."
    return f"{spend} cannot be told from {hold}: they differ by {size} Xs."


def _merits(states: tuple[str, ...], best: Struct, other: Struct) -> list[str]:
    """What the best move's sheet shows that another's does not."""
    merits = []
    if (extra := score_of(other) - score_of(best)) > 0:
        merits.append(f"writes {counted(extra, 'more number')}")
    elif spared := members(_dead(other) & best["blank"] & ~_dead(best)):
        merits.append(f"keeps {listed(states[state] for state in spared)} open to a number")
    elif (room := _room(best) - _room(other)) > 0 and extra == 0:
        merits.append(f"leaves {counted(room, 'more way')} to fit a number in a blank state")
    if (best["left"] >= other["left"]).all() and (kept := narration.powers_spent(best, other)):
        merits.append(f"keeps {kept}")
    return merits


def _last_turn(turns: list[Choice]) -> list[str]:
    score, *others = (score_of(turn.sheet) for turn in turns)
    sentences = [f"Play {turns[0].text}: it ends on {counted(score, 'X')}, the fewest possible."]
    if spent := turns[0].spends:
        plain = next(turn for turn in turns if not turn.spends)
        sentences.append(f"Spending {spent} saves {counted(score_of(plain.sheet) - score, 'X')}.")
    if equal := [str(rank) for rank, other in enumerate(others, 2) if other == score]:
        subject = f"Moves {listed(equal)} score" if len(equal) > 1 else f"Move {equal[0]} scores"
        sentences.append(f"{subject} the same; a tie goes to whoever spent fewer powers.")
    return sentences


def _dead(sheet: Struct) -> int:
    """The blank states where no number fits."""
    return int(sheet["blank"] & ~np.bitwise_or.reduce(sheet["accepts"][1:7]))


def _room(sheet: Struct) -> int:
    return sum(len(members(states & sheet["blank"])) for states in sheet["accepts"][1:7])
