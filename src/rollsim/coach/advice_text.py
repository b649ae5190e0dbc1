"""Advice in words and as JSON data. Every sentence is computed from the position's rollouts."""

from dataclasses import dataclass
from typing import Any

from rollsim.coach.advising import Advice, RankedMove
from rollsim.coach.rollouts import gap_between
from rollsim.coach.terminal import say, say_notes, say_sentences, show
from rollsim.report import content, terminal
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed
from rollsim.version import FORMAT_VERSION


@dataclass(frozen=True)
class Explanation:
    """In parts, which the terminal and the page each put together in their own way."""

    lead: str = ""  # names the move to play, if one stands out
    because: str = ""  # a clause that follows the lead
    finding: str = ""  # what the rollouts could not settle
    opinion: str = ""  # the instant estimate's, where the rollouts leave a tie

    @property
    def text(self) -> str:
        opening = ": ".join(filter(None, (self.lead, self.because)))
        return " ".join(filter(None, (opening and f"{opening}.", self.finding, self.opinion)))


def figure_text(figure: Estimate, percent: bool = False) -> str:
    if figure.margin == 0:
        return f"{figure.mean:z.2%}" if percent else f"{figure.mean:z.2f}"
    return figure.percent() if percent else figure.text()


def gap_text(advice: Advice, move: RankedMove) -> str:
    """As the tutor and the review show it."""
    if move.verdict and move.verdict.gap.mean:
        return move.verdict.scale.interval_text(move.verdict.gap)
    return figure_text(move.gap, advice.target is not None or move.win_chance is not None)


def columns(advice: Advice) -> dict[str, list[str]]:
    """What is shown of each move, by heading."""

    def figures(name: str, percent: bool = False) -> list[str]:
        found = (getattr(move, name) for move in advice.moves)
        return [figure_text(figure, percent) if figure else "" for figure in found]

    final = {f"Final {advice.history.setting.game.score_unit}": figures("expected")}
    gaps = {"Gap": ["", *(gap_text(advice, move) for move in advice.moves[1:])]}
    chances = {
        "Chance to win": figures("win_chance", True),
        f"Chance of {advice.target} or {_or_better(advice)}": figures("chance", True),
    }
    shown = {"Spends": [move.choice.spends for move in advice.moves]}
    shown |= chances | gaps | final if any(map(any, chances.values())) else final | gaps
    shown["Grade"] = [move.verdict.grade if move.verdict else "" for move in advice.moves]
    return {heading: cells for heading, cells in shown.items() if any(cells)}


def _or_better(advice: Advice) -> str:
    return "fewer" if advice.history.setting.game.lower_is_better else "more"


def explanation(advice: Advice) -> Explanation:
    moves, setting = advice.moves, advice.history.setting
    lead, ties = f"Play {moves[0].choice.text}", _tie_sentence(advice)
    if advice.target is not None and advice.rollouts:
        return _for_target(advice, advice.target)
    if len(moves) == 1:
        return Explanation(lead, "there is no real choice")
    if advice.rollouts and not setting.is_solo and (advice.outcomes == advice.outcomes[0]).all():
        return Explanation(
            finding="In every rollout, all of these moves win or lose alike. "
            f"By final {setting.game.score_unit}, none does better than {moves[0].choice.text}."
        )
    if not ties:
        unit, gap = setting.game.score_unit, gap_text(advice, moves[1])
        gain = f"is {gap} {unit} better" if setting.is_solo else f"wins {gap} more of the games"
        return Explanation(lead, f"it {gain} than the next move")
    if not advice.rollouts or moves[advice.favorite].gap.sign:
        return Explanation(lead, finding=ties)
    if advice.favorite == 0:
        return Explanation(lead, finding=ties, opinion="The instant estimate also prefers move 1.")
    favorite = f"move {advice.favorite + 1}: {moves[advice.favorite].choice.text}"
    return Explanation(finding=ties, opinion=f"The instant estimate prefers {favorite}.")


def _tie_sentence(advice: Advice) -> str:
    tied = [str(rank) for rank, move in enumerate(advice.moves, 1) if move.gap.sign == 0]
    if len(tied) < 2:
        return ""
    if not advice.rollouts:
        return f"Moves {listed(tied)} are equally good."
    return f"Moves {listed(tied)} are too close for these rollouts to tell apart."


def _for_target(advice: Advice, target: int) -> Explanation:
    setting, chances = advice.history.setting, [move.chance for move in advice.moves if move.chance]
    goal, best = (
        f"{setting.score_text(target)} or {_or_better(advice)}",
        advice.moves[0].choice.text,
    )
    if {chance.mean for chance in chances} in ({0}, {1}):
        return Explanation(
            finding=f"{'Every' if chances[0].mean else 'No'} trial game ended on {goal}, whatever "
            f"the move. By final {setting.game.score_unit}, none does better than {best}."
        )
    if ties := _tie_sentence(advice):
        return Explanation(finding=f"{ties} None ended on {goal} in more trial games than {best}.")
    return Explanation(f"Play {best}", f"it ends on {goal} in {chances[0].percent()} of games")


def remarks(advice: Advice) -> list[str]:
    setting, target = advice.history.setting, advice.target
    choices = [move.choice for move in advice.moves]
    if target is None:
        return advice.judge.remarks(choices, advice.outcomes)
    merits = setting.sign * advice.outcomes
    if not advice.rollouts:
        is_met = merits[0, 0] >= setting.sign * target
        return [f"That {'meets' if is_met else 'misses'} the target of {target}."]
    row = int(merits.mean(axis=1).argmax())
    if (gain := gap_between(merits, row, 0)).sign <= 0:
        return []
    drawback = ", but reaches the target less often" if advice.moves[row].gap.sign else ""
    amount = f"{figure_text(gain)} {_or_better(advice)} {setting.game.score_unit}"
    return [f"Move {row + 1} averages {amount}{drawback}."]


def method(advice: Advice) -> str:
    policy, setting = advice.judge.player.policy, advice.history.setting
    if not advice.rollouts:
        if policy == "optimal":
            return "The game is solved, so the figures are exact, with best play from here on."
        return "This is the last turn, so the scores are exact."
    own = ", and your own" if any(move.is_own for move in advice.moves) else ""
    text = (
        f"The coach listed {advice.judge.shortlist_words}{own}. From each, {policy} played "
        f"{'on' if setting.is_solo else 'every seat'} {advice.rollouts:,} times, with the same "
        "dice for every move. Intervals are 95%."
    )
    if advice.target is None:
        return text
    return (
        f"{text} The list includes other moves that did best for the target on trial dice. After "
        f"this turn {policy} plays for the best score on average, not for the target, so a player "
        "who keeps aiming at it may do better."
    )


def warnings(advice: Advice) -> list[str]:
    return [*advice.history.warnings, *advice.judge.notes]


def print_advice(advice: Advice) -> None:
    shown = columns(advice)
    rows = [
        [str(rank), move.choice.text + (" (yours)" if move.is_own else ""), *cells]
        for rank, (move, *cells) in enumerate(zip(advice.moves, *shown.values(), strict=True), 1)
    ]
    show(*advice.history.picture(), "")
    terminal.print_listing(content.Listing(["", "Move", *shown], rows))
    say_sentences(["", explanation(advice).text, *remarks(advice)])
    for rank, move in enumerate(advice.moves, 1):
        if move.reasons:
            say("", f"Why move {rank} is worse than move 1:")
            say_sentences((reason.text for reason in move.reasons), "- ")
    say_sentences(["", method(advice)])
    say_notes(warnings(advice))


def advice_data(advice: Advice) -> dict[str, Any]:
    moves = [_move_data(move) for move in advice.moves]
    # The first move is explained by the reasons against the best move that has any.
    rank, rival = next(((n, m) for n, m in enumerate(moves, 1) if m["reasons"]), (1, moves[0]))
    moves[0]["reasons"] = [
        f"Move {rank} is worse: {text[0].lower()}{text[1:]}" for text in rival["reasons"]
    ]
    return {
        "format_version": FORMAT_VERSION,
        "moves": moves,
        "explanation": " ".join([explanation(advice).text, *remarks(advice)]),
        "method": method(advice),
        "policy": advice.judge.player.policy,
        "rollouts": advice.rollouts,
        "warnings": warnings(advice),
    } | ({} if advice.target is None else {"target": advice.target})


def _move_data(move: RankedMove) -> dict[str, Any]:
    data = {"move": move.choice.entry, "text": move.choice.text}
    for name, prefix in {
        "expected": "",
        "gap": "gap_",
        "win_chance": "win_",
        "chance": "chance_",
    }.items():
        if figure := getattr(move, name):
            data |= interval_data(figure, name, prefix)
    return data | {"own": move.is_own, "reasons": [reason.text for reason in move.reasons]}


def interval_data(estimate: Estimate, name: str, prefix: str = "") -> dict[str, float]:
    return {name: estimate.mean, f"{prefix}ci_low": estimate.low, f"{prefix}ci_high": estimate.high}
