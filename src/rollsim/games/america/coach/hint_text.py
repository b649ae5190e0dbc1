"""The evaluator's quick answers at the prompt: `hint`, `hint MOVE` and `why`."""

from collections.abc import Sequence

from rollsim.coach.advice import say, say_sentences
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.candidates import shortlist
from rollsim.games.america.coach.evaluator import ExpertEvaluator, TurnChoice
from rollsim.games.america.coach.reasons import reasons_for
from rollsim.games.america.rules.stepping import Step

_CLEAR_GAP = 0.1  # in Xs; a smaller gap may well be the evaluator's own error


def described(choice: TurnChoice) -> str:
    return choice.text + (f" (spends {choice.spends})" if choice.spends else "")


def say_shortlist(evaluator: ExpertEvaluator, position: Struct, why: bool) -> None:
    say("The evaluator's shortlist, with the final Xs that it expects:")
    choices = shortlist(evaluator, position)
    for choice in choices:
        _say_priced(choice)
        if why and choice is not choices[0]:
            say_sentences(_reasons(choices[0], choice), "         - ")


def say_price(evaluator: ExpertEvaluator, position: Struct, steps: Sequence[Step]) -> None:
    """Compare a turn with the best one. Half a turn is finished as well as it can be."""
    own, best = evaluator.completed(position, steps), evaluator.best(position)
    if len(own.steps) > len(steps):
        say("The other die is played as the evaluator likes best.")
    if (gap := round(own.value, 2) - round(best.value, 2)) <= 0:
        say("The evaluator finds nothing better. The final Xs that it expects:")
        _say_priced(own)
        return
    say(f"The evaluator expects {gap:.2f} more Xs than from its best:")
    _say_priced(own, best)
    say_sentences(_reasons(best, own), "- ")


def _say_priced(*choices: TurnChoice) -> None:
    for choice in choices:
        say_sentences([described(choice)], f"  {choice.value:5.2f}  ")


def _reasons(best: TurnChoice, other: TurnChoice) -> list[str]:
    if other.value - best.value < _CLEAR_GAP:
        return ["So small a gap may be the evaluator's own error."]
    reasons = [reason.text for reason in reasons_for(best, other)]
    return reasons or ["No simple reason was found. 'rollsim advise' checks moves by rollouts."]
