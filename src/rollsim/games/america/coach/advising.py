"""Advice on a position. Every sentence is computed from the position and its rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rollsim.coach.advice import Advice, RankedMove, gap_text, tie_sentence, with_reasons
from rollsim.coach.rollouts import gap_between, mean_over, share_over, work_for
from rollsim.games.america.coach.candidates import (
    best_first,
    distinct,
    shortlist,
    shortlist_for_target,
)
from rollsim.games.america.coach.evaluator import ExpertEvaluator, TurnChoice
from rollsim.games.america.coach.own_moves import read_own_moves, read_target
from rollsim.games.america.coach.reasons import reasons_for
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.drawing.position_text import position_picture
from rollsim.games.america.notation.records import Situation, read_position
from rollsim.games.america.rules.options import caveats
from rollsim.games.america.rules.position import GUARDS
from rollsim.games.america.rules.stepping import Step, score_of
from rollsim.inputs.node import Node
from rollsim.text.words import counted, listed

ROLLOUT_TURNS = 72_000  # turns played for one piece of advice on a shortlist of the usual length


@dataclass(frozen=True)
class Explanation:
    """Advice in parts, which the terminal and the page each put together in their own way."""

    lead: str = ""  # names the move to play, if one stands out
    because: str = ""  # a clause that follows the lead
    finding: str = ""  # what the rollouts could not settle
    opinion: str = ""  # the evaluator's, where the rollouts leave a tie
    remarks: Sequence[str] = ()

    def sentences(self) -> list[str]:
        opening = ": ".join(filter(None, (self.lead, self.because)))
        parts = f"{opening}." if opening else "", self.finding, self.opinion
        return [" ".join(filter(None, parts)), *self.remarks]


@dataclass(frozen=True, kw_only=True)
class SheetAdvice(Advice):
    parts: Explanation


def advise(document: Node) -> Advice:
    situation = read_position(document)
    own, target = read_own_moves(document, situation), read_target(document, situation)
    return advice_for(situation, ExpertEvaluator(situation.rules, document.file), own, target)


def advice_for(
    situation: Situation,
    evaluator: ExpertEvaluator,
    own: Sequence[Sequence[Step]] = (),
    target: int | None = None,
) -> SheetAdvice:
    """For a position with dice waiting. The player's `own` are whole legal turns."""
    position = situation.position
    if target is None:
        found = shortlist(evaluator, position)
    else:
        found = shortlist_for_target(evaluator, position, target, ROLLOUT_TURNS // 2)
    asked = [evaluator.judged(position, steps) for steps in own]
    choices = best_first([*asked, *distinct(found, besides=asked)])
    work = work_for(len(choices), ROLLOUT_TURNS)
    scores, outcomes = play_out(evaluator, [each.sheet for each in choices], work, "advice")
    # What ranks the moves, the lower the better: the Xs, or whether the target is missed.
    losses = outcomes if target is None else (scores > target).astype(float)
    order, count = np.lexsort((outcomes.mean(axis=1), losses.mean(axis=1))), outcomes.shape[1]
    choices, outcomes, losses = [choices[row] for row in order], outcomes[order], losses[order]
    moves = [
        RankedMove(
            move=choice.entry,
            text=choice.text,
            expected=mean_over(outcomes[row]),
            gap=gap_between(losses, row, 0),
            chance=None if target is None else share_over(losses[row] == 0),
            own=any(choice is each for each in asked),
        )
        for row, choice in enumerate(choices)
    ]
    moves = with_reasons(moves, lambda row: reasons_for(choices[0], choices[row]))
    if count == 1:
        explanation = _last_turn(choices, target)
    elif target is None:
        verdict = _verdict(moves, favorite=list(order).index(0))
        explanation = replace(verdict, remarks=_powers(choices, outcomes))
    else:
        explanation = _for_target(moves, outcomes, target)
    return SheetAdvice(
        picture=position_picture(situation.rules, position, situation.log),
        moves=moves,
        columns={"Spends": [choice.spends for choice in choices], **_figures(moves, target)},
        explanation=explanation.sentences(),
        parts=explanation,
        method=_method(count, bool(own), target),
        rollouts=count if count > 1 else 0,
        policy="expert",
        warnings=[*(doubt.text for doubt in situation.doubts), *caveats(situation.rules)],
        target=target,
    )


def _figures(moves: list[RankedMove], target: int | None) -> dict[str, list[str]]:
    final = {"Final Xs": [gap_text(move.expected) for move in moves]}
    gaps = {"Gap": ["", *(gap_text(move.gap, percent=target is not None) for move in moves[1:])]}
    if target is None:
        return final | gaps
    chances = [gap_text(move.chance, percent=True) for move in moves if move.chance]
    return {f"Chance of {target} or fewer": chances} | gaps | final


def _method(count: int, has_own: bool, target: int | None) -> str:
    if count == 1:
        return "This is the last turn, so the scores are exact."
    own = " and of your own moves" if has_own else ""
    method = (
        f"From each of the evaluator's shortlist{own}, expert "
        f"played on to the end {count:,} times, with the same dice for every move. "
        "Intervals are 95%."
    )
    if target is None:
        return method
    return (
        f"{method} The shortlist includes other moves that did best for the target on trial dice. "
        "After this turn expert plays for the fewest Xs on average, not for the target, so a "
        "player who keeps aiming at it may do better."
    )


def _powers(turns: list[TurnChoice], outcomes: np.ndarray) -> list[str]:
    """What spending is worth here. Turns and outcomes are best first."""
    sentences = []
    guards = [turn.sheet["left"][GUARDS] < turn.before["left"][GUARDS] for turn in turns]
    if any(guards):
        sentences.append(_spend_or_hold("Guarding now", "holding the guard", guards, outcomes))
    spends = [turn.spends for turn in turns]
    if spends[0] and (not guards[0] or spends.index("") != guards.index(False)):
        spend, spending = f"Spending {spends[0]}", list(map(bool, spends))
        sentences.append(_spend_or_hold(spend, "spending none", spending, outcomes))
    return sentences


def _verdict(moves: list[RankedMove], favorite: int) -> Explanation:
    lead, ties = f"Play {moves[0].text}", tie_sentence(moves)
    if len(moves) == 1:
        return Explanation(lead, "there is no real choice")
    if not ties:
        return Explanation(lead, f"it is {gap_text(moves[1].gap)} Xs better than the next move")
    if moves[favorite].gap.sign:
        return Explanation(lead, finding=ties)
    if favorite == 0:
        return Explanation(lead, finding=ties, opinion="The evaluator also prefers move 1.")
    opinion = f"The evaluator prefers move {favorite + 1}: {moves[favorite].text}."
    return Explanation(finding=ties, opinion=opinion)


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


def _for_target(moves: list[RankedMove], outcomes: np.ndarray, target: int) -> Explanation:
    goal, chances = f"{counted(target, 'X')} or fewer", [m.chance for m in moves if m.chance]
    best, fewest, remarks = moves[0].text, int(outcomes.mean(axis=1).argmin()), []
    if {chance.mean for chance in chances} in ({0}, {1}):
        return Explanation(
            finding=f"{'Every' if chances[0].mean else 'No'} trial game ended on {goal}, whatever "
            f"the move. By final Xs, none does better than {best}."
        )
    if (saved := gap_between(outcomes, 0, fewest)).sign > 0:
        drawback = ", but reaches the target less often" if moves[fewest].gap.sign else ""
        remarks.append(f"Move {fewest + 1} averages {gap_text(saved)} fewer Xs{drawback}.")
    if ties := tie_sentence(moves):
        finding = f"{ties} None ended on {goal} in more trial games than {best}."
        return Explanation(finding=finding, remarks=remarks)
    because = f"it ends on {goal} in {chances[0].percent()} of games"
    return Explanation(f"Play {best}", because, remarks=remarks)


def _last_turn(turns: list[TurnChoice], target: int | None) -> Explanation:
    score, *others = (score_of(turn.sheet) for turn in turns)
    because, sentences = f"it ends on {counted(score, 'X')}, the fewest possible", []
    if target is not None:
        sentences.append(f"That {'misses' if score > target else 'meets'} the target of {target}.")
    if spent := turns[0].spends:
        plain = next(turn for turn in turns if not turn.spends)
        sentences.append(f"Spending {spent} saves {counted(score_of(plain.sheet) - score, 'X')}.")
    if equal := [str(rank) for rank, other in enumerate(others, 2) if other == score]:
        subject = f"Moves {listed(equal)} score" if len(equal) > 1 else f"Move {equal[0]} scores"
        sentences.append(f"{subject} the same; a tie goes to whoever spent fewer powers.")
    return Explanation(f"Play {turns[0].text}", because, remarks=sentences)
