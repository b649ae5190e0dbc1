"""Made-up reports that hold every kind of block and chart."""

import math

from rollsim.report.charts import Bars, Curves, Grid, Intervals, Label, Series, Shape, Sketch
from rollsim.report.content import (
    Bullets,
    Chapter,
    Code,
    Figure,
    Finding,
    Listing,
    Paragraph,
    Report,
    Section,
)
from rollsim.stats.intervals import UNKNOWN, Estimate

AWKWARD = [
    *("<b>x</b>", "a|b", "$x^2$", "$\\nope$", "[red]x", "=1+1", "_x", "a/b", "`x`", ":smile:"),
    *(
        "https://example.org/a_b",
        "*x*",
        "&amp;",
        "[a](b)",
        "1. x",
        "# x",
        "- x",
        "a\\|b",
        "日本 🎲",
    ),
]
NO_SUMMARY = Listing([], [])


def series(label, values, margin=0.0):
    if not margin:
        return Series(label, values)
    return Series(label, values, [v - margin for v in values], [v + margin for v in values])


def bell(mean, spread):
    heights = [math.exp(-(((x - mean) / spread) ** 2) / 2) for x in range(30)]
    return [round(height / sum(heights), 4) for height in heights]


def charts(names=("random", "greedy", "heuristic"), text=""):
    """One chart of each kind. `text` replaces every title and axis label."""
    each = list(enumerate(names))
    rounds = [str(number) for number in range(1, 9)]
    gains = [[(r - 3 + g) / 9 for r in range(8)] for g in range(3)]
    return {
        "histogram": Curves(
            [float(x) for x in range(30)],
            [series(name, bell(21 - 13 * n / len(names), 2.4)) for n, name in each],
            *(text or "Xs", text or "Share of games", text),
            percent=True,
            steps=True,
        ),
        "curves": Curves(
            [0.0, 1.0, 2.0, 3.0],
            [series(name, [12 + n - x * (1 + n / 9) for x in range(4)], 0.3) for n, name in each],
            *(text or "Guards", text or "Mean Xs", text),
        ),
        "named-curves": Curves(
            list(names),
            [series(names[0], [float(n % 4) for n, _ in each], 0.3)],
            *(text or "Case", text or "Mean Xs", text),
        ),
        "bars": Bars(
            rounds,
            [
                series(name, [0.1 + (r * (n + 2) % 7) / 14 for r in range(8)], 0.02)
                for n, name in each
            ],
            *(text or "Round", text or "Win share", text),
            percent=True,
            reference=0.25,
        ),
        "stacks": Bars(
            list(names),
            [series(name, [20.0 + 9 * ((n + m) % 4) for m, _ in each]) for n, name in each],
            *(text or "Policy", text or "Points", text),
            stacked=True,
        ),
        "intervals": Intervals(
            list(names),
            [series(names[k], [n - 1.2 + k / 2 for n, _ in each], 0.3) for k in range(2)],
            *(text or "Difference in Xs", text),
            reference=0.0,
        ),
        "grid": Grid(
            list(names[:3]),
            rounds,
            [[math.nan if abs(gain) < 0.05 else gain for gain in row] for row in gains],
            [[f"{gain:+.2f}\nn=1,204" for gain in row] for row in gains],
            *(text or "Guards left", text or "Round", text or "Xs gained by guarding", text),
        ),
        "sketch": Sketch(
            12.0,
            2.0,
            [
                Shape([[0.0, 0.0], [6.0, 0.0], [6.0, 2.0], [0.0, 2.0]], value=0.1),
                Shape([[6.0, 0.0], [12.0, 0.0], [12.0, 2.0], [6.0, 2.0]], value=0.9),
            ],
            [Label(3.0, 1.0, names[0], max_width=5.0), Label(9.0, 1.0, names[1], max_width=5.0)],
            *(text, text or "Share"),
        ),
    }


def report_of(*blocks):
    return Report(
        "Title", "", [], NO_SUMMARY, [Chapter("c", "C", [], [Section("S", list(blocks))])], []
    )


def report_saying(text):
    """A report with no figure, whose 16 places for text all hold the same one."""
    blocks = [Paragraph(text, style) for style in ("plain", "answer", "note", "warning")]
    blocks += [Bullets([text]), Listing([text], [[text]], text)]
    chapter = Chapter(
        "c", text, [Finding(text), Finding(text, None, text)], [Section(text, blocks)]
    )
    return Report(text, text, [text], NO_SUMMARY, [chapter], [])


def full_report():
    figures = [Figure(name, f"A caption for {name}.", [chart]) for name, chart in charts().items()]
    study = Chapter(
        "powers",
        "When to use a guard",
        [
            Finding("A dupe is best on the wild die.", Estimate(0.3, 0.2, 0.4), "supported"),
            Finding(
                "Guards should be saved for the end.", Estimate(-1.0, -1.1, -0.9), "contradicted"
            ),
            Finding("An X helps its neighbors.", UNKNOWN, "unresolved"),
        ],
        [Section("The pocket card", [figures[6], Paragraph("Grey boxes are ties.", "note")])],
        [Paragraph("Use a guard when the die is stuck, from round 3 on.", "answer")],
        {"guard": {"rule": "round >= 3 and stuck", "mean": 7.5, "ci_low": None}},
        tones={"supported": "yes", "contradicted": "no"},
    )
    comparison = Chapter(
        "comparison",
        "Which policy is best",
        [Finding("heuristic averages 7.8 fewer Xs than greedy.", Estimate(-7.8, -7.9, -7.7))],
        [Section("Scores", [Paragraph("How the games ended."), *figures[:6], figures[7]])],
    )
    summary = Listing(
        ["Policy", "Games", "Mean Xs", "Verdict"],
        [
            ["greedy", "1,000", "16.27 ± 0.12", "fair"],
            ["heuristic", "1,000", "8.44 ± 0.11", "unfair"],
        ],
        "Fewer is better.",
    )
    appendix = [
        Section("Method", [Bullets(["Intervals are 95%.", "All policies meet the same dice."])]),
        Section("To reproduce", [Code("rollsim run sample.yaml --seed 1")]),
    ]
    warnings = ["The map is an approximation."]
    return Report(
        "Sample", "Rolling America, 1,000 games", warnings, summary, [study, comparison], appendix
    )
