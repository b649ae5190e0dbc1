"""A review of Rolling Bears told: on the terminal, as data, and as a report with pictures."""

from dataclasses import replace
from typing import Any

from rollsim.coach import review_text
from rollsim.coach.advice import say, say_notes, say_sentences
from rollsim.engine.table import Table
from rollsim.games.bears.coach.advising import POLICY, assumptions
from rollsim.games.bears.coach.reviewing import SCALE, SHORTLIST, Review, Turn
from rollsim.games.bears.drawing.choice import draw_choice
from rollsim.games.bears.notation.narration import seat_name
from rollsim.games.bears.rules.options import NAME, rule_notes
from rollsim.report import content, terminal
from rollsim.report.charts import Curves, Series
from rollsim.report.content import Figure, Listing, Section
from rollsim.text.words import listed
from rollsim.version import FORMAT_VERSION

_METHOD = (
    f"Every figure is a chance to win if {POLICY} played on in every seat, with a shared win as a "
    "fraction. A roll's luck is the chance after it, less the chance before.",
    f"At each decision, the move played and up to {SHORTLIST} that {POLICY} likes are rolled out. "
    f"If one seems better by {SCALE.least:.0%}, those two are rolled out again on other dice. That "
    "difference is the move's cost, which is charged only if its whole interval is above zero. "
    f"The intervals hold all at once, 95% of the time. A mistake costs at least "
    f"{SCALE.mistake:.0%} and a blunder {SCALE.blunder:.0%}; less is a slip.",
)
_PARTS = {
    "expected": "At the start",
    "luck": "Luck",
    "mistakes": "Own mistakes",
    "gifts": "Others' mistakes",
    "unexplained": "Unexplained",
}


def _seat(review: Review, seat: int) -> str:
    return seat_name(seat, review.replay.names)


def headline(review: Review) -> str:
    winners = [_seat(review, seat) for seat, share in enumerate(review.results) if share]
    verb = "shared the win" if winners[1:] else "won"
    return (
        f"S{listed(winners)[1:]} {verb}. In order of seats, the game ended "
        f"{' to '.join(map(str, review.scores))}."
    )


def _seat_sentences(review: Review) -> list[str]:
    return [
        f"The play of {_seat(review, seat)} cost it {SCALE.text(review.cost(seat))} {SCALE.unit}: "
        f"{review_text.grade_counts(mistakes)}."
        if (mistakes := review.mistakes(seat))
        else f"No mistake was found in the play of {_seat(review, seat)}."
        for seat in range(len(review.players))
    ]


def result_parts(review: Review, seat: int) -> dict[str, float]:
    parts = {
        "expected": review.expected[seat],
        "luck": review.lucks[seat],
        "mistakes": -review.cost(seat),
        "gifts": review.gifts[seat],
    }
    return SCALE.adding_up(parts, review.results[seat])


def _seat_listing(review: Review) -> Listing:
    seats = range(len(review.players))
    parts = [result_parts(review, seat) for seat in seats]
    rows = [
        [label, *(SCALE.text(each[name], "" if name == "expected" else "+") for each in parts)]
        for name, label in _PARTS.items()
    ]
    rows.append(["Result", *map(SCALE.text, review.results)])
    caption = (
        "A seat can lose the same chance twice, if luck or an opponent gave it back. "
        f"{review_text.UNEXPLAINED} It also holds what a better move gains over {POLICY}'s own."
    )
    return Listing(["Chance to win", *(_seat(review, seat) for seat in seats)], rows, caption)


def mistake_sentence(turn: Turn) -> str:
    return (
        f"Move {turn.number} ({turn.when}), a {turn.grade} by seat {turn.seat + 1}: "
        f"[{turn.played.text}] cost {review_text.cost_text(turn)}. Better was [{turn.best.text}]."
    )


def _turn_listing(review: Review, turns: list[Turn]) -> Listing:
    rows = [
        [
            str(turn.number),
            str(turn.seat + 1),
            turn.played.text,
            SCALE.text(turn.luck, "+") if turn.before.take_is_due else "",
            SCALE.text(turn.cost) if turn.is_mistake else "",
            turn.grade,
        ]
        for turn in turns
    ]
    caption = (
        "In the mover's chance to win. Luck is that of the roll before a take. A cost is shown "
        "only if it is beyond noise."
    )
    columns = ["Move", "Seat", "Played", "Luck", "Cost", "Grade"]
    return Listing(columns, rows, caption if turns[-1] is review.turns[-1] else "")


def _round_listings(review: Review) -> dict[str, Listing]:
    rounds: dict[str, list[Turn]] = {}
    for turn in review.turns:
        rounds.setdefault(f"Round {turn.before.position['round'] + 1}", []).append(turn)
    return {title: _turn_listing(review, turns) for title, turns in rounds.items()}


def review_data(review: Review) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "scores": review.scores,
        "seats": [_seat_data(review, seat) for seat in range(len(review.players))],
        "mistakes": review_text.mistakes_data(review, _turn_data),
        "turns": [_turn_data(turn) for turn in review.turns],
        "policy": POLICY,
        "warnings": [assumptions(review.replay.state)],
    }


def _seat_data(review: Review, seat: int) -> dict[str, Any]:
    parts = result_parts(review, seat)
    del parts["mistakes"]
    about = {"seat": seat + 1, "name": review.players[seat], "score": review.scores[seat]}
    return about | {"result": review.results[seat], "cost": review.cost(seat)} | parts


def _turn_data(turn: Turn) -> dict[str, Any]:
    position = turn.before.position
    when = {"round": int(position["round"]) + 1, "turn_in_round": int(position["turn"]) + 1}
    return review_text.turn_data(turn) | when | {"seat": turn.seat + 1}


def print_review(review: Review) -> None:
    for title, listing in _round_listings(review).items():
        say(title)
        terminal.print_listing(listing)
        say("")
    terminal.print_listing(_seat_listing(review))
    say_sentences(["", headline(review), *_seat_sentences(review), ""])
    review_text.print_mistakes(review, mistake_sentence)
    say_sentences(["", _METHOD[0]])
    say_notes([assumptions(review.replay.state)])


def review_report(review: Review, name: str) -> content.Report:
    """`name` is what the record's file is called."""
    rules = review.replay.state.rules
    sections = [
        Section("The course of the game", [_course(review), _seat_listing(review)]),
        Section("The mistakes", review_text.mistake_blocks(review, mistake_sentence, _drawn)),
        *(Section(title, [listing]) for title, listing in _round_listings(review).items()),
    ]
    return review_text.game_report(
        name,
        f"One game of Rolling Bears, {rules['variant'].title()}.",
        headline(review),
        findings=_seat_sentences(review),
        sections=sections,
        data=review_data(review),
        notes=rule_notes(rules),
        method=_METHOD,
    )


def _course(review: Review) -> Figure:
    series = [
        Series(_seat(review, seat), chances.tolist(), look="line")
        for seat, chances in enumerate(review.course.T)
    ]
    moves = [float(number) for number in range(len(review.course))]
    chart = Curves(moves, series, "Moves made", "Chance to win", percent=True)
    return Figure("course", "Each seat's chance to win after every move.", [chart], is_narrow=True)


def _drawn(turn: Turn) -> list[Figure]:
    moves = {"Played": turn.played.move, "Better": turn.best.move}
    figure = draw_choice(Table(NAME, turn.before.rules, ()), turn.before, moves)
    panels = [replace(panel, title=f"Move {turn.number}") for panel in figure.panels]
    return [replace(figure, name=f"move-{turn.number}", panels=panels, is_narrow=True)]
