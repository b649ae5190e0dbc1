"""What the comparison of policies and settings found, in plain sentences."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from rollsim.analyses.cells.pairings import Pairing
from rollsim.analyses.cells.results import CellResults
from rollsim.experiment.model import Cell
from rollsim.report.content import Finding
from rollsim.runner.copies import SPLIT_WINS
from rollsim.runner.outcomes import Metric, Row
from rollsim.stats.intervals import FEWEST_GAMES, Estimate
from rollsim.stats.standings import Standings
from rollsim.text.words import counted, cut_short, listed

_MOST_RANKINGS = 6
_MOST_REPEATS = 2  # settings at which the same policies get a sentence each
_MOST_DIFFERENCES = 4
_MOST_NAMES = 12
_FEW = f"That takes at least {FEWEST_GAMES} games."


class RowStandings:
    """Rows from the best down, and those that cannot be told from the best."""

    def __init__(self, results: CellResults, rows: list[Row], metric: Metric) -> None:
        outcomes, self.metric, sign = results.outcomes, metric, results.sign(metric)

        decide = results.experiment.decide
        # No lead may be surer than the verdict that comparisons.csv gives on the same pair.
        least_family = len(results.comparisons) if decide else 1

        def lead(row: Row, other: Row, family: int) -> Estimate:
            return outcomes.difference(row, other, metric, max(family, least_family)).scaled(sign)

        def utility(row: Row) -> float:
            return sign * outcomes.fair_estimate(row, metric).mean

        standings = Standings(rows, utility, lead, threshold=decide.get(metric))
        self.rows, self.best, self.tied = standings.ranked, standings.best, standings.tied
        self.leads = {row: standings.lead(self.best, row) for row in self.tied}
        self.estimate = outcomes.estimate(self.best, metric)  # as played, like the summary's


def findings(results: CellResults) -> list[Finding]:
    if results.experiment.is_round_robin:  # whose own chapter compares the policies
        return [*_best_settings(results), *_differences(results, "setting")]
    differences = *_differences(results, "policy"), *_differences(results, "setting")
    return [*_copies(results), *_leaders(results), *_best_settings(results), *differences]


def copies_note(results: CellResults) -> str:
    """For a reader who might rank policies by their scores among copies of themselves."""
    rows = results.rows(results.experiment.by_point[0] + results.experiment.by_point[-1])
    if len({row.policy for row in rows if results.is_among_copies(row)}) < 2:
        return ""
    who = "Each policy" if all(map(results.is_among_copies, rows)) else "At some tables a policy"
    return (
        f"{who} played only copies of itself, so those scores are not a ranking: a policy can "
        "outscore another among copies, and lose when they meet. For a ranking, write "
        "'tables: round-robin'."
    )


def split_wins_warnings(results: CellResults) -> list[str]:
    cells = [c for c in results.experiment.cells if results.outcomes.has_copies(c.number - 1)]
    if not cells:
        return []
    where = cells[0].label
    if len(cells) > 1:
        where += f" and {counted(len(cells) - 1, 'more cell')}"
    return [f"Win rates mislead in {where}. {SPLIT_WINS} So the verdicts there go by score."]


def _copies(results: CellResults) -> list[Finding]:
    return [Finding(note)] if (note := copies_note(results)) else []


def _rankings(results: CellResults, cells: tuple[Cell, ...]) -> Iterator[RowStandings]:
    """Rivals rank by their wins; policies that play alone, by their scores."""
    alone: dict[tuple[int, str], list[Row]] = {}
    for cell in cells:
        if not results.outcomes.games(cell.number - 1):
            continue
        if len(rows := results.rows([cell])) > 1:
            yield RowStandings(results, rows, results.metric(rows[0]))
        elif results.is_among_copies(rows[0]):
            yield RowStandings(results, rows, "score")  # of one: it is only described
        else:
            alone.setdefault((len(cell.table.seats), results.scale(rows[0])), []).extend(rows)
    yield from (RowStandings(results, rows, "score") for rows in alone.values())


def _leaders(results: CellResults) -> Iterator[Finding]:
    rankings = [each for cells in results.experiment.by_point for each in _rankings(results, cells)]
    by_rivals: dict[tuple[str, ...], list[RowStandings]] = {}
    for ranking in rankings:
        who = (results.who(row) for row in sorted(ranking.rows))
        # A lone policy's scores are summed up as a range, which must not span two scales.
        scale = results.scale(ranking.best) if len(ranking.rows) == 1 else ""
        by_rivals.setdefault((scale, *who), []).append(ranking)
    for alike in list(by_rivals.values())[:_MOST_RANKINGS]:
        if len(alike) <= _MOST_REPEATS:
            news = (each for each in alike if not _is_told_as_difference(results, each, "policy"))
            yield from (_leader(results, ranking) for ranking in news)
        else:
            yield _overall(results, alike)
    if (rest := len(by_rivals) - _MOST_RANKINGS) > 0:
        yield Finding(f"{rest:,} more {'table is' if rest == 1 else 'tables are'} in summary.csv.")


def _is_told_as_difference(results: CellResults, ranking: RowStandings, varies: str) -> bool:
    """Whether it is a tie of two, about which their difference says all."""
    if len(ranking.rows) != 2 or not ranking.tied:
        return False
    told = _worth_telling(results, varies)
    pairs = [({each.row, each.baseline}, each.metric) for each in told]
    return len(told) <= _MOST_DIFFERENCES and (set(ranking.rows), ranking.metric) in pairs


def _leader(results: CellResults, ranking: RowStandings) -> Finding:
    best, cell, estimate = ranking.best, results.cell(ranking.best), ranking.estimate
    opening = _opening(cell, cell.point.label)
    figure = f"{results.amount(estimate, 'score')} a game"
    if len(ranking.rows) == 1:
        return Finding(f"{opening}{cell.seating} averages {figure}.", estimate)
    if ranking.tied:
        lack = f"{opening}no" if opening else "No"
        return _tie(f"{lack} policy is clearly best", ranking, lambda row: row.policy, results)
    does, joint = "does best", ", with"
    if ranking.metric == "win_rate":
        each = " for each seat it holds" if results.outcomes.seats(best) > 1 else ""
        equal = f"an equal share is {100 / len(cell.table.seats):.3g}%"
        figure = f"{estimate.percent()} of games{each}, where {equal}"
        does, joint = "wins most often", ":"
    if results.outcomes.luck and results.outcomes.luck.metric == ranking.metric:
        verb = "won" if ranking.metric == "win_rate" else "averaged"
        joint = f" once luck is taken off. As played, it {verb}"
    return Finding(f"{opening}{best.policy} {does}{joint} {figure}.", estimate, "clear")


def _opening(cell: Cell, setting: str) -> str:
    """'In a vs b, with rounds = 2, ', or as much of that as there is to say."""
    if len(cell.table.players) > 1:
        return f"In {cell.seating}, " + (setting and f"with {setting}, ")
    return setting and f"With {setting}, "


def _tie(
    opening: str, ranking: RowStandings, name: Callable[[Row], str], results: CellResults
) -> Finding:
    best, tied = name(ranking.best), list(map(name, ranking.tied))
    if results.outcomes.games(ranking.best.table) < FEWEST_GAMES:
        text = f"{opening}: so few games cannot tell {best} from {_some(tied)}. {_FEW}"
        return Finding(text, ranking.estimate)
    words = results.gap_words(ranking.metric)
    verdict = words.verdict(*ranking.leads.values())
    text = f"it may be {_some([best, *tied])}"
    if verdict == "equal":
        text = f"{listed(cut_short([best, *tied], _MOST_NAMES))} share first place"
    outlook = words.nearest({(best, name(row)): lead for row, lead in ranking.leads.items()})
    return Finding(f"{opening}: {text}. {outlook}", ranking.estimate, verdict)


def _some(names: list[str]) -> str:
    return listed(cut_short(names, _MOST_NAMES), "or")


def _overall(results: CellResults, alike: list[RowStandings]) -> Finding:
    """One sentence for the same policies at many settings."""
    first = alike[0]
    if len(first.rows) == 1:
        return _range(results, [ranking.best for ranking in alike])
    clear = Counter(each.best.policy for each in alike if not each.tied)
    near = {row.policy: 0 for each in alike if each.tied for row in (each.best, *each.tied)}
    verb = "wins most often" if first.metric == "win_rate" else "has the best average"
    table = _opening(results.cell(first.best), "")
    if clear[name := first.best.policy] == len(alike):
        return Finding(f"{table}{name} {verb} at all {len(alike):,} settings.", verdict="clear")
    if not clear:
        text = f"{table}no" if table else "No"
        text += f" policy clearly leads in any of the {len(alike):,} settings"
        return Finding(f"{text}: the best may be {_some(list(near))}. {_outlook(results, alike)}")
    (name, count), *others = clear.most_common(_MOST_NAMES)
    parts = [f"{name} {verb} in {count:,} of the {len(alike):,} settings"]
    text = table + listed([*parts, *(f"{name} in {count:,} of them" for name, count in others)])
    if near:
        text += f". Elsewhere none clearly leads: the best may be {_some(list(near))}"
        return Finding(f"{text}. {_outlook(results, alike)}")
    return Finding(f"{text}.")


def _outlook(results: CellResults, alike: list[RowStandings]) -> str:
    """For one of the ties among these."""
    leads = {
        (each.best.policy, f"{row.policy} ({results.cell(row).point.label})"): lead
        for each in alike
        for row, lead in each.leads.items()
    }
    if any(math.isnan(lead.margin) for lead in leads.values()):
        return _FEW
    return results.gap_words(alike[0].metric).nearest(leads, is_named=True)


def _range(results: CellResults, rows: list[Row]) -> Finding:
    means = [results.outcomes.estimate(row).mean for row in rows]
    first, last = (results.cell(row).point.label for row in (rows[0], rows[-1]))
    low, high = f"{min(means):.2f}", f"{max(means):.2f}"
    span = low if low == high else f"between {low} and {high}"
    return Finding(
        f"Over {len(rows):,} settings (from {first} to {last}), {results.who(rows[0])} "
        f"averages {span} {results.experiment.game.score_unit} a game."
    )


def _best_settings(results: CellResults) -> Iterator[Finding]:
    """Where a sweep varies one policy's parameters and nothing else, its best values."""
    experiment = results.experiment
    owners = set(map(results.owner, experiment.swept_keys))
    if len(owners) != 1 or experiment.resolved["cases"] or len(experiment.by_point) < 2:
        return
    for cells in experiment.by_table[:_MOST_RANKINGS]:
        rows = results.rows(cells)
        rows = [row for row in rows if row.policy in owners and results.outcomes.games(row.table)]
        if len(rows) < 2 or results.is_among_copies(rows[0]):
            continue
        ranking = RowStandings(results, rows, results.metric(rows[0]))
        who, best = results.who(ranking.best), results.cell(ranking.best).point.label
        if not ranking.tied:
            yield Finding(f"{who} does best with {best}.", ranking.estimate, "clear")
        elif not _is_told_as_difference(results, ranking, "setting"):
            opening = f"No setting is clearly best for {who}"
            yield _tie(opening, ranking, lambda row: f"[{results.cell(row).point.label}]", results)


def telling_comparisons(results: CellResults, varies: str) -> list[Pairing]:
    """For each pair, what `decide` names or else one metric. None where a setting is moot."""
    by_pair: dict[tuple[Row, Row], list[Pairing]] = {}
    for each in results.comparisons:
        tables = results.cell(each.row).table, results.cell(each.baseline).table
        is_moot = varies == "setting" and tables[0] == tables[1]
        # Where the number of players moves the figure, it would pass for the policy's doing.
        counts_players = each.metric == "win_rate" or results.experiment.game.seats_matter
        if varies == "policy" and counts_players and len(tables[0].seats) != len(tables[1].seats):
            continue
        if varies == "policy" and results.experiment.is_round_robin and tables[0] is not tables[1]:
            continue  # the two met different opponents; the ranking compares them fairly
        if varies == "policy" and any(map(results.is_among_copies, (each.row, each.baseline))):
            continue
        if each.metric not in ("score", results.metric(each.row)):
            continue
        if each.varies != varies or is_moot or math.isnan(each.difference.mean):
            continue
        by_pair.setdefault((each.row, each.baseline), []).append(each)
    chosen, experiment = [], results.experiment
    for metrics in by_pair.values():
        # Wins decide a game with interplay; elsewhere the score is the finer measure.
        usual = metrics[-1 if experiment.game.seats_matter else 0]
        chosen += [each for each in metrics if each.metric in experiment.decide] or [usual]
    return chosen


def _worth_telling(results: CellResults, varies: str) -> list[Pairing]:
    baseline, chosen = results.experiment.baseline, []
    for each in telling_comparisons(results, varies):
        # Between two rivals, one's win rate already gives the other's.
        names = [player.name for player in results.cell(each.row).table.players]
        is_duel = each.metric == "win_rate" and len(names) <= 2 and baseline in names
        is_wanted = varies == "setting" or each.metric in results.experiment.decide
        if not is_duel or (is_wanted and each.row.policy != baseline):
            chosen.append(each)
    return chosen


def _differences(results: CellResults, varies: str) -> Iterator[Finding]:
    baseline, chosen = results.experiment.baseline, _worth_telling(results, varies)
    if len(chosen) > _MOST_DIFFERENCES:
        first = f"the first setting ({results.experiment.cells[0].point.label})"
        if len({each.point.index for each, *_ in results.experiment.by_table}) > 1:
            first = "each table's first setting"
        against = baseline if varies == "policy" else first
        decisions = Counter[str](map(results.decision, chosen))
        decisions["clear"] = decisions["better"] + decisions["worse"]
        counts = [
            f"{count:,} {'is' if count == 1 else 'are'} {word}"
            for word in ("clear", "equal", "undecided")
            if (count := decisions[word])
        ]
        alike = [each for each in chosen if each.metric == chosen[0].metric]
        undecided = [each for each in alike if results.decision(each) == "undecided"]
        largest = [max(some, key=_size) for some in (alike, undecided) if some]
        total, chosen = len(chosen), list(dict.fromkeys(largest))
        then = ", and then the largest that is undecided" if len(chosen) > 1 else ""
        yield Finding(
            f"Of {total:,} differences from {against}, {listed(counts)}. "
            f"The largest comes next{then}."
        )
    yield from (_difference(results, each) for each in chosen)


def _size(comparison: Pairing) -> float:
    return abs(comparison.difference.mean)


def _difference(results: CellResults, comparison: Pairing) -> Finding:
    row, gap, metric = comparison.row, comparison.difference, comparison.metric
    cell, baseline = results.cell(row), comparison.baseline
    subject = row.policy if len(cell.table.players) > 1 else results.who(row)
    opening = _opening(cell, cell.point.label) + subject
    other = baseline.policy if baseline.table == row.table else results.who(baseline)
    if comparison.varies == "setting":
        other = f"with {results.cell(baseline).point.label}"
    measure, amount = metric.replace("_", " "), results.amount(gap, metric)
    if math.isnan(gap.margin):
        text = f"{opening} has too few games to show a better or worse {measure} than {other}."
        return Finding(f"{text} So far the difference is {amount}. {_FEW}", gap)
    words = results.gap_words(metric)
    if results.outcomes.always_agree(row, baseline, metric):
        text = f"{opening} had the same {measure} as {other} in every game."
        if gap.margin:
            text += f" They may still differ in rare games: the difference is {amount}."
        return Finding(f"{text} {words.outlook(gap)}", gap, words.verdict(gap))
    if words.is_equal(gap):
        text = f"{opening} has about the same {measure} as {other}: the difference is {amount}."
        return Finding(f"{text} {words.outlook(gap)}", gap, "equal")
    if not gap.sign:
        text = f"{opening} cannot yet be told from {other} in {measure}: the difference, {amount},"
        return Finding(f"{text} could be luck. {words.outlook(gap)}", gap, "undecided")
    size = results.amount(gap.scaled(gap.sign), metric)
    if metric == "score":
        text = f"{opening} averages {size} {'more' if gap.sign > 0 else 'fewer'} than {other}."
    else:
        text = f"{opening} wins {size} {'more' if gap.sign > 0 else 'less'} often than {other}."
    return Finding(f"{text} {words.caution(gap)}".strip(), gap, "clear")
