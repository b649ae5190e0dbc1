"""Several reviews told together: on the terminal, as data, and as a report with pictures."""

from typing import Any

from rollsim.coach import review_report, review_text
from rollsim.coach.terminal import say, say_notes, say_sentences
from rollsim.coach.trends import FEWEST_FOR_A_TREND, GameSeries, Graded, RecurringKind, series_of
from rollsim.inputs.options import as_data
from rollsim.report import content, terminal
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Block, Bullets, Figure, Listing, Paragraph, Section
from rollsim.text.words import counted
from rollsim.version import FORMAT_VERSION

_MOST_EXAMPLES = 3
_VERDICTS = {-1: "improving", 0: "within noise", 1: "worsening"}
_MIXED = "Games are compared only with those of the same game and rules."
_METHOD = (
    "Each game is reviewed as 'rollsim review' reviews it alone. The trend is the least-squares "
    "line through what the mistakes of each game cost, in the order given. It leaves luck out, "
    "and is claimed only if its whole 95% interval is on one side of zero.",
    "A mistake counts under the kind of its first reason, and a kind recurs if it is found in two "
    "games or more.",
)


class Overview:
    def __init__(self, graded: list[Graded], left_out: list[str]) -> None:
        self.graded, self.series = graded, series_of(graded)
        self._settings = {review.setting.key: review.setting for _, review in graded}
        mixed = [_MIXED] if len(self._settings) > 1 else []
        caveats = (
            f"{review.setting.game.title}: {text}"
            for _, review in graded
            for text in review_text.warnings(review)
        )
        self.warnings = [*left_out, *mixed, *dict.fromkeys(caveats)]

    def title_of(self, series: GameSeries) -> str:
        title = self._setting_title(series.outings[0].review.setting.key)
        return f"{title}: {series.player}" if series.player else title

    def _setting_title(self, key: str) -> str:
        """The game, with the rules in which its records differ."""
        own, title = self._settings[key], self._settings[key].game.title
        alike = [each for each in self._settings.values() if each.game.title == title]
        rules, *others = (as_data(it.rules) | {"players": it.players} for it in (own, *alike))
        differing = [f"{k}: {v}" for k, v in rules.items() if any(it.get(k) != v for it in others)]
        if not differing and alike[1:]:
            differing = [f"rules {alike.index(own) + 1}"]
        return title + (f" ({', '.join(differing)})" if differing else "")

    def print(self) -> None:
        for series in self.series:
            say(self.title_of(series), "")
            terminal.print_listing(_game_listing(series))
            say_sentences(["", *_sentences(series), ""])
            if kinds := series.recurring():
                terminal.print_listing(_kind_listing(series, kinds))
                say("")
            for kind in kinds[:_MOST_EXAMPLES]:
                sentence, reason = _example(kind)
                say_sentences([sentence], bullet="- ")
                say_sentences([reason], bullet="    ")
            if kinds:
                say("")
        say_notes(self.warnings)

    def as_data(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "games": [
                {"record": record} | review_text.review_data(review)
                for record, review in self.graded
            ],
            "series": [{"title": self.title_of(each)} | _series_data(each) for each in self.series],
            "warnings": self.warnings,
        }

    def report(self) -> content.Report:
        chapters: list[content.Chapter] = []
        for series in self.series:
            first, *others = _sentences(series)
            lead: list[Block] = [Paragraph(first, "answer")]
            findings = [content.Finding(text) for text in others]
            data = {} if chapters else self.as_data()
            title = self.title_of(series)
            name = "series" if chapters else "review"
            chapters.append(content.Chapter(name, title, findings, _sections(series), lead, data))
        rules = [
            review_report.rules_section(setting.notes, f"Rules of {self._setting_title(key)}")
            for key, setting in self._settings.items()
        ]
        return content.Report(
            title=f"Review of {counted(len(self.graded), 'game')}",
            subtitle="What the mistakes cost from game to game, and the kinds that recur.",
            warnings=self.warnings,
            summary=Listing([], []),
            chapters=chapters,
            appendix=[*rules, review_report.method_section(_METHOD)],
        )


def _sentences(series: GameSeries) -> list[str]:
    scale, count, trend = series.scale, len(series.outings), series.trend
    mean = (
        f"Over {counted(count, 'game')}, mistakes cost {scale.text(series.mean_cost)} {scale.unit}"
        f"{' a game' if count > 1 else ''}."
    )
    change = scale.interval_text(trend.scaled(trend.sign or 1))
    verdict = {
        -1: f"The play is improving: that cost falls by {change} from one game to the next.",
        0: f"No trend is shown: its change from one game to the next, {change}, is within noise.",
        1: f"The play is worsening: that cost rises by {change} from one game to the next.",
    }[trend.sign]
    if count < FEWEST_FOR_A_TREND:
        verdict = f"A trend takes at least {FEWEST_FOR_A_TREND} games."
    sentences = [f"{mean} {verdict}"]
    if kinds := series.recurring():
        top = kinds[0]
        sentences.append(
            f"Of the kinds that recur, {top.label} cost most: {scale.text(top.cost)} {scale.unit} "
            f"a game, in {top.games} of the {count} games."
        )
    elif count > 1:
        sentences.append("No kind of mistake is found in more than one game.")
    return sentences


def _game_listing(series: GameSeries) -> Listing:
    rows = [
        [
            str(number),
            outing.record,
            f"{outing.mean_of(outing.review.history.scores):g}",
            series.scale.text(outing.mean_of(outing.review.lucks), "+"),
            series.scale.text(outing.cost),
            review_text.grade_counts(outing.mistakes),
        ]
        for number, outing in enumerate(series.outings, 1)
    ]
    caption = review_text.luck_sentence(series.outings[0].review)
    if any(outing.seats[1:] for outing in series.outings):
        caption += " Where this name holds several seats, the figures are their mean."
    return Listing(["Game", "Record", "Score", "Luck", "Cost", "Mistakes"], rows, caption)


def _kind_listing(series: GameSeries, kinds: list[RecurringKind]) -> Listing:
    text = series.scale.text
    rows = [[each.label, str(each.mistakes), str(each.games), text(each.cost)] for each in kinds]
    total = sum(len(outing.mistakes) for outing in series.outings)
    if others := total - sum(each.mistakes for each in kinds):
        rest = max(series.mean_cost - sum(each.cost for each in kinds), 0)
        rows.append(["all others", str(others), "", text(rest)])
    return Listing(["Kind of mistake", "Times", "Games", "Cost a game"], rows)


def _example(kind: RecurringKind) -> tuple[str, str]:
    outing, turn = kind.worst
    sentence = review_text.mistake_sentence(outing.review, turn)
    reason = turn.verdict.reasons[0].text
    return f"The worst case of {kind.label} is in {outing.record}. {sentence}", reason


def _series_data(series: GameSeries) -> dict[str, Any]:
    trend, is_long = series.trend, len(series.outings) >= FEWEST_FOR_A_TREND
    return {
        "player": series.player or None,
        "records": [outing.record for outing in series.outings],
        "costs": [outing.cost for outing in series.outings],
        "trend": trend.as_data()
        | {"verdict": _VERDICTS[trend.sign] if is_long else "too few games"},
        "kinds": [
            {name: value for name, value in vars(each).items() if name != "worst"}
            for each in series.recurring()
        ],
    }


def _sections(series: GameSeries) -> list[Section]:
    games: list[Block] = [_trend_figure(series)] if series.outings[1:] else []
    sections = [Section("Game by game", [*games, _game_listing(series)])]
    if kinds := series.recurring():
        bars = Bars(
            [each.label for each in kinds],
            [Series("", [each.cost for each in kinds])],
            "",
            f"Cost a game, in {series.scale.measure}",
            percent=series.scale.percent,
            stacked=True,
        )
        figure = Figure("kinds", "What each recurring kind cost.", [bars], is_narrow=True)
        blocks: list[Block] = [figure, _kind_listing(series, kinds)]
        for sentence, reason in (_example(kind) for kind in kinds):
            blocks += [Paragraph(sentence), Bullets([reason])]
        sections.append(Section("The kinds of mistake that recur", blocks))
    return sections


def _trend_figure(series: GameSeries) -> Figure:
    costs, trend = [outing.cost for outing in series.outings], series.trend
    places = [float(number) for number in range(1, len(costs) + 1)]
    lines = [Series("a game", costs, look="dots")]
    if trend.sign:
        line = [series.mean_cost + trend.mean * (x - (len(costs) + 1) / 2) for x in places]
        lines.append(Series("trend", line, look="line"))
    label = f"Cost, in {series.scale.measure}"
    chart = Curves(places, lines, "Game", label, percent=series.scale.percent, reference=0)
    return Figure("trend", "What the mistakes of each game cost.", [chart], is_narrow=True)
