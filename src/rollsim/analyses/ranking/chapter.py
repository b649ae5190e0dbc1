"""A round robin's chapter: the ranking, who beats whom, and whether the wins run in a circle."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rollsim.analyses.cells.results import CellResults
from rollsim.experiment.model import Point
from rollsim.report.charts import Grid, Intervals, series_of
from rollsim.report.content import (
    Blocks,
    Chapter,
    Figure,
    Finding,
    Listing,
    Paragraph,
    Section,
    listing_of,
)
from rollsim.stats.intervals import FEWEST_GAMES
from rollsim.stats.leagues import League
from rollsim.text.words import counted, cut_short, listed

_MOST_SETTINGS = 4
_MOST_ROWS = 20
_MOST_IN_GRID = 6
_MOST_NAMED = 6

Leagues = list[tuple[Point, League]]


def leagues_of(results: CellResults) -> Leagues:
    points = results.experiment.by_point
    return [(points[index][0].point, league) for index, league in results.outcomes.leagues.items()]


def ranking_chapter(results: CellResults, best: Point | None) -> list[Chapter]:
    if not (leagues := leagues_of(results)):
        return []
    shown = sorted(leagues, key=lambda each: each[0] != best)[:_MOST_SETTINGS]
    shown.sort(key=lambda each: each[0].index)
    unit = results.experiment.game.score_unit
    findings = [_leader(*each, results) for each in shown]
    if len(shown) < len(leagues):
        findings.insert(0, _across(leagues))
    sections = [
        Section("The ranking", list(_intervals(shown, results.score_label))),
        Section("Who beats whom", list(_grids(shown))),
    ]
    data = {"rankings": [_data(*each) for each in leagues]}
    return [
        Chapter(
            "ranking",
            "Round robin",
            findings,
            sections,
            [_listing(shown, unit)],
            data,
            is_printed=True,
            tones={"clear": "yes"},
        )
    ]


def circle_warnings(results: CellResults) -> list[str]:
    found = [
        (point, circle) for point, league in leagues_of(results) if (circle := league.circle())
    ]
    warnings = []
    for point, circle in found[:_MOST_SETTINGS]:
        steps = (f"{a} beats {b}" for a, b in zip(circle, [*circle[1:], circle[0]], strict=True))
        warnings.append(
            _at(point, "the") + f" wins clearly run in a circle: {listed(steps)}. "
            "So the ranking depends on who else takes part."
        )
    if rest := len(found) - len(warnings):
        warnings.append(f"They do at {counted(rest, 'more setting')} too; see findings.json.")
    return warnings


def _at(point: Point, word: str = "") -> str:
    """A sentence's opening, up to its first word."""
    return f"With {point.label}, {word}" if point.label else word.capitalize()


def _some(names: list[str], last: str) -> str:
    return listed(cut_short(names, _MOST_NAMED), last)


def _leader(point: Point, league: League, results: CellResults) -> Finding:
    unit = results.experiment.game.score_unit
    name, figure = next(iter(league.standings.items()))
    tied = league.tied_with(name)
    ends = league.standings[[name, *tied][-1]].mean, figure.mean
    if league.by_score:
        span = " to ".join(dict.fromkeys(f"{each:.2f}" for each in sorted(ends)))
        so_far = f"averages {figure.text()} {unit}"
        alone, together = f"{so_far} a game", f"average {span} {unit} a game"
    else:
        span = " to ".join(dict.fromkeys(f"{each:.1%}" for each in ends))
        equal = f"games, where an equal share is {100 / league.players:.3g}%"
        so_far = f"wins {figure.percent()}"
        alone, together = f"{so_far} of its {equal}", f"win {span} of their {equal}"
    if league.games < FEWEST_GAMES:
        text = f" games are too few to rank the policies. So far {name} {so_far}."
        return Finding(_at(point, "the") + text, figure)
    if not tied:
        return Finding(f"{_at(point)}{name} ranks first: it {alone}.", figure, "clear")
    text = f" is no clear winner: {_some([name, *tied], 'and')} {together}."
    words = results.gap_words("score" if league.by_score else "win_rate")
    gaps = {(name, other): league.difference(name, other) for other in tied}
    text += f" {words.nearest(gaps)}"
    return Finding(_at(point, "there") + text, figure, words.verdict(*gaps.values()))


def _across(leagues: Leagues) -> Finding:
    leaders = ((next(iter(league.win_rates)), league) for _, league in leagues)
    clear = Counter(name for name, league in leaders if not league.tied_with(name))
    parts = [f"{name} ranks first at {count:,}" for name, count in clear.most_common()]
    parts = cut_short(parts, _MOST_NAMED)
    if ties := len(leagues) - clear.total():
        parts.append(f"none clearly leads at {ties:,}")
    text = f"Of {len(leagues):,} settings, {listed(parts)}."
    return Finding(f"{text} Only {_MOST_SETTINGS} are shown here; ranking.csv has all.")


def _listing(leagues: Leagues, unit: str) -> Listing:
    lines = [
        {
            "Setting": point.label,
            "Rank": str(league.rank(name)),
            "Policy": name,
            f"Mean {unit}": league.standings[name].text() if league.by_score else "",
            "Win rate": rate.percent(),
            "Tied with": _some(league.tied_with(name), "and"),
        }
        for point, league in leagues
        for name, rate in list(league.win_rates.items())[:_MOST_ROWS]
    ]
    caption = "A policy's share of the wins over all its tables; ± is a 95% interval."
    if any(league.by_score for _, league in leagues):
        caption += " Where a mean is given, it sets the rank, because the win rates mislead."
    if any(line["Tied with"] for line in lines):
        caption += " Tied policies cannot be told apart, so their order may be luck."
    if len(leagues[0][1].policies) > _MOST_ROWS:
        caption += f" These are the best {_MOST_ROWS}; ranking.csv has all."
    return listing_of(lines, caption, is_printed=True)


def _intervals(leagues: Leagues, score_label: str) -> Blocks:
    panels = []
    for point, league in leagues:
        names = list(league.win_rates)[:_MOST_ROWS]
        series = [series_of("", [league.standings[name] for name in names])]
        if league.by_score:
            panels.append(Intervals(names, series, f"Average {score_label}", point.label))
        else:
            equal = 1 / league.players
            panels.append(Intervals(names, series, "Win rate", point.label, True, equal))
    caption = "Bars are 95% intervals."
    if not all(league.by_score for _, league in leagues):
        caption += " The dashed line is an equal share."
    yield Figure("ranking", caption, panels, is_narrow=True)
    text = (
        "All tables meet the same dice, so a game counts once however many tables played it. "
        "A lead counts only if it stands out among all the pairs that were compared."
    )
    yield Paragraph(text, "note")


def _grids(leagues: Leagues) -> Blocks:
    caption = (
        "How often the row's policy finishes ahead of the column's when they meet; a tie counts "
        "half. Columns go by the rows' letters. A gray box cannot be told from 50%."
    )
    if len(leagues[0][1].policies) > _MOST_IN_GRID:
        caption += f" These are the best {_MOST_IN_GRID}; findings.json has every pair."
    yield Figure("who-beats-whom", caption, [_grid(*each) for each in leagues], is_narrow=True)


def _grid(point: Point, league: League) -> Grid:
    names = list(league.win_rates)[:_MOST_IN_GRID]
    shares = [[league.ahead(row, other).shifted(-0.5) for other in names] for row in names]
    values = [[100 * each.mean if each.sign else math.nan for each in row] for row in shares]
    texts = [
        [_share(each.mean + 0.5) if x != y else "" for x, each in enumerate(row)]
        for y, row in enumerate(shares)
    ]
    letters = [chr(ord("A") + n) for n in range(len(names))]
    rows = [f"{letter}: {name}" for letter, name in zip(letters, names, strict=True)]
    label = "Percentage points above 50%"
    return Grid(rows, letters, values, texts, "Policy", "Opponent", label, point.label)


def _share(share: float) -> str:
    """Only none and all are shown as 0% and 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _data(point: Point, league: League) -> dict[str, Any]:
    def entries() -> Iterator[dict[str, Any]]:
        for name, rate in league.win_rates.items():
            ahead = {
                other: league.ahead(name, other) for other in league.win_rates if other != name
            }
            place = {"rank": league.rank(name), "policy": name, "win_rate": rate}
            yield place | {"tied_with": league.tied_with(name), "ahead_of": ahead}

    setting = {"case": point.case, "sweep": point.swept}
    metric = "score" if league.by_score else "win_rate"
    return setting | {"metric": metric, "policies": list(entries()), "circle": league.circle()}
