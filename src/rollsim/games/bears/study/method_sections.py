"""The sections that close the report: every verdict, how it fares under other rules, and how."""

from rollsim.analyses.studies.claims import VERDICT_KEY
from rollsim.games.bears.study import questions
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS
from rollsim.games.bears.study.measurements import LINES, Measurements
from rollsim.games.bears.study.questions import BalanceQuestion
from rollsim.games.bears.study.verdict_table import NO_FIGURE, verdict_table
from rollsim.inputs.options import shown
from rollsim.report.content import Blocks, Listing, Paragraph
from rollsim.text.words import listed


def every_verdict(measured: Measurements) -> Blocks:
    caption = (
        f"Figures are averages over {listed(map(str, measured.counts))} players; the two on "
        "fairness show the worst case. Extra wins are those beyond an equal share. "
        "\u201cAlike\u201d means that any gap is too small to matter."
    )
    yield verdict_table(measured, questions.QUESTIONS, caption)


def other_rules(measured: Measurements) -> Blocks:
    books = measured.books
    yield Paragraph(
        "The rule book is not public. We played the study again, on fewer games, with one guess "
        f"changed at a time, and under {len(books)} whole rule books. A verdict holds if its whole "
        "sentence, figures aside, is true again in every rule set. For one change that must be "
        "sure. For the books, \u201cholds\u201d takes each figure as it came out, so noise can "
        "tip a close verdict either way; the last two columns count only what is beyond noise."
    )
    rows = []
    for line in (each for each in LINES if each.key in measured.marks):
        count, shares = measured.book_counts.get(line.key), [NO_FIGURE] * 3
        if count:
            shares = [f"{each / count.books:.0%}" for each in count[1:]]
        title = line.text if isinstance(line, BalanceQuestion) else f"\u201c{line.statement}\u201d"
        tested = str(count.books) if count else NO_FIGURE
        rows.append([title, measured.marks[line.key].text, tested, *shares])
    caption = (
        "Books in which a question does not arise are left out. Another draw of books could move "
        f"a share by up to about {100 / max(len(books), 1) ** 0.5:.0f} points."
    )
    columns = ["Verdict on", "One guess changed", "Books", "Holds", "Surely holds", "Surely fails"]
    yield Listing(columns, rows, caption)
    drawn: dict[str, set[str]] = {}
    for book in books:
        for option, value in book.options.items():
            # With a target, `rounds` is only a cap.
            if option != "rounds" or "target_score" not in book.options:
                values = list(value.values()) if isinstance(value, dict) else value
                drawn.setdefault(option, set()).add(shown(values))
    caption = (
        "A book takes, for each option, our guess or one of these, each about equally often. So "
        "a share tells how widely a verdict holds, not how likely it is to hold for the real box. "
        "Options that the experiment changes or varies are not drawn."
    )
    rows = [[option, "; ".join(sorted(drawn[option]))] for option in sorted(drawn)]
    yield Listing(["Option", "Other values drawn"], rows, caption)


def method(measured: Measurements) -> Blocks:
    rows = [
        [each.text, each.played_by, f"{each.tolerance * (1 if each.style == 'count' else 100):g}"]
        for each in questions.QUESTIONS
    ]
    caption = (
        "A verdict needs a whole 95% interval beyond the threshold, or within it: for a gap "
        "between rule sets, or from an equal share. Intervals cover only the luck of the dice. "
        "Each table has dice of its own, and those of several seats or fields hold all at once."
    )
    yield Listing(["Question", "Who played", "Threshold"], rows, caption)
    rows = [
        [x.statement, x.intervention, x.metric, f"{100 * x.threshold:g}"] for x in DESIGNER_CLAIMS
    ]
    yield Listing(["Claim", "What we changed", "What we measured", "Needed in 100"], rows)
    yield VERDICT_KEY
